package engine

import (
	"fmt"
	"slices"
)

// Send calls onMessage on each of the entity's running behaviours, before it
// returns. sender may be nil. Outside Play it does nothing.
func (e *Entity) Send(name string, payload any, sender *Entity) error {
	args := HookArgs{Name: name, Payload: payload, Other: sender}
	if err := e.Err(); err != nil {
		return err
	}
	e.world.noteMessage(e, name, payload, sender)
	return e.world.run.store.nested(name, func() { e.deliver(OnMessage, &args) })
}

// inHookOrder gives the entity's instances by static order, then by attachment.
func (e *Entity) inHookOrder() []*Instance {
	if slices.IsSortedFunc(e.instances, (*Instance).compare) {
		return e.instances
	}
	return slices.SortedFunc(slices.Values(e.instances), (*Instance).compare)
}

// deliver checks each receiver afresh, since an earlier one may have disabled it.
func (e *Entity) deliver(hook Hook, args *HookArgs) {
	for _, in := range e.inHookOrder() {
		if in.Running() {
			e.world.run.store.call(in, hook, args)
		}
	}
}

func (s *BehaviorStore) nested(name string, do func()) error {
	if limit := s.world.options.Limits.MessageDepth; s.messages >= limit {
		return fmt.Errorf("the message %q is nested deeper than the limit of %d; do two scripts keep answering each other?", name, limit)
	}
	s.messages++
	defer func() { s.messages-- }()
	do()
	return nil
}

// Event calls a host-defined event on the entity's running behaviours: the
// method of that name, or else onEvent. It gives the first result that is not
// nil, and whether any behaviour took the event.
func (e *Entity) Event(name string, args ...any) (result any, handled bool, err error) {
	if err := e.Err(); err != nil {
		return nil, false, err
	}
	e.world.noteEvent(e, name, args)
	err = e.world.run.store.nested(name, func() {
		for _, in := range e.inHookOrder() {
			if !in.Running() {
				continue
			}
			call := HookArgs{Name: name, Args: args}
			e.world.run.store.call(in, OnEvent, &call)
			handled = handled || call.Handled
			if result == nil {
				result = exported(call.Result)
			}
		}
	})
	return result, handled, err
}

// Emit calls every listener of name, in the order that they subscribed.
func (w *World) Emit(name string, payload any, sender *Entity) error {
	w.noteMessage(nil, name, payload, sender)
	return w.run.store.nested(name, func() {
		w.run.jobs.Emit(name, func(job *Job) {
			if !job.paused() {
				job.run(payload, sender)
			}
		})
	})
}
