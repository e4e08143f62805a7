package handles

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/objects"
)

// Script ties a script's object to its instance.
type Script struct {
	Object   *goja.Object
	Instance *engine.Instance
	// Wrapper is the deprecated glue.Script that stands for this one, if there is one.
	Wrapper any

	memory *goja.Object
	viewed []byte // what memory is a view of
}

// ScriptType is implemented by the behaviour types that scripts define.
type ScriptType interface {
	Prototype() *goja.Object
}

// Extending gives a test for the script types whose prototype is this one, or inherits from it.
func Extending(prototype *goja.Object) func(engine.BehaviorType) bool {
	return func(kind engine.BehaviorType) bool {
		script, ok := kind.(ScriptType)
		return ok && objects.Inherits(script.Prototype(), prototype)
	}
}

// OwnNames are the properties that Script puts on each instance, or that a field must not hide.
var OwnNames = []string{"entity", "transform", "enabled", "restored"}

// OwnNames gives the variable of that name to code that cannot import this package.
func (t *Table) OwnNames() []string { return OwnNames }

// PrepareConstruction lets the next script constructor run. If existing is not
// nil, the class's initializers run on that object in place of a new one.
func (t *Table) PrepareConstruction(existing *goja.Object) { t.constructing, t.reused = true, existing }

// TakeConstruction uses up what PrepareConstruction allowed. It reports false if nothing was allowed.
func (t *Table) TakeConstruction() (existing *goja.Object, allowed bool) {
	existing, allowed = t.reused, t.constructing
	t.constructing, t.reused = false, nil
	return existing, allowed
}

// Attach makes a constructed object the script of an instance.
func (t *Table) Attach(script *Script) error {
	owner := t.Of(script.Instance.Entity())
	// Own properties, because they are read in every update and a getter costs a call.
	err := errors.Join(
		script.Object.DefineDataProperty("entity", owner.object, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE),
		script.Object.DefineDataProperty("transform", owner.Transform(), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE),
	)
	if err != nil {
		return errors.New("a script must not be frozen or sealed")
	}
	t.scripts[script.Object] = script
	if t.OnAttach != nil {
		t.OnAttach(script)
	}
	return nil
}

// Detach forgets a script that is gone. Its object can still be read, but not used.
func (t *Table) Detach(script *Script) { delete(t.scripts, script.Object) }

// Script gives the script that an object is, or nil if it is none or is gone.
func (t *Table) Script(object *goja.Object) *Script { return t.scripts[object] }

// ExtendsScript reports whether an object is a script, attached or not, or the prototype of a class that extends Script.
func (t *Table) ExtendsScript(object *goja.Object) bool {
	if t.scripts[object] != nil {
		return true
	}
	base := t.realm.Prototypes["Script"]
	return object != base && objects.Inherits(object, base)
}

// Memory gives the DataView of a script's raw bytes, which is the same object until the bytes move.
func (t *Table) Memory(script *Script) (*goja.Object, error) {
	bytes := script.Instance.Memory()
	if len(bytes) == 0 {
		return nil, errors.New("this script has none; give its class a `static memorySize`")
	}
	if len(script.viewed) != len(bytes) || &script.viewed[0] != &bytes[0] {
		view, err := t.realm.NewDataView(bytes)
		if err != nil {
			return nil, err
		}
		script.memory, script.viewed = view, bytes
	}
	return script.memory, nil
}

// HasCode reports whether an instance has a behaviour that scripts may be given.
func HasCode(instance *engine.Instance) bool { return instance.Behavior() != nil && !instance.Parked() }

// FirstOn gives the first instance on an entity that has code and whose type passes a test, or nil.
func (t *Table) FirstOn(entity *engine.Entity, test func(engine.BehaviorType) bool) *engine.Instance {
	for _, instance := range t.world.Behaviors().On(entity) {
		if HasCode(instance) && test(instance.Type()) {
			return instance
		}
	}
	return nil
}
