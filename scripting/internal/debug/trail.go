package debug

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// trail follows a pass, to know where a step back from any statement goes. That is, in order:
//
//   - to the statement before it in the same call, even one from before an await;
//   - from a call's first statement, to the one that made the call;
//   - from a hook's first statement, to the last of whatever ran before, which is where stepping over came from.
//
// As for a step forwards, an ordinary call is known by its depth, and one that can wait by its run.
type trail struct {
	// calls holds the last statement at each depth that has not been left since, outermost first.
	calls []footprint
	runs  map[goja.Value]Position
	// ended is the last outermost statement of the call into script before this one.
	ended Position

	// These are of the latest statement. inCall is zero if it was its call's first.
	inCall, outermost Position
}

type footprint struct {
	Position
	depth    int
	function *resolve.Function
}

func (t *trail) note(now Position, depth int, function *resolve.Function, run goja.Value) {
	t.inCall, t.outermost = Position{}, t.ended
	if len(t.calls) > 0 {
		t.outermost = t.calls[0].Position
	}
	for len(t.calls) > 0 && t.calls[len(t.calls)-1].depth >= depth {
		left := t.calls[len(t.calls)-1]
		if left.depth == depth && left.function == function {
			t.inCall = left.Position
		}
		t.calls = t.calls[:len(t.calls)-1]
	}
	t.calls = append(t.calls, footprint{now, depth, function})
	if run != nil {
		if t.runs == nil {
			t.runs = map[goja.Value]Position{}
		}
		t.inCall, t.runs[run] = t.runs[run], now
	}
}

// returned is told that a call into script has ended.
func (t *trail) returned() {
	if len(t.calls) > 0 {
		t.ended, t.calls = t.calls[0].Position, t.calls[:0]
	}
}

// before gives the zero Position at the run's first statement. From an error, it gives the statement that threw.
func (t *trail) before(stop *Stop) Position {
	stack := stop.activations()
	if stop.Reason != Threw {
		if t.inCall != (Position{}) {
			return t.inCall
		}
		stack = stack[min(1, len(stack)):]
	}
	for _, a := range stack {
		if a.Site == nil || a.Depth == 0 {
			continue
		}
		if at, found := t.runs[a.Run]; found {
			return at
		}
		for _, call := range t.calls {
			if call.depth == a.Depth && call.function == a.Site.Function {
				return call.Position
			}
		}
	}
	if stop.Reason == Threw {
		return stop.Position
	}
	return t.outermost
}
