package debug_test

import (
	"bytes"
	"strings"
	"testing"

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
