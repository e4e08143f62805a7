package calls

import (
	"errors"
	"fmt"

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
func (r *Runtime) Decorations(class *goja.Object) (members []Decorated) {
	metadata, _ := class.GetSymbol(r.metadata).(*goja.Object)
	if metadata == nil {
		return nil
	}
	list, _ := metadata.Get(prelude.DecorationsKey).(*goja.Object)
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
	c := Call{Runtime: r, def: &Definition{label: "its options"}}
	if thrown := r.VM.Try(func() { err = c.readField(&field, Arg{options, "they"}, initial, maxDepth) }); thrown != nil {
		return field, errors.New(r.Printer.Message(thrown.Value()))
	}
	return field, err
}

func (c *Call) readField(field *storage.Field, arg Arg, initial goja.Value, maxDepth int) (err error) {
	options := c.Options(arg, "type", "enum", "min", "max", "step", "formerly", "tooltip")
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
	if tooltip := options.Get("tooltip"); tooltip.Given() {
		field.Tooltip = c.Text(tooltip)
	}
	declared := values.TypeOptions{Type: options.Get("type").Value, Enum: options.Get("enum").Value}
	field.Type, err = c.Values.FieldType(declared, initial, maxDepth)
	if err != nil {
		return err
	}
	if objects.IsAbsent(initial) {
		field.Default, field.Nullable = field.Type.Zero(), true
		return nil
	}
	field.Default, err = c.Values.FromScript(field.Type, initial)
	if err != nil {
		return fmt.Errorf("its default does not fit: %w", err)
	}
	return nil
}
