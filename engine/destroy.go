package engine

import "slices"

// Destroy disables the entity and its descendants now. Their onDestroy hooks run
// at the end of the step, or at the next drain if no step is running.
func (e *Entity) Destroy() {
	e.world.doom(e)
	if !e.world.run.playing {
		e.world.bury()
	}
}

// DestroyNow is Destroy with the onDestroy hooks run before it returns.
func (e *Entity) DestroyNow() {
	e.world.doom(e)
	if e.state != dead {
		e.world.finish(e.subtree(nil))
	}
}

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
			_ = e.SetTags() // fails only for a dead entity
			e.state = doomed
			w.run.entities.unlist(e)
		}
		changed = root.spreadActivity(changed)
	}
	w.run.store.reconcileAll(changed)
}

// bury finishes what Destroy began.
func (w *World) bury() {
	for round := 0; round < maxRounds && len(w.run.doomed)+len(w.run.store.doomed) > 0; round++ {
		entities, instances := w.run.doomed, w.run.store.doomed
		w.run.doomed, w.run.store.doomed = nil, nil
		w.run.store.end(instances)
		w.finish(entities)
	}
}

func (w *World) finish(entities []*Entity) {
	w.run.physics.part(entities)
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

// destroyRoots ends a scene, and with it what its onDestroy hooks spawn.
func (w *World) destroyRoots(spared func(*Entity) bool) {
	// Few, because each round doubles when every death spawns two.
	const rounds = 8
	for range rounds {
		roots := slices.DeleteFunc(w.Roots(), spared)
		if len(roots)+len(w.run.doomed)+len(w.run.store.doomed) == 0 {
			return
		}
		w.doom(roots...)
		w.bury()
	}
}
