package gojaprivate_test

import (
	"fmt"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

func TestListingReachesEverySortOfVariableInEveryCall(t *testing.T) {
	vm := goja.New()
	jobs := gojaprivate.TakeOverJobs(vm)
	var seen []string
	stop := func(goja.FunctionCall) goja.Value {
		awaiters, _ := gojaprivate.Awaiters(vm)
		for _, call := range append(gojaprivate.Calls(vm), awaiters...) {
			slots := call.Listing(vm, "mark", false, func(value goja.Value) bool { return value != nil && value.String() == "anchor" })
			var values []goja.Value
			for _, slot := range slots[1:] {
				values = append(values, slot.Get())
			}
			seen = append(seen, fmt.Sprint(values, call.Catches))
			slots[1].Set(vm.ToValue(100))
		}
		return goja.Undefined()
	}
	if err := vm.Set("stop", stop); err != nil {
		t.Fatal(err)
	}
	result, err := vm.RunString(`(function (anchor, never) {
		"use strict";
		function onStack(a, missing) { let b = 2; var c = 3; never && ["mark", anchor, a, missing, b, c, later, this]; stop(); let later; return a; }
		async function captured(a) { let b = 5; await null; never && ["mark", anchor, a, b]; { let c = () => a + c; return onStack.call("this", 1) + a; } }
		return (async (a) => { never && ["mark", anchor, a]; try { return await captured(4) + a; } catch {} })(6);
	})("anchor")`)
	if err != nil {
		t.Fatal(err)
	}
	for jobs.Due() {
		jobs.Next()()
	}
	got := fmt.Sprint(seen, result.Export().(*goja.Promise).Result())
	if want := "[[1 undefined 2 3 <nil> this] false [4 5] false [6] true] 300"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
