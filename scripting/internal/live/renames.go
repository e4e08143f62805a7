package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/match"
	"github.com/filbert/filbert/storage/diag"
)

// This file carries values over to the new names of members, and reports every rename. A variable
// or a method needs no more than its identity; a script's own fields move in its transition.

// markRenamingClasses has each class that renames a member made again, though to the matcher a rename is no edit.
func (t *reload) markRenamingClasses() {
	for _, rename := range t.pairs.Renames {
		v := t.versionOf(rename.File)
		t.edited[v.identity(rename.Class)] = true
		if maker := rename.Class.Scope.Function; maker != nil {
			t.edited[v.identity(maker)] = true
		} else {
			t.edited[v.identity(rename.Class.Statement)] = true
		}
	}
}

func (t *reload) applyRenames() {
	if t.first {
		return
	}
	for _, m := range t.stale {
		if t.next[m] != nil {
			t.noteRenamedVariables(m.version)
		}
	}
	for _, rename := range t.pairs.Renames {
		id := t.versionOf(rename.File).identity(rename.Class)
		t.note("renamed %s.%s to %s (%s)", rename.Class.Name, rename.From, rename.To, placeOfRenamed(rename))
		for _, known := range t.classesOf(id) {
			t.renameMember(known, rename)
		}
	}
	for _, record := range t.pairs.Records {
		t.renameKeys(record)
	}
}

// placeOfRenamed gives where a renamed member is declared, or where its class is if it has no declaration.
func placeOfRenamed(rename match.Rename) diag.Place {
	fields := rename.Class.Fields
	if rename.Static {
		fields = rename.Class.Statics
	}
	for _, field := range fields {
		if field.Name == rename.To {
			return rename.File.PlaceOf(field)
		}
	}
	for _, method := range rename.Class.Methods {
		if method.Method != nil && method.Method.Static == rename.Static && strings.HasSuffix(method.Name, "."+rename.To) {
			return rename.File.PlaceOf(method)
		}
	}
	return rename.File.PlaceOf(rename.Class)
}

func (t *reload) noteRenamedVariables(v *version) {
	for _, entry := range v.file.Entries {
		variable, isVariable := entry.(*resolve.Variable)
		if !isVariable || variable.Hidden || variable.Key == "" && !variable.Scope.Shared {
			continue
		}
		old, inherited := t.previous[v.identity(variable)]
		if !inherited || old.entry.(*resolve.Variable).Name == variable.Name {
			continue
		}
		t.note("renamed %s to %s (%s)", old.entry.(*resolve.Variable).Name, variable.Name, v.file.PlaceOf(variable))
	}
}

func (t *reload) renameMember(known *class, rename match.Rename) {
	from, to := known.keyOf(rename.From), known.keyOf(rename.To)
	switch {
	case rename.Method:
	case rename.Static:
		t.renameKey(known.constructor, from, to)
		t.renameInShape(known.statics, from, to)
	default:
		put(t, t.renamedFields, renamedField{known, to}, from)
		if t.b.Handles.ExtendsScript(known.prototype) {
			return
		}
		t.renameIn(func(object *goja.Object) bool { return t.isInstance(object, known) }, from, to)
		r := t.Runtime
		t.addLate(known, to, func(object *goja.Object) goja.Value {
			old, _ := r.b.Objects.Property(object, from)
			return old.Value
		})
	}
}

type renamedField struct {
	class *class
	key   string // the new one
}

// renameIn renames a key in each object that passes a test, and in the defaults that such objects have. It counts the live ones.
func (t *reload) renameIn(test func(*goja.Object) bool, from, to string) (count int) {
	var shapes []*shape
	choose := func(part *shape) {
		if object, ok := part.value.(*goja.Object); ok && part.kind == keyed && part.member(from) != nil && part.member(to) == nil && test(object) {
			shapes = append(shapes, part)
		}
	}
	for _, part := range t.owned {
		choose(part)
	}
	for _, k := range t.replaced {
		for _, field := range k.defaults.members {
			field.walk(choose)
		}
	}
	for _, object := range t.heap() {
		if test(object) && t.renameKey(object, from, to) {
			count++
		}
	}
	for _, part := range shapes {
		t.renameInShape(part, from, to)
	}
	return count
}

func (t *reload) renameKey(object *goja.Object, from, to string) bool {
	held := t.read(object)
	index := slices.IndexFunc(held.entries, func(e entry) bool { return e.Name == from })
	if index < 0 || slices.ContainsFunc(held.entries, func(e entry) bool { return e.Name == to }) {
		return false
	}
	wanted := held
	wanted.entries = slices.Clone(held.entries)
	wanted.entries[index].Name, wanted.entries[index].Enumerable = to, !isHidden(to)
	if !t.rewrite(object, held, wanted) && t.owned[object] == nil { // a frozen default gives way to the fresh one
		t.note("a frozen or sealed object still has %s, and lacks %s", displayName(from), displayName(to))
	}
	return true
}

func (t *reload) renameInShape(container *shape, from, to string) {
	if container.member(from) == nil {
		return
	}
	if object, ok := container.value.(*goja.Object); ok && !t.extensible(object) {
		return
	}
	set(t, &container.member(from).name, to)
	container.index = nil
	t.onFailure(func() { container.index = nil })
}

// formerlyOption gives the line that stored values need after a rename.
func formerlyOption(names []string) string {
	if len(names) == 1 {
		return `"` + names[0] + `"`
	}
	return `["` + strings.Join(names, `", "`) + `"]`
}

// carryNames lets a script and its fields answer to the names that they had earlier in this run, under which scenes
// and saved games have them. That lasts only for the run, so the report gives the line that makes it last.
func (t *reload) carryNames(old, k *scriptType) {
	own := k.schema.Name
	if old != nil && old.class == k.class {
		for _, name := range slices.Concat([]string{old.schema.Name}, old.carried[""]) {
			if name == own || slices.Contains(k.schema.Formerly, name) || t.typeNamed(name) != nil {
				continue
			}
			k.carry("", name)
			k.schema.Formerly = append(k.schema.Formerly, name)
			put(t, t.renamed, name, k)
		}
		if slices.Contains(k.carried[""], old.schema.Name) {
			t.note("scenes and saved games know %s as %s; add `static formerly = %s;` to it (%s)", own, old.schema.Name, formerlyOption(k.schema.Formerly), k.place())
		}
	}
	if old == nil {
		return
	}
	for i := range k.schema.Fields {
		field := &k.schema.Fields[i]
		was := t.predecessor(old, k, k.fields[i].key)
		if was == nil || old.fieldAt(was.name) < 0 {
			continue
		}
		oldName := old.schema.Fields[old.fieldAt(was.name)].Name
		undone := slices.Contains(old.schema.Fields[old.fieldAt(was.name)].Formerly, field.Name)
		for _, name := range slices.Concat([]string{oldName}, old.carried[oldName]) {
			if name != field.Name && !slices.Contains(field.Formerly, name) && k.schema.Index(name) < 0 {
				k.carry(field.Name, name)
				field.Formerly = append(slices.Clone(field.Formerly), name)
			}
		}
		if slices.Contains(k.carried[field.Name], oldName) && !undone {
			t.note("scenes and saved games know %s.%s as %s; write `@field({ formerly: %s })` (%s)", own, field.Name, oldName, formerlyOption(field.Formerly), k.fieldPlace(k.fields[i].key))
		}
	}
}

func (k *scriptType) carry(field, name string) {
	if k.carried == nil {
		k.carried = map[string][]string{}
	}
	k.carried[field] = append(k.carried[field], name)
}
