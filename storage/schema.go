package storage

import (
	"slices"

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
	// Min, Max and Step shape the inspector's control. They do not clamp.
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Step    *float64 `json:"step,omitempty"`
	Tooltip string   `json:"tooltip,omitempty"`
}

// Decode reads a stored value for the field. A member that a record leaves out
// is the default's, so that adding one to the code does not zero it in old files.
func (f *Field) Decode(data *jsonc.Node) (Value, error) {
	if f.Nullable && data.Kind == jsonc.Null {
		return nil, nil
	}
	value, err := f.Type.Decode(data)
	if err == nil {
		fillRecord(f.Type, value, f.Default, data)
	}
	return value, err
}

func fillRecord(t Type, value, defaults Value, written *jsonc.Node) {
	members, _ := value.(Entries)
	fallbacks, _ := defaults.(Entries)
	if t.Kind != Record || len(fallbacks) != len(members) {
		return
	}
	for i, member := range members {
		if data := written.Get(member.Key); data != nil {
			fillRecord(t.Fields[i].Type, member.Value, fallbacks[i].Value, data)
		} else {
			members[i].Value = fallbacks[i].Value
		}
	}
}

// Schema describes a script type or a component. It does not change once it is in use.
type Schema struct {
	Name     string   `json:"name"`
	Formerly []string `json:"formerly,omitempty"`
	Fields   []Field  `json:"fields"`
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
