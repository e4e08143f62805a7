package engine

import (
	"cmp"
	"fmt"

	"github.com/filbert/filbert/engine/internal/schedule"
	"github.com/filbert/filbert/storage"
)

// Instance is one script or native behaviour on one entity. Outside Play, and
// while its type is missing, it has stored fields but no Behavior.
type Instance struct {
	// What every step reads comes first, to share a cache line.
	behavior Behavior
	entity   *Entity
	hooks    HookSet // those that its code has
	runs     HookSet // of the hooks of every step or frame, those that it is due
	listed   HookSet // those whose list it is on, which for OnStart is BehaviorStore.starting
	passed   HookSet // the start-up hooks whose moment has come, whether or not its code had them
	ran      HookSet // those that have really been called

	stage      stage
	holds      holds
	inHook     Hook // the innermost one that is running
	failedHook Hook // the one to blame for heldByFault

	// Each of these can be true or false at any stage.
	enabled  bool // its own flag
	doomed   bool // Destroy has been called on it, as opposed to on its entity
	restored bool // its fields came from a saved game or from Recreate
	// hadOrphans is true if a stored value went to no field when they were last applied.
	hadOrphans bool

	kind   BehaviorType
	stored *storage.ScriptFields // shared with the scene and with other copies, so never changed in place
	from   madeFrom
	memory []byte
	jobs   schedule.Group[*Job]
	// dangling names the fields whose stored values wait for a script that is missing.
	dangling []string
	meetings []*meeting // those for which it is owed an Exit; some may be over

	order      int    // its type's; hooks go by this, then by entity, then by attached
	attached   uint64 // counts the attachments of the run
	generation uint32
	nth        int // among the scripts of its stored type, when it was attached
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

func (in *Instance) store() *BehaviorStore { return &in.entity.world.run.store }

// Entity gives the entity that the instance is, or was, on.
func (in *Instance) Entity() *Entity { return in.entity }

// Behavior gives the running code, or nil.
func (in *Instance) Behavior() Behavior { return in.behavior }

// Type gives the instance's type, or nil if no code defines it.
func (in *Instance) Type() BehaviorType {
	if in.kind != nil {
		return in.kind
	}
	return in.store().Type(in.stored.Type)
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

// Err says why an instance that is not valid cannot be used.
func (in *Instance) Err() error {
	if !in.Valid() {
		return fmt.Errorf("script %s on entity %q %w", in.TypeName(), in.entity.name, ErrDestroyed)
	}
	return nil
}

// Generation changes whenever a reload retypes or recreates the instance.
func (in *Instance) Generation() uint32 { return in.generation }

// Enabled gives the instance's own flag.
func (in *Instance) Enabled() bool { return in.enabled }

// Restored reports whether the fields came from a saved game or a full reload.
func (in *Instance) Restored() bool { return in.restored }

// Memory gives the raw bytes that the type asked for, which the host may read and write.
func (in *Instance) Memory() []byte { return in.memory }

// SetEnabled sets the instance's own flag. onEnable or onDisable runs before it returns.
func (in *Instance) SetEnabled(enabled bool) error {
	in.entity.world.noteChange("SetEnabled")
	if !in.Valid() {
		return in.Err()
	}
	in.enabled = enabled
	in.store().reconcile(in)
	return nil
}

func (in *Instance) release() {
	if in.behavior != nil {
		in.behavior.Release()
	}
	in.behavior = nil
	in.jobs.Drop()
	in.stage, in.runs = stageReleased, 0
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
