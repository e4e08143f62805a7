package engine

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/roster"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// BehaviorStore holds a world's scripts and native behaviours, and runs their hooks.
type BehaviorStore struct {
	world    *World
	byType   roster.Index[*Instance] // under the name that each is stored with
	count    int
	attached uint64

	lists         [HookCount]hookList
	starting      []*Instance // waiting for onStart
	doomed        []*Instance // waiting for onDestroy
	args          HookArgs    // for the listed hooks, which never nest
	noArgs        HookArgs
	depth         int  // of calls into behaviours
	messages      int  // of those, the messages
	saving        bool // onBeforeSave is running
	callingBack   bool // see World.callBack
	exchangeDepth int  // depth as the innermost World.Exchange began

	predecessors map[*Instance]Behavior // during Recreate

	faults faultLog
	asks   vainAsks
}

func newBehaviorStore(w *World) BehaviorStore {
	return BehaviorStore{world: w, byType: roster.NewIndex((*Instance).compare)}
}

// Type finds a native or script type by its present or former name, or gives nil.
func (s *BehaviorStore) Type(name string) BehaviorType {
	if native := s.world.options.Registry.behavior(name); native != nil {
		return native
	}
	if language := s.world.options.Language; language != nil {
		return language.Type(name)
	}
	return nil
}

// TypeNames lists every type that can be attached, sorted.
func (s *BehaviorStore) TypeNames() []string {
	names, _ := s.typeNames()
	return names
}

// typeNames is TypeNames. complete is false while code that could define more is broken.
func (s *BehaviorStore) typeNames() (names []string, complete bool) {
	names, complete = s.world.options.Registry.BehaviorNames(), true
	if language := s.world.options.Language; language != nil {
		var scripts []string
		scripts, complete = language.TypeNames()
		names = append(names, scripts...)
	}
	slices.Sort(names)
	return names, complete
}

func (s *BehaviorStore) errUnknownType(name string) error {
	return fmt.Errorf("no script is called %q%s", name, diag.Hint(name, s.TypeNames()))
}

// Add attaches a behaviour. In Play, it gets as far as onEnable before Add returns.
func (s *BehaviorStore) Add(entity *Entity, typeName string, fields Fields) (*Instance, error) {
	s.world.noteChange("BehaviorStore.Add")
	kind := s.Type(typeName)
	if kind == nil {
		return nil, s.errUnknownType(typeName)
	}
	if entity.state != alive {
		return nil, entity.errDestroyed()
	}
	stored := []*storage.ScriptFields{{Type: kind.Schema().Name, Enabled: true}}
	if err := fields.storeIn(stored, s); err != nil {
		return nil, err
	}
	instance := s.attach(entity, stored[0])
	s.construct([]*Instance{instance})
	return instance, nil
}

func (s *BehaviorStore) attach(entity *Entity, stored *storage.ScriptFields) *Instance {
	s.attached++
	s.count++
	instance := &Instance{entity: entity, stored: stored, enabled: stored.Enabled, attached: s.attached}
	for _, earlier := range slices.Backward(entity.instances) {
		if earlier.stored.Type == stored.Type {
			instance.nth = earlier.nth + 1
			break
		}
	}
	entity.instances = append(entity.instances, instance)
	s.byType.Add(stored.Type, instance)
	return instance
}

// Get gives the first behaviour of a type on an entity, or nil.
func (s *BehaviorStore) Get(entity *Entity, typeName string) *Instance {
	return s.nth(entity, typeName, 0)
}

func (s *BehaviorStore) nth(entity *Entity, typeName string, n int) *Instance {
	for _, instance := range entity.instances {
		if instance.doomed || !instance.isCalled(typeName) {
			continue
		}
		if n <= 0 {
			return instance
		}
		n--
	}
	return nil
}

// On lists an entity's behaviours in attachment order.
func (s *BehaviorStore) On(entity *Entity) []*Instance {
	return slices.DeleteFunc(slices.Clone(entity.instances), func(in *Instance) bool { return in.doomed })
}

// All lists, in hook order, the instances whose type passes test, or all of them
// if test is nil. test is asked once for each stored name, with nil for a missing type.
func (s *BehaviorStore) All(test func(storedName string, kind BehaviorType) bool) []*Instance {
	var found []*Instance
	for name, instances := range s.byType.Sets() {
		if test == nil || test(name, s.Type(name)) {
			found = append(found, instances.All()...)
		}
	}
	slices.SortFunc(found, (*Instance).compare)
	return found
}

func (s *BehaviorStore) ofType(wanted BehaviorType) []*Instance {
	return s.All(func(_ string, kind BehaviorType) bool { return kind == wanted })
}

// Count gives the number of behaviours in the world.
func (s *BehaviorStore) Count() int { return s.count }

// Destroy disables a behaviour now, and runs its onDestroy when an entity's would run.
func (s *BehaviorStore) Destroy(instance *Instance) {
	s.world.noteChange("BehaviorStore.Destroy")
	if !s.world.run.playing {
		s.Remove(instance)
	} else if !instance.doomed && !instance.ended() {
		instance.doomed = true
		s.doomed = append(s.doomed, instance)
		s.reconcile(instance)
	}
}

// Remove detaches a behaviour at once, with no hooks, as an editor does.
func (s *BehaviorStore) Remove(instance *Instance) {
	s.world.noteChange("BehaviorStore.Remove")
	if !instance.Valid() {
		return
	}
	instance.jobs.Drop()
	instance.turnOff()
	s.relist(instance)
	s.count--
	s.byType.Remove(instance.stored.Type, instance)
	// A new slice, because a message may be going through the old one.
	entity := instance.entity
	if len(entity.instances) == 1 {
		entity.instances = nil
	} else {
		entity.instances = slices.DeleteFunc(slices.Clone(entity.instances), func(in *Instance) bool { return in == instance })
	}
	instance.release()
}
