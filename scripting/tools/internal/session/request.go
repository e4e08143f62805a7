package session

import (
	"errors"
	"fmt"
	"time"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/tools/internal/web"
)

const (
	// maxSpeed is within the steps that one frame may catch up.
	maxSpeed = 4
	// maxHeld is more controls than hands can hold.
	maxHeld = 64
)

func (s *Session) handle(event web.Event) {
	v := s.viewers[event.Page]
	switch event.Kind {
	case web.Joined:
		s.viewers[event.Page] = &viewer{held: map[string]bool{}}
		s.unwatched = false
	case web.Left:
		delete(s.viewers, event.Page)
		for name := range v.held {
			s.world.Input().SetControl(name, 0)
		}
		s.adjustProfiler()
	case web.Asked:
		reply := web.Reply{ID: event.Request.ID}
		if err := s.serve(v, event.Request, &reply); err != nil {
			reply.Error = err.Error()
		}
		if reply.ID != 0 {
			event.Page.Answer(reply)
		}
	}
}

func (s *Session) serve(v *viewer, r web.Request, reply *web.Reply) (err error) {
	world := s.world
	switch r.Do {
	case "control":
		return with(r, func(value float64) error { return v.hold(world.Input(), r.Name, value) })
	case "pointer":
		return with(r, func(at [3]float64) error {
			world.Input().SetPointer(engine.Pointer{X: at[0], Y: at[1], Aspect: at[2]})
			return nil
		})
	}

	// The reply travels with the panels as they are after the request.
	v.panelsAt = time.Time{}
	s.version++
	switch r.Do {
	case "select":
		v.selection = r.Entity
	case "catalog":
		v.catalog = catalogOf(world)
	case "profile":
		v.profiling, err = valueOf[bool](r)
		s.adjustProfiler()
	case "play":
		s.paused = false
		return s.enterPlay()
	case "pause":
		s.paused = true
	case "step":
		if s.paused, err = true, s.enterPlay(); err == nil {
			world.Step()
		}
	case "stop":
		world.Stop()
	case "speed":
		return with(r, s.setSpeed)
	case "seek":
		return with(r, s.seek)
	case "loop":
		return with(r, world.Loop)
	case "keep":
		_, err = world.Keep()
	case "console":
		return with(r, func(line string) error {
			s.feed.Log(web.Input, line)
			s.console.Run(line)
			return nil
		})
	case "move":
		return move(world.World, r)
	case "create":
		reply.Key, err = create(world.World, r)
	default:
		return edit(world.World, r)
	}
	return err
}

// with calls use with a request's value.
func with[T any](r web.Request, use func(T) error) error {
	value, err := valueOf[T](r)
	if err != nil {
		return err
	}
	return use(value)
}

func (s *Session) enterPlay() error {
	if s.world.Playing() {
		return nil
	}
	return s.world.Play()
}

func (s *Session) setSpeed(speed float64) error {
	if speed <= 0 || speed > maxSpeed {
		return fmt.Errorf("the speed must be above 0 and at most %d, not %v", maxSpeed, speed)
	}
	s.speed = speed
	return nil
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
