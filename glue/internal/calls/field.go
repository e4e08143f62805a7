package calls

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/prelude"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/storage"
)

// Decorated is what @field or @transient has recorded of one member of a class.
type Decorated struct {
	Name      string
	Static    bool
	Transient bool
	Options   *goja.Object // of @field
}

// Decorations lists a class's decorated members, a base's first.
func (r *Runtime) Decorations(class *goja.Object) []Decorated {
	return r.decorated(class, prelude.DecorationsKey)
}

// Buttons lists a class's @button methods, a base's first. A subclass may give one other options.
func (r *Runtime) Buttons(class *goja.Object) (buttons []storage.Button, err error) {
	for _, method := range r.decorated(class, prelude.ButtonsKey) {
		button := storage.Button{Method: method.Name, Label: method.Name}
		err := r.readingOptions(func(c *Call) error {
			options := c.Options(Arg{method.Options, "they"}, "label", "tooltip", "group")
			c.readText(options.Get("label"), &button.Label)
			c.readText(options.Get("tooltip"), &button.Tooltip)
			c.readText(options.Get("group"), &button.Group)
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("@button %s: %w", method.Name, err)
		}
		if i := slices.IndexFunc(buttons, func(base storage.Button) bool { return base.Method == button.Method }); i >= 0 {
			buttons[i] = button
		} else {
			buttons = append(buttons, button)
		}
	}
	return buttons, nil
}

func (c *Call) readText(option Arg, target *string) {
	if option.Given() {
		*target = c.Text(option)
	}
}

func (r *Runtime) decorated(class *goja.Object, key string) (members []Decorated) {
	metadata, _ := class.GetSymbol(r.metadata).(*goja.Object)
	if metadata == nil {
		return nil
	}
	list, _ := metadata.Get(key).(*goja.Object)
	if list == nil {
		return nil
	}
	items, _ := objects.Elements(list) // the prelude made it
	for _, item := range items {
		entry := item.(*goja.Object)
		member := Decorated{Name: entry.Get("name").String(), Static: entry.Get("isStatic").ToBoolean()}
		member.Options, _ = entry.Get("options").(*goja.Object)
		member.Transient = member.Options == nil
		members = append(members, member)
	}
	return members
}

// DescribeField reads a @field's options, and infers its type from its default if they give none.
func (r *Runtime) DescribeField(name string, options *goja.Object, initial goja.Value, maxDepth int) (field storage.Field, err error) {
	field.Name = name
	err = r.readingOptions(func(c *Call) error { return c.readField(&field, Arg{options, "they"}, initial, maxDepth) })
	return field, err
}

// DescribeMember applies the options of a @field on a static, or on a member of a class that is no script.
// The field keeps the loose type that it has unless they declare one. initial is nil if it is not known.
func (r *Runtime) DescribeMember(field *storage.Field, options *goja.Object, initial goja.Value, maxDepth int) error {
	return r.readingOptions(func(c *Call) (err error) {
		declared := c.readOptions(field, Arg{options, "they"})
		if objects.IsAbsent(declared.Type) && objects.IsAbsent(declared.Enum) {
			return nil
		}
		field.Loose, field.Nullable = false, objects.IsAbsent(initial)
		field.Type, err = c.Values.FieldType(declared, initial, maxDepth)
		return err
	})
}

func (r *Runtime) readingOptions(read func(*Call) error) (err error) {
	c := Call{Runtime: r, def: &Definition{label: "its options"}}
	if thrown := r.VM.Try(func() { err = read(&c) }); thrown != nil {
		return errors.New(r.Printer.Message(thrown.Value()))
	}
	return err
}

// readOptions gives back those that say what the type is.
func (c *Call) readOptions(field *storage.Field, arg Arg) values.TypeOptions {
	options := c.Options(arg, "type", "enum", "min", "max", "step", "formerly", "tooltip", "group")
	bound := func(key string) *float64 {
		if option := options.Get(key); option.Given() {
			return new(c.Finite(option))
		}
		return nil
	}
	field.Min, field.Max, field.Step = bound("min"), bound("max"), bound("step")
	if formerly := options.Get("formerly"); formerly.Given() {
		field.Formerly = c.Texts(formerly)
	}
	c.readText(options.Get("tooltip"), &field.Tooltip)
	c.readText(options.Get("group"), &field.Group)
	return values.TypeOptions{Type: options.Get("type").Value, Enum: options.Get("enum").Value}
}

func (c *Call) readField(field *storage.Field, arg Arg, initial goja.Value, maxDepth int) (err error) {
	field.Type, err = c.Values.FieldType(c.readOptions(field, arg), initial, maxDepth)
	if err != nil {
		return err
	}
	if objects.IsAbsent(initial) {
		field.Default, field.Nullable = field.Type.Zero(), true
		return nil
	}
	field.Default, _, err = c.Values.Stored(field.Type, initial) // a save says what cannot be stored
	if err != nil {
		return fmt.Errorf("its default does not fit: %w", err)
	}
	return nil
}
