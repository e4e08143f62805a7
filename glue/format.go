package glue

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/dop251/goja"
)

// Format shows a value as a console does: a string bare, and anything else
// described. It calls no getter, and copes with cycles.
func (b *Bindings) Format(value goja.Value) string {
	if value != nil && goja.IsString(value) && !tooLong(value) {
		return value.String()
	}
	return (&printer{Bindings: b, depth: formatDepth}).show(value)
}

// describe shows a value briefly, for a message.
func (b *Bindings) describe(value goja.Value) string {
	const longest = 60
	text := strings.Join(strings.Fields((&printer{Bindings: b}).show(value)), " ")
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

// BackingName is the hidden property that holds the value of a @field with a setter.
func BackingName(field string) string { return "#=" + field }

var plainKey = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

var shortEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\t': `\t`, '\r': `\r`, '\b': `\b`, '\f': `\f`}

// quote uses the first kind of quotation mark that the text lacks.
func quote(text string) string {
	mark := '\''
	for _, other := range "'\"`" {
		if !strings.ContainsRune(text, other) {
			mark = other
			break
		}
	}
	quoted := []rune{mark}
	for _, char := range text {
		switch {
		case shortEscapes[char] != "":
			quoted = append(quoted, []rune(shortEscapes[char])...)
		case char < ' ' || char >= 0x7f && char < 0xa0:
			quoted = append(quoted, []rune(fmt.Sprintf(`\x%02X`, char))...)
		case char == mark:
			quoted = append(quoted, '\\', char)
		default:
			quoted = append(quoted, char)
		}
	}
	return string(append(quoted, mark))
}

// formatCharacters keeps a string that was doubled over and over, and that no memory could hold, from being read.
const formatCharacters = 1 << 24

func tooLong(value goja.Value) bool {
	text, isString := value.(goja.String)
	return isString && text.Length() > formatCharacters
}

func formatPrimitive(value goja.Value) string {
	switch symbol, isSymbol := value.(*goja.Symbol); {
	case isSymbol:
		return "Symbol(" + symbol.String() + ")"
	case tooLong(value):
		return fmt.Sprintf("[a string of %d characters]", value.(goja.String).Length())
	case goja.IsString(value):
		return quote(value.String())
	case goja.IsBigInt(value):
		return value.String() + "n"
	case goja.IsNumber(value) && value.ToFloat() == 0 && math.Signbit(value.ToFloat()):
		return "-0"
	}
	return value.String()
}
