// Package seam is how package scripting reaches the goja machinery under
// glue/internal, which Go does not let it import. It is not for hosts.
//
// Only the names here are kept from release to release, so it has just those that
// scripting must write down. The fields and methods behind them change freely,
// and everything else is reached through them, as in runtime.Objects.Kind(object).
package seam

import (
	"cmp"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/prelude"
	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/internal/typings"
	"github.com/filbert/filbert/glue/internal/values"
)

// Install sets a fresh runtime up, with the "filbert" module and the globals. The registry may be nil.
func Install(vm *goja.Runtime, world *engine.World, host calls.Host, registry *glue.Registry) *Runtime {
	return calls.InstallRegistry(vm, world, host, registry)
}

// Declarations is glue.Registry.Declarations with what one project adds. The registry may be nil.
func Declarations(registry *glue.Registry, components *engine.Registry, project ProjectTypes) string {
	return typings.ProjectDeclarations(calls.CategoriesOf(registry), cmp.Or(components, &engine.Registry{}), project)
}

// Writes reports whether the call named ClassName_MethodName may change anything. The registry may be nil.
func Writes(registry *glue.Registry, name string) bool {
	for _, category := range calls.CategoriesOf(registry) {
		for _, member := range category.Members {
			if member.Run != nil && member.Run.Name == name {
				return member.Run.Writes()
			}
		}
	}
	return false
}

// Simulates reports whether any of a host's calls is Simulated. The registry may be nil.
func Simulates(registry *glue.Registry) bool { return calls.Simulates(registry) }

type (
	// ProjectTypes is what one project adds to the declarations.
	ProjectTypes = typings.Project
	// Runtime is what Install made, with a field for each part of the machinery.
	Runtime = calls.Runtime
	// Context says whose code is running.
	Context = tasks.Context
	// Script ties a script's object to its instance.
	Script = handles.Script
	// Seal cuts code off from the world.
	Seal = gate.Seal
	// Looks is what code under a Seal has tried to do with the world.
	Looks = gate.Looks
	// Property is one own property of an object.
	Property = objects.Property
	// Kind sorts objects by how they can be read without running script code.
	Kind = objects.Kind
	// Class says how the objects of one of the project's classes are stored.
	Class = values.Class
	// Slot is one member of a Class.
	Slot = values.Slot
	// Saver writes the values of a saved game.
	Saver = values.Saver
	// Loss is a part of a value that will not come back as it is.
	Loss = values.Loss
	// Decorated is what @field or @transient has recorded of a member.
	Decorated = calls.Decorated
	// Started is a pending timer, listener, wait or task.
	Started = tasks.Started
	// TweenError is what a step of a tween threw.
	TweenError = tasks.TweenError
)

// The modes of a Seal, besides its zero mode, in which the code shares the world's clock and random stream.
const (
	Loading = gate.Loading // the clock stands at zero, and Seal.Random is the stream
	Silent  = gate.Silent  // the same, and the log is dropped
)

// The kinds of object.
const (
	OtherObject    = objects.OtherObject
	PlainObject    = objects.PlainObject
	ClassInstance  = objects.ClassInstance
	ArrayObject    = objects.ArrayObject
	MapObject      = objects.MapObject
	SetObject      = objects.SetObject
	FunctionObject = objects.FunctionObject
	VectorObject   = objects.VectorObject
	EngineObject   = objects.EngineObject
)

// PreludeName is the file name that stack frames in the module's own code have.
const PreludeName = prelude.FileName

// Inherits reports whether ancestor is object, or is on its prototype chain.
func Inherits(object, ancestor *goja.Object) bool { return objects.Inherits(object, ancestor) }

// BackingName is the hidden property that holds the value of a @field with a setter.
func BackingName(field string) string { return objects.BackingName(field) }
