// Package handles holds the objects that stand for the world's entities,
// transforms and scripts. There is one for each, so that === works.
package handles

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage/diag"
)

// Host knows which classes and behaviours are scripts.
type Host interface {
	// ScriptName gives the type name of a script class, or "" for anything else.
	ScriptName(class *goja.Object) string
	// ScriptClass gives the class of a script type, or nil.
	ScriptClass(name string) *goja.Object
	// ScriptOf gives the script that a behaviour is, or nil for a native behaviour.
	ScriptOf(behavior engine.Behavior) *Script
}

// Table holds the handles of one realm.
type Table struct {
	// OnAttach, if set, is told of each script that is attached.
	OnAttach func(*Script)

	realm   *objects.Realm
	gate    *gate.Gate
	vectors *vectors.Maker
	world   *engine.World

	scripts map[*goja.Object]*Script
	// constructing is true from PrepareConstruction until Script's constructor runs.
	constructing bool
	reused       *goja.Object // what that constructor gives in place of a new object
}

// NewTable also tells the realm how to know a script.
func NewTable(realm *objects.Realm, gate *gate.Gate, vectors *vectors.Maker, world *engine.World) *Table {
	t := &Table{realm: realm, gate: gate, vectors: vectors, world: world, scripts: map[*goja.Object]*Script{}}
	realm.IsScript = func(object *goja.Object) bool { return t.scripts[object] != nil }
	return t
}

// throwNoProperty catches a misspelt assignment, such as `entity.nmae = "Door"`.
func (t *Table) throwNoProperty(class, key string) {
	t.realm.ThrowType("%s has no property %q%s", class, key, diag.Hint(key, t.realm.Prototypes[class].GetOwnPropertyNames()))
}
