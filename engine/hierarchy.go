package engine

import (
	"fmt"
	"slices"
)

// Parent gives the parent, or nil.
func (e *Entity) Parent() *Entity { return e.parent }

// Children lists the valid children in scene order.
func (e *Entity) Children() []*Entity {
	// A doomed entity still lists its doomed children, for its onDestroy.
	children := slices.DeleteFunc(slices.Clone(e.children), func(child *Entity) bool { return child.state > e.state })
	slices.SortFunc(children, (*Entity).compare)
	return children
}

// Active gives the entity's own flag.
func (e *Entity) Active() bool { return e.active }

// ActiveInHierarchy reports whether the entity and all its ancestors are active.
func (e *Entity) ActiveInHierarchy() bool { return e.activeInHierarchy }

// SetActive sets the entity's own flag. The hooks that follow run before it returns.
func (e *Entity) SetActive(active bool) error {
	e.world.noteChange("SetActive")
	if e.state == dead {
		return e.errDestroyed()
	}
	e.active = active
	e.world.run.store.reconcileAll(e.spreadActivity(nil))
	return nil
}

// SetParent moves the entity under parent, or to the top if that is nil. Its local transform stays.
func (e *Entity) SetParent(parent *Entity) error {
	e.world.noteChange("SetParent")
	if e.state != alive {
		return e.errDestroyed()
	}
	if parent == e.parent {
		return nil
	}
	if parent != nil {
		if err := e.checkParent(parent); err != nil {
			return err
		}
	}
	e.link(parent)
	e.world.run.store.reconcileAll(e.spreadActivity(nil))
	return nil
}

func (e *Entity) checkParent(parent *Entity) error {
	if parent == e || parent.isUnder(e) {
		return fmt.Errorf("entity %q cannot be put under itself or its own descendant", e.name)
	}
	return e.world.canAdopt(parent, e.height())
}

// isUnder is false for a nil ancestor.
func (e *Entity) isUnder(ancestor *Entity) bool {
	return e.parent != nil && (e.parent == ancestor || e.parent.isUnder(ancestor))
}

// canAdopt checks that parent can take a subtree of some height.
func (w *World) canAdopt(parent *Entity, height int) error {
	if parent.state != alive || parent.world != w {
		return parent.errDestroyed()
	}
	for ; parent != nil; parent = parent.parent {
		height++
	}
	if limit := w.options.Limits.HierarchyDepth; height > limit {
		return fmt.Errorf("the hierarchy would be nested deeper than the limit of %d", limit)
	}
	return nil
}

func (e *Entity) height() (height int) {
	for _, child := range e.children {
		height = max(height, child.height())
	}
	return height + 1
}

// link moves the entity under parent, which may be nil, with no checks and no hooks.
func (e *Entity) link(parent *Entity) {
	if old := e.parent; old != nil {
		// Children are sorted when they are read, so the last may fill the gap.
		last := len(old.children) - 1
		moved := old.children[last]
		old.children[e.childIndex] = moved
		moved.childIndex = e.childIndex
		old.children[last] = nil
		old.children = old.children[:last]
	}
	e.parent = parent
	if parent != nil {
		e.childIndex = int32(len(parent.children))
		parent.children = append(parent.children, e)
	}
	e.moved()
}

// spreadActivity updates the subtree's flags, and adds the instances that it affects to changed.
func (e *Entity) spreadActivity(changed []*Instance) []*Instance {
	active := e.active && e.state == alive && (e.parent == nil || e.parent.activeInHierarchy)
	if active == e.activeInHierarchy {
		return changed
	}
	e.activeInHierarchy = active
	e.world.run.physics.toggled(e)
	changed = append(changed, e.instances...)
	for _, child := range e.children {
		changed = child.spreadActivity(changed)
	}
	return changed
}

func (e *Entity) subtree(into []*Entity) []*Entity {
	into = append(into, e)
	for _, child := range e.children {
		into = child.subtree(into)
	}
	return into
}
