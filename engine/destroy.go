package engine

import "slices"

// Destroy disables the entity and its descendants now. Their onDestroy hooks run
// at the end of the step, or at the next drain if no step is running.
// Until then the world's lists leave them out, but all of each can still be read and set.
func (e *Entity) Destroy() {
	e.world.noteChange("Destroy")
	e.world.doom(e)
	if !e.world.run.playing {
		e.world.buryDoomed()
	}
}

// DestroyNow is Destroy with the onDestroy hooks run before it returns.
func (e *Entity) DestroyNow() {
	e.world.noteChange("DestroyNow")
	e.world.doom(e)
	if e.state != dead {
		e.world.bury(e.subtree(nil))
	}
}

// doom takes subtrees out of play, which runs their onDisable hooks, and leaves them for bury.
func (w *World) doom(roots ...*Entity) {
	var changed []*Instance
	for _, root := range roots {
		if root.state != alive {
			continue
		}
		from := len(w.run.doomed)
		w.run.doomed = root.subtree(w.run.doomed)
		for _, e := range w.run.doomed[from:] {
			if e.state != alive {
				continue
			}
			e.state = doomed
			w.run.entities.unlist(e)
		}
		changed = root.spreadActivity(changed)
	}
	w.run.store.reconcileAll(changed)
}

// buryDoomed finishes what Destroy began, for entities and for single behaviours.
func (w *World) buryDoomed() {
	for round := 0; round < maxRounds && len(w.run.doomed)+len(w.run.store.doomed) > 0; round++ {
		entities, instances := w.run.doomed, w.run.store.doomed
		w.run.doomed, w.run.store.doomed = nil, nil
		w.run.store.end(instances)
		w.bury(entities)
	}
}

// bury runs the onDestroy hooks of doomed entities, and leaves them dead. A hook may
// call DestroyNow on some of them, so each pass skips those that are dead already.
func (w *World) bury(entities []*Entity) {
	w.run.physics.endMeetingsWith(entities)
	var instances []*Instance
	for _, e := range entities {
		instances = append(instances, e.instances...)
	}
	w.run.store.end(instances)
	for _, e := range entities {
		if e.state != dead && e.parent != nil && e.parent.state != dead {
			e.link(nil)
		}
	}
	for _, e := range entities {
		if e.state == dead {
			continue
		}
		w.run.physics.remove(e)
		w.run.entities.remove(e)
		e.release()
	}
}

// destroyRoots destroys all but the spared roots, and then whatever their onDestroy hooks have spawned.
func (w *World) destroyRoots(spared func(*Entity) bool) {
	// Few, because each round doubles when every death spawns two.
	const rounds = 8
	for range rounds {
		roots := slices.DeleteFunc(w.Roots(), spared)
		if len(roots)+len(w.run.doomed)+len(w.run.store.doomed) == 0 {
			return
		}
		w.doom(roots...)
		w.buryDoomed()
	}
}
