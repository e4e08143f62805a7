package properties_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/filbert/filbert/scripting/internal/memgame"
	"github.com/filbert/filbert/scripting/internal/properties"
)

// run is what was seen of one game.
type run struct {
	// lines is what it logged, with its state after each step.
	lines []string
	saves []saved
	err   error
}

// saved is what was seen of one save.
type saved struct {
	line          int      // how many lines came before it
	report        []string // its lines after the first, and its warnings
	before, after string   // the state
	logged        bool     // scripts logged something in the reload itself
}

const statePrefix = "after step "

// play plays a project to the end, or to its first error. beforeStep may be nil.
func play(files memgame.Files, beforeStep func(game *memgame.Game, step int, r *run) error) run {
	var r run
	game, err := memgame.Play(files)
	if err != nil {
		return run{err: err}
	}
	defer game.Close()
	for step := 0; step < properties.Steps && r.err == nil; step++ {
		if beforeStep != nil {
			r.err = beforeStep(game, step, &r)
		}
		game.World.Step()
		state, err := stateOf(game)
		r.lines = append(r.lines, game.Log...)
		r.lines = append(r.lines, fmt.Sprintf("%s%d: %s", statePrefix, step+1, state))
		game.Log = nil
		r.err = errors.Join(r.err, game.Err(), err)
	}
	return r
}

func stateOf(game *memgame.Game) (string, error) {
	var states []string
	for _, entity := range game.World.Entities() {
		for _, script := range properties.Scripts {
			handle, err := game.World.Script(entity.ID(), script)
			if err != nil {
				continue // it has the other script
			}
			state, err := handle.Call("state")
			if err != nil {
				return "", err
			}
			states = append(states, fmt.Sprint(entity.Name(), " ", state))
		}
	}
	return strings.Join(states, "; "), nil
}

func playFresh(project *properties.Project) run { return play(project.Files(), nil) }

// playLive plays a session, and makes each of its saves.
func playLive(session properties.Session) run {
	return play(session.First.Files(), func(game *memgame.Game, step int, r *run) error {
		i := slices.IndexFunc(session.Saves, func(save properties.Save) bool { return save.Step == step })
		if i < 0 {
			return nil
		}
		before, errBefore := stateOf(game)
		errSave := game.Save(session.Saves[i].Project.Files())
		after, errAfter := stateOf(game)
		r.saves = append(r.saves, saved{len(r.lines), remarks(game), before, after, len(game.Log) > 0})
		return errors.Join(errBefore, errSave, errAfter)
	})
}

// remarks gives what the last report said beyond its first line, which only names the files that were saved.
func remarks(game *memgame.Game) []string {
	lines := strings.Split(game.Report.String(), "\n")[1:]
	for _, warning := range game.Report.Warnings {
		lines = append(lines, warning.Error())
	}
	return lines
}

// reached is a [properties.Reached]. A project that fails reaches little, and fails again in its test.
func reached(project *properties.Project) map[int]int {
	first := map[int]int{}
	step := 0
	for _, line := range play(project.TracedFiles(), nil).lines {
		if strings.HasPrefix(line, statePrefix) {
			step++
		}
		text, isTrace := strings.CutPrefix(line, "@")
		id, err := strconv.Atoi(text)
		if isTrace && err == nil {
			first[id] = step
		}
	}
	return first
}

// upTo gives the lines of the first steps.
func (r run) upTo(steps int) []string {
	last := fmt.Sprintf("%s%d:", statePrefix, steps)
	return r.lines[:1+slices.IndexFunc(r.lines, func(line string) bool { return strings.HasPrefix(line, last) })]
}

// broken describes an error or a lost number in a run, or gives "".
func (r run) broken() string {
	if r.err != nil {
		return strings.SplitN(r.err.Error(), "\n", 2)[0]
	}
	for _, line := range r.lines {
		// A list shows undefined as nothing between two commas.
		if strings.Contains(line, "NaN") || strings.Contains(line, "undefined") || strings.Contains(line, ",,") || strings.Contains(line, " ,") {
			return "a value was lost: " + line
		}
	}
	return ""
}
