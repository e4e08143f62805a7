package debug

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/live"
)

// This file writes the TypeScript that gives a variable, for an editor to watch or to copy.

const namePattern = `[\p{L}_$][\p{L}\p{Nd}_$]*`

var (
	identifier = regexp.MustCompile(`^` + namePattern + `$`)
	namePath   = regexp.MustCompile(`^` + namePattern + `(\.#?` + namePattern + `)*$`)
)

// wrapped formats the container's expression and one more thing. It gives "" if there is no expression.
func (in container) wrapped(format string, more any) string {
	if in.expression == "" {
		return ""
	}
	return fmt.Sprintf(format, in.expression, more)
}

// dotted gives the expression for one of the container's properties.
func (in container) dotted(name string) string {
	if identifier.MatchString(name) {
		return in.wrapped("%s.%s", name)
	}
	return in.wrapped("%s[%s]", quoted(name))
}

// operand gives code in a form that a dot may follow, or "" if it is statements.
func operand(code string) string {
	if namePath.MatchString(code) {
		return code
	}
	if _, err := live.Compile("[" + code + "]"); err != nil {
		return ""
	}
	return "(" + code + ")"
}

// literal gives "" for a value that has none.
func literal(value goja.Value) string {
	if _, isObject := value.(*goja.Object); isObject {
		return ""
	}
	switch typeOf(value) {
	case "string":
		return quoted(value.String())
	case "bigint":
		return value.String() + "n"
	case "symbol":
		return ""
	}
	return value.String()
}

func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string cannot fail
	return strings.TrimSpace(out.String())
}
