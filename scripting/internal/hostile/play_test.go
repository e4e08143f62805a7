package hostile_test

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/scripting/internal/hostile"
	"github.com/filbert/filbert/scripting/internal/memgame"
	"github.com/filbert/filbert/scripting/internal/tier"
	"github.com/filbert/filbert/storage/diag"
)

// mode is a way to run scripts.
type mode string

const (
	interpreted     mode = "interpreted"
	allCompiled     mode = "with everything compiled"
	compiledWhenHot mode = "compiled when hot"
)

// player plays one program, and notes all that a host can see of it.
type player struct {
	game     *memgame.Game
	debugger *debug.Debugger
	seen     []string
	problems int // how many have been noted
}

// play gives what a program does. The error is that of a game that could not be played.
// Only one program may be played at a time, since the mode is the whole process's.
func play(program hostile.Program, how mode) ([]string, error) {
	tier.CompileEverything(how == allCompiled)
	start := memgame.PlayWith
	if program.Bundle {
		start = memgame.PlayBundleWith
	}
	game, err := start(program.Files(0), scripting.Options{
		Interpret: how == interpreted,
		NoPhysics: true,
		Limits:    scripting.Limits{CallDepth: program.CallDepth},
		Faults:    engine.FaultPolicy{GoOn: true, Limit: 1 << 20},
	})
	if err != nil {
		return nil, err
	}
	defer game.Close()
	if program.Profiled {
		stop, err := scripting.StartSampling()
		if err != nil {
			return nil, err
		}
		defer func() { _ = stop(io.Discard) }() // which takes every write
	}
	p := &player{game: game}
	for step := range program.Steps {
		if save := slices.Index(program.Saves, step); save >= 0 {
			p.note("save", diag.From(game.Save(program.Files(save+1))))
			p.note("report", game.Report.Changes)
		}
		if program.Debugged {
			if err := p.debug(step); err != nil {
				return nil, err
			}
		}
		game.World.Step()
		p.observe(fmt.Sprint("step ", step))
	}
	p.dive(program.CallDepth)
	return p.seen, nil
}

// debug attaches a debugger for two steps, so that waiting calls must leave compiled code, and come back.
func (p *player) debug(step int) (err error) {
	switch {
	case step == 3:
		p.debugger, err = debug.Attach(p.game.World.World, debug.Options{Stopped: func(*debug.Stop) debug.Resume { return debug.Continue }})
	case step == 5 && p.debugger != nil:
		err = p.debugger.Detach()
	}
	return err
}

// dive finds the greatest depth that works, by halving, and so tries both sides of the limit.
func (p *player) dive(limit int) {
	main, err := p.game.World.Script(p.game.World.Find("Main").ID(), "Main")
	if err != nil {
		p.note("dive", err.Error())
		return
	}
	for works, fails := 0, limit+4; works+1 < fails; {
		depth := (works + fails) / 2
		result, err := main.Call("dive", depth)
		p.note(fmt.Sprintf("dive %d gives %v", depth, result), diag.From(err))
		if err == nil || !strings.Contains(err.Error(), "stack overflow") {
			works = depth
		} else {
			fails = depth
		}
	}
	p.observe("the dives")
}

func (p *player) observe(what string) {
	said, err := p.game.Call("Main", "take")
	p.seen = append(p.seen, strings.Split(said, "\n")...)
	problems := p.game.Problems()
	for _, problem := range slices.Concat(problems[p.problems:], diag.From(err)) {
		p.note("problem", problem)
	}
	p.problems = len(problems)
	p.note("after "+what, p.game.World.Hash())
}

func (p *player) note(what string, value any) {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	p.seen = append(p.seen, fmt.Sprintf("# %s: %s", what, text))
}
