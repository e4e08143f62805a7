package vm

import (
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate"
)

var dateLayouts = [][2]string{
	{"toString", "Mon Jan 02 2006 15:04:05 GMT+0000 (UTC)"}, {"toDateString", "Mon Jan 02 2006"}, {"toTimeString", "15:04:05 GMT+0000 (UTC)"},
	{"toLocaleString", "01/02/2006, 15:04:05"}, {"toLocaleDateString", "01/02/2006"}, {"toLocaleTimeString", "15:04:05"},
}

var (
	zonedDate = regexp.MustCompile(`(?i)\dZ|\b(Z|GMT|UTC?|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*([AP]M\s*)?[+-]\d|^([+-]\d\d)?\d{4}(-\d\d){0,2}$`)
	isoTime   = regexp.MustCompile(`\dT\d`)
)

// dateClass is script because a constructor made in Go cannot give a string when it is called without new.
var dateClass = goja.MustCompile("<guards>", `(function (Original, construct, prepare) {
	return function Date(...args) { return new.target ? construct(Original, prepare(...args), new.target) : new Original().toString(); };
})`, true)

// pinTimeZone makes local time UTC, so that a game plays the same on every machine. goja itself always uses the process's zone.
func pinTimeZone(b *builtIns) {
	class, prototype := b.object("Date"), b.object("Date.prototype")
	for part := range strings.FieldsSeq("FullYear Month Date Day Hours Minutes Seconds Milliseconds") {
		for _, verb := range []string{"get", "set"} {
			if verb+part != "setDay" {
				inUTC := gojaprivate.MakeLazy(prototype).Capture(verb + "UTC" + part)
				b.wrap(prototype, verb+part, func(string, native) native { return inUTC().Export().(native) })
			}
		}
	}
	milliseconds := b.function("Date.prototype.getTime")
	b.wrap(prototype, "getTimezoneOffset", func(string, native) native {
		return func(call goja.FunctionCall) goja.Value {
			return b.vm.ToValue(math.Abs(milliseconds(call).ToFloat()) * 0)
		}
	})
	for _, layout := range dateLayouts {
		b.wrap(prototype, layout[0], func(_ string, original native) native {
			return func(call goja.FunctionCall) goja.Value {
				if at := milliseconds(call); !goja.IsNaN(at) {
					return b.vm.ToValue(time.UnixMilli(at.ToInteger()).UTC().Format(layout[1]))
				}
				return original(call)
			}
		})
	}
	b.wrap(class, "parse", func(_ string, original native) native {
		return func(call goja.FunctionCall) goja.Value {
			return invoke(original, nil, b.vm.ToValue(withZone(call.Argument(0).String())))
		}
	})
	parse, fromParts := b.function("Date.parse"), b.function("Date.UTC")
	prepare := func(call goja.FunctionCall) goja.Value {
		switch {
		case len(call.Arguments) == 0:
			return b.vm.NewArray()
		case len(call.Arguments) > 1:
			return b.vm.NewArray(fromParts(call))
		case goja.IsString(call.Argument(0)):
			return b.vm.NewArray(parse(call))
		}
		return b.vm.NewArray(call.Argument(0))
	}
	pinned := invoke(b.evaluate(dateClass), goja.Undefined(), class, b.vm.ToValue(b.construct), b.vm.ToValue(prepare)).(*goja.Object)
	b.replaceClass("Date", func(*goja.Object) *goja.Object { return pinned })
}

func withZone(date string) string {
	switch {
	case zonedDate.MatchString(date):
		return date
	case isoTime.MatchString(date):
		return date + "Z"
	}
	return date + " UTC"
}
