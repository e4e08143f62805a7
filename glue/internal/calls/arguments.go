package calls

import (
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// The methods in this file read an argument. They throw rather than coerce one of the wrong type.

// Number reads any number, NaN and the infinities included.
func (c *Call) Number(arg Arg) float64 {
	if !goja.IsNumber(arg.Value) {
		c.Wrong(arg, "a number")
	}
	return arg.Value.ToFloat()
}

// NumberOr is Number with a fallback for undefined. As with a default parameter, null is not replaced.
func (c *Call) NumberOr(arg Arg, fallback float64) float64 {
	if goja.IsUndefined(arg.Value) {
		return fallback
	}
	return c.Number(arg)
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

// Finite reads a finite number.
func (c *Call) Finite(arg Arg) float64 {
	number := c.Number(arg)
	if !isFinite(number) {
		c.Wrong(arg, "a finite number")
	}
	return number
}

// FiniteOr is Finite with a fallback for an argument that is not given.
func (c *Call) FiniteOr(arg Arg, fallback float64) float64 {
	if !arg.Given() {
		return fallback
	}
	return c.Finite(arg)
}

// NotNegative reads a number from 0 to Infinity.
func (c *Call) NotNegative(arg Arg) float64 {
	number := c.Number(arg)
	if number < 0 || math.IsNaN(number) {
		c.Wrong(arg, "0 or more")
	}
	return number
}

// Amount reads a finite number that is not negative.
func (c *Call) Amount(arg Arg) float64 {
	c.Finite(arg)
	return c.NotNegative(arg)
}

// AmountOr is Amount with a fallback for an argument that is not given.
func (c *Call) AmountOr(arg Arg, fallback float64) float64 {
	if !arg.Given() {
		return fallback
	}
	return c.Amount(arg)
}

// Int32Or reads a whole number of 32 bits, with a fallback for an argument that is not given.
func (c *Call) Int32Or(arg Arg, fallback int) int {
	number := c.FiniteOr(arg, float64(fallback))
	if number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		c.Wrong(arg, "a whole number of 32 bits")
	}
	return int(number)
}

// Text reads a string.
func (c *Call) Text(arg Arg) string {
	if !goja.IsString(arg.Value) {
		c.Wrong(arg, "a string")
	}
	return arg.Value.String()
}

// Choice reads one of some strings. The first is the fallback for an argument that is not given.
func (c *Call) Choice(arg Arg, choices ...string) string {
	if !arg.Given() {
		return choices[0]
	}
	text := c.Text(arg)
	if !slices.Contains(choices, text) {
		c.Wrong(arg, fmt.Sprintf("one of %q", choices))
	}
	return text
}

// Flag reads true or false.
func (c *Call) Flag(arg Arg) bool {
	flag, ok := objects.AsBool(arg.Value)
	if !ok {
		c.Wrong(arg, "true or false")
	}
	return flag
}

// OptionalFlag is Flag, but gives false for an argument that is not given.
func (c *Call) OptionalFlag(arg Arg) bool { return arg.Given() && c.Flag(arg) }

// Function reads a function.
func (c *Call) Function(arg Arg) *goja.Object {
	if _, ok := goja.AssertFunction(arg.Value); !ok {
		c.Wrong(arg, "a function")
	}
	return arg.Value.(*goja.Object)
}

// Vector reads a vector of a kind, or a plain object with its numbers.
func (c *Call) Vector(arg Arg, kind vectors.Kind) vectors.Parts {
	value, ok := c.Vectors.Read(arg.Value, kind)
	if !ok {
		c.Wrong(arg, "a "+kind.String())
	}
	return value
}

// Vec3 reads a Vec3.
func (c *Call) Vec3(arg Arg) mgl64.Vec3 { return c.Vector(arg, vectors.Vec3).Vec3() }

// Quat reads a Quat.
func (c *Call) Quat(arg Arg) mgl64.Quat { return c.Vector(arg, vectors.Quat).Quat() }

// FiniteVec3 reads a Vec3 whose length is finite.
func (c *Call) FiniteVec3(arg Arg) mgl64.Vec3 {
	value := c.Vec3(arg)
	if !isFinite(value.Len()) {
		c.Wrong(arg, "finite")
	}
	return value
}

// ColorOrWhite reads an optional Color with finite parts.
func (c *Call) ColorOrWhite(arg Arg) storage.RGBA {
	if !arg.Given() {
		return storage.RGBA{1, 1, 1, 1}
	}
	value := c.Vector(arg, vectors.Color)
	if !isFinite(value[0] + value[1] + value[2] + value[3]) {
		c.Wrong(arg, "finite")
	}
	return storage.RGBA(value)
}

// Entity reads an entity, or a script standing for its entity, that can still be used.
func (c *Call) Entity(arg Arg) *engine.Entity {
	entity := c.Handles.EntityOf(arg.Value)
	if entity == nil {
		c.Wrong(arg, "an Entity")
	}
	c.Check(entity.Err())
	return entity
}

// Component reads the name of a component, and gives its schema.
func (c *Call) Component(arg Arg) *storage.Schema {
	name := c.Text(arg)
	var names []string
	for _, schema := range c.components {
		if schema.Name == name {
			return schema
		}
		names = append(names, schema.Name)
	}
	c.Fail(fmt.Errorf("no component is called %q%s", name, diag.Hint(name, names)))
	return nil
}

// Array reads an array, and gives a copy of its elements.
func (c *Call) Array(arg Arg) []goja.Value {
	array := c.Objects.As(arg.Value, objects.ArrayObject)
	if array == nil {
		c.Wrong(arg, "an array")
	}
	items, err := objects.Elements(array)
	c.Check(err)
	return items
}

// List reads one value or an array of them, and gives each as an argument.
func (c *Call) List(arg Arg) []Arg {
	name := "each of " + arg.name
	if c.Objects.As(arg.Value, objects.ArrayObject) == nil {
		return []Arg{{arg.Value, name}}
	}
	items := c.Array(arg)
	list := make([]Arg, len(items))
	for i, item := range items {
		list[i] = Arg{item, name}
	}
	return list
}

// Texts reads one string or an array of them.
func (c *Call) Texts(arg Arg) []string {
	list := c.List(arg)
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = c.Text(item)
	}
	return texts
}

// Fields reads an optional object of field values, each of which is checked against its field later.
func (c *Call) Fields(arg Arg) engine.Fields {
	if !arg.Given() {
		return nil
	}
	object := c.Objects.As(arg.Value, objects.PlainObject)
	if object == nil {
		c.Wrong(arg, "a plain object")
	}
	fields := engine.Fields{}
	for _, key := range object.Keys() {
		if value := object.Get(key); !goja.IsUndefined(value) {
			fields[key] = c.Values.Source(value)
		}
	}
	return fields
}

// Options is an optional argument that is an object with known keys.
type Options struct {
	object *goja.Object // nil if it was not given
	keys   []string
}

// Options reads an optional object, and throws if it has any key but these.
func (c *Call) Options(arg Arg, keys ...string) Options {
	if !arg.Given() {
		return Options{keys: keys}
	}
	object, ok := arg.Value.(*goja.Object)
	if !ok || c.Objects.Kind(object) != objects.PlainObject && c.Objects.Kind(object) != objects.ClassInstance {
		c.Wrong(arg, "an object")
	}
	for _, key := range object.Keys() {
		if !slices.Contains(keys, key) {
			c.FailType("there is no option %q%s", key, diag.Hint(key, keys))
		}
	}
	return Options{object, keys}
}

// Get gives one option. It panics for a key that was not declared, which no script could have given.
func (o Options) Get(key string) Arg {
	if !slices.Contains(o.keys, key) {
		panic("the option " + key + " is not declared")
	}
	if o.object == nil {
		return Arg{goja.Undefined(), key}
	}
	return Arg{objects.OrUndefined(o.object.Get(key)), key}
}
