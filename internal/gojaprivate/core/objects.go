package core

import (
	"unsafe"

	"github.com/dop251/goja"
)

type object struct {
	Self        parts
	Runtime     *goja.Runtime
	WeakMapRefs unsafe.Pointer
}

func implementationOf(o *goja.Object) parts { return (*object)(unsafe.Pointer(o)).Self }

// baseObject is a plain object, and the first part of most other kinds.
type baseObject struct {
	Class                           string
	Val, Prototype                  *goja.Object
	Extensible                      bool
	Values                          map[Name]goja.Value
	PropNames                       []Name
	LastSortedPropLen, IdxPropCount int
	SymValues                       unsafe.Pointer
	PrivateElements                 map[unsafe.Pointer]unsafe.Pointer
}

// valueProperty stands in for the value of an accessor, and of any property that is not writable, enumerable and configurable.
type valueProperty struct {
	Value                                        goja.Value
	Writable, Configurable, Enumerable, Accessor bool
	GetterFunc, SetterFunc                       *goja.Object
}

func asProperty(stored goja.Value) *valueProperty {
	if boxed := partsOf(stored); boxed.kind == kinds.property {
		return (*valueProperty)(boxed.data)
	}
	return nil
}

// dataOf gives the value of a stored property, or nil for an accessor.
func dataOf(stored goja.Value) goja.Value {
	property := asProperty(stored)
	switch {
	case property == nil:
		return stored
	case property.GetterFunc != nil:
		return nil
	}
	return property.Value
}

// Lookup gives a data property of an object or of its prototypes, and whether [Replace] can assign to it. The name must be
// ASCII, and not an index. It gives nil if the property is missing, or if only goja can read it. It runs no other code.
func Lookup(o *goja.Object, name Name) (found goja.Value, assignable bool) {
	for own := true; o != nil; own = false {
		self := implementationOf(o)
		if self.kind != kinds.plain {
			switch self.kind {
			case kinds.templated, kinds.templatedArray, kinds.templatedFunction: // one that is missing may be waiting to be made
				return dataOf((*baseObject)(self.data).Values[name]), false
			case kinds.array, kinds.function: // each makes one property up
				if name == "length" || name == "prototype" {
					return nil, false
				}
			case kinds.class, kinds.keyed, kinds.set:
			default:
				return nil, false
			}
			own = false
		}
		base := (*baseObject)(self.data)
		if stored := base.Values[name]; stored != nil {
			if asProperty(stored) == nil {
				return stored, own
			}
			return dataOf(stored), false
		}
		o = base.Prototype
	}
	return nil, false
}

// Replace is a faster [Assign], for a property that Lookup has found to be assignable.
func Replace(o *goja.Object, name Name, value goja.Value) {
	(*baseObject)(implementationOf(o).data).Values[name] = value
}

// IsCommon reports whether an object is one of the kinds for which its Get is known to do just what `o.name` does.
// It does not for what a pattern destructures, whose getters would have another `this`.
func IsCommon(o *goja.Object) bool {
	switch implementationOf(o).kind {
	case kinds.plain, kinds.dynamic, kinds.templated, kinds.templatedFunction, kinds.class, kinds.keyed, kinds.set, kinds.typedArray:
		return true
	}
	return false
}

// Assign changes a writable data property that a plain object or a class has of its own. For any other it reports false.
func Assign(o *goja.Object, name Name, value goja.Value) bool {
	self := implementationOf(o)
	if self.kind != kinds.plain && self.kind != kinds.class {
		return false
	}
	values := (*baseObject)(self.data).Values
	stored := values[name]
	if stored == nil {
		return false
	}
	property := asProperty(stored)
	switch {
	case property == nil:
		values[name] = value
	case property.Writable && property.SetterFunc == nil:
		property.Value = value
	default:
		return false
	}
	return true
}

// IsScriptFunction reports whether calling an object only moves the machine to its first instruction.
// That is not so of a class, a generator or an async function.
func IsScriptFunction(o *goja.Object) bool {
	kind := implementationOf(o).kind
	return kind == kinds.method || kind == kinds.function || kind == kinds.arrow
}

type nativeFunction struct {
	Base      baseObject
	LenProp   valueProperty
	F         *uintptr // a Go func is a pointer to the address of its code
	Construct unsafe.Pointer
}

// NativeCode identifies the Go code of a native function, and is the same in every runtime. It is 0 for any other object.
func NativeCode(o *goja.Object) uintptr {
	if self := implementationOf(o); self.kind == kinds.native {
		if body := (*nativeFunction)(self.data).F; body != nil {
			return *body
		}
	}
	return 0
}
