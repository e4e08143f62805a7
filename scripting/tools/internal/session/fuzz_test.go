package session

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// unbounded reports whether a request may rightly run for as long as it likes, or replace the scene.
func unbounded(r web.Request) bool {
	return r.Do == "console" || r.Do == "save" || r.Do == "step" && r.Value != nil
}

// FuzzRequests sends lines of socket messages. Whatever they hold, the scene must still open and the panels encode.
func FuzzRequests(f *testing.F) {
	for _, seed := range []string{
		`{"do":"setField","entity":"a","part":"Walker","nth":0,"name":"speed","value":3}` + "\n" + `{"do":"keep"}`,
		`{"do":"stop"}` + "\n" + `{"do":"setComponent","entity":"a","part":"collider","value":{"size":[1,2,3]}}` + "\n" + `{"do":"step"}`,
		`{"do":"stop"}` + "\n" + `{"do":"setParent","entity":"a","value":"b"}` + "\n" + `{"do":"delete","entity":"b"}`,
		`{"do":"stop"}` + "\n" + `{"do":"addScript","entity":"b","part":"Walker"}` + "\n" + `{"do":"removeScript","entity":"a","part":"Walker","nth":-1}`,
		`{"do":"move","entity":"b","value":[5,null,null]}` + "\n" + `{"do":"create","entity":"b","name":"box","value":"box"}`,
		`{"do":"setTransform","entity":"a","name":"rotation","value":[0,0,0,0]}` + "\n" + `{"do":"setName","entity":"a","value":""}`,
		`{"do":"control","name":"KeyA","value":1}` + "\n" + `{"do":"pointer","value":[0.5,0.5,2]}` + "\n" + `{"do":"speed","value":1e308}`,
		`{"do":"profile","value":true}` + "\n" + `{"do":"seek","value":-1}` + "\n" + `{"do":"loop","value":2}` + "\n" + `{"do":"catalog"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, messages string) {
		s, world := open(t, `{"id": "a", "scripts": [{"type": "Walker"}]}, {"id": "b", "parent": "a"}`)
		page := &viewer{held: map[string]bool{}}
		s.begin(t.Context(), world, time.Now)
		for line := range strings.Lines(messages) {
			var request web.Request
			if json.Unmarshal([]byte(line), &request) == nil && !unbounded(request) {
				_ = s.serve(page, request, &web.Reply{}) // a refusal is a good answer
			}
		}
		for _, entity := range world.Entities() {
			if _, err := json.Marshal(inspect(world, entity.Key())); err != nil {
				t.Errorf("the inspector of %q: %v", entity.Key(), err)
			}
		}
		if err := world.Open(scripting.DefaultScene); err != nil {
			t.Errorf("the scene no longer opens: %v", err)
		}
	})
}
