package live

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

// This file lets the search of the game's state see what suspended calls hold:
//
//	const patient = this.queue.shift(); await this.wait(5); // no one else has this patient

// taskLocals gives the locals of the suspended async functions. A generator counts only if something holds it; see heldByGenerator.
func (t *reload) taskLocals() (values []goja.Value) {
	for _, co := range t.suspended() {
		if !co.point().Function.Generator {
			values = append(values, t.localsOf(co)...)
		}
	}
	// What a loop is going through may be in no variable, as in `for (const job of this.jobs.splice(0))`.
	for _, it := range t.activeLoops() {
		if it.context.Script != nil && !it.context.Over() {
			values = append(values, it.array)
		}
	}
	return values
}

// heldByGenerator gives nothing for any other object.
func (t *reload) heldByGenerator(object *goja.Object) []goja.Value {
	for _, value := range gojaprivate.GeneratorStack(object) {
		if co := hidden[*coroutine](value); co != nil {
			return t.localsOf(co)
		}
	}
	return nil
}

// localsOf gives the variables that a call can see.
func (t *reload) localsOf(co *coroutine) (values []goja.Value) {
	for _, scope := range co.scope.Values() {
		if slices.ContainsFunc(scope, func(value goja.Value) bool { return hidden[*version](value) != nil }) {
			break // the file's own
		}
		for _, value := range scope {
			if lent := hidden[*view](value); lent != nil {
				values = append(values, t.valuesIn(lent.frame)...)
			} else {
				values = append(values, value)
			}
		}
	}
	for _, lent := range co.lent { // a newer body keeps these on its stack
		values = append(values, t.valuesIn(lent)...)
	}
	return values
}

func (t *reload) valuesIn(lent *frame) (values []goja.Value) {
	bySerial := func(a, b *identity) int { return a.serial - b.serial }
	for _, variable := range slices.SortedFunc(maps.Keys(lent.cells), bySerial) {
		values = append(values, lent.cells[variable].peek(t.VM))
	}
	return values
}
