package glue

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

// This file is the scheduler's side of a live reload.

// heldBy lists the functions that a script's jobs and tasks will call.
func heldBy(jobs []*engine.Job, tasks []*task) (all []*held) {
	for _, job := range jobs {
		switch work := job.Work.(type) {
		case *callback:
			if all = append(all, &work.held); work.interval != nil {
				all = append(all, &held{function: work.interval})
			}
		case *wait:
			if work.test.function != nil {
				all = append(all, &work.test)
			}
		}
	}
	for _, t := range tasks {
		all = append(all, &t.held)
	}
	return all
}

// NoteHeld looks, before a reload, at which of the functions that a script has
// scheduled are its own methods, and at the text that its tasks began with.
func (b *Bindings) NoteHeld(script *Script) {
	for _, h := range heldBy(script.Instance.Jobs(), script.tasks) {
		if h.text != "" {
			continue
		}
		h.text = b.FunctionText(h.function)
		if name := b.functionName(h.function); name != "" && b.method(script.Object.Prototype(), name) == h.function {
			h.method = name
		}
	}
}

func (b *Bindings) method(prototype *goja.Object, name string) *goja.Object {
	for ; prototype != nil; prototype = prototype.Prototype() {
		if property, found := b.Property(prototype, name); found {
			if function, ok := property.Value.(*goja.Object); ok && b.Kind(function) == FunctionObject {
				return function
			}
			return nil
		}
	}
	return nil
}

// FollowHeld points a script's scheduled methods at its new class, and restarts
// the tasks whose function was edited or had failed. It names those.
func (b *Bindings) FollowHeld(script *Script) (restarted []string) {
	for _, h := range heldBy(script.Instance.Jobs(), script.tasks) {
		if h.method != "" {
			if method := b.method(script.Object.Prototype(), h.method); method != nil {
				h.function = method
			}
		}
	}
	for _, t := range slices.Clone(script.tasks) {
		edited := t.running() && t.text != "" && b.FunctionText(t.function) != t.text
		if (edited || t.failed && !t.cancelled) && script.Instance.Valid() {
			restarted = append(restarted, b.functionName(t.function))
			t.restart()
		}
	}
	return restarted
}

// HeldCode gives the texts of the functions that some jobs will call, and the sites of the async calls suspended on them.
func (b *Bindings) HeldCode(jobs []*engine.Job) (texts, sites []string) {
	for _, h := range heldBy(jobs, nil) {
		texts = append(texts, b.FunctionText(h.function))
	}
	for _, job := range jobs {
		if w, ok := job.Work.(*wait); ok {
			sites = append(sites, w.sites...)
		}
	}
	return texts, sites
}
