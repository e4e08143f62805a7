package glue_test

import (
	"strings"
	"testing"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/glue/internal/gluetest"
)

func TestAHostsNamesMayHoldPunctuation(t *testing.T) {
	type face struct {
		Mood string `field:"mood,enum=:)|:-)"`
	}
	var registry glue.Registry
	err := registry.Add(glue.Call{Name: "Faces_Draw", Params: []string{"face", "size"}, Func: func(f face, size int) string { return strings.Repeat(f.Mood, size) }})
	if err != nil {
		t.Fatal(err)
	}
	rig := gluetest.NewWith(t, &registry)
	rig.Expect(`Faces.draw({ mood: ":)" }, 2)`, ":):)")
	rig.Expect(`Faces.draw({ mood: ":)" }, 0.5)`, "throws TypeError: Faces.draw: size: want a value of type int32, got 0.5")
}
