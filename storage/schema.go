package storage

import (
	"slices"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Field describes one stored value of a script or a component.
type Field struct {
	Name     string   `json:"name"`
	Type     Type     `json:"type"`
	Default  Value    `json:"-"`
	Formerly []string `json:"formerly,omitempty"`
	// Nullable says that the field starts as null or undefined, and so can hold it again. A nil Value stands for that.
	Nullable bool `json:"nullable,omitempty"`
	// Varies says that instances start with different values, as with a random default. Default is then only an example.
	Varies bool `json:"-"`
	// Loose says that Type only comes from the default of a class's member or a static. Any value may be there.
	Loose bool `json:"loose,omitempty"`
	// Min, Max and Step shape the inspector's control. They do not clamp.
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Step    *float64 `json:"step,omitempty"`
	Tooltip string   `json:"tooltip,omitempty"`
	// Group is the heading under which the inspector shows it, if any.
	Group string `json:"group,omitempty"`
}

// Button is a method of a script that the inspector offers to call.
type Button struct {
	Method  string `json:"method"`
	Label   string `json:"label"`
	Tooltip string `json:"tooltip,omitempty"`
	Group   string `json:"group,omitempty"`
}

// DefaultData gives the default as JSON, or nil if it is not known.
func (f *Field) DefaultData() *jsonc.Node {
	if f.Nullable {
		return jsonc.NewNull()
	}
	data, err := f.Type.Encode(f.Default)
	if err != nil || f.Default == nil {
		return nil
	}
	return data
}

// Decode reads a value for the field. A member that a record leaves out is the
// default's, so that adding one to the code does not zero it in old files. In a
// list or a map, it is that of the default's first element.
func (f *Field) Decode(data *jsonc.Node) (Value, error) {
	d := decoder{classes: f.Type.Classes}
	return d.whole(f, data)
}

// Read is Decode for a value that was stored, and that the code may have moved on from. A member
// that is no longer declared is left out, and an object whose class is missing is kept as written.
// Each gives a warning. objects, which may be nil, is what the value refers into.
func (f *Field) Read(data *jsonc.Node, objects *Objects) (Value, diag.List, error) {
	d := decoder{classes: f.Type.Classes, objects: objects}
	return d.stored(f, data)
}

func (d *decoder) stored(f *Field, data *jsonc.Node) (value Value, warnings diag.List, err error) {
	// A record with none of its members is some other value, which is better kept whole.
	foreign := f.Type.Kind == Record && f.Type.Class == "" && data != nil && !slices.ContainsFunc(data.Keys, f.Type.hasField) && !tags.Within(data)
	d.lenient = !foreign
	value, err = d.whole(f, data)
	if err != nil {
		return nil, nil, err
	}
	for _, m := range d.warnings {
		m.Severity = diag.Warning
		warnings = append(warnings, diag.From(m.err())...)
	}
	return value, warnings, nil
}

// Schema describes a script type or a component. It does not change once it is in use.
type Schema struct {
	Name     string   `json:"name"`
	Formerly []string `json:"formerly,omitempty"`
	Fields   []Field  `json:"fields"`
	Buttons  []Button `json:"buttons,omitempty"`
	// Order places the type's hooks before or after those of other types.
	Order int `json:"order,omitempty"`
	// MemorySize is the size of each instance's raw memory, in bytes.
	MemorySize int `json:"memorySize,omitempty"`
}

// Index gives the position of the field with this name, or -1.
func (s *Schema) Index(name string) int {
	for i := range s.Fields {
		if s.Fields[i].Name == name {
			return i
		}
	}
	return -1
}

// StoredIndex is Index for a name as stored, which may be a former one.
func (s *Schema) StoredIndex(name string) int {
	if i := s.Index(name); i >= 0 {
		return i
	}
	return slices.IndexFunc(s.Fields, func(f Field) bool { return slices.Contains(f.Formerly, name) })
}

// FieldNames lists the fields in order.
func (s *Schema) FieldNames() []string {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return names
}
