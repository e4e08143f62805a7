package live

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
)

// dataClasses is the project's classes as stored data knows them: by name.
// It looks at them only when asked, and forgets what it saw at each reload.
type dataClasses struct {
	*Runtime
	runtime     uint64 // its number
	generation  uint64
	byName      map[string][]*class // under their names as written, present and former
	byPrototype map[*goja.Object]*class
	names       map[*class]string
	described   map[*class]*seam.Class
	statics     map[*class]*staticFields
	// earlier holds the names that a class has had in this runtime, so that a rename does not cost the values that use one.
	earlier map[*class][]string
	// superseded holds those from before the last StartOver.
	superseded map[*goja.Object]*class
}

// isPresent reports whether the code has a class now. An object of one that it has lost is still saved under that name.
func (d *dataClasses) isPresent(known *class) bool {
	return !known.identity.gone && d.superseded[known.constructor] == nil
}

// generationNow is one number during a reload, and another once that has ended, whichever way.
func (d *dataClasses) generationNow() uint64 {
	if d.reloading != nil {
		return 2 * d.reloads
	}
	return 2*d.reloads + 1
}

// fileMark comes between a class's name and its file, if the name alone would not tell it from another.
const fileMark = " in "

func (d *dataClasses) refresh() {
	if d.generation == d.generationNow() {
		return
	}
	d.generation, d.byName, d.byPrototype, d.names = d.generationNow(), map[string][]*class{}, map[*goja.Object]*class{}, map[*class]string{}
	d.described, d.statics = map[*class]*seam.Class{}, map[*class]*staticFields{}
	all := slices.SortedFunc(maps.Values(d.classes), func(a, b *class) int {
		return cmp.Or(strings.Compare(a.identity.version.module.path, b.identity.version.module.path), strings.Compare(a.suffix, b.suffix))
	})
	namesakes := map[string][]*class{}
	for _, known := range all {
		if name := d.writtenName(known); name != "" && d.isPresent(known) {
			namesakes[name] = append(namesakes[name], known)
		}
	}
	for _, known := range all {
		name := d.writtenName(known)
		others := slices.DeleteFunc(slices.Clone(namesakes[name]), func(other *class) bool { return other == known })
		inSameFile := func(other *class) bool { return other.identity.version.module == known.identity.version.module }
		if name == "" || slices.ContainsFunc(others, inSameFile) {
			continue // nothing would find it again, as with the classes that a mixin makes
		}
		d.names[known], d.byPrototype[known.prototype] = name, known
		if len(others) > 0 {
			d.names[known] += fileMark + known.identity.version.module.path
		}
		if d.isPresent(known) {
			d.byName[name] = append(d.byName[name], known)
			if !slices.Contains(d.earlier[known], name) {
				d.earlier[known] = append(d.earlier[known], name)
			}
		}
	}
	for _, known := range all {
		for _, name := range d.formerNames(known) {
			if len(namesakes[name]) == 0 && d.names[known] != "" && d.isPresent(known) && !slices.Contains(d.byName[name], known) {
				d.byName[name] = append(d.byName[name], known)
			}
		}
	}
}

func (d *dataClasses) writtenName(known *class) string {
	name := d.b.Objects.FunctionName(known.constructor)
	if name == "" {
		return ""
	}
	return known.identity.version.module.root.qualified(name)
}

func (d *dataClasses) formerNames(known *class) (names []string) {
	formerly, _ := d.b.Objects.Property(known.constructor, "formerly")
	listed := []goja.Value{formerly.Value}
	if array := d.b.Objects.As(formerly.Value, seam.ArrayObject); array != nil {
		listed = d.read(array).items
	}
	for _, name := range listed {
		if name != nil && goja.IsString(name) {
			names = append(names, known.identity.version.module.root.qualified(name.String()))
		}
	}
	return append(names, d.earlier[known]...)
}

// find gives the one class that a stored name can mean, or nil. base, which may be nil, decides between namesakes.
func (d *dataClasses) find(stored string, base *class) *class {
	d.refresh()
	name, file, hasFile := strings.Cut(stored, fileMark)
	found := d.byName[name]
	narrow := func(keep func(*class) bool) {
		found = slices.DeleteFunc(slices.Clone(found), func(known *class) bool { return !keep(known) })
	}
	// If the file is still there, a namesake elsewhere is some other class. If it is not, the class has moved.
	if hasFile && slices.ContainsFunc(slices.Collect(maps.Values(d.roots)), func(in *root) bool { return in.modules[file] != nil && in.modules[file].unit != nil }) {
		narrow(func(known *class) bool { return known.identity.version.module.path == file })
	}
	if len(found) > 1 && base != nil {
		narrow(func(known *class) bool { return slices.Contains(d.ancestry(known.constructor), base) })
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// family lists a class and all that extend it, those with fewest bases first.
func (d *dataClasses) family(name string) (family []*storage.Class) {
	base := d.find(name, nil)
	for known := range d.names {
		if d.isPresent(known) && slices.Contains(d.ancestry(known.constructor), base) && d.describe(known) != nil {
			family = append(family, &d.describe(known).Class)
		}
	}
	slices.SortFunc(family, func(a, b *storage.Class) int {
		return cmp.Or(len(a.Bases)-len(b.Bases), strings.Compare(a.Name, b.Name))
	})
	return family
}
