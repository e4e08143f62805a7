package merge

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file brings the objects of classes into a merge. A member that no file sets began as its class's
// default, so that is its old and new value: after `weight = 1` becomes `weight = 2`, every Item that
// still weighs 1 weighs 2, even one that play made.

var anyType = storage.Type{Kind: storage.Any}

// staticsMark comes before the name of a class, in the key for the defaults of its statics.
const staticsMark = "static "

// ClassDefaults gives, for each class that a captured game has objects or statics of, the defaults that can be known without running its constructor.
func ClassDefaults(game *scenefile.Scene, code Code) *jsonc.Node {
	d, byClass := newDataMerger(code, game.Saved, &notes{}), jsonc.NewObject()
	var visit func(t storage.Type, node *jsonc.Node)
	visit = func(t storage.Type, node *jsonc.Node) {
		if class := d.classOf(t, node); class != nil && byClass.Get(class.Name) == nil {
			byClass.Set(class.Name, defaultsOf(class.Members))
		}
		for i, part := range node.Items {
			if len(part.Items) > 0 {
				visit(d.partType(t, node, keyAt(node, i)), part)
			}
		}
	}
	for _, e := range game.Entities {
		for _, script := range game.Scripts.Scripts(e.Key) {
			schema := code.Script(script.Type)
			for _, stored := range script.Fields {
				visit(typeOfField(schema, stored.Name), stored.Data)
			}
		}
	}
	for _, statics := range game.Saved.Statics {
		schema := code.Statics(statics.Type)
		if schema != nil {
			byClass.Set(staticsMark+statics.Type, defaultsOf(schema.Fields))
		}
		for _, stored := range statics.Fields {
			visit(typeOfField(schema, stored.Name), stored.Data)
		}
	}
	visit(anyType, jsonc.NewArray(d.shared...))
	return byClass
}

func typeOfField(schema *storage.Schema, name string) storage.Type {
	if schema == nil || schema.StoredIndex(name) < 0 {
		return anyType
	}
	return schema.Fields[schema.StoredIndex(name)].Type
}

// keyAt gives the index of an element of an array.
func keyAt(node *jsonc.Node, i int) string {
	if node.Kind != jsonc.Object {
		return strconv.Itoa(i)
	}
	return node.Keys[i]
}

func defaultsOf(members []storage.Field) *jsonc.Node {
	defaults := jsonc.NewObject()
	for _, member := range members {
		if data := member.DefaultData(); data != nil {
			defaults.Set(member.Name, data)
		}
	}
	return defaults
}

// classDefaults is those of one class as the saved game had them and as they are now, in the usual form.
type classDefaults struct{ old, now *jsonc.Node }

// classOf gives the class of an object in the place of a type, or nil.
func (d *dataMerger) classOf(t storage.Type, node *jsonc.Node) *storage.Class {
	if tag, _ := tags.Of(node); node.Kind != jsonc.Object || tag != "" || t.Kind == storage.Map {
		return nil
	}
	name := t.Class
	if written := node.Get(tags.Class); written != nil {
		name = written.Text
	}
	if name == "" {
		return nil
	}
	return d.code.Class(name, t.Class)
}

func (d *dataMerger) defaultsFor(class *storage.Class) classDefaults {
	if known, found := d.defaults[class]; found {
		return known
	}
	old := d.oldClasses.Get(class.Name)
	for _, name := range class.Formerly {
		old = cmp.Or(old, d.oldClasses.Get(name))
	}
	t := storage.Type{Kind: storage.Record, Class: class.Name}
	known := classDefaults{d.usual(t, cmp.Or(old, jsonc.NewObject()), nil), d.usual(t, defaultsOf(class.Members), nil)}
	d.defaults[class] = known
	return known
}

func oldDefaults(c classDefaults) *jsonc.Node { return c.old }
func newDefaults(c classDefaults) *jsonc.Node { return c.now }

// usual gives a value in one of the forms that a file may have it in, so that versions of it can be compared. Each
// object has its class's present name and those of its members. With defaults given, it has all the members that have one.
func (d *dataMerger) usual(t storage.Type, node *jsonc.Node, defaults func(classDefaults) *jsonc.Node) *jsonc.Node {
	if node == nil {
		return node
	}
	class := d.classOf(t, node)
	if class == nil {
		return d.mapParts(t, node, func(t storage.Type, part *jsonc.Node) *jsonc.Node { return d.usual(t, part, defaults) })
	}
	object, members := *node, storage.Schema{Fields: class.Members}
	object.Keys, object.Items = []string{tags.Class}, []*jsonc.Node{jsonc.NewString(class.Name)}
	for i, key := range node.Keys {
		if index := members.StoredIndex(key); index >= 0 && node.Get(class.Members[index].Name) == nil {
			key = class.Members[index].Name
		}
		if key != tags.Class {
			partType := d.partType(t, node, key)
			object.Set(key, saysItsType(partType, d.usual(partType, node.Items[i], defaults)))
		}
	}
	if defaults != nil {
		known := defaults(d.defaultsFor(class))
		for i, key := range known.Keys {
			if object.Get(key) == nil {
				object.Set(key, known.Items[i])
			}
		}
	}
	if node.Get(tags.Class) == nil && !t.IsClass() {
		object.Delete(tags.Class) // it is read by the members of its type, and must go on being so
	}
	return &object
}

// saysItsType tags a vector or a Set, as a save does for a member with no declared type.
func saysItsType(t storage.Type, node *jsonc.Node) *jsonc.Node {
	switch {
	case node.Kind != jsonc.Array:
	case slices.Contains(tags.Vectors, t.Kind.String()):
		return tags.New("$"+t.Kind.String(), node)
	case t.Kind == storage.Set && slices.Contains([]storage.DataType{storage.String, storage.Float64, storage.Any}, t.Elem.Kind):
		return tags.New(tags.Set, node)
	}
	return node
}

// followClasses takes a value of play's that no file or default accounts for. Only its objects' classes can edit it.
func (d *dataMerger) followClasses(t storage.Type, played *jsonc.Node) *jsonc.Node {
	class := d.classOf(t, played)
	if class == nil {
		return d.mapParts(t, played, d.followClasses)
	}
	defaults, object := d.defaultsFor(class), *played
	object.Items = slices.Clone(played.Items)
	for i, key := range played.Keys {
		if key != tags.Class {
			object.Items[i] = d.merge(d.partType(t, played, key), defaults.old.Get(key), played.Items[i], defaults.now.Get(key))
		}
	}
	return &object
}

// mapParts gives a value with each of its direct parts replaced.
func (d *dataMerger) mapParts(t storage.Type, node *jsonc.Node, replace func(storage.Type, *jsonc.Node) *jsonc.Node) *jsonc.Node {
	if tag, _ := tags.Of(node); len(node.Items) == 0 || tag == tags.Objects {
		return node
	}
	mapped := *node
	mapped.Items = make([]*jsonc.Node, len(node.Items))
	for i, item := range node.Items {
		mapped.Items[i] = replace(d.partType(t, node, keyAt(node, i)), item)
	}
	return &mapped
}

// partType gives the type of what a value holds under a key or an index. It is Any where it is not known.
func (d *dataMerger) partType(t storage.Type, node *jsonc.Node, key string) storage.Type {
	if isPairs(node) && t.Kind == storage.Map {
		pair := storage.Type{Kind: storage.Record, Fields: []storage.RecordField{{Name: "0", Type: t.KeyType()}, {Name: "1", Type: *t.Elem}}}
		return storage.Type{Kind: storage.Array, Elem: &pair}
	}
	if tag, _ := tags.Of(node); tag != "" {
		return anyType
	}
	if t.Elem != nil {
		return *t.Elem
	}
	if index := slices.IndexFunc(t.Fields, func(f storage.RecordField) bool { return f.Name == key }); index >= 0 && node.Get(tags.Class) == nil {
		return t.Fields[index].Type
	}
	if class := d.classOf(t, node); class != nil {
		if index := (&storage.Schema{Fields: class.Members}).StoredIndex(key); index >= 0 {
			return class.Members[index].Type
		}
	}
	return anyType
}
