package tier

import (
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

func init() {
	translations["getProp"] = (*translator).getProperty
	translations["getPropCallee"] = (*translator).getMethod
	addStore("setProp", (*translator).setProperty)
	addStore("setPropStrict", (*translator).setProperty)
}

// isPlainName reports whether [core.Lookup] can be given a name.
func isPlainName(name core.Name) bool {
	return name != "" && name.AsUtf16() == nil && !isDigit(name[0])
}

func isDigit(character byte) bool { return '0' <= character && character <= '9' }

func (t *translator) getProperty(op core.Op) {
	at, name, source := t.site(), op.Key(), t.take(1)[0]
	switch owner := source.fastest(); {
	case !isPlainName(name):
		t.giveValue(func(r *Runner) value { return r.slow(at, owner(r)) })
	case name == "length":
		t.giveValue(func(r *Runner) value {
			v := owner(r)
			if object, isObject := v.ref.(*goja.Object); isObject {
				if length, isArray := core.Length(object); isArray {
					return number(float64(length))
				}
			}
			return r.property(at, v, name)
		})
	case source.variable != nil: // the commonest of all, as in `this.speed`
		variable := *source.variable
		t.giveValue(func(r *Runner) value {
			if object, isObject := r.vm.Stack[variable.index(r.vm)].(*goja.Object); isObject {
				if found := core.Own(object, name); found != nil {
					return unbox(found)
				}
			}
			return r.property(at, owner(r), name)
		})
	default:
		t.giveValue(func(r *Runner) value { return r.property(at, owner(r), name) })
	}
}

// property reads one that has a plain name.
func (r *Runner) property(at *site, owner value, name core.Name) value {
	object, isObject := owner.ref.(*goja.Object)
	if !isObject {
		return r.slow(at, owner)
	}
	r.vm.PC = at.pc // for a getter's stack trace
	if wrapped := core.Wrapped(object); wrapped != nil {
		if numeric, ok := wrapped.(core.Numeric); ok {
			if num, found := numeric.Number(string(name)); found {
				return number(num)
			}
		}
	}
	if found := core.Lookup(object, name); found != nil {
		return unbox(found)
	}
	if !core.IsCommon(object) {
		return r.slow(at, owner)
	}
	if found := object.Get(string(name)); found != nil { // as by a getter
		return unbox(found)
	}
	return value{ref: goja.Undefined()}
}

// getMethod leaves the object and its method on the stack, for a call.
func (t *translator) getMethod(op core.Op) {
	at, name, owner := t.site(), op.Key(), t.takeOne()
	plain := isPlainName(name)
	t.step(func(r *Runner) value {
		v := owner(r)
		var method goja.Value
		if object, isObject := v.ref.(*goja.Object); isObject && plain {
			r.vm.PC = at.pc
			method = core.Lookup(object, name)
		}
		if method == nil {
			method = r.box(r.slow(at, v))
		}
		r.pushBoxed(r.box(v))
		r.pushBoxed(method)
		return value{}
	})
}

func (t *translator) setProperty(op core.Op) expression {
	at, name := t.site(), op.Key()
	owner, source := t.takeTwo()
	return func(r *Runner) value {
		target, v := owner(r), source(r)
		if object, isObject := target.ref.(*goja.Object); !isObject || !r.assign(at, object, name, v) {
			r.slow(at, target, v)
		}
		return v
	}
}

// assign reports false if it has left the assignment to goja.
func (r *Runner) assign(at *site, object *goja.Object, name core.Name, v value) bool {
	wrapped := core.Wrapped(object)
	if wrapped == nil {
		return core.Assign(object, name, r.box(v))
	}
	numeric, ok := wrapped.(core.Numeric)
	r.vm.PC = at.pc
	return ok && v.isNumber() && !math.IsNaN(v.num) && numeric.SetNumber(string(name), v.num) // boxing would change the bits of NaN
}
