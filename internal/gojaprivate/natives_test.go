package gojaprivate

import (
	"testing"

	"github.com/dop251/goja"
)

func TestAPromisesFunctionsAreKnownAndCanBeDiverted(t *testing.T) {
	m := start(t, `var yes, no, promise = new Promise((resolve, reject) => { yes = resolve; no = reject; }), abs = Math.abs, own = () => {};`)
	for name, want := range map[string]bool{"yes": true, "no": true, "abs": false, "own": false, "promise": false} {
		if got := SettlesPromise(m.Get(name).(*goja.Object)); got != want {
			t.Errorf("%s gives %v", name, got)
		}
	}
	promise, calls := m.Get("promise").Export().(*goja.Promise), 0
	undo := Divert(m.Get("yes").(*goja.Object), func(goja.FunctionCall) goja.Value { calls++; return nil })
	if m.run(`yes()`); calls != 1 || promise.State() != goja.PromiseStatePending {
		t.Errorf("diverted, there were %d calls and the state is %v", calls, promise.State())
	}
	undo()
	if m.run(`yes()`); calls != 1 || promise.State() != goja.PromiseStateFulfilled {
		t.Errorf("undone, there were %d calls and the state is %v", calls, promise.State())
	}
}
