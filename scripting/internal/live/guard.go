package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// guard undoes what the code that a reload runs does to the live game: a constructor's `Game.instance = this`,
// or a statement's second `register(...)`. It takes a snapshot of a variable just before the first
// function that names it runs, so state that the edit does not touch costs nothing.
type guard struct {
	t *reload
	// parts holds a snapshot for each variable, without the objects that an earlier one has. Those of the globals are under nil.
	parts map[*identity]*part
	home  map[*goja.Object]*part
	// inUse holds the parts that the running code can reach. unchecked holds large ones that earlier code could.
	inUse, unchecked []*part
	// outgrown is true once a part may hold objects that its snapshot lacks.
	outgrown bool
}

type part struct {
	*snapshot
	leadsTo []*part
	inUse   bool
}

// largePart is the size from which a part is checked once for all the code that reads it, and not after each.
const largePart = 2000

func (t *reload) newGuard() *guard {
	return &guard{t: t, parts: map[*identity]*part{}, home: map[*goja.Object]*part{}}
}

// existed reports whether an object is known to be from before the code that is running.
func (g *guard) existed(object *goja.Object) bool { return g.home[object] != nil }

func (g *guard) coverGlobals() {
	if g.parts[nil] == nil {
		g.add(nil, g.t.globals())
	}
	g.use(g.parts[nil])
}

func (g *guard) cover(variable *identity) {
	t := g.t
	value := t.valueOf(variable)
	if value == nil {
		return
	}
	if t.file != nil && t.rebuilt[variable] && variable.version == t.file.version { // it is fresh
		class, _ := value.(*goja.Object)
		if t.classes[class] == nil {
			return
		}
		if g.parts[variable] == nil {
			g.add(variable, []goja.Value{t.classes[class].prototype})
		}
	}
	if g.parts[variable] == nil {
		added := g.add(variable, []goja.Value{value})
		added.variable, added.value = variable, value
	}
	g.use(g.parts[variable])
}

func (g *guard) add(variable *identity, values []goja.Value) *part {
	added := &part{}
	added.snapshot = g.t.scan(values, func(_ *snapshot, object *goja.Object) bool {
		other := g.home[object]
		if other != nil && !slices.Contains(added.leadsTo, other) {
			added.leadsTo = append(added.leadsTo, other)
		}
		return other != nil || g.t.isRebuilding(object)
	})
	for _, object := range added.objects {
		g.home[object] = added
	}
	g.parts[variable] = added
	return added
}

func (g *guard) use(used *part) {
	if !used.inUse {
		used.inUse, g.inUse = true, append(g.inUse, used)
		for _, next := range used.leadsTo {
			g.use(next)
		}
	}
}

func (g *guard) takeInUse() []*part {
	parts := g.inUse
	for _, each := range parts {
		each.inUse = false
	}
	g.inUse = nil
	return parts
}

// undoWrites undoes what the running code has done, and reports whether that was anything.
func (g *guard) undoWrites() (undone bool) {
	for _, each := range g.takeInUse() {
		if each.size < largePart {
			undone = g.restore(each) || undone
		} else if !slices.Contains(g.unchecked, each) {
			g.unchecked = append(g.unchecked, each)
		}
	}
	return undone
}

// settle undoes what undoWrites has put off.
func (g *guard) settle() {
	for _, each := range g.unchecked {
		g.restore(each)
	}
	g.unchecked = nil
}

func (g *guard) restoreAll() {
	for _, each := range g.takeInUse() {
		g.restore(each)
	}
	g.settle()
}

func (g *guard) restore(each *part) bool {
	writes := each.writes()
	for _, change := range writes {
		if change.undo() == nil {
			continue
		}
		name := "an object"
		if known := g.t.owned[change.object]; known != nil {
			name = known.path()
		}
		g.t.note("%s was changed and then frozen or sealed by code that the reload ran, so that change could not be undone", name)
	}
	return len(writes) > 0
}

// keepWrites lets what the running code has done stand, unless the reload fails. It gives the objects that changed, with nil for each variable.
func (g *guard) keepWrites() (written []*goja.Object) {
	for _, each := range g.takeInUse() {
		for _, change := range each.writes() {
			change.keep()
			g.outgrown, written = true, append(written, change.object)
			g.t.onFailure(func() { must(change.undo()) })
		}
	}
	return written
}

// accept takes a change that the reload itself has made to an object, which the journal has already.
func (g *guard) accept(object *goja.Object) {
	if home := g.home[object]; home != nil {
		home.held[home.index[object]], g.outgrown = g.t.read(object), true
		from, _ := originOf(object)
		for _, scope := range from.Scopes {
			g.acceptScope(scope)
		}
	}
}

func (g *guard) acceptScope(scope []goja.Value) {
	for _, each := range g.parts {
		for _, copied := range each.scopes {
			if len(scope) > 0 && &copied.live[0] == &scope[0] {
				copy(copied.was, scope)
			}
		}
	}
}

// forget drops the snapshots, which no longer describe the state.
func (g *guard) forget() {
	g.settle()
	clear(g.parts)
	clear(g.home)
	g.outgrown = false
}

// disown stops guarding one object.
func (g *guard) disown(object *goja.Object) {
	home := g.home[object]
	home.held[home.index[object]].kind = seam.EngineObject // which is never compared
}
