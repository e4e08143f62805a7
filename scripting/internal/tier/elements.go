package tier

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// A #private is an element too: the compiler makes it a property whose name is in a variable.
func init() {
	translations["getElem"] = func(t *translator, _ core.Op) {
		at := t.site()
		owner, key := t.takeTwo()
		t.giveValue(func(r *Runner) value {
			a, b := owner(r), key(r)
			if element, found := r.element(a, b); found {
				return element
			}
			return r.slow(at, a, b)
		})
	}
	translations["getElemKeepKey"] = (*translator).getElementToUpdate
	addStore("setElem", (*translator).setElement)
	addStore("setElemStrict", (*translator).setElement)
}

// element reports false if it has left the reading to goja.
func (r *Runner) element(owner, key value) (element value, found bool) {
	object, isObject := owner.ref.(*goja.Object)
	if !isObject {
		return element, false
	}
	if index, whole := key.integer(); whole {
		if slot := core.Element(object, index); slot != nil {
			return unbox(*slot), true
		}
		num, found := core.TypedNumber(object, index)
		return number(num), found && !isNegativeZero(key.num)
	}
	if name, isText := core.ASCII(key.ref); isText && isPlainName(name) {
		held, _ := core.Lookup(object, name)
		return unbox(held), held != nil
	}
	return element, false
}

// getElementToUpdate is the first half of `list[i] += 1`, which leaves the list and the key on the stack.
func (t *translator) getElementToUpdate(core.Op) {
	at, owner, key := t.site(), peek(2), peek(1)
	t.step(func(r *Runner) value {
		if element, found := r.element(owner(r), key(r)); found {
			r.push(element)
		} else {
			r.boxTop(2)
			r.vm.PC = at.pc
			r.vm.ExecOrPanic(at.instruction)
			r.forget()
		}
		return value{}
	})
}

func (t *translator) setElement(core.Op) expression {
	at, operands := t.site(), t.take(3)
	owner, key, source := operands[0].fastest(), operands[1].fastest(), operands[2].fastest()
	return func(r *Runner) value {
		a, b, v := owner(r), key(r), source(r)
		if object, isObject := a.ref.(*goja.Object); !isObject || !r.assignElement(object, b, v) {
			r.slow(at, a, b, v)
		}
		return v
	}
}

// assignElement reports false if it has left the assignment to goja.
func (r *Runner) assignElement(object *goja.Object, key, v value) bool {
	if index, whole := key.integer(); whole {
		if slot := core.Element(object, index); slot != nil {
			*slot = r.box(v)
			return true
		}
		return v.isNumber() && !isNegativeZero(key.num) && core.SetTypedNumber(object, index, v.num)
	}
	name, isText := core.ASCII(key.ref)
	r.forget() // the memo may have it
	return isText && core.Assign(object, name, r.box(v))
}
