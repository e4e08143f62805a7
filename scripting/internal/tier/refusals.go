package tier

import (
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// Refusal says why a hot function stays interpreted.
type Refusal struct {
	// Frame is the function, at the first thing in it that cannot be compiled.
	Frame  goja.StackFrame
	Reason string
}

// reasons is by a part of an instruction's name.
var reasons = []struct{ part, reason string }{
	{"Eval", "it calls eval"},
	{"With", "it has a with statement"},
	{"Mixed", "its file calls eval or has a with statement, so its variables are found by name"},
	{"Dynamic", "its file calls eval or has a with statement, so its variables are found by name"},
}

func refuse(program *core.Program, pc int, op core.Op) *Refusal {
	refusal := &Refusal{Frame: program.FrameAt(pc), Reason: "the compiler does not know goja's instruction " + op.Name}
	for _, known := range reasons {
		if strings.Contains(op.Name, known.part) {
			refusal.Reason = known.reason
			break
		}
	}
	return refusal
}

// Refusals lists the hot functions that this runtime has had to interpret, in no order.
func (r *Runner) Refusals() []*Refusal { return slices.Collect(maps.Keys(r.refused)) }

// ForgetRefusals empties that list, as when the code has been edited.
func (r *Runner) ForgetRefusals() { clear(r.refused) }
