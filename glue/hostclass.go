package glue

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/prelude"
	"github.com/filbert/filbert/internal/crossing"
)

// AddClass lets scripts hold a Go type by reference. T is a pointer or an interface. Add the class before the calls that use it.
//
// A call named Inventory_Add whose first parameter is T is then the method `add` of the class Inventory, and any other
// Inventory_… is a static method. Scripts get one object for each Go value, and Filbert holds that value only while they
// do, unless the world keeps a history. If T is a native behaviour, scripts find the methods on that behaviour.
func AddClass[T any](r *Registry, name string) error {
	if err := r.addClass(&crossing.Class{Name: name, Go: reflect.TypeFor[T]()}); err != nil {
		return fmt.Errorf("class %q: %w", name, err)
	}
	return nil
}

var className = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

// typesInUse are the language's own types that the declarations name, and that a class would hide.
var typesInUse = []string{"Array", "DataView", "Date", "Error", "Iterable", "Map", "Partial", "Pick", "Promise", "Record", "Set", "Uint8Array"}

func (r *Registry) addClass(class *crossing.Class) error {
	named := func(c *category) bool { return c.Name == class.Name || c.Exported == class.Name }
	uses := func(h *hostCall) bool { return h.find(func(t *crossing.Type) bool { return t.Go == class.Go }) != nil }
	switch t := class.Go; {
	case !className.MatchString(class.Name):
		return errors.New("the name must begin with a capital, and have only letters and digits")
	case slices.ContainsFunc(builtInCategories(), named) || prelude.Declares(class.Name) || class.Name == "InternalCalls" || class.Name == "Components":
		return errors.New("that is one of Filbert's own names")
	case slices.Contains(typesInUse, class.Name):
		return errors.New("that is one of the language's own names")
	case t.Kind() != reflect.Pointer && (t.Kind() != reflect.Interface || t.NumMethod() == 0):
		return fmt.Errorf("its type must be a pointer, or an interface with methods, and is %s", t)
	case t == reflect.TypeFor[*engine.Entity]():
		return errors.New("scripts hold an *engine.Entity as an Entity already")
	case r.classes[t] != nil:
		return fmt.Errorf("%s is the class %s already", t, r.classes[t].Name)
	case slices.ContainsFunc(r.added, func(c *category) bool { return named(c) && c.Class != nil }):
		return errors.New("it is already registered")
	case slices.ContainsFunc(r.added, named) || slices.ContainsFunc(r.calls, uses):
		return errors.New("it must be added before the calls that use its name or its type")
	}
	if r.classes == nil {
		r.classes = crossing.Classes{}
	}
	r.classes[class.Go] = class
	r.added = append(r.added, &category{Name: class.Name, Exported: class.Name, Form: calls.ClassForm, Class: class, Doc: "An object of the host's."})
	return nil
}

// looksLikeMethodOf reports whether the first parameter points to a Go type of some name, as that of Inventory_Add does to an Inventory.
func (h *hostCall) looksLikeMethodOf(name string) bool {
	if len(h.params) == 0 || h.params[0].value == nil {
		return false
	}
	first := h.params[0].value
	return first.Kind == crossing.Optional && strings.EqualFold(first.Elem.Go.Name(), name)
}
