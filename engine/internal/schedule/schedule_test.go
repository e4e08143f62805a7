package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine/internal/property"
	"github.com/filbert/filbert/engine/internal/schedule"
)

type job = schedule.Job[string]

// bench is a scheduler whose jobs are names, with a clock that the test moves.
type bench struct {
	*schedule.Scheduler[string]
	t      *testing.T
	group  schedule.Group[string]
	steps  float64
	scaled float64
	scale  float64
	work   map[string]func()
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t, scale: 1, work: map[string]func(){}}
	b.Scheduler = schedule.New[string](b)
	return b
}

func (b *bench) Now(clock schedule.Clock) float64 {
	if clock == schedule.Scaled {
		return b.scaled
	}
	return b.steps
}

func (b *bench) timer(name string, clock schedule.Clock, steps float64) *job {
	made := &job{Value: name}
	b.After(made, &b.group, clock, steps, false)
	return made
}

func (b *bench) listener(name, event string) *job {
	made := &job{Value: name}
	b.Listen(made, &b.group, event)
	return made
}

func (b *bench) doWork(name string) {
	if work := b.work[name]; work != nil {
		work()
	}
}

// expect runs some steps, and checks which jobs ran in which of them.
func (b *bench) expect(steps int, want string) {
	b.t.Helper()
	var ran []string
	for range steps {
		b.steps++
		b.scaled += b.scale
		b.RunDue(b.scale == 0, func(name string) {
			ran = append(ran, fmt.Sprint(name, "@", b.steps))
			b.doWork(name)
		})
	}
	if got := strings.Join(ran, " "); got != want {
		b.t.Errorf("want %q, got %q", want, got)
	}
}

func TestTheLongestOverdueRunsFirstAndThenTheOldest(t *testing.T) {
	b := newBench(t)
	b.timer("old", schedule.Steps, 2)
	b.timer("young", schedule.Scaled, 2)
	b.timer("overdue", schedule.Unscaled, 1.5)
	b.timer("rounded", schedule.Scaled, 3+schedule.Tolerance/2)
	b.expect(5, "overdue@2 old@2 young@2 rounded@3")
	if left := b.group.Values(); len(left) > 0 {
		t.Errorf("%q are still pending", left)
	}
}

func TestRepeatDoesNotDriftOrRunTwiceInAStep(t *testing.T) {
	b := newBench(t)
	slow := b.timer("slow", schedule.Scaled, 1.5)
	b.work["slow"] = func() { slow.Repeat(1.5, false) }
	slow.Repeat(100, false) // it is not running, so this does nothing
	b.expect(6, "slow@2 slow@3 slow@5 slow@6")
	slow.Drop()
	fast := b.timer("fast", schedule.Scaled, 0)
	b.work["fast"] = func() { fast.Repeat(0, false) }
	b.expect(2, "fast@7 fast@8")
}

func TestFrozenTimeStopsOnlyScaledTimers(t *testing.T) {
	b := newBench(t)
	b.timer("scaled", schedule.Scaled, 0)
	b.timer("unscaled", schedule.Unscaled, 2)
	b.scale = 0
	b.expect(3, "unscaled@2")
	b.scale = 1
	b.expect(1, "scaled@4")
}

func TestAPausedTimerKeepsWhatWasLeft(t *testing.T) {
	b := newBench(t)
	b.timer("begun", schedule.Scaled, 3)
	b.expect(1, "")
	b.group.SetPaused(true)
	b.After(&job{Value: "added"}, &b.group, schedule.Scaled, 1, true)
	b.expect(9, "")
	if active, pending := b.Active(), b.group.Values(); len(active) > 0 || !slices.Equal(pending, []string{"begun", "added"}) {
		t.Errorf("active: %q; pending: %q", active, pending)
	}
	b.group.SetPaused(false)
	b.expect(3, "added@11 begun@12")
}

func TestPostponeMovesATimerEitherWay(t *testing.T) {
	b := newBench(t)
	later, sooner, overdue := b.timer("later", schedule.Scaled, 3), b.timer("sooner", schedule.Steps, 9), b.timer("overdue", schedule.Scaled, 9)
	b.timer("fixed", schedule.Scaled, 5)
	b.expect(2, "")
	later.Postpone(4)
	sooner.Postpone(-5)
	overdue.Postpone(-100)
	// An overdue timer repeats from the present, with no runs to make up.
	b.work["overdue"] = func() { overdue.Repeat(4, false) }
	b.expect(7, "overdue@3 sooner@4 fixed@5 overdue@6 later@7")
}

func TestPostponeChangesWhatAPausedTimerHasLeft(t *testing.T) {
	b := newBench(t)
	later, overdue := b.timer("later", schedule.Scaled, 3), b.timer("overdue", schedule.Scaled, 9)
	b.expect(1, "")
	b.group.SetPaused(true)
	later.Postpone(2)
	overdue.Postpone(-100)
	b.expect(9, "")
	b.group.SetPaused(false)
	b.expect(5, "overdue@11 later@14")
}

func TestPostponeLeavesOtherJobsAlone(t *testing.T) {
	b := newBench(t)
	dropped, running, listener := b.timer("dropped", schedule.Steps, 1), b.timer("running", schedule.Steps, 1), b.listener("listener", "bell")
	dropped.Drop()
	dropped.Postpone(1)
	listener.Postpone(1)
	b.work["running"] = func() { running.Postpone(1) }
	b.expect(4, "running@1")
	if pending := b.group.Values(); !slices.Equal(pending, []string{"listener"}) {
		t.Errorf("%q are pending", pending)
	}
}

func TestATimerCanDropOrPauseOthersOfItsStep(t *testing.T) {
	b := newBench(t)
	b.timer("first", schedule.Steps, 1)
	dropped := b.timer("dropped", schedule.Steps, 1)
	b.timer("paused", schedule.Steps, 1)
	b.work["first"] = func() {
		dropped.Drop()
		dropped.Drop() // it is done, so this does nothing
		b.group.SetPaused(true)
	}
	b.expect(2, "first@1")
	b.group.SetPaused(false)
	b.expect(1, "paused@3")
}

func TestEmitLeavesOutListenersAddedOrDroppedMeanwhile(t *testing.T) {
	b := newBench(t)
	b.listener("first", "bell")
	dropped := b.listener("dropped", "bell")
	b.listener("deaf", "horn")
	b.listener("last", "bell")
	b.work["first"] = func() {
		dropped.Drop()
		b.listener("added", "bell")
	}
	var heard []string
	b.Emit("bell", func(name string) {
		heard = append(heard, name)
		b.doWork(name)
	})
	if !slices.Equal(heard, []string{"first", "last"}) {
		t.Errorf("%q heard it", heard)
	}
}

func TestDroppingAGroupLeavesOtherGroups(t *testing.T) {
	b := newBench(t)
	timer, listener := b.timer("timer", schedule.Steps, 1), b.listener("listener", "bell")
	b.After(&job{Value: "other"}, &schedule.Group[string]{}, schedule.Steps, 1, false)
	b.group.Drop()
	if active := b.Active(); timer.Pending() || listener.Pending() || !slices.Equal(active, []string{"other"}) {
		t.Errorf("%q are active", active)
	}
	b.expect(1, "other@1")
}

func TestEachTimerRunsInItsStepWhateverIsDropped(t *testing.T) {
	const steps = 40
	for _, seed := range property.Seeds(20) {
		random, b := rand.New(rand.NewPCG(seed, 0)), newBench(t)
		var timers [steps + 1][]*job // by the step that they are due in
		for step := 1; step <= steps; step++ {
			for i := range 10 {
				due := step + random.IntN(steps-step+1)
				timers[due] = append(timers[due], b.timer(fmt.Sprint(step, ".", i), schedule.Steps, float64(due-step+1)))
				if others := timers[step+random.IntN(steps-step+1)]; len(others) > 0 && random.IntN(2) == 0 {
					others[random.IntN(len(others))].Drop()
				}
			}
			var want []string
			for _, timer := range timers[step] {
				if timer.Pending() {
					want = append(want, fmt.Sprint(timer.Value, "@", step))
				}
			}
			b.expect(1, strings.Join(want, " "))
			if t.Failed() {
				t.Fatalf("seed %d, step %d", seed, step)
			}
		}
	}
}

func TestTheOrderIsTheSameWhetherOrNotAllTimersAreDue(t *testing.T) {
	for _, later := range []bool{false, true} {
		b := newBench(t)
		if later {
			b.timer("later", schedule.Steps, 9)
		}
		for i, steps := range []float64{1, 0.5, 1, 0.25, 1, 0.5} {
			b.timer(fmt.Sprint(i), schedule.Steps, steps)
		}
		b.expect(2, "3@1 1@1 5@1 0@1 2@1 4@1")
	}
}
