package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/storage/diag"
)

// This file is about the unsaved places that begin as another name for a part of a saved value:
//
//	@field stats = { hp: 5 };
//	alias = this.stats;
//	const bag = Game.bag; // a static @field
//
// A load replaces the default, and they would be left holding it. But play may have parted the two, as `this.stats = …`
// does, and then the default is what they should hold. So a save notes the aliases that still hold, and a load renews those.

// namedPlace is a property that holds a value: a field, a static or a module variable.
type namedPlace struct {
	name   string
	object *goja.Object
	key    string
}

// valueAt runs no getter but that of a field which holds vectors.
func (r *Runtime) valueAt(at namedPlace) goja.Value {
	if backing, found := r.b.Objects.Property(at.object, seam.BackingName(at.key)); found {
		return backing.Value
	}
	property, _ := r.b.Objects.Property(at.object, at.key)
	return property.Value
}

func (r *Runtime) staticName(static staticInUse) string {
	return r.data.names[static.class] + "." + strings.TrimPrefix(static.name, inheritedMark)
}

// staticPlaces lists the static @fields that hold objects.
func (r *Runtime) staticPlaces() (saved []namedPlace) {
	for _, static := range r.staticsInUse() {
		if at := (namedPlace{r.staticName(static), static.class.constructor, static.key}); isAnObject(r.valueAt(at)) {
			saved = append(saved, at)
		}
	}
	return saved
}

// filePlaces lists the module variables, and the statics that are not saved.
func (r *Runtime) filePlaces() (unsaved []namedPlace) {
	for _, m := range r.projectModules() {
		for _, variable := range m.version.file.Variables {
			if variable.Kind == resolve.Import || variable.Kind == resolve.ClassPart {
				continue
			}
			at := namedPlace{m.root.qualified(m.path) + ":" + variable.Name, m.scope, variable.Key}
			unsaved = append(unsaved, at)
			if constructor, _ := r.valueAt(at).(*goja.Object); r.classes[constructor] != nil && variable.HoldsClass() {
				for _, e := range r.statics(r.classes[constructor]) {
					if !r.data.isSavedStatic(r.classes[constructor], e.Name) {
						unsaved = append(unsaved, namedPlace{at.name + "." + displayName(e.Name), constructor, e.Name})
					}
				}
			}
		}
	}
	return unsaved
}

func (d *dataClasses) isSavedStatic(known *class, key string) bool {
	d.refresh()
	return d.staticsOf(known) != nil && slices.Contains(d.staticsOf(known).keys, key)
}

// madeBy names the module variable or unsaved static whose default an object is a part of, or gives "".
func (d *dataClasses) madeBy(object *goja.Object) string {
	part := d.owned[object]
	if part == nil {
		return ""
	}
	root := part.root()
	for _, known := range d.classes {
		if known.statics != root || part == root {
			continue
		}
		for part.parent != root {
			part = part.parent
		}
		if d.isSavedStatic(known, part.name) {
			return ""
		}
		return part.path()
	}
	return root.path()
}

func (s *script) fieldPlaces() (saved []namedPlace) {
	for i, slot := range s.kind.fields {
		saved = append(saved, namedPlace{s.kind.schema.Name + "." + s.kind.schema.Fields[i].Name, s.script.Object, slot.key})
	}
	return saved
}

// aliasPlaces lists the members that are not fields, and whose default names an object that belongs elsewhere.
func (s *script) aliasPlaces() (unsaved []namedPlace) {
	for _, m := range s.kind.defaults.members {
		if m.kind == reference && !isEngineKey(m.name) && !s.kind.isField(m.name) {
			entity := s.script.Instance.Entity()
			nth := slices.Index(s.kind.runtime.options.World.Behaviors().On(entity), s.script.Instance)
			unsaved = append(unsaved, namedPlace{fmt.Sprintf("%s:%d.%s", entity.Key(), nth, displayName(m.name)), s.script.Object, m.name})
		}
	}
	return unsaved
}

func (k *scriptType) isField(key string) bool {
	return slices.ContainsFunc(k.fields, func(slot fieldSlot) bool { return slot.key == key })
}

// paths holds the objects that make up some saved values, each with the shortest way to it.
type paths map[*goja.Object]string

func (r *Runtime) pathsIn(saved []namedPlace) paths {
	found := paths{}
	var queue []*goja.Object
	add := func(value goja.Value, path string, step any) {
		object, _ := value.(*goja.Object)
		if object == nil || found[object] != "" || r.foreign[object] || r.data.madeBy(object) != "" {
			return
		}
		if kind := r.b.Objects.Kind(object); kind != seam.EngineObject && kind != seam.FunctionObject {
			found[object], queue = fmt.Sprint(path, step), append(queue, object)
		}
	}
	for _, at := range saved {
		add(r.valueAt(at), at.name, "")
	}
	for ; len(queue) > 0; queue = queue[1:] {
		const longest = 200 // so that a long chain costs no more than its length
		held, path := r.read(queue[0]), found[queue[0]]
		if len(path) > longest {
			continue
		}
		for i, item := range held.items {
			add(item, path+".", i)
		}
		for _, e := range held.entries {
			if e.key != nil && isAnObject(e.Value) {
				e.Name = r.b.Printer.Format(e.key)
			}
			add(e.Value, path+".", displayName(e.Name))
		}
	}
	return found
}

// alias is an unsaved place, and the path of the saved object that it holds.
type alias struct {
	namedPlace
	path string
}

func (a alias) String() string { return a.name + " = " + a.path }

// aliasesAmong looks for the value of each unsaved place in some paths.
func (r *Runtime) aliasesAmong(unsaved []namedPlace, within ...paths) (found []alias) {
	for _, at := range unsaved {
		object, _ := r.valueAt(at).(*goja.Object)
		if i := slices.IndexFunc(within, func(p paths) bool { return p[object] != "" }); i >= 0 {
			found = append(found, alias{at, within[i][object]})
		}
	}
	return found
}

// heldAliases gives those that hold now, for a saved game.
func (r *Runtime) heldAliases(scripts []*script, withStatics bool) (held []string) {
	var statics paths
	var found []alias
	if withStatics {
		statics = r.pathsIn(r.staticPlaces())
	}
	if len(statics) > 0 {
		found = r.aliasesAmong(r.filePlaces(), statics)
	}
	for _, s := range scripts {
		if unsaved := s.aliasPlaces(); len(unsaved) > 0 {
			found = append(found, r.aliasesAmong(unsaved, r.pathsIn(s.fieldPlaces()), statics)...)
		}
	}
	for _, each := range found {
		held = append(held, each.String())
	}
	return held
}

// replacedDefaults is the objects that a load is about to replace.
type replacedDefaults struct {
	runtime *Runtime
	scripts []*script
	fields  []paths // of each script
	statics paths
}

func (r *Runtime) readDefaults(scripts []*script, withStatics bool) replacedDefaults {
	d := replacedDefaults{runtime: r, scripts: scripts}
	if withStatics {
		d.statics = r.pathsIn(r.staticPlaces())
	}
	for _, s := range scripts {
		d.fields = append(d.fields, r.pathsIn(s.fieldPlaces()))
	}
	return d
}

// repoint gives the loaded object to each alias that held at the save, and that begins with the same path now.
func (d replacedDefaults) repoint(held []string) {
	if len(held) == 0 {
		return
	}
	r, wasHeld := d.runtime, map[string]bool{}
	for _, each := range held {
		wasHeld[each] = true
	}
	objectsIn := func(saved []namedPlace) map[string]*goja.Object {
		objects := map[string]*goja.Object{}
		for object, path := range r.pathsIn(saved) {
			objects[path] = object
		}
		return objects
	}
	statics := objectsIn(r.staticPlaces())
	renew := func(aliases []alias, fields map[string]*goja.Object) {
		for _, each := range aliases {
			if loaded := cmp.Or(fields[each.path], statics[each.path]); loaded != nil && wasHeld[each.String()] {
				_ = each.object.Set(each.key, loaded) // if it is frozen, warnOfHolders says so
			}
		}
	}
	renew(r.aliasesAmong(r.filePlaces(), d.statics), nil)
	for i, s := range d.scripts {
		if aliases := r.aliasesAmong(s.aliasPlaces(), d.fields[i], d.statics); len(aliases) > 0 {
			renew(aliases, objectsIn(s.fieldPlaces()))
		}
	}
}

// warnOfHolders names each unsaved place from which a replaced default can still be reached.
func (d replacedDefaults) warnOfHolders() {
	r, replaced := d.runtime, paths{}
	maps.Copy(replaced, d.statics)
	for _, fields := range d.fields {
		maps.Copy(replaced, fields)
	}
	if len(replaced) == 0 {
		return
	}
	unsaved, saved := r.filePlaces(), r.staticPlaces()
	for i, s := range d.scripts {
		for _, m := range s.kind.defaults.members {
			if m.kind != primitive && !isEngineKey(m.name) && !s.kind.isField(m.name) {
				unsaved = append(unsaved, namedPlace{s.kind.schema.Name + "." + displayName(m.name), s.script.Object, m.name})
			}
		}
		if len(d.fields[i]) > 0 {
			saved = append(saved, s.fieldPlaces()...)
		}
	}
	// A loaded value keeps the parts of its default that were not stored.
	loaded := sync.OnceValue(func() paths { return r.pathsIn(saved) })
	// Files and classes are searched through their own places.
	visited := map[*goja.Object]bool{}
	for _, m := range r.projectModules() {
		visited[m.scope] = true
	}
	for _, at := range unsaved {
		if !isAnObject(r.valueAt(at)) {
			continue
		}
		r.scan([]goja.Value{r.valueAt(at)}, func(_ *snapshot, object *goja.Object) bool {
			if visited[object] || r.classes[object] != nil {
				return true
			}
			if path := replaced[object]; path != "" && loaded()[object] == "" {
				r.warnOnce(diag.Warnf(diag.Place{}, "%s holds the default of %s, and not its loaded value; set it in onCreate, or make it a copy if the default is meant", at.name, path))
				return true
			}
			visited[object] = true
			return false
		})
	}
}
