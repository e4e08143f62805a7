package glue

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// The bounds on what is shown of a value, as in Node.
const (
	formatDepth = 2
	formatItems = 100
	formatWidth = 72
)

// Format shows a value as a console does: a string bare, and anything else
// described. It calls no getter, and copes with cycles.
func (b *Bindings) Format(value goja.Value) string {
	if value != nil && goja.IsString(value) {
		return value.String()
	}
	return b.format(value, nil)
}

// describe shows a value briefly, for a message.
func (b *Bindings) describe(value goja.Value) string {
	const longest = 60
	text := strings.Join(strings.Fields(b.format(value, make([]*goja.Object, formatDepth))), " ")
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

// Message gives the text of whatever was thrown, without running its toString.
func (b *Bindings) Message(thrown goja.Value) string {
	object, ok := thrown.(*goja.Object)
	if !ok || object.ClassName() != "Error" {
		return "thrown: " + b.describe(thrown)
	}
	name, message := b.inherited(object, "name"), b.inherited(object, "message")
	if name == "Error" && message != "" {
		return message
	}
	return strings.TrimSuffix(name+": "+message, ": ")
}

func (b *Bindings) inherited(object *goja.Object, name string) string {
	for ; object != nil && object.ExportType() != proxyType; object = object.Prototype() {
		if property, found := b.Property(object, name); found {
			if _, isObject := property.Value.(*goja.Object); isObject || property.Value == nil {
				return "[object]"
			}
			return b.Format(property.Value)
		}
	}
	return ""
}

var (
	plainKey = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	escapes  = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`)
)

func quote(text string) string {
	if text = escapes.Replace(text); strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `\'`) + "'"
}

func formatPrimitive(value goja.Value) string {
	switch symbol, isSymbol := value.(*goja.Symbol); {
	case isSymbol:
		return "Symbol(" + symbol.String() + ")"
	case goja.IsString(value):
		return quote(value.String())
	case goja.IsBigInt(value):
		return value.String() + "n"
	case goja.IsNumber(value) && value.ToFloat() == 0 && math.Signbit(value.ToFloat()):
		return "-0"
	}
	return value.String()
}

func (b *Bindings) format(value goja.Value, within []*goja.Object) string {
	object, isObject := value.(*goja.Object)
	if !isObject {
		return formatPrimitive(orUndefined(value))
	}
	if slices.Contains(within, object) {
		return "[Circular]"
	}
	kind := b.Kind(object)
	if text := b.formatLeaf(object, kind, within); text != "" {
		return text
	}
	name := b.ClassName(object)
	if len(within) > formatDepth {
		return "[" + cmp.Or(name, "Object") + "]"
	}
	within = append(within, object)
	var parts []string
	total := 0
	add := func(part func() string) {
		if total++; total <= formatItems {
			parts = append(parts, part())
		}
	}
	open, end := name+" {", "}"
	switch length := b.lengthOf(object, kind); {
	case length >= 0:
		if open, end = fmt.Sprintf("%s(%d) [", name, length), "]"; name == "Array" {
			open = "["
		}
		for i := range min(length, formatItems) {
			parts = append(parts, b.format(object.GetIdx(int64(i)), within))
		}
		total = length
	case kind == MapObject || kind == SetObject:
		b.Each(object, func(key, item goja.Value) {
			add(func() string {
				if kind == SetObject {
					return b.format(item, within)
				}
				return b.format(key, within) + " => " + b.format(item, within)
			})
		})
		open = fmt.Sprintf("%s(%d) {", name, total)
	default:
		if name == "Object" || name == "" {
			open = "{"
		}
		for _, property := range b.Properties(object) {
			if property.Enumerable {
				add(func() string { return b.formatProperty(object, property, within) })
			}
		}
	}
	if total > formatItems {
		parts = append(parts, fmt.Sprintf("... %d more items", total-formatItems))
	}
	return layOut(open, parts, end)
}

// lengthOf gives the length of an array or a typed array, and -1 for anything else.
func (b *Bindings) lengthOf(object *goja.Object, kind ObjectKind) int {
	if kind == ArrayObject || kind == OtherObject && strings.HasSuffix(b.ClassName(object), "Array") {
		return int(orUndefined(object.Get("length")).ToInteger())
	}
	return -1
}

func (b *Bindings) formatProperty(object *goja.Object, property Property, within []*goja.Object) string {
	key := property.Name
	if !plainKey.MatchString(key) {
		key = quote(key)
	}
	if backing, found := b.Property(object, BackingName(property.Name)); found {
		property.Value = backing.Value
	}
	if property.Value == nil {
		return key + ": [Getter]"
	}
	return key + ": " + b.format(property.Value, within)
}

// BackingName is the hidden property that holds the value of a @field with a setter.
func BackingName(field string) string { return "#=" + field }

func (b *Bindings) formatLeaf(object *goja.Object, kind ObjectKind, within []*goja.Object) string {
	switch {
	case object.ExportType() == proxyType:
		return "[Proxy]"
	case kind == FunctionObject && strings.HasPrefix(b.FunctionText(object), "class"):
		return "[class " + cmp.Or(b.functionName(object), "(anonymous)") + "]"
	case kind == FunctionObject && b.functionName(object) == "":
		return "[Function (anonymous)]"
	case kind == FunctionObject:
		return "[Function: " + b.functionName(object) + "]"
	case object.ClassName() == "Error":
		return strings.TrimSuffix(b.inherited(object, "name")+": "+b.inherited(object, "message"), ": ")
	case object.ClassName() == "Date":
		return b.Format(b.dateText(object, goja.Undefined()))
	case object.ClassName() == "RegExp":
		return b.regExpText(object).String()
	case kind == EngineObject:
		return b.formatHandle(object)
	}
	promise := AsPromise(object)
	switch {
	case promise == nil:
		return ""
	case promise.State() == goja.PromiseStatePending:
		return "Promise { <pending> }"
	case promise.State() == goja.PromiseStateRejected:
		return "Promise { <rejected> " + b.format(promise.Result(), append(within, object)) + " }"
	}
	return "Promise { " + b.format(promise.Result(), append(within, object)) + " }"
}

func (b *Bindings) formatHandle(object *goja.Object) string {
	if b.scripts[object] != nil {
		return ""
	}
	switch handle := b.unwrap(object).(type) {
	case *entityObject:
		if !handle.entity.Valid() {
			return "Entity(" + handle.entity.Name() + ", destroyed)"
		}
		return "Entity(" + handle.entity.Name() + ")"
	case *transformObject:
		return "Transform(" + handle.entity.Name() + ")"
	}
	if b.vm.Try(func() { b.Properties(object) }) != nil {
		return b.ClassName(object) + "(destroyed)"
	}
	return ""
}

func layOut(open string, parts []string, end string) string {
	if len(parts) == 0 {
		return open + end
	}
	line := open + " " + strings.Join(parts, ", ") + " " + end
	if utf8.RuneCountInString(line) <= formatWidth+4 && !strings.Contains(line, "\n") {
		return line
	}
	// Short items share lines, so that a long list of numbers stays readable.
	short := !slices.ContainsFunc(parts, func(part string) bool { return len(part) > 20 || end != "]" })
	var text strings.Builder
	width := formatWidth
	for i, part := range parts {
		if i > 0 {
			text.WriteString(",")
		}
		if width += len(part) + 2; short && width <= formatWidth {
			text.WriteString(" ")
		} else {
			text.WriteString("\n  ")
			width = len(part) + 2
		}
		text.WriteString(strings.ReplaceAll(part, "\n", "\n  "))
	}
	return open + text.String() + "\n" + end
}
