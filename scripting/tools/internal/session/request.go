package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/console"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

// maxHeld is more controls than hands can hold.
const maxHeld = 64

// inputRequests are those that feed the world's input.
var inputRequests = []string{"control", "letGo", "pointer", "aspect"}

func (s *Session) handle(event web.Event) {
	v := s.viewers[event.Page]
	switch event.Kind {
	case web.Joined:
		s.viewers[event.Page] = &viewer{held: map[string]bool{}}
		s.unwatched = false
	case web.Left:
		delete(s.viewers, event.Page)
		v.letGo(s.world.Input())
		s.adjustProfiler()
	case web.Asked:
		reply := web.Reply{ID: event.Request.ID}
		if err := s.serve(v, event.Request, &reply); err != nil {
			reply.Error = err.Error()
		}
		s.seek = seek{}
		if reply.ID != 0 {
			event.Page.Answer(reply)
		}
	}
}

// serve does a request. The ones named here are about one page or one entity.
// Any other is a command of the console's table, or an edit of the engine's.
func (s *Session) serve(v *viewer, r web.Request, reply *web.Reply) (err error) {
	if s.attached && slices.Contains(inputRequests, r.Do) {
		return nil // a page sends some before it has heard that the input is the host's
	}
	// Input comes many times a second, and changes nothing until the next step.
	switch r.Do {
	case "control":
		return with(r, func(value float64) error { return v.hold(s.world.Input(), r.Name, value) })
	case "letGo":
		v.letGo(s.world.Input())
		return nil
	case "pointer":
		return with(r, func(at [3]float64) error {
			s.world.Input().SetPointer(engine.Pointer{X: at[0], Y: at[1], Aspect: at[2]})
			return nil
		})
	}

	// The reply travels with the panels as they are after the request.
	v.panelsAt = time.Time{}
	s.version++
	switch r.Do {
	case cancelRequest: // it has come too late
	case "aspect":
		pointer := s.world.Input().Pointer()
		pointer.Aspect, err = valueOf[float64](r)
		s.world.Input().SetPointer(pointer) // it ignores the 0 that comes with an error
	case "select":
		v.selection = r.Entity
	case "catalog":
		v.catalog = catalogOf(s.world, r.Part)
	case "profile":
		v.profiling, err = valueOf[bool](r)
		s.adjustProfiler()
	case "console":
		err = with(r, s.runLine)
	case "move":
		err = move(s.world.World, r)
	case "create":
		reply.Key, err = create(s.world.World, r)
	case "duplicate":
		reply.Key, err = duplicate(s.world.World, r)
	case "checkDelete":
		err = checkDelete(s.world.World, r)
	case "keep":
		reply.Kept, err = s.world.Keep()
	case "undo":
		reply.What, err = s.world.Undo()
	case "redo":
		reply.What, err = s.world.Redo()
	default:
		if console.Has(r.Do) {
			return s.press(r)
		}
		return edit(s.world.World, r)
	}
	return err
}

func (s *Session) runLine(line string) error {
	s.feed.Log(web.Input, line)
	s.console.Run(line)
	s.profiler.restart(s.world.Behaviors())
	return nil
}

// press does a command, with the request's value as its arguments: the values 2 and "2" are both a typed 2.
func (s *Session) press(r web.Request) error {
	var args string
	if json.Unmarshal(r.Value, &args) != nil {
		args = string(r.Value)
	}
	err := s.console.Press(r.Do, args)
	s.profiler.restart(s.world.Behaviors())
	if errors.Is(err, console.ErrUsage) {
		return badValue(r)
	}
	return err
}

// valueOf reads a request's value.
func valueOf[T any](r web.Request) (value T, err error) {
	if json.Unmarshal(r.Value, &value) != nil {
		return value, badValue(r)
	}
	return value, nil
}

func badValue(r web.Request) error {
	return fmt.Errorf("%q cannot take the value %.40q", r.Do, r.Value)
}

// with calls use with a request's value.
func with[T any](r web.Request, use func(T) error) error {
	value, err := valueOf[T](r)
	if err != nil {
		return err
	}
	return use(value)
}

func (s *Session) adjustProfiler() {
	wanted := false
	for _, v := range s.viewers {
		wanted = wanted || v.profiling
	}
	s.profiler.setOn(s.world.Behaviors(), wanted)
}

// hold remembers what the page holds, to let go of it if the page vanishes.
func (v *viewer) hold(input *engine.Input, name string, value float64) error {
	switch {
	case value == 0:
		delete(v.held, name)
	case len(v.held) >= maxHeld && !v.held[name]:
		return errors.New("too many controls are held")
	default:
		v.held[name] = true
	}
	input.SetControl(name, max(-1, min(1, value)))
	return nil
}

// letGo releases what a page holds, when it closes or loses the focus. That is no click.
func (v *viewer) letGo(input *engine.Input) {
	if v.held[engine.PointerButton] {
		input.CancelClick()
	}
	for name := range v.held {
		input.SetControl(name, 0)
	}
	clear(v.held)
}
