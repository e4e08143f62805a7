// Package calls is how an internal call is defined, is given its arguments and
// is installed in a runtime. The calls themselves are in package glue.
package calls

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/console"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/printing"
	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/internal/values"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Host is what the calls need from the runtime around them.
type Host interface {
	gate.Host
	handles.Host
	tasks.Host
	console.Host
	// OnUnload registers a function with the file that is loading.
	OnUnload(fn *goja.Object) error
}

// SaveVersioner is a Host that keeps Save.version. With any other, that is always 0.
type SaveVersioner interface {
	SaveVersion() int
	SetSaveVersion(number int) error
}

// Runtime is the "filbert" module installed in one goja runtime, and the machinery that its calls use.
type Runtime struct {
	// Module is the object that importing "filbert" gives.
	Module *goja.Object
	VM     *goja.Runtime
	World  *engine.World
	Host   Host

	Objects *objects.Realm
	Printer *printing.Printer
	Gate    *gate.Gate
	Vectors *vectors.Maker
	Handles *handles.Table
	Values  *values.Converter
	Tasks   *tasks.Scheduler
	Console *console.Console

	// Stringify is JSON.stringify as it was before any script ran.
	Stringify goja.Callable

	// StopClock keeps the time until restart from counting against the script's budget.
	// No script code may run meanwhile, except through the Host.
	StopClock func() (restart func())

	// Locate gives a diagnostic at the place of the script code that is running.
	Locate func(*diag.Diagnostic) *diag.Diagnostic
	// Stack gives the calls of script code that are running, innermost first.
	Stack func() []diag.Frame

	components []*storage.Schema
	metadata   *goja.Symbol
}

// Detach forgets a script that is gone, and ends its tasks.
func (r *Runtime) Detach(script *handles.Script) {
	r.Handles.Detach(script)
	r.Tasks.Forget(script)
}

// EndCall marks the end of an outermost call, which may have been cut short anywhere.
func (r *Runtime) EndCall() {
	r.Tasks.EndCall()
	r.Values.EndCall()
	r.Handles.TakeConstruction()
}

// FirstScript is the console's `$`: the first script on the entity with an id or name.
func (r *Runtime) FirstScript(fc goja.FunctionCall) goja.Value {
	c := r.newCall(fc, &Definition{label: "$", params: []string{"the entity's name"}})
	entity, err := r.World.Lookup(c.Text(c.Arg(0)))
	c.Check(err)
	instance := r.Handles.FirstOn(entity, func(kind engine.BehaviorType) bool {
		_, isScript := kind.(handles.ScriptType)
		return isScript
	})
	if instance == nil {
		instance = r.Handles.FirstOn(entity, func(engine.BehaviorType) bool { return true })
	}
	if instance == nil {
		c.Fail(errors.New("entity " + printing.Quote(entity.Name()) + " has no running script"))
	}
	return r.Values.Instance(instance)
}
