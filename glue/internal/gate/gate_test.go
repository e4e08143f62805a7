package gate_test

import (
	"math/rand/v2"
	"testing"

	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/gluetest"
)

func TestASealAllowsOnlyPureCalls(t *testing.T) {
	rig := gluetest.New(t)
	rig.Eval(`var position = Scene.create("E").transform.position`)
	rig.Sealed = gate.Seal{Where: "a constructor"}
	const refusal = " cannot be used in a constructor, which must not touch the world; do this in onCreate"
	rig.Expect(`Scene.find("E")`, "throws Scene.find"+refusal)
	rig.Expect(`InternalCalls.Scene_Create("F")`, "throws Scene.create"+refusal)
	rig.Expect(`position.x`, "throws a transform"+refusal)
	rig.Expect(`Vec3.up.length()`, "1")
}

// The mode alone decides. Every seal here has a random stream.
func TestModes(t *testing.T) {
	stream := func() *rand.Rand { return rand.New(rand.NewPCG(7, 7)) }
	type seen struct{ frozen, ownStream, heard bool }
	for mode, want := range map[gate.Mode]seen{
		gate.InPlay:  {heard: true},
		gate.Loading: {frozen: true, ownStream: true, heard: true},
		gate.Silent:  {frozen: true, ownStream: true},
	} {
		rig := gluetest.New(t)
		rig.Step(3)
		rig.Sealed = gate.Seal{Where: "a test", Mode: mode, Random: stream()}
		rig.Eval(`console.log("hello")`)
		got := seen{
			frozen:    rig.Eval("performance.now() === 0 && Date.now() === Date.UTC(2000, 0)").ToBoolean(),
			ownStream: rig.Eval("Math.random()").ToFloat() == stream().Float64(),
			heard:     len(rig.Logged) == 1,
		}
		if got != want {
			t.Errorf("mode %d: got %+v, want %+v", mode, got, want)
		}
	}
}
