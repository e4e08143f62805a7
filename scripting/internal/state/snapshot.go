// Package state copies what scripts hold outside their @fields, and compares the
// copies from two runtimes. It runs no script code, so looking changes nothing.
package state

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
)

const (
	// maxSize bounds a snapshot, in values.
	maxSize = 1 << 21
	// bytesPerValue is how much text or binary data costs as much to read as one value.
	bytesPerValue = 256
)

// Root is where a snapshot starts: a script's instance, a file's variables or a class's statics.
type Root struct {
	Entity string // a key, for an instance
	// Prefix goes before the names of its members, as in "Door." or "rules.ts:".
	Prefix string
	Object *goja.Object
	// Keep picks the properties to read. Nil keeps them all.
	Keep func(seam.Property) bool
}

// Source is a runtime, as Read needs it.
type Source struct {
	Glue *seam.Runtime
	// Foreign reports whether an object is the language's or a package's own, and so not to be looked into.
	Foreign func(*goja.Object) bool
	// Name gives a property's name as the author wrote it.
	Name func(key string) string
}

// Snapshot is a copy of all that some roots reach, as text. The zero one is of a read that failed.
type Snapshot struct {
	roots   []Root
	objects map[*goja.Object]*object
	name    func(key string) string
	size    int
	whole   bool
}

// Size counts the values that were read.
func (s *Snapshot) Size() int { return s.size }

type object struct {
	identity *goja.Object
	// declared is true if code declares the members, as in a class, and false if they are data, as in a Map.
	declared bool
	unread   bool // it was too large
	members  []member
	index    map[string]int // of the members, made when it is needed
}

type member struct {
	key  string // "" in the zero member, which stands for one that is absent
	text string
	// inside is set if the value is an object to look into.
	inside *object
}

// Keys begin with one of these, so that a Map's entry is never taken for a property.
const (
	propertyMark = "."
	entryMark    = ":"
)

// Read goes breadth first, so that no depth of nesting can overflow the stack.
func Read(source Source, roots []Root) *Snapshot {
	r := &reader{Source: source, Snapshot: &Snapshot{roots: roots, objects: map[*goja.Object]*object{}, name: source.Name, whole: true}}
	for _, root := range roots {
		r.objects[root.Object] = &object{identity: root.Object, declared: true}
	}
	for _, root := range roots {
		r.readProperties(r.objects[root.Object], root.Keep)
	}
	for i := 0; i < len(r.queue); i++ {
		r.read(r.queue[i])
	}
	return r.Snapshot
}

type reader struct {
	Source
	*Snapshot
	queue []*object
}

func (r *reader) read(o *object) {
	kind, length := r.Glue.Objects.Kind(o.identity), int64(0)
	if kind == seam.ArrayObject {
		length = o.identity.Get("length").ToInteger() // it cannot be a getter
	}
	if int64(r.size)+length > maxSize {
		o.unread, r.whole = true, false
		return
	}
	o.declared = kind == seam.ClassInstance
	if kind == seam.MapObject || kind == seam.SetObject {
		r.readEntries(o, kind)
	}
	r.readProperties(o, nil)
}

// readProperties reads an array's elements too, since even those can have getters.
func (r *reader) readProperties(o *object, keep func(seam.Property) bool) {
	for _, property := range r.Glue.Objects.Properties(o.identity) {
		if property.Value != nil && (keep == nil || keep(property)) {
			r.add(o, propertyMark+property.Name, property.Value)
		}
	}
}

// readEntries names a Map's entry by its key if that has a text, and any other entry by its place.
func (r *reader) readEntries(o *object, kind seam.Kind) {
	place := 0
	r.Glue.Objects.Each(o.identity, func(key, value goja.Value) {
		_, isObject := key.(*goja.Object)
		_, isSymbol := key.(*goja.Symbol)
		switch {
		case kind == seam.SetObject:
			r.add(o, fmt.Sprintf("%svalues()[%d]", entryMark, place), value)
		case isObject || isSymbol:
			r.add(o, fmt.Sprintf("%skeys()[%d]", entryMark, place), key)
			r.add(o, fmt.Sprintf("%svalues()[%d]", entryMark, place), value)
		default:
			r.add(o, entryMark+"get("+primitiveText(key)+")", value)
		}
		place++
	})
}

func (r *reader) add(to *object, key string, value goja.Value) {
	m := member{key: key}
	if found, isObject := value.(*goja.Object); isObject {
		m.text, m.inside = r.object(found)
	} else {
		m.text = primitiveText(value)
	}
	to.members = append(to.members, m)
	r.size += 1 + len(m.text)/bytesPerValue
}

func primitiveText(value goja.Value) string {
	if symbol, ok := value.(*goja.Symbol); ok {
		return "Symbol(" + symbol.String() + ")"
	}
	switch {
	case goja.IsString(value):
		return strconv.Quote(value.String())
	case goja.IsBigInt(value):
		return value.String() + "n"
	}
	return value.String()
}

// object gives an object's text, and its place in the snapshot if it is one to look into.
func (r *reader) object(found *goja.Object) (text string, inside *object) {
	b := r.Glue
	switch b.Objects.Kind(found) {
	case seam.FunctionObject:
		// Its code is what the author edits. Its name tells `state = this.idle` from `state = this.chase`.
		if name, _ := b.Objects.Property(found, "name"); name.Value != nil && goja.IsString(name.Value) {
			return "function " + r.Name(name.Value.String()), nil
		}
		return "function", nil
	case seam.VectorObject, seam.EngineObject:
		return r.engineText(found), nil
	case seam.OtherObject:
		return r.builtInText(found), nil
	}
	text = "an object"
	if class := b.Objects.ClassName(found); class != "" && class != "Object" {
		text = "an instance of " + class
	}
	if r.Foreign(found) {
		return text, nil
	}
	if r.objects[found] == nil {
		r.objects[found] = &object{identity: found}
		r.queue = append(r.queue, r.objects[found])
	}
	return text, r.objects[found]
}

// engineText is for a vector, or a handle to something that is compared in its own right.
func (r *reader) engineText(found *goja.Object) string {
	class := r.Glue.Objects.ClassName(found)
	switch value := r.Glue.Values.ToGo(found).(type) {
	case nil:
		return class
	case *engine.Entity:
		return fmt.Sprintf("%s %q", class, value.Key())
	default:
		return fmt.Sprint(class, " ", value)
	}
}

func (r *reader) builtInText(found *goja.Object) string {
	exported := found.ExportType()
	if exported == nil || exported == reflect.TypeFor[goja.Proxy]() {
		return "an object" // even asking a proxy for its class would run its traps
	}
	class := r.Glue.Objects.ClassName(found)
	var data []byte
	switch {
	case exported == reflect.TypeFor[time.Time]():
		return fmt.Sprint(class, " ", found.Export())
	case found.ClassName() == "Error":
		if message, _ := r.Glue.Objects.Property(found, "message"); message.Value != nil && goja.IsString(message.Value) {
			return class + " " + primitiveText(message.Value)
		}
	case exported == reflect.TypeFor[goja.ArrayBuffer]() || exported.Kind() == reflect.Slice:
		if r.Glue.Objects.VM.ExportTo(found, &data) == nil {
			r.size += len(data) / bytesPerValue
			return fmt.Sprintf("%s of %d bytes with the digest %.6x", class, len(data), sha256.Sum256(data))
		}
	}
	return class
}

// member finds a member by its key. It is likely to be at the place given.
func (o *object) member(key string, likely int) member {
	if likely < len(o.members) && o.members[likely].key == key {
		return o.members[likely]
	}
	if o.index == nil {
		o.index = make(map[string]int, len(o.members))
		for i, m := range o.members {
			o.index[m.key] = i
		}
	}
	if i, found := o.index[key]; found {
		return o.members[i]
	}
	return member{}
}

func (m member) absent() bool { return m.key == "" }

// same reports whether two members, from two snapshots of one runtime, hold the same value.
func (m member) same(other member) bool {
	if m.inside == nil || other.inside == nil {
		return m == other
	}
	return m.inside.identity == other.inside.identity
}
