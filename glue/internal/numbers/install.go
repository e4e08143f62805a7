package numbers

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
)

// Install replaces toLocaleString on Number, BigInt, arrays and typed arrays.
func Install(realm *objects.Realm) {
	r := reader{realm, realm.VM.Get("RangeError")}
	r.replace("Number", func(f *format, value goja.Value) string { return f.float(value.ToFloat()) })
	r.replace("BigInt", func(f *format, value goja.Value) string { return f.integer(value.Export().(*big.Int)) })
	installArrays(realm)
}

type native = func(goja.FunctionCall) goja.Value

func prototypeOf(vm *goja.Runtime, class string) *goja.Object {
	return vm.Get(class).(*goja.Object).Get("prototype").(*goja.Object)
}

func method(prototype *goja.Object, name string) native { return prototype.Get(name).Export().(native) }

// reader reads the arguments of toLocaleString. As a built-in does, it coerces them.
type reader struct {
	realm      *objects.Realm
	rangeError goja.Value
}

func (r reader) replace(class string, write func(*format, goja.Value) string) {
	vm := r.realm.VM
	prototype := prototypeOf(vm, class)
	// valueOf unboxes the receiver, and throws for one of another type.
	valueOf := method(prototype, "valueOf")
	objects.DefineHidden(prototype, "toLocaleString", r.realm.NewFunction("toLocaleString", func(call goja.FunctionCall) goja.Value {
		value, locales, options := valueOf(goja.FunctionCall{This: call.This}), call.Argument(0), call.Argument(1)
		f, err := newFormat(r.locales(locales), r.options(options))
		if err != nil {
			r.throwRange("%v", err)
		}
		return vm.ToValue(write(f, value))
	}))
}

func (r reader) throwRange(format string, args ...any) {
	thrown, err := r.realm.VM.New(r.rangeError, r.realm.VM.ToValue("toLocaleString: "+fmt.Sprintf(format, args...)))
	objects.Must(err)
	panic(thrown)
}

func (r reader) locales(given goja.Value) (names []string) {
	if goja.IsUndefined(given) {
		return nil
	}
	items := []goja.Value{given}
	if array := r.realm.As(given, objects.ArrayObject); array != nil {
		var err error
		items, err = objects.Elements(array)
		r.realm.ThrowIf(err)
	}
	for _, item := range items {
		if !goja.IsString(item) {
			r.realm.ThrowType(`toLocaleString: the locale must be a string such as "en-US", an array of them, or undefined; the options come second`)
		}
		names = append(names, item.String())
	}
	return names
}

var supportedOptions = []string{"style", "currency", "minimumIntegerDigits", "minimumFractionDigits", "maximumFractionDigits", "useGrouping"}

func (r reader) options(given goja.Value) options {
	o := options{style: "decimal", grouping: "auto", minInteger: 1, minFraction: unset, maxFraction: unset}
	if goja.IsUndefined(given) {
		return o
	}
	object, ok := given.(*goja.Object)
	if !ok {
		r.realm.ThrowType("toLocaleString: the options must be an object")
	}
	get := func(key string) (goja.Value, bool) {
		value := objects.OrUndefined(object.Get(key))
		return value, !goja.IsUndefined(value)
	}
	for holder := object; holder != nil; holder = holder.Prototype() {
		for _, key := range holder.Keys() {
			if _, set := get(key); set && !slices.Contains(supportedOptions, key) {
				r.throwRange("the option %s is not supported; these are: %s", key, strings.Join(supportedOptions, ", "))
			}
		}
		if objects.IsProxy(holder) { // its chain of prototypes may have no end
			break
		}
	}
	choice := func(key string, value goja.Value, choices ...string) string {
		text := value.String()
		if !slices.Contains(choices, text) {
			r.throwRange("%s must be one of %q, not %q", key, choices, text)
		}
		return text
	}
	digits := func(key string, least, most, fallback int) int {
		value, set := get(key)
		if !set {
			return fallback
		}
		count := value.ToFloat()
		if math.IsNaN(count) || count < float64(least) || count > float64(most) {
			r.throwRange("%s must be from %d to %d", key, least, most)
		}
		return int(count)
	}

	if style, set := get("style"); set {
		o.style = choice("style", style, "decimal", "percent", "currency")
	}
	if code, set := get("currency"); set {
		o.currency = code.String()
	} else if o.style == "currency" {
		r.realm.ThrowType(`toLocaleString: the style "currency" needs the option currency`)
	}
	o.minInteger = digits("minimumIntegerDigits", 1, 21, 1)
	o.minFraction = digits("minimumFractionDigits", 0, 100, unset)
	o.maxFraction = digits("maximumFractionDigits", 0, 100, unset)
	switch grouping, set := get("useGrouping"); {
	case !set:
	case !grouping.ToBoolean():
		o.grouping = ""
	case grouping.StrictEquals(r.realm.VM.ToValue(true)):
		o.grouping = "always"
	default:
		o.grouping = choice("useGrouping", grouping, "auto", "always", "min2")
	}
	return o
}
