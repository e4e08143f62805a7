package gojaprivate

import (
	"fmt"
	"testing"

	"github.com/dop251/goja"
)

func TestBarePromisesActAsUsualOnes(t *testing.T) {
	type maker = func(vm *goja.Runtime) (promise *goja.Promise, fulfill func(), reject func(goja.Value))
	makers := map[string]maker{
		"usual": func(vm *goja.Runtime) (*goja.Promise, func(), func(goja.Value)) {
			promise, resolve, reject := vm.NewPromise()
			return promise, func() { _ = resolve(goja.Undefined()) }, func(reason goja.Value) { _ = reject(reason) }
		},
		"bare": func(vm *goja.Runtime) (*goja.Promise, func(), func(goja.Value)) {
			promise := BarePromise(vm)
			return promise, func() { Fulfill(promise) }, func(reason goja.Value) { Reject(promise, reason) }
		},
	}
	for name, makePromise := range makers {
		t.Run(name, func(t *testing.T) {
			m := start(t, "var seen = [];")
			var unhandled []goja.Value
			m.SetPromiseRejectionTracker(func(promise *goja.Promise, _ goja.PromiseRejectionOperation) {
				unhandled = append(unhandled, promise.Result())
			})
			err := m.Set("make", func() map[string]any {
				promise, fulfill, reject := makePromise(m.Runtime)
				return map[string]any{"promise": promise, "fulfill": fulfill, "reject": reject}
			})
			if err != nil {
				t.Fatal(err)
			}
			m.run(`
				const kept = make(), broken = make(), ignored = make();
				async function watch(name, promise) { try { seen.push(name + " " + await promise); } catch (error) { seen.push(name + " threw " + error); } }
				watch("kept", kept.promise); watch("broken", broken.promise); kept.promise.then(() => seen.push("then"));
				broken.reject("first"); broken.fulfill(); broken.reject("second");
				kept.fulfill(); kept.reject("late"); kept.fulfill();
				ignored.reject("ignored");
				watch("again", kept.promise); watch("again", broken.promise);
				seen.push("no job yet");`)
			m.expect("seen", "no job yet,broken threw first,kept undefined,then,again undefined,again threw first")
			m.expect("kept.promise.note = 1; [Object.getPrototypeOf(kept.promise) === Promise.prototype, Object.keys(kept.promise)]", "true,note")
			if got := fmt.Sprint(unhandled); got != "[ignored]" {
				t.Errorf("the unhandled rejections are %s", got)
			}
		})
	}
}
