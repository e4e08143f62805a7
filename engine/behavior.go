package engine

import "github.com/filbert/filbert/storage"

// BehaviorType makes the behaviours of one script class or native type.
type BehaviorType interface {
	Schema() *storage.Schema
	// New makes a behaviour with its default values. It must not touch the world.
	New(instance *Instance) (Behavior, error)
}

// Behavior is the code and fields of one instance, in whatever language.
type Behavior interface {
	// Hooks gives the hooks that it implements.
	Hooks() HookSet
	// Call runs a hook. OnEvent is called whether or not it is in Hooks.
	Call(hook Hook, args *HookArgs) error
	// Field reads a field by its index in the schema. A value that play has put
	// there and that does not fit the field's type comes as a *jsonc.Node.
	Field(index int) storage.Value
	SetField(index int, value storage.Value) error
	// Release is called once the instance is gone.
	Release()
}
