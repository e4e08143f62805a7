package scenefile

import (
	"encoding/base64"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// apply lays an entry's values over an entity. Over a prefab, scripts merge by type.
func (r *reader) apply(at context, node *jsonc.Node, entity *Entity, overPrefab bool) {
	if name := idOf(node.Get("name")); name != nil {
		entity.Name = name.Text
	} else if name := r.member(at.file, node, "name", jsonc.String); name != nil {
		entity.Name = name.Text
	}
	if active := r.member(at.file, node, "active", jsonc.Bool); active != nil {
		entity.Active = active.Text == "true"
	}
	if persistent := r.member(at.file, node, "persistent", jsonc.Bool); persistent != nil {
		entity.Persistent = persistent.Text == "true"
	}
	if tags := r.member(at.file, node, "tags", jsonc.Array); tags != nil {
		entity.Tags = nil
		for _, tag := range tags.Items {
			if r.is(at.file, tag, jsonc.String, "a tag") && !slices.Contains(entity.Tags, tag.Text) {
				entity.Tags = append(entity.Tags, tag.Text)
			}
		}
	}
	if transform := r.member(at.file, node, "transform", jsonc.Object); transform != nil {
		r.transform(at.file, transform, entity)
	}
	if components := r.member(at.file, node, "components", jsonc.Object); components != nil {
		r.components(at, components, entity)
	}
	if scripts := r.member(at.file, node, "scripts", jsonc.Array); scripts != nil {
		r.scripts(at, scripts, r.scene.Scripts.Entity(entity.Key), overPrefab)
	}
	if r.scene.Saved != nil {
		origin := r.member(at.file, node, "origin", jsonc.Object)
		entity.Origin = Origin{File: r.text(at.file, origin, "file"), ID: r.text(at.file, origin, "id"), Inner: r.text(at.file, origin, "inner")}
		r.readLinks(at.file, node, origin, entity)
	}
	if extra := r.unknown(at.file, node, entityKeys); extra != nil {
		entity.Unknown = extra
	}
}

// texts gives an optional list of strings. item is what a message calls one of them.
func (r *reader) texts(file string, object *jsonc.Node, key, item string) (texts []string) {
	for node := range r.items(file, object, key, jsonc.String, item) {
		texts = append(texts, node.Text)
	}
	return texts
}

func (r *reader) text(file string, object *jsonc.Node, key string) string {
	if node := r.member(file, object, key, jsonc.String); node != nil {
		return node.Text
	}
	return ""
}

// decode reads an optional key into target, whose Go type must suit kind.
func decode[T any](r *reader, file string, object *jsonc.Node, key string, kind storage.DataType, target *T) {
	node := object.Get(key)
	if node == nil {
		return
	}
	if value, err := (storage.Type{Kind: kind}).Decode(node); err != nil {
		r.fail(node.Place(file), "%q: %s", key, diag.From(err)[0].Message)
	} else {
		*target = value.(T)
	}
}

func (r *reader) transform(file string, node *jsonc.Node, entity *Entity) {
	decode(r, file, node, "position", storage.Vec3, &entity.Position)
	decode(r, file, node, "rotation", storage.Quat, &entity.Rotation)
	decode(r, file, node, "scale", storage.Vec3, &entity.Scale)
	entity.UnknownInTransform = r.unknown(file, node, transformKeys)
	length := entity.Rotation.Len()
	switch {
	case !finite(entity.Position[:]...) || !finite(entity.Scale[:]...) || !finite(length):
		r.fail(node.Place(file), "a transform cannot hold NaN or an infinity")
	case length == 0:
		r.fail(node.Get("rotation").Place(file), "a rotation cannot be all zeros; no rotation is [0, 0, 0, 1]")
	default:
		entity.Rotation = UnitRotation(entity.Rotation)
	}
}

// UnitRotation normalises q, but leaves a unit one's bits alone so that it round-trips exactly.
func UnitRotation(q mgl64.Quat) mgl64.Quat {
	if length := q.Len(); math.Abs(length-1) > 1e-9 {
		return q.Scale(1 / length)
	}
	return q
}

func finite(numbers ...float64) bool {
	return !slices.ContainsFunc(numbers, func(n float64) bool { return n-n != 0 })
}

func (r *reader) components(at context, node *jsonc.Node, entity *Entity) {
	for i, name := range node.Keys {
		values := node.Items[i]
		index := slices.IndexFunc(entity.Components, func(c Component) bool { return c.Name == name })
		if values.Kind == jsonc.Null {
			entity.Components = slices.DeleteFunc(entity.Components, func(c Component) bool { return c.Name == name })
			continue
		}
		if !r.is(at.file, values, jsonc.Object, "a component") {
			continue
		}
		if index < 0 {
			index = len(entity.Components)
			entity.Components = append(entity.Components, Component{name, &storage.ScriptFields{Type: name}})
		}
		fields := entity.Components[index].Fields
		fields.Place = values.Place(at.file)
		r.fields(at, values, fields, func(*storage.StoredField) {})
	}
}

func (r *reader) scripts(at context, list *jsonc.Node, into *storage.ScriptEntityStorage, overPrefab bool) {
	inherited := into.Scripts
	var earlier []string
	for _, node := range list.Items {
		if !r.is(at.file, node, jsonc.Object, `a script, as in { "type": "Door" },`) {
			continue
		}
		name := r.text(at.file, node, "type")
		if name == "" {
			problem := r.problem(node.Place(at.file), `a script needs a "type": the name of its class`)
			if typo := diag.Nearest("type", node.Keys); typo != "" {
				problem.Notes = []string{`it has "` + typo + `"; did you mean "type"?`}
			}
			continue
		}
		name = r.presentName(name)
		if overPrefab {
			script := overridden(inherited, name, earlier)
			earlier = append(earlier, name)
			if script != nil {
				r.script(at, node, script)
				continue
			}
			r.noteRivals(name, inherited)
		}
		script := &storage.ScriptFields{Type: name, Enabled: true, AttachedIn: at.file}
		r.script(at, node, script)
		into.Scripts = append(into.Scripts, script)
	}
}

func (r *reader) script(at context, node *jsonc.Node, script *storage.ScriptFields) {
	script.Place = node.Get("type").Place(at.file)
	if enabled := r.member(at.file, node, "enabled", jsonc.Bool); enabled != nil {
		script.Enabled = enabled.Text == "true"
	}
	overridden := r.member(at.file, node, "overridden", jsonc.Array)
	r.fields(at, r.member(at.file, node, "fields", jsonc.Object), script, func(field *storage.StoredField) {
		field.Played = r.scene.Saved != nil && (overridden == nil ||
			!slices.ContainsFunc(overridden.Items, func(n *jsonc.Node) bool { return n.Text == field.Name }))
	})
	r.fields(at, r.member(at.file, node, "orphans", jsonc.Object), script, func(field *storage.StoredField) { field.Orphan = true })
	for i, field := range script.Fields {
		readScope(node.Get("scopes").Get(field.Name), &script.Fields[i])
	}
	if memory := r.member(at.file, node, "memory", jsonc.String); memory != nil {
		var err error
		script.Memory, err = base64.StdEncoding.DecodeString(memory.Text)
		if err != nil {
			r.fail(memory.Place(at.file), `"memory" must be base64: %v`, err)
		}
	}
	if extra := r.unknown(at.file, node, scriptKeys); extra != nil {
		script.Unknown = extra
	}
}

func readScope(scope *jsonc.Node, field *storage.StoredField) {
	if scope != nil && len(scope.Items) == 2 {
		field.Scope = storage.Scope{Prefix: scope.Items[0].Text, Root: scope.Items[1].Text}
	}
}

func (r *reader) fields(at context, values *jsonc.Node, into *storage.ScriptFields, mark func(*storage.StoredField)) {
	if values == nil {
		return
	}
	inherited := len(into.Fields) > 0
	for i, name := range values.Keys {
		field := storage.StoredField{Name: name, Data: values.Items[i], File: at.file, Scope: at.scope}
		if storage.Depth(field.Data) > r.limits.ValueDepth {
			r.fail(field.Data.Place(at.file), "the value of %q is nested deeper than the limit of %d", name, r.limits.ValueDepth)
		}
		if r.scene.Saved != nil {
			field.Objects, field.Classes = r.scene.Saved.Objects, r.scene.Saved.FieldClasses.Get(into.Type).Get(name)
		}
		mark(&field)
		if inherited && !field.Orphan {
			if hidden, found := into.Field(name); found {
				field.Hides = &hidden
			}
			into.Fields = slices.DeleteFunc(into.Fields, func(f storage.StoredField) bool { return f.Name == name })
		}
		into.Fields = append(into.Fields, field)
	}
}

func (r *reader) saved(file string, node *jsonc.Node) *Saved {
	if !r.is(file, node, jsonc.Object, `"saved"`) {
		return nil
	}
	saved := &Saved{
		Scene: r.text(file, node, "scene"), Random: r.text(file, node, "random"), Driven: r.text(file, node, "driven"),
		Scale: 1, Gravity: DefaultGravity, Systems: r.member(file, node, "systems", jsonc.Object), Unknown: r.unknown(file, node, savedKeys),
	}
	r.readSources(file, node)
	saved.Source, saved.Defaults = r.sourceOf(file, node), r.member(file, node, "defaults", jsonc.Object)
	r.wholeNumber(file, node, "gameVersion", &saved.GameVersion)
	r.readObjects(file, node, saved)
	saved.Touches, saved.Characters = r.touches(file, node), r.texts(file, node, "characters", "an id")
	saved.Tuned, saved.Changes = r.tuned(file, node), r.member(file, node, "changes", jsonc.Array)
	saved.ClassDefaults = r.member(file, node, "classDefaults", jsonc.Object)
	if node.Get("seed") != nil {
		saved.Seed = new(uint64)
		decode(r, file, node, "seed", storage.Uint64, saved.Seed)
	}
	decode(r, file, node, "step", storage.Int64, &saved.Step)
	decode(r, file, node, "spawned", storage.Int64, &saved.Spawned)
	decode(r, file, node, "time", storage.Float64, &saved.Time)
	decode(r, file, node, "unscaledTime", storage.Float64, &saved.Unscaled)
	decode(r, file, node, "timeScale", storage.Float64, &saved.Scale)
	decode(r, file, node, "gravity", storage.Vec3, &saved.Gravity)
	if !finite(saved.Time, saved.Unscaled, saved.Scale, saved.Gravity.Len()) || min(saved.Time, saved.Unscaled, saved.Scale) < 0 || saved.Step < 0 {
		r.fail(node.Place(file), "the saved clock and gravity must be finite, and the clock cannot be negative")
	}
	return saved
}

// DefaultGravity is what a world starts with.
var DefaultGravity = mgl64.Vec3{0, -9.81, 0}
