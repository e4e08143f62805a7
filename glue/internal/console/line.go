package console

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/printing"
)

// Line joins the arguments, after filling in a first string's %s, %d and the like.
func (c *Console) Line(args []goja.Value) string {
	var parts []string
	if len(args) > 1 && goja.IsString(args[0]) && !printing.TooLong(args[0]) {
		var line strings.Builder
		pattern := args[0].String()
		args = args[1:]
		for i := 0; i < len(pattern); i++ {
			switch rest := pattern[i:]; {
			case strings.HasPrefix(rest, "%%"):
				line.WriteByte('%')
				i++
			case len(rest) > 1 && rest[0] == '%' && strings.IndexByte("sdifoOjc", rest[1]) >= 0 && len(args) > 0:
				line.WriteString(c.substitute(rest[1], args[0]))
				args = args[1:]
				i++
			default:
				line.WriteByte(rest[0])
			}
		}
		parts = append(parts, line.String())
	}
	for _, arg := range args {
		parts = append(parts, c.values.Printer.Format(arg))
	}
	return strings.Join(parts, " ")
}

func (c *Console) substitute(verb byte, value goja.Value) string {
	isObject := objects.IsObject(value)
	_, isSymbol := value.(*goja.Symbol)
	switch {
	case verb == 'c':
		return ""
	case verb == 'j':
		return c.values.ToJSON(value).String()
	case verb == 's' && isObject:
		return c.values.Printer.Shallow(value)
	case verb == 's' || goja.IsBigInt(value):
		return c.values.Printer.Format(value)
	case verb == 'o' || verb == 'O':
		return c.values.Printer.Inspect(value)
	case isObject || isSymbol:
		return "NaN"
	case verb == 'i':
		return printing.Primitive(c.values.Realm.VM.ToValue(math.Trunc(value.ToFloat())))
	}
	return printing.Primitive(value.ToNumber())
}
