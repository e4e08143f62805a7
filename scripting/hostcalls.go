package scripting

import (
	"encoding/json"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// noting is false inside a hook, since playing that hook again makes the call again.
func (h Handle) noting() bool { return h.world.history.noting() && !h.world.Behaviors().Busy() }

func (h Handle) note(kind recording.Kind, name string, value *jsonc.Node) {
	edit := &engine.Edit{Entity: h.instance.Entity().Key(), Script: h.instance.TypeName(), Field: name, Value: value}
	h.world.history.note(recording.Event{Kind: kind, Edit: edit})
}

func (h Handle) noteCall(method string, args []any) {
	if !h.noting() {
		return
	}
	var value jsonc.Node
	if data, err := json.Marshal(args); err == nil && isPlain(args) && json.Unmarshal(data, &value) == nil {
		h.note(recording.Call, method, &value)
	} else if history := h.world.history; !history.warnedOfCall {
		history.warnedOfCall = true
		h.world.Report(diag.Warnf(diag.Place{}, "the host's call of %s.%s has arguments that are not plain data, so a rewind or a replay will leave it out", h.instance.TypeName(), method))
	}
}

// isPlain reports whether a script would see the same value after a trip through JSON.
func isPlain(value any) bool {
	switch v := value.(type) {
	case nil, bool, string, float64, int, int64:
		return true
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isPlain(item) })
	case map[string]any:
		for _, item := range v {
			if !isPlain(item) {
				return false
			}
		}
		return true
	}
	return false
}

// noteField notes the value that a field has just been given.
func (h Handle) noteField(name string) {
	if !h.noting() {
		return
	}
	fields, _ := h.instance.Inspect()
	for _, field := range fields {
		if field.Name == name {
			h.note(recording.Assign, name, field.Value)
		}
	}
}

// repeatHostCall drops errors, which went to the host the first time.
func (w *World) repeatHostCall(event *recording.Event) {
	edit := event.Edit
	entity := w.ByKey(edit.Entity)
	if entity == nil {
		return
	}
	handle, _ := w.Script(entity.ID(), edit.Script) // a zero Handle does nothing
	var args []any
	if event.Kind == recording.Assign {
		_ = handle.SetField(edit.Field, edit.Value)
	} else if json.Unmarshal([]byte(edit.Value.String()), &args) == nil {
		_, _ = handle.Call(edit.Field, args...)
	}
}
