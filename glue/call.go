package glue

import (
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// call is one running internal call. Its methods read arguments, and throw
// rather than coerce one of the wrong type.
type call struct {
	goja.FunctionCall
	*Bindings
	def *definition
}

func isAbsent(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}

func (c call) has(i int) bool { return !isAbsent(c.Argument(i)) }

func (c call) wrong(i int, want string) {
	name := "its receiver"
	if i >= 0 {
		name = c.def.params[min(i, len(c.def.params)-1)]
	}
	got := c.This
	if i >= 0 {
		got = c.Argument(i)
	}
	c.throwType("%s: %s must be %s, not %s", c.def.label, name, want, c.describe(got))
}

func (c call) fail(err error) { c.throw(fmt.Sprintf("%s: %v", c.def.label, err)) }

func (c call) check(err error) {
	if err != nil {
		c.fail(err)
	}
}

// done ends a call that gives nothing.
func (c call) done(err error) goja.Value {
	c.check(err)
	return goja.Undefined()
}

func (c call) value(v any) goja.Value { return c.vm.ToValue(v) }

func (c call) number(i int) float64 {
	value := c.Argument(i)
	if !goja.IsNumber(value) {
		c.wrong(i, "a number")
	}
	return value.ToFloat()
}

func (c call) numberOr(i int, fallback float64) float64 {
	if goja.IsUndefined(c.Argument(i)) {
		return fallback
	}
	return c.number(i)
}

func (c call) finite(i int) float64 {
	number := c.number(i)
	if number-number != 0 {
		c.wrong(i, "a finite number")
	}
	return number
}

func (c call) finiteOr(i int, fallback float64) float64 {
	if !c.has(i) {
		return fallback
	}
	return c.finite(i)
}

func (c call) notNegative(i int) float64 {
	number := c.number(i)
	if number < 0 || math.IsNaN(number) {
		c.wrong(i, "0 or more")
	}
	return number
}

func (c call) text(i int) string {
	if !goja.IsString(c.Argument(i)) {
		c.wrong(i, "a string")
	}
	return c.Argument(i).String()
}

func (c call) choice(i int, choices ...string) string {
	text := c.text(i)
	if !slices.Contains(choices, text) {
		c.wrong(i, fmt.Sprintf("one of %q", choices))
	}
	return text
}

func (c call) flag(i int) bool {
	flag, ok := asBool(c.Argument(i))
	if !ok {
		c.wrong(i, "true or false")
	}
	return flag
}

func asBool(value goja.Value) (flag, ok bool) {
	if _, isObject := value.(*goja.Object); isObject {
		return false, false
	}
	flag, ok = value.Export().(bool)
	return flag, ok
}

func (c call) callable(i int) *goja.Object {
	if _, ok := goja.AssertFunction(c.Argument(i)); !ok {
		c.wrong(i, "a function")
	}
	return c.Argument(i).(*goja.Object)
}

func (c call) vector(i int, kind vectorKind) components {
	value, ok := c.readVector(c.Argument(i), kind)
	if !ok {
		c.wrong(i, "a "+vectorNames[kind])
	}
	return value
}

func (c call) vec3(i int) mgl64.Vec3 { return c.vector(i, vec3).vec3() }

func (c call) finiteVec3(i int) mgl64.Vec3 {
	value := c.vec3(i)
	if length := value.Len(); length-length != 0 {
		c.wrong(i, "finite")
	}
	return value
}

func (c call) colorOr(i int) storage.RGBA {
	if !c.has(i) {
		return storage.RGBA{1, 1, 1, 1}
	}
	value := c.vector(i, color)
	if sum := value[0] + value[1] + value[2] + value[3]; sum-sum != 0 {
		c.wrong(i, "finite")
	}
	return storage.RGBA(value)
}

// entity reads an entity, or a script standing for its entity, that can still be used.
func (c call) entity(i int) *engine.Entity {
	entity := c.entityOf(c.Argument(i))
	if entity == nil {
		c.wrong(i, "an Entity")
	}
	c.check(entity.Err())
	return entity
}

// options reads an optional object with known keys. In the call that it gives,
// argument i is the value of keys[i].
func (c call) options(i int, keys ...string) call {
	inner := call{Bindings: c.Bindings}
	if !c.has(i) {
		inner.def = c.def
		return inner
	}
	object, ok := c.Argument(i).(*goja.Object)
	if !ok || c.Kind(object) != PlainObject && c.Kind(object) != ClassInstance {
		c.wrong(i, "an object")
	}
	for _, key := range object.Keys() {
		if !slices.Contains(keys, key) {
			c.throwType("%s: there is no option %q%s", c.def.label, key, diag.Hint(key, keys))
		}
	}
	inner.def = &definition{label: c.def.label, params: keys}
	for _, key := range keys {
		inner.Arguments = append(inner.Arguments, orUndefined(object.Get(key)))
	}
	return inner
}

func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// list reads one value or an array of them. In the call that it gives, they are the arguments.
func (c call) list(i int) call {
	inner := call{Bindings: c.Bindings, def: &definition{label: c.def.label, params: []string{"each of " + c.def.params[i]}}}
	if object, ok := c.Argument(i).(*goja.Object); ok && c.Kind(object) == ArrayObject {
		items, err := elements(object)
		c.check(err)
		inner.Arguments = items
	} else {
		inner.Arguments = []goja.Value{c.Argument(i)}
	}
	return inner
}

func (c call) texts(i int) []string {
	list := c.list(i)
	texts := make([]string, len(list.Arguments))
	for i := range texts {
		texts[i] = list.text(i)
	}
	return texts
}

func arrayOf[T any](b *Bindings, items []T, convert func(T) goja.Value) *goja.Object {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return b.vm.NewArray(values...)
}

func (b *Bindings) stringArray(texts []string) *goja.Object {
	return arrayOf(b, texts, func(text string) goja.Value { return b.vm.ToValue(text) })
}

// record makes a plain object from names and values in turn.
func (b *Bindings) record(namesAndValues ...any) *goja.Object {
	object := b.vm.NewObject()
	for i := 0; i < len(namesAndValues); i += 2 {
		must(object.Set(namesAndValues[i].(string), namesAndValues[i+1]))
	}
	return object
}
