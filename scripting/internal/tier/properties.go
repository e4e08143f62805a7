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
	return name != "" && name.AsUtf16() == nil && (name[0] < '0' || name[0] > '9')
}

func (o operand) isThis() bool { return o.variable != nil && *o.variable == local{} }

func (t *translator) getProperty(op core.Op) {
	at, source := t.site(), t.take(1)[0]
	k := keyOf(op.Key(), source.isThis())
	switch owner := source.fastest(); {
	case !isPlainName(k.text):
		t.giveValue(func(r *Runner) value { return r.slow(at, owner(r)) })
	case k.text == "length":
		t.giveValue(func(r *Runner) value {
			v := owner(r)
			if object, isObject := v.ref.(*goja.Object); isObject {
				if length, isArray := core.Length(object); isArray {
					return number(float64(length))
				}
			}
			return r.property(at, v, k)
		})
	case source.variable != nil: // the commonest of all, as in `this.speed`
		variable := *source.variable
		t.giveValue(func(r *Runner) value {
			if object, isObject := r.vm.Stack[variable.index(r.vm)].(*goja.Object); isObject {
				known := r.recall(object, k)
				if known == nil {
					known = r.learn(object, k)
				}
				if known != nil {
					return known.value
				}
			}
			return r.otherProperty(at, owner(r), k)
		})
	default:
		t.giveValue(func(r *Runner) value { return r.property(at, owner(r), k) })
	}
}

// property reads one that has a plain name.
func (r *Runner) property(at *site, owner value, k *key) value {
	if object, isObject := owner.ref.(*goja.Object); isObject && core.Wrapped(object) == nil {
		if known := r.lookUp(object, k); known != nil {
			return known.value
		}
	}
	return r.otherProperty(at, owner, k)
}

// otherProperty reads one that the memo cannot hold.
func (r *Runner) otherProperty(at *site, owner value, k *key) value {
	object, isObject := owner.ref.(*goja.Object)
	if !isObject || !core.IsCommon(object) {
		return r.slow(at, owner)
	}
	r.vm.PC = at.pc // for a stack trace
	if numeric, ok := core.Wrapped(object).(core.Numeric); ok {
		if num, found := numeric.Number(string(k.text)); found {
			return number(num)
		}
	}
	found := r.wrappedProperty(at, object, k)
	if found == nil {
		found = object.Get(string(k.text)) // as by a getter
		r.forget()
	}
	if found == nil {
		return value{ref: goja.Undefined()}
	}
	return unbox(found)
}

// wrappedProperty gives nil unless the object is a Go value that has the property as its own.
// goja will then ask it again, so its Get must do nothing when it gives nil.
func (r *Runner) wrappedProperty(at *site, object *goja.Object, k *key) goja.Value {
	wrapped := core.Wrapped(object)
	if wrapped == nil {
		return nil
	}
	r.vm.PC = at.pc
	found := wrapped.Get(string(k.text))
	r.forget()
	return found
}

// getMethod leaves the object and its method on the stack, for a call.
func (t *translator) getMethod(op core.Op) {
	source := t.take(1)[0]
	m := &method{site: *t.site(), key: keyOf(op.Key(), source.isThis()), plain: isPlainName(op.Key())}
	if known := mathFunctions[op.Key()]; known != nil && source.global == "Math" {
		t.giveMath(source, m, known)
		return
	}
	owner := source.fastest()
	t.step(func(r *Runner) value {
		v := owner(r)
		found := m.of(r, v)
		r.pushBoxed(r.box(v))
		r.pushBoxed(found)
		return value{}
	})
}

// method is where a method is looked up. One that is missing is no error until it is called.
type method struct {
	site
	key   *key
	plain bool
}

func (m *method) of(r *Runner, owner value) goja.Value {
	if object, isObject := owner.ref.(*goja.Object); isObject && m.plain {
		if known := r.lookUp(core.MethodHolder(object, m.key.text), m.key); known != nil {
			return r.box(known.value)
		}
		if found := r.wrappedProperty(&m.site, object, m.key); found != nil { // such as one of live code's hooks
			return found
		}
	}
	return r.box(r.slow(&m.site, owner))
}

func (t *translator) setProperty(op core.Op) expression {
	at, operands := t.site(), t.take(2)
	k, owner, source := keyOf(op.Key(), operands[0].isThis()), operands[0].fastest(), operands[1].fastest()
	ofThis := operands[0].isThis()
	return func(r *Runner) value {
		target := value{ref: r.vm.Stack[r.vm.SB]}
		object, isObject := target.ref.(*goja.Object)
		if !ofThis || !isObject {
			target = owner(r)
			object, isObject = target.ref.(*goja.Object)
		}
		v := source(r)
		if !isObject || !r.assign(object, k, v) && !r.assignPart(at, object, k.text, v) {
			r.slow(at, target, v)
		}
		return v
	}
}

// assignPart changes a part of a vector, or reports false. It leaves NaN alone, whose bits boxing would change.
func (r *Runner) assignPart(at *site, object *goja.Object, name core.Name, v value) bool {
	numeric, ok := core.Wrapped(object).(core.Numeric)
	r.vm.PC = at.pc
	done := ok && v.isNumber() && !math.IsNaN(v.num) && numeric.SetNumber(string(name), v.num)
	r.forget()
	return done
}
