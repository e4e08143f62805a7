package engine

import (
	"cmp"
	"fmt"

	"github.com/filbert/filbert/engine/internal/schedule"
	"github.com/filbert/filbert/storage"
)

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

// Instance is one script or native behaviour on one entity. Outside Play, and
// while its type is missing, it has stored fields but no Behavior.
type Instance struct {
	behavior Behavior
	entity   *Entity
	hooks    HookSet
	// runs holds the listed hooks that it is due, and listed those whose list it is on.
	runs, listed HookSet
	// passed holds the start-up hooks whose moment has come, and ran those that were really called.
	passed, ran HookSet

	kind   BehaviorType
	stored *storage.ScriptFields
	memory []byte
	jobs   schedule.Group[*Job]

	order      int
	attached   uint64
	generation uint32
	nth        int // among the scripts of its stored type, when it was attached

	enabled  bool
	live     bool // onEnable has run, and onDisable has not
	rising   bool // it is waiting for its turn in a batch that is starting up
	faulted  bool
	parked   bool
	restored bool
	doomed   bool
	ended    bool // onDestroy has been called
	released bool
	queued   bool // for onStart
	dangling bool // a stored reference could not be resolved
	running  Hook
	failed   Hook
}

func (in *Instance) compare(other *Instance) int {
	if in.order != other.order {
		return cmp.Compare(in.order, other.order)
	}
	if in.entity != other.entity {
		return in.entity.compare(other.entity)
	}
	return cmp.Compare(in.attached, other.attached)
}

// Entity gives the entity that the instance is, or was, on.
func (in *Instance) Entity() *Entity { return in.entity }

// Behavior gives the running code, or nil.
func (in *Instance) Behavior() Behavior { return in.behavior }

// Type gives the instance's type, or nil if no code defines it.
func (in *Instance) Type() BehaviorType {
	if in.kind != nil {
		return in.kind
	}
	return in.entity.world.run.store.Type(in.stored.Type)
}

// TypeName gives the type's present name, or the stored one if the type is missing.
func (in *Instance) TypeName() string {
	if kind := in.Type(); kind != nil {
		return kind.Schema().Name
	}
	return in.stored.Type
}

// isCalled accepts the type's present name, and the one that the instance is stored under.
func (in *Instance) isCalled(name string) bool {
	return in.TypeName() == name || in.stored.Type == name
}

// Valid is false once the instance is removed or its entity's onDestroy hooks have run.
func (in *Instance) Valid() bool { return !in.released }

// Err says why an instance that is not valid cannot be used.
func (in *Instance) Err() error {
	if in.released {
		return fmt.Errorf("script %s on entity %q %w", in.TypeName(), in.entity.name, ErrDestroyed)
	}
	return nil
}

// Generation changes whenever a reload re-instantiates the instance.
func (in *Instance) Generation() uint32 { return in.generation }

// Enabled gives the instance's own flag.
func (in *Instance) Enabled() bool { return in.enabled }

// Running reports whether hooks and timers reach the instance now.
func (in *Instance) Running() bool {
	// live alone lags while a subtree's onDisable hooks take their turns.
	return in.live && in.wanted() && !in.paused()
}

func (in *Instance) wanted() bool { return in.enabled && !in.doomed && in.entity.activeInHierarchy }

// Faulted reports whether an error has paused the instance until the next good reload.
func (in *Instance) Faulted() bool { return in.faulted }

// Parked reports whether the instance is waiting for its class to come back.
func (in *Instance) Parked() bool { return in.parked }

// Restored reports whether the fields came from a saved game or a full reload.
func (in *Instance) Restored() bool { return in.restored }

// Memory gives the raw bytes that the type asked for, which the host may read and write.
func (in *Instance) Memory() []byte { return in.memory }

func (in *Instance) paused() bool { return in.faulted || in.parked }

// SetEnabled sets the instance's own flag. onEnable or onDisable runs before it returns.
func (in *Instance) SetEnabled(enabled bool) error {
	if in.released {
		return in.Err()
	}
	in.enabled = enabled
	in.entity.world.run.store.sync(in)
	return nil
}

func (in *Instance) release() {
	if in.behavior != nil {
		in.behavior.Release()
	}
	in.behavior = nil
	in.jobs.Drop()
	in.released, in.ended, in.live, in.runs = true, true, false, 0
}

// memorySizes are the sizes that a type's raw memory is rounded up to.
var memorySizes = []int{0, 64, 256, 1024}

// RoundMemorySize gives the size that a type gets when it asks for n bytes.
func RoundMemorySize(n int) (int, error) {
	for _, size := range memorySizes {
		if n >= 0 && n <= size {
			return size, nil
		}
	}
	return 0, fmt.Errorf("memorySize must be from 0 to the limit of %d bytes, not %d", memorySizes[len(memorySizes)-1], n)
}

// SizeMemory makes Memory a given size. Bytes past a smaller size are kept for when it grows again.
func (in *Instance) SizeMemory(size int) {
	if size > cap(in.memory) {
		grown := make([]byte, size)
		copy(grown, in.memory[:cap(in.memory)])
		in.memory = grown
	}
	in.memory = in.memory[:size]
}

// Doomed reports whether BehaviorStore.Destroy has been called on the instance.
func (in *Instance) Doomed() bool { return in.doomed }
