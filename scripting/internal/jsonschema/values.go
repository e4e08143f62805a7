package jsonschema

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// describer describes the values of fields. It adds a definition for each class that they may hold.
type describer struct {
	definitions *jsonc.Node
}

// define refers to a definition, which it makes if this is the first use.
func (d *describer) define(name string, describe func() object) object {
	if d.definitions.Get(name) == nil {
		d.definitions.Set(name, jsonc.NewObject()) // first, since a class may hold itself
		d.definitions.Set(name, node(describe()))
	}
	return object{"$ref": "#/definitions/" + pointerTo(name)}
}

var extraMembers = object{"description": "Members that the code does not declare.", "type": "object"}

func closed(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func (d *describer) fields(fields []storage.Field) object { return closed(d.properties(fields)) }

// properties describes the fields of a script or a component, or the members of a class.
func (d *describer) properties(fields []storage.Field) object {
	describe := func(field storage.Field) object {
		value := d.value(field.Type, field.Type.Classes)
		if field.Nullable {
			return object{"if": object{"type": "null"}, "else": value}
		}
		return value
	}
	properties := object{}
	for _, field := range fields {
		for _, name := range field.Formerly {
			former := describe(field)
			former["deprecationMessage"], properties[name] = "It is now called "+field.Name+".", former
		}
	}
	for _, field := range fields {
		// Min and Max are left out: they shape the inspector's control, and allow any value.
		value := describe(field)
		value["description"] = field.Type.String()
		if field.Tooltip != "" {
			value["description"] = field.Tooltip + " (" + field.Type.String() + ")"
		}
		if data := field.DefaultData(); data != nil {
			value["default"] = data
		}
		properties[field.Name] = value
	}
	return properties
}

// value describes a place of some type. classes is nil unless that is in a script's field, where a tag may stand anywhere.
func (d *describer) value(t storage.Type, classes storage.Classes) object {
	if classes == nil {
		return d.plain(t, nil)
	}
	tag := d.define("tag", func() object {
		names := slices.DeleteFunc(tags.Names(), func(name string) bool { return name == tags.Pairs }) // a map describes its own
		return object{"type": "object", "minProperties": 1, "maxProperties": 1, "propertyNames": object{"enum": names}}
	})
	return object{"if": tag, "else": d.plain(t, classes)}
}

func (d *describer) plain(t storage.Type, classes storage.Classes) object {
	switch t.Kind {
	case storage.Any:
		return object{}
	case storage.Script:
		return ofScalar(storage.Entity)
	case storage.Array, storage.Set:
		return object{"type": "array", "items": d.value(*t.Elem, classes)}
	case storage.Map:
		return d.ofMap(t, classes)
	case storage.Enum:
		names := []string{}
		for _, member := range t.Members {
			names = append(names, member.Name)
		}
		return object{"enum": names}
	case storage.Record:
		return d.record(t, classes)
	}
	return ofScalar(t.Kind)
}

func (d *describer) ofMap(t storage.Type, classes storage.Classes) object {
	elem := d.value(*t.Elem, classes)
	byName := object{"type": "object", "additionalProperties": elem}
	if classes == nil {
		return byName
	}
	switch key := t.KeyType(); {
	case key.Kind == storage.Enum:
		byName["propertyNames"] = d.plain(key, nil)
	case key.Kind == storage.Bool:
		byName["propertyNames"] = object{"enum": []string{"true", "false"}}
	case key.Kind.Traits().Bits != 0:
		byName["propertyNames"] = object{"pattern": "^(-?[0-9][-+.eE0-9]*|NaN|-?Infinity)$"}
	}
	pair := object{"type": "array", "items": []object{d.value(t.KeyType(), classes), elem}, "minItems": 2, "maxItems": 2}
	return object{
		"if":   object{"type": "object", "required": []string{tags.Pairs}, "maxProperties": 1},
		"then": closed(object{tags.Pairs: object{"type": "array", "items": pair}}),
		"else": byName,
	}
}

// record describes an object by the class that it names, or if it names none, by the type's own members.
func (d *describer) record(t storage.Type, classes storage.Classes) object {
	members := object{}
	if classes != nil {
		members[tags.Extra] = extraMembers
		if own := classes.Find(t.Class, ""); own != nil {
			members = d.members(own)
		}
	}
	for _, field := range t.Fields {
		members[field.Name] = d.value(field.Type, classes)
	}
	if classes == nil || members[tags.Class] != nil {
		return closed(members)
	}
	isNamed := object{"type": "object", "required": []string{tags.Class}}
	if t.Class == "" {
		return object{"if": isNamed, "else": closed(members)} // play may put an object of any class there
	}
	unnamed := closed(members)
	unnamed["type"] = []string{"object", "null"}
	var names []string
	cases := []object{{"if": isNamed, "else": unnamed}}
	for _, class := range t.Offered(classes) {
		own := append([]string{class.Name}, class.Formerly...)
		names = append(names, own...)
		cases = append(cases, object{
			"if": object{"type": "object", "required": []string{tags.Class}, "properties": object{tags.Class: object{"enum": own}}},
			"then": d.define("class "+class.Name, func() object {
				properties := d.members(class)
				properties[tags.Class] = object{}
				return closed(properties)
			}),
		})
	}
	slices.Sort(names)
	return object{"properties": object{tags.Class: object{"description": "The object's class.", "enum": slices.Compact(names)}}, "allOf": cases}
}

// members refers to a definition for each, since a member may be of the class that has it.
func (d *describer) members(class *storage.Class) object {
	members := d.define("members of "+class.Name, func() object { return object{"properties": d.properties(class.Members)} })
	properties := object{tags.Extra: extraMembers}
	for _, member := range class.Members {
		for _, name := range append([]string{member.Name}, member.Formerly...) {
			properties[name] = object{"$ref": members["$ref"].(string) + "/properties/" + pointerTo(name)}
		}
	}
	return properties
}

// pointerTo spells a key as one step of a reference.
func pointerTo(key string) string {
	return url.PathEscape(strings.NewReplacer("~", "~0", "/", "~1").Replace(key))
}

func ofScalar(kind storage.DataType) (schema object) {
	if err := json.Unmarshal([]byte(kind.Traits().JSONSchema), &schema); err != nil {
		panic(err) // storage tests that each row parses
	}
	return schema
}
