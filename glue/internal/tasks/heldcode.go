package tasks

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/handles"
	"github.com/filbert/filbert/glue/internal/objects"
)

// This file serves the released glue.Bindings, which knows code by its text. Live reload uses reload.go.

// held is a function that the engine will call, and what it knows of it for reloads.
type held struct {
	function *goja.Object
	method   string // the owner's method that it is, if it is one
	text     string // its source when last looked at
}

// heldBy lists the functions that a script's jobs and tasks will call.
func heldBy(jobs []*engine.Job, tasks []*task) (all []*held) {
	for _, job := range jobs {
		switch work := job.Work.(type) {
		case *callback:
			all = append(all, &work.held)
			if work.interval != nil {
				all = append(all, &held{function: work.interval})
			}
		case *wait:
			if work.test != nil {
				all = append(all, work.test)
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
func (s *Scheduler) NoteHeld(script *handles.Script) {
	for _, h := range heldBy(script.Instance.Jobs(), s.tasks[script]) {
		if h.text != "" {
			continue
		}
		h.text = s.realm.FunctionText(h.function)
		if name := s.realm.FunctionName(h.function); name != "" && s.method(script.Object.Prototype(), name) == h.function {
			h.method = name
		}
	}
}

func (s *Scheduler) method(prototype *goja.Object, name string) *goja.Object {
	for ; prototype != nil; prototype = prototype.Prototype() {
		if property, found := s.realm.Property(prototype, name); found {
			if function, ok := property.Value.(*goja.Object); ok && s.realm.Kind(function) == objects.FunctionObject {
				return function
			}
			return nil
		}
	}
	return nil
}

// FollowHeld points a script's scheduled methods at its new class, and restarts
// the tasks whose function was edited or had failed. It names those.
func (s *Scheduler) FollowHeld(script *handles.Script) (restarted []string) {
	for _, h := range heldBy(script.Instance.Jobs(), s.tasks[script]) {
		if h.method != "" {
			if method := s.method(script.Object.Prototype(), h.method); method != nil {
				h.function = method
			}
		}
	}
	for _, t := range slices.Clone(s.tasks[script]) {
		edited := t.running() && t.text != "" && s.realm.FunctionText(t.function) != t.text
		if (edited || t.failed && !t.cancelled) && script.Instance.Valid() {
			restarted = append(restarted, s.realm.FunctionName(t.function))
			t.restart()
		}
	}
	return restarted
}

// HeldCode gives the texts of the functions that some jobs will call, and the sites of the async calls suspended on them.
func (s *Scheduler) HeldCode(jobs []*engine.Job) (texts, sites []string) {
	for _, h := range heldBy(jobs, nil) {
		texts = append(texts, s.realm.FunctionText(h.function))
	}
	for _, job := range jobs {
		if w, ok := job.Work.(*wait); ok {
			sites = append(sites, w.sites...)
		}
	}
	return texts, sites
}
