package merge

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file brings edited defaults of a class to its objects, wherever play has put them.
//
//	class Potion { heal = 5; }    // edited to 6
//	this.bag.push(new Potion());  // no field's default and no file has this object
//
// So a saved game records the defaults of each class that it has objects of.

var anyType = storage.Type{Kind: storage.Any}

// ClassDefaults gives the constant defaults of the members of each class that a captured game has objects of.
func ClassDefaults(game *scenefile.Scene, code Code) *jsonc.Node {
	byClass := jsonc.NewObject()
	note := objectMapper{code: code, change: func(class *storage.Class, _ string, object *jsonc.Node) *jsonc.Node {
		if byClass.Get(class.Name) == nil {
			byClass.Set(class.Name, memberDefaults(class, code))
		}
		return object
	}}
	for _, e := range game.Entities {
		for _, script := range game.Scripts.Scripts(e.Key) {
			schema := code.Script(script.Type)
			for _, stored := range script.Fields {
				note.value(typeOfField(schema, stored.Name), stored.Data)
			}
		}
	}
	for _, statics := range game.Saved.Statics {
		for _, stored := range statics.Fields {
			note.value(anyType, stored.Data)
		}
	}
	if shared := game.Saved.Objects; shared != nil {
		note.value(anyType, jsonc.NewArray(shared.Items...))
	}
	return byClass
}

func memberDefaults(class *storage.Class, code Code) *jsonc.Node {
	defaults := jsonc.NewObject()
	for _, member := range class.Members {
		if member.Default != nil {
			defaults.Set(member.Name, code.Encode(member.Type, member.Default))
		}
	}
	return defaults
}

func typeOfField(schema *storage.Schema, name string) storage.Type {
	if schema == nil || schema.StoredIndex(name) < 0 {
		return anyType
	}
	return schema.Fields[schema.StoredIndex(name)].Type
}

// followClasses gives a value in which each member that has its class's old default has the new one. data may be nil.
func (m *merger) followClasses(t storage.Type, data *jsonc.Node) *jsonc.Node {
	if m.played.Saved.ClassDefaults == nil {
		return data
	}
	return objectMapper{code: m.code, change: m.followClass}.value(t, data)
}

func (m *merger) followClass(class *storage.Class, storedName string, object *jsonc.Node) *jsonc.Node {
	byClass := m.played.Saved.ClassDefaults
	old := cmp.Or(byClass.Get(storedName), DefaultOf(&storage.Field{Name: class.Name, Formerly: class.Formerly}, byClass))
	return mapItems(object, func(i int, value *jsonc.Node) *jsonc.Node {
		member, before := memberCalled(class, object.Keys[i]), old.Get(object.Keys[i])
		if member == nil || member.Default == nil || before == nil {
			return value
		}
		return mergeData(member.Type, before, value, m.code.Encode(member.Type, member.Default))
	})
}

// followClassesApart does that for the values that are in no entity: statics, and shared objects.
func (m *merger) followClassesApart() {
	game := m.result.Game
	for _, statics := range game.Saved.Statics {
		for i, stored := range statics.Fields {
			statics.Fields[i].Data = m.followClasses(anyType, stored.Data)
		}
	}
	old := game.Saved.Objects
	if old == nil {
		return
	}
	game.Saved.Objects = &storage.Objects{Items: m.followClasses(anyType, jsonc.NewArray(old.Items...)).Items, OfGame: true}
	holders := slices.Clone(game.Saved.Statics)
	for _, e := range game.Entities {
		holders = append(holders, game.Scripts.Scripts(e.Key)...)
	}
	for _, holder := range holders {
		for i, stored := range holder.Fields {
			if stored.Objects == old {
				holder.Fields[i].Objects = game.Saved.Objects
			}
		}
	}
}

func memberCalled(class *storage.Class, stored string) *storage.Field {
	schema := storage.Schema{Fields: class.Members}
	if index := schema.StoredIndex(stored); index >= 0 {
		return &class.Members[index]
	}
	return nil
}

// objectMapper replaces the objects of classes in a value, innermost first. It goes no deeper than a stored value may nest.
type objectMapper struct {
	code   Code
	change func(class *storage.Class, storedName string, object *jsonc.Node) *jsonc.Node
}

func (o objectMapper) value(t storage.Type, data *jsonc.Node) *jsonc.Node {
	if data == nil || len(data.Items) == 0 {
		return data
	}
	name := className(t, data)
	var class *storage.Class
	if name != "" {
		class = o.code.Class(name, t.Class)
	}
	data = mapItems(data, func(i int, item *jsonc.Node) *jsonc.Node {
		if len(item.Items) == 0 {
			return item
		}
		return o.value(typeOfItem(t, class, data, i), item)
	})
	if class == nil {
		return data
	}
	return o.change(class, name, data)
}

// className gives "" for anything but an object of a class. One that its type describes in full is stored with no name.
func className(t storage.Type, data *jsonc.Node) string {
	if tag, _ := tags.Of(data); tag != "" || data.Kind != jsonc.Object || t.Kind == storage.Map {
		return ""
	}
	if written := data.Get(tags.Class); written != nil {
		return written.Text
	}
	return t.Class
}

// typeOfItem gives the type of one part of a value. class is the value's own, or nil.
func typeOfItem(t storage.Type, class *storage.Class, data *jsonc.Node, i int) storage.Type {
	switch tag, _ := tags.Of(data); {
	case tag == tags.Pairs:
		return storage.Type{Kind: storage.Array, Elem: &t}
	case tag != "", t.Kind == storage.Map && data.Kind == jsonc.Array && i == 0: // the latter is the key of a pair
	case class != nil && data.Get(tags.Class) != nil:
		if member := memberCalled(class, data.Keys[i]); member != nil {
			return member.Type
		}
	case t.Elem != nil:
		return *t.Elem
	case data.Kind == jsonc.Object && t.Kind == storage.Record:
		return memberType(t, data.Keys[i])
	}
	return anyType
}

// mapItems gives the node itself if no item changes, and otherwise a copy.
func mapItems(node *jsonc.Node, change func(i int, item *jsonc.Node) *jsonc.Node) *jsonc.Node {
	result := node
	for i, item := range node.Items {
		changed := change(i, item)
		if changed == item {
			continue
		}
		if result == node {
			result = new(*node)
			result.Items = slices.Clone(node.Items)
		}
		result.Items[i] = changed
	}
	return result
}
