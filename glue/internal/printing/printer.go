// Package printing shows a script's values as text, much as Node does. It calls
// no getter and no toString, and copes with cycles.
package printing

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
)

// Printer shows the values of one realm.
type Printer struct{ realm *objects.Realm }

// New makes the printer of a realm.
func New(realm *objects.Realm) *Printer { return &Printer{realm} }

// Labelled is implemented by a wrapped Go value that is shown by a label, such as "Entity(Door)", and not opened.
type Labelled interface{ Label() string }

// Format shows a value as a console does: a string bare, and anything else as Inspect does.
func (p *Printer) Format(value goja.Value) string {
	if value != nil && goja.IsString(value) && !TooLong(value) {
		return value.String()
	}
	return p.Inspect(value)
}

// Inspect shows a value and the objects inside it, with strings in quotes.
func (p *Printer) Inspect(value goja.Value) string {
	return (&walk{Printer: p, depth: formatDepth}).show(value)
}

// Shallow is Inspect, but leaves the objects inside the value closed.
func (p *Printer) Shallow(value goja.Value) string { return (&walk{Printer: p}).show(value) }

// Describe shows a value briefly and on one line, for a message.
func (p *Printer) Describe(value goja.Value) string {
	const longest = 60
	text := strings.Join(strings.Fields(p.Shallow(value)), " ")
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

// Message gives the text of whatever was thrown, without running its toString.
func (p *Printer) Message(thrown goja.Value) string {
	object, ok := thrown.(*goja.Object)
	if !ok || object.ClassName() != "Error" {
		return "thrown: " + p.Describe(thrown)
	}
	name, message := p.inherited(object, "name"), p.inherited(object, "message")
	if name == "Error" && message != "" {
		return message
	}
	return strings.TrimSuffix(name+": "+message, ": ")
}

// inherited shows a property that may be on a prototype, such as an error's name.
func (p *Printer) inherited(object *goja.Object, name string) string {
	for ; object != nil && !objects.IsProxy(object); object = object.Prototype() {
		if property, found := p.realm.Property(object, name); found {
			if objects.IsObject(property.Value) || property.Value == nil {
				return "[object]"
			}
			return p.Format(property.Value)
		}
	}
	return ""
}

// bareKey matches the keys that Node shows without quotes.
var bareKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

var shortEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\t': `\t`, '\r': `\r`, '\b': `\b`, '\f': `\f`}

// Quote shows a string as a literal. It uses the first kind of quotation mark that the text lacks.
func Quote(text string) string {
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

// TooLong reports whether a value is a string that must not be read whole.
func TooLong(value goja.Value) bool {
	text, isString := value.(goja.String)
	return isString && text.Length() > formatCharacters
}

// Primitive shows a value that is not an object.
func Primitive(value goja.Value) string {
	switch symbol, isSymbol := value.(*goja.Symbol); {
	case isSymbol:
		return "Symbol(" + symbol.String() + ")"
	case TooLong(value):
		return fmt.Sprintf("[a string of %d characters]", value.(goja.String).Length())
	case goja.IsString(value):
		return Quote(value.String())
	case goja.IsBigInt(value):
		return value.String() + "n"
	case goja.IsNumber(value) && value.ToFloat() == 0 && math.Signbit(value.ToFloat()):
		return "-0"
	}
	return value.String()
}
