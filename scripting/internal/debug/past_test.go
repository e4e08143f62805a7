package debug_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
)

const gated = `import { Random } from "filbert";
let fail: () => void;
export class Hero extends Script {
  @field n = 0;
  @field bonus = 0;
  open!: () => void;
  bound!: () => void;
  early!: () => void;
  pattern = /a/g;
  view = new DataView(new ArrayBuffer(1));
  async onStart(): Promise<void> {
    new Promise<void>((resolve, reject) => { this.open = resolve; fail = reject; this.bound = resolve.bind(null); })
      .then(() => { this.bonus += 100; }, () => { this.bonus -= 100; });
    const unheeded = new Promise<void>((resolve) => { this.early = resolve; });
    await this.wait(0.04);
    await unheeded;
    this.bonus += 7;
  }
  giveUp(): void { fail(); }
  onUpdate(): void {
    this.n++; // count
    this.bonus += this.pattern.lastIndex + this.view.getUint8(0) + Random.value();
  }
}
`

var subtleChanges = []string{
	"this.open()", "this.giveUp()", "this.early()", "Math.random()", "Random.chance(0.99) && (this.bonus = 5)",
	"Promise.resolve().then(() => { this.bonus = 50; })", "(async () => { await 0; this.bonus = 60; })()", "this.view.setUint8(0, 9)",
}

func TestALineMeansInThePastWhatItDoesInThePresent(t *testing.T) {
	for _, code := range append([]string{"this.pattern.test('aa')", "try { this.transform.position.x = 3; } catch {}"}, subtleChanges...) {
		t.Run(code, func(t *testing.T) {
			var shown []string
			typing := after(func(stop *debug.Stop) { shown = append(shown, outcome(stop.Evaluate(0, code))) }, onward)
			present := launch(t, gated, setup{})
			present.breakIf("count", "this.n === 1")
			present.plan("", typing)
			present.step(6)

			var file bytes.Buffer
			s := launch(t, gated, recorded(setup{}, &file))
			s.breakIf("count", "this.n === 1 || this.n === 3")
			s.plan("", onward, reverse, typing)
			s.step(8)
			same(t, shown[1], shown[0])
			same(t, s.world.Hash(), present.world.Hash())
			has(t, strings.Join(s.output, "\n"), "begins a new future")
			s.comesOutTheSame(gated, setup{}, &file)
		})
	}
}

func TestAWatchNeitherSettlesAPromiseNorDrawsANumber(t *testing.T) {
	s := launch(t, gated, setup{})
	s.step(1)
	s.at("count", func(stop *debug.Stop) {
		for _, code := range subtleChanges {
			has(t, code+": "+outcome(stop.Look(0, code)), "would change the game")
		}
		has(t, outcome(stop.Look(0, "Math.random()")), "draws a random number")
		same(t, outcome(stop.Look(0, "this.pattern.test('aa')")), "true")
		s.check(stop.CanGoBack())
	})
	s.step(4)
	same(t, s.world.Hash(), undebugged(t, gated, setup{}, func(s *session) { s.step(6) }))
	s.saidNothing()
}

func TestAHitCountSetInTheMiddleCountsTheSameBackwards(t *testing.T) {
	s := launch(t, pusher, setup{})
	s.step(10)
	s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line("add"), Hits: "%7"}})
	s.plan("n", onward, onward, reverse, reverse, reverse, onward, onward, onward, onward, onward)
	s.step(40)
	sameWords(t, s.stops, "add=17 add=24 add=31 add=24 add=17 add=7 add=17 add=24 add=31 add=38")

	s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line("add"), Hits: "5"}})
	s.step(1)
	s.world.Stop()
	s.check(s.world.Play())
	s.plan("n", onward, onward)
	s.step(60)
	sameWords(t, s.stops, "add=5")
}

func (s *session) saving(source string, next move) move {
	return after(func(*debug.Stop) { s.write(source); s.BuildSaves() }, next)
}

const doomed = `export class Hero extends Script {
  @field n = 0;
  @field sum = 0;
  onUpdate(): void {
    this.n++; // count
    this.sum += 1;
    if (this.sum === 5) throw new Error("five"); // throw
  }
}
`

func TestASaveInThePastAppliesAsItsStepEnds(t *testing.T) {
	mended := strings.Replace(doomed, "+= 1", "+= 10", 1)
	for _, where := range []string{"in the past", "before going back"} {
		t.Run(where, func(t *testing.T) {
			var file bytes.Buffer
			s := launch(t, doomed, recorded(setup{}, &file))
			goBack := after(func(*debug.Stop) { s.breakIf("count", "this.n === 1") }, reverse)
			if where == "in the past" {
				s.plan("this.n", goBack, s.saving(mended, onward))
			} else {
				s.plan("this.n", s.saving(mended, goBack), onward)
			}
			s.step(5)
			same(t, s.world.Timeline().Steps, 2)
			s.step(4)
			sameWords(t, s.stops, "throw=5 count=1")
			same(t, s.typed(`$("E0").sum`), "42")
			same(t, s.output, []string{"the saved script begins a new future; what came after this step is dropped"})
			same(t, s.reports, nil)
			s.comesOutTheSame(mended, setup{}, &file)
		})
	}
}

func TestASaveThatWaitsSaysSo(t *testing.T) {
	var file bytes.Buffer
	s := launch(t, pusher, recorded(setup{}, &file))
	s.step(3)
	s.breakAt("add")
	s.plan("", reverse, s.saving(pusher+"let = ;", after(func(*debug.Stop) { s.SetBreakpoints(heroFile, nil) }, onward)))
	s.step(1)
	has(t, strings.Join(s.output, "\n"), "the save does not build")
	same(t, s.world.Timeline().Steps, 4)
	s.world.Close()

	s = open(t, pusher, setup{})
	s.attach()
	s.beginReplay(&file)
	s.breakIf("add", "n >= 2")
	s.plan("", onward, reverse, s.saving(strings.Replace(pusher, "x * 2", "x * 3", 1), onward))
	s.finishReplay()
	has(t, strings.Join(s.output, "\n"), "the save waits until the replay has ended")
	same(t, s.world.Timeline().Replayed, 4)
}

func TestSlotsOutliveADroppedFutureAsTheyDoARewind(t *testing.T) {
	const source = `import { Save } from "filbert";
export class Hero extends Script {
  @field n = 0;
  onUpdate(): void {
    this.n++; // count
    if (this.n === 3) Save.write("k", Save.read("k", 0) + 1);
  }
}
`
	begin := func() *session {
		s := launch(t, source, setup{world: func(o *scripting.WorldOptions) { o.SaveDir = t.TempDir() }})
		s.step(4)
		return s
	}
	rewound := begin()
	_, err := rewound.world.Rewind(3)
	rewound.check(err)
	rewound.step(3)
	same(t, rewound.typed(`Save.read("k", 0)`), "2")

	s := begin()
	s.breakIf("count", "this.n === 1 || this.n === 4")
	s.plan("", reverse, s.evaluating("Math.random()", onward))
	s.step(3)
	same(t, s.world.Timeline().Steps, 4)
	same(t, s.typed(`Save.read("k", 0)`), "2")
	has(t, strings.Join(s.reports, "\n"), "the dropped future wrote to slots")
}
