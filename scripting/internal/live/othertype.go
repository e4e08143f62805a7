package live

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// noteOtherType warns of a kept value that the new code is likely to fault on, since the edit gave its default another type.
//
//	pet = new Animal(); // play has changed it, and the edit makes it `new Cow()`
func (m *merger) noteOtherType(v versions) {
	is, wanted := m.typeName(v.live), m.typeName(v.next.value)
	if is == "" || wanted == "" || is == wanted || m.typeName(v.old.value) == wanted {
		return
	}
	if object, ok := v.live.(*goja.Object); ok && v.next.made == seam.ClassInstance {
		if class, isClass := v.next.class.(*goja.Object); isClass && m.classes[class] != nil && m.isInstance(object, m.classes[class]) {
			return // one of a subclass will do
		}
	}
	m.note("%s is still %s, but its default is now %s, so the new code may fault on it; assign it in the console or in onReload, or undo the edit",
		m.nameOf(v.next), is, wanted)
}

// typeName gives a value's type for the report, as in "a Map". It is "" for null and undefined, which any type may hold.
func (r *Runtime) typeName(value goja.Value) string {
	object, isObject := value.(*goja.Object)
	switch {
	case value == nil || goja.IsNull(value) || goja.IsUndefined(value):
		return ""
	case goja.IsString(value) && !isObject:
		return "a string"
	case goja.IsNumber(value) && !isObject:
		return "a number"
	case goja.IsBigInt(value) && !isObject:
		return "a bigint"
	case !isObject:
		if _, isSymbol := value.(*goja.Symbol); isSymbol {
			return "a symbol"
		}
		return "a boolean"
	}
	switch r.b.Objects.Kind(object) {
	case seam.PlainObject:
		return "a record"
	case seam.ArrayObject:
		return "an array"
	case seam.FunctionObject:
		return "a function"
	}
	var name string
	// A dead view throws, and goes unnamed.
	_ = r.VM.Try(func() {
		if class, ok := r.constructorOf(object).(*goja.Object); ok {
			name = r.b.Objects.FunctionName(class)
		}
	})
	switch {
	case name == "":
		return "an object"
	case strings.ContainsAny(name[:1], "AEIO"):
		return "an " + name
	}
	return "a " + name
}
