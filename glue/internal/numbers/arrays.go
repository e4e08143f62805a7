package numbers

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
)

// arrays makes `[1000].toLocaleString("de")` pass its arguments on, which goja's method
// does not. It gives that method a stand-in for each element, which remembers them.
// So the limits that the runtime has put on the method still hold.
type arrays struct {
	realm                       *objects.Realm
	mapItems, joinItems, callOn native
	within                      []goja.Value // the arrays that are being formatted, outermost first
}

func installArrays(realm *objects.Realm) {
	plain, typed := prototypeOf(realm.VM, "Array"), prototypeOf(realm.VM, "Int8Array").Prototype()
	a := &arrays{
		realm:     realm,
		mapItems:  method(plain, "map"),
		joinItems: method(plain, "toLocaleString"),
		callOn:    method(prototypeOf(realm.VM, "Function"), "call"),
	}
	a.replace(plain, func(goja.FunctionCall) goja.Value { return nil })
	a.replace(typed, method(typed, "keys")) // it throws unless the receiver is a typed array
}

func (a *arrays) replace(prototype *goja.Object, checkReceiver native) {
	original := method(prototype, "toLocaleString")
	objects.DefineHidden(prototype, "toLocaleString", a.realm.NewFunction("toLocaleString", func(call goja.FunctionCall) goja.Value {
		if len(call.Arguments) == 0 {
			return original(call)
		}
		checkReceiver(call)
		return a.format(call.This, call.Argument(0), call.Argument(1))
	}))
}

func (a *arrays) format(list, locales, options goja.Value) goja.Value {
	vm := a.realm.VM
	if slices.ContainsFunc(a.within, list.SameAs) {
		return vm.ToValue("") // a cycle
	}
	a.within = append(a.within, list)
	defer func() { a.within = slices.Delete(a.within, len(a.within)-1, len(a.within)) }()

	standIn := func(call goja.FunctionCall) goja.Value {
		item := call.Argument(0)
		if objects.IsAbsent(item) {
			return item
		}
		return a.realm.NewRecord("toLocaleString", func(goja.FunctionCall) goja.Value {
			own := objects.OrUndefined(item.ToObject(vm).Get("toLocaleString"))
			return a.callOn(goja.FunctionCall{This: own, Arguments: []goja.Value{item, locales, options}})
		})
	}
	standIns := a.mapItems(goja.FunctionCall{This: list, Arguments: []goja.Value{vm.ToValue(standIn)}})
	return a.joinItems(goja.FunctionCall{This: standIns})
}
