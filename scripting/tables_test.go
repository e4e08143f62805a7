package scripting_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

var (
	tablesSeed  = flag.Uint64("tables.seed", 1, "the seed of the random edits to tables")
	tablesCount = flag.Int("tables.count", 40, "how many edits to make to each kind of table")
)

// modelRow is what the rules say of one row. The author edits its power, and play its wear.
type modelRow struct {
	name        string
	power, wear int
}

// Through any mix of edits and play, a row stays the same object, with the author's power and play's wear.
func TestRowsSurviveRandomEdits(t *testing.T) {
	const record, instance = `{ name: %q, power: %d, wear: 0, use: () => 1 }`, `new Item(%q, %d)`
	for name, kind := range map[string]struct{ row, variable, member, table string }{
		"variable": {row: record, variable: "const rows = [%s];", table: "rows"},
		"static":   {row: instance, member: "static rows = [%s];", table: "Subject.rows"},
		"field":    {row: record, member: "rows = [%s];", table: "this.rows"},
		"nested":   {row: instance, member: "#bag = { pockets: [{ rows: [%s] }] };", table: "this.#bag.pockets[0].rows"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*tablesSeed, 0))
			var written, live []*modelRow
			source := func() string {
				var rows []string
				for _, row := range written {
					rows = append(rows, fmt.Sprintf(kind.row, row.name, row.power))
				}
				return strings.Replace(fmt.Sprintf(`class Item { wear = 0; constructor(public name: string, public power: number) {} }
					%s export class Subject extends Script { %s table() { return %s; } }`, kind.variable, kind.member, kind.table), "%s", strings.Join(rows, ", "), 1)
			}
			p := playProject(t, scripting.Options{}, map[string]string{"subject.ts": source(), "main.scene.json": crowd("Subject", 1)})
			p.eval(`const table = $("E0").table(), held = {}`)
			for step := range *tablesCount {
				// Inserting and deleting in one edit may look like a rename in place, so each edit does only one of them.
				if at := random.IntN(len(written) + 1); random.IntN(3) > 0 || at == len(written) {
					row := &modelRow{name: fmt.Sprint("r", step)}
					written, live = slices.Insert(written, at, row), append(live, row)
				} else {
					gone := written[at]
					written = slices.Delete(written, at, at+1)
					live = slices.DeleteFunc(live, func(row *modelRow) bool { return row == gone && row.wear == 0 })
				}
				if random.IntN(3) == 0 {
					random.Shuffle(len(written), func(i, j int) { written[i], written[j] = written[j], written[i] })
				}
				for _, row := range written {
					row.power += random.IntN(2)
				}
				p.write("subject.ts", source())
				p.check(p.world.Reload())

				var want []string
				for _, row := range live {
					want = append(want, fmt.Sprintf("%s/%d/%d/true", row.name, row.power, row.wear))
				}
				slices.Sort(want)
				got := p.eval(`$("E0").table().map(row => [row.name, row.power, row.wear, (held[row.name] ??= row) === row].join("/")).sort().join(" ")`)
				if got != strings.Join(want, " ") {
					t.Fatalf("after edit %d: got %s, want %s, in:\n%s", step, got, want, source())
				}
				if len(live) == 0 {
					continue
				}
				switch row := live[random.IntN(len(live))]; random.IntN(5) {
				case 0:
					p.eval(`table.reverse()`)
				case 1:
					p.eval(fmt.Sprintf(`table.splice(table.indexOf(held.%s), 1)`, row.name))
					live = slices.DeleteFunc(live, func(other *modelRow) bool { return other == row })
				case 2:
					live = append(live, &modelRow{name: fmt.Sprint("p", step)})
					p.eval(fmt.Sprintf(`table.push({ name: "p%d", power: 0, wear: 0 })`, step))
				default:
					row.wear++
					p.eval(fmt.Sprintf(`held.%s.wear++`, row.name))
				}
			}
		})
	}
}

// Deep and tangled defaults load and take edits. The stack is kept small, so that recursion over them would end the process.
func TestDeepDefaultsTakeEdits(t *testing.T) {
	scripttest.SkipIfBrief(t)
	if !isolated(t) {
		return
	}
	debug.SetMaxStack(512 << 10)
	const chainLength = 6000
	chain := func(link string) string {
		return fmt.Sprintf(`function make() { let node: any = { mark: MARK }; for (let i = 0; i < %d; i++) node = %s; return node; }
			function mark(node: any) { while (!node.mark) node = node.next ?? node[0] ?? [...node][0]; return node.mark; }`, chainLength, link)
	}
	for name, data := range map[string]string{
		"records": chain("{ next: node }"),
		"arrays":  chain("[node]"),
		"frozen":  chain("Object.freeze({ next: node })"),
		"sets":    chain("new Set([node])"),
		"grid": `function make() {
				const lines = Array.from({ length: 50 }, (_, y) => Array.from({ length: 50 }, (_, x) => ({ x, y, mark: MARK, near: [] as any[] })));
				for (const cell of lines.flat()) cell.near = [lines[cell.y][cell.x + 1], lines[cell.y][cell.x - 1], lines[cell.y + 1]?.[cell.x], lines[cell.y - 1]?.[cell.x]].filter(Boolean);
				return lines;
			}
			function mark(lines: any) { return lines[0][0].near[0] === lines[0][1] && lines[49][49].mark; }`,
	} {
		source := func(mark int, method string) string {
			return strings.ReplaceAll(data, "MARK", fmt.Sprint(mark)) + fmt.Sprintf(`
				const shared = make();
				export class Subject extends Script { own = make(); show() { return [%q, mark(shared), mark(this.own)].join(); } }`, method)
		}
		p := playProject(t, scripting.Options{}, map[string]string{"subject.ts": source(1, "a"), "main.scene.json": crowd("Subject", 1)})
		for _, mark := range []int{1, 2} {
			p.write("subject.ts", source(mark, "b"))
			p.check(p.world.Reload())
			if got, want := p.eval(`$("E0").show()`), fmt.Sprintf("b,%d,%[1]d", mark); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

func TestAVeryLongListAsADefaultTakesEdits(t *testing.T) {
	scripttest.SkipIfBrief(t)
	if !isolated(t) {
		return
	}
	debug.SetMaxStack(512 << 10)
	const source = `
		function link() { let node: any = { mark: %d }; for (let i = 1; i < 200000; i++) node = { next: node }; return node; }
		export class Subject extends Script {
			list = link();
			show() { let node = this.list, length = 1; for (; node.next; node = node.next) length++; return length + " " + node.mark; }
		}`
	options := scripting.Options{Limits: scripting.Limits{Budget: time.Minute}}
	p := playProject(t, options, map[string]string{"subject.ts": fmt.Sprintf(source, 1), "main.scene.json": crowd("Subject", 1)})
	p.write("subject.ts", fmt.Sprintf(source, 2))
	p.check(p.world.Reload())
	if got := p.eval(`$("E0").show()`); got != "200000 2" {
		t.Errorf("the list's length and its last mark are %s", got)
	}
}
