package debug_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/debug"
	"github.com/filbert/filbert/scripting/internal/memgame"
	"github.com/filbert/filbert/scripting/internal/scripttest"
)

const counting = `
export class Hero extends Script {
  @field n = 0;
  seen: number[] = [];
  onUpdate() {
    // comment
    this.n++; // count
    this.seen.push(this.n); // push
  }
}
`

func TestConditionsHitCountsAndLogPoints(t *testing.T) {
	for _, each := range []struct {
		request       debug.Request
		stops, output string
	}{
		{request: debug.Request{Condition: "this.n % 2 === 0"}, stops: "2 4"},
		{request: debug.Request{Hits: "3"}, stops: "3"},
		{request: debug.Request{Hits: "> 3"}, stops: "4 5"},
		{request: debug.Request{Hits: "<=2"}, stops: "1 2"},
		{request: debug.Request{Condition: "this.n > 1", Hits: "%2"}, stops: "3 5"},
		{request: debug.Request{Hits: "2", Log: "n={this.n} { { a: '}' }.a } {this.seen} {nope}!"}, output: "n=2 } [ 1 ] <ReferenceError: nope is not defined>!"},
		{request: debug.Request{Condition: "this.n === 2 && nope"}, stops: "2", output: "the breakpoint's condition failed: ReferenceError: nope is not defined"},
		{request: debug.Request{Condition: "this.n === 2 && (this.n = 9)"}, stops: "2", output: "the breakpoint's condition failed: it would change the game, which only the debug console may do"},
	} {
		s := launch(t, counting, setup{})
		each.request.Line = s.line("push")
		set := s.SetBreakpoints(heroFile, []debug.Request{each.request})
		var counts []string
		s.onStop = func(stop *debug.Stop) debug.Resume {
			same(t, stop.Breakpoints, []int{set[0].ID})
			counts = append(counts, outcome(stop.Look(0, "this.n")))
			s.SetBreakpoints(heroFile, []debug.Request{{Line: 1000}, each.request}) // which keeps its count
			return debug.Continue
		}
		s.step(5)
		sameWords(t, counts, each.stops)
		sameWords(t, s.output, each.output)
	}
}

func TestABreakpointSaysWhatBecameOfIt(t *testing.T) {
	s := launch(t, `import "safe";`+counting, setup{others: safePackage})
	line := s.line("count")
	for request, want := range map[debug.Request]string{
		{Line: line - 1}:                 fmt.Sprintf("true line %d begins no statement, so the breakpoint is on line %d", line-1, line),
		{Line: 99}:                       "false no statement begins",
		{Line: -1}:                       "false lines count from 1",
		{Line: line, Condition: "n ==="}: "false the condition is wrong",
		{Line: line, Hits: "often"}:      `false the hit count "often"`,
		{Line: line, Hits: "%0"}:         "false the hit count",
		{Line: line, Log: "{this.n"}:     "false the message has a { with no }",
		{Line: line, Log: "{1 1}"}:       "false an expression in the message is wrong",
	} {
		set := s.SetBreakpoints(heroFile, []debug.Request{request})[0]
		has(t, fmt.Sprint(set.Verified, " ", set.Message), want)
	}
	has(t, s.SetBreakpoints("node_modules/safe/index.js", []debug.Request{{Line: 1}})[0].Message, "package")
	has(t, s.SetBreakpoints("other.ts", []debug.Request{{Line: 1}})[0].Message, "not loaded")
	same(t, len(s.Places(heroFile, line-1, line+1)), 2)
}

func TestABundleSaysThatItCannotBeDebugged(t *testing.T) {
	game, err := memgame.PlayBundle(memgame.Files{heroFile: scripttest.Imports + counting, "main.scene.json": scripttest.Crowd("Hero", 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer game.Close()
	said := ""
	debugger, err := debug.Attach(game.World.World, debug.Options{Output: func(output debug.Output) { said = output.Text }})
	if err != nil {
		t.Fatal(err)
	}
	has(t, said, "bundle")
	has(t, debugger.SetBreakpoints(heroFile, []debug.Request{{Line: 7}})[0].Message, "bundle")
}

func TestBreakpointsFollowTheirLinesThroughASave(t *testing.T) {
	for name, edit := range map[string]*strings.Replacer{
		"lines above":   strings.NewReplacer("  seen:", "  a = 1;\n  b = 2;\n  seen:"),
		"edited":        strings.NewReplacer("    this.seen.push(this.n);", "    this.n += 0;\n    this.n -= 0;\n    this.seen.push(-this.n);"),
		"wrapped":       strings.NewReplacer("    this.n++; // count\n", "    if (this.n >= 0) {\n\n      this.n++; // count\n  ", "// push\n", "// push\n    }\n"),
		"another added": strings.NewReplacer("  onUpdate() {\n", "  other() {\n  }\n  onUpdate() {\n"),
	} {
		t.Run(name, func(t *testing.T) {
			s := launch(t, counting, setup{})
			s.breakAt("push")
			s.onStop = func(stop *debug.Stop) debug.Resume {
				s.write(edit.Replace(counting))
				has(t, stop.Frames()[0].Source, counting)
				s.onStop = nil
				return debug.Continue
			}
			s.step(1)
			s.check(s.world.Reload())
			s.step(1)
			sameWords(t, s.stops, "push push")
			same(t, len(s.moved), 1)
			same(t, s.moved[0].Line, s.line("push"))
		})
	}
}

// An editor sets them again as it saves, before the game has the new code.
func TestABreakpointInASaveThatHasNotApplied(t *testing.T) {
	s := launch(t, counting, setup{})
	s.write("\n\n" + strings.Replace(counting, "    // comment\n", "    // comment\n    this.n += 0; // new\n", 1))
	set := s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line("new")}, {Line: s.line("push")}})
	same(t, []any{set[0].Verified, set[1].Verified, set[1].Line}, []any{false, true, s.line("push")})
	s.step(1)
	s.check(s.world.Reload())
	s.step(1)
	sameWords(t, s.stops, "push new push")
	same(t, len(s.moved), 1)
}

func TestTheDebuggerLastsThroughEveryKindOfRestart(t *testing.T) {
	s := launch(t, counting, setup{})
	s.breakAt("count")
	saved := filepath.Join(t.TempDir(), "game.json")
	for name, restart := range map[string]func() error{
		"stop":   func() error { s.world.Stop(); return s.world.Play() },
		"all":    s.world.ReloadAll,
		"full":   s.world.ReloadFull,
		"rewind": func() error { _, err := s.world.Rewind(1); return err },
		"load":   func() error { s.check(s.world.SaveGame(saved)); return s.world.LoadGame(saved) },
	} {
		s.step(3)
		s.stops = nil
		s.check(restart())
		if s.step(1); len(s.stops) != 1 {
			t.Errorf("%s: %q", name, s.stops)
		}
	}
}

func TestAModsFileHasBreakpointsOfItsOwn(t *testing.T) {
	mod := filepath.Join(t.TempDir(), "ice")
	scripttest.Write(t, mod, heroFile, strings.Replace(counting, "n = 0", "n = 100", 1))
	scene := `{ "entities": [{ "id": "E0", "scripts": [{ "type": "Hero" }, { "type": "ice/Hero" }] }] }`
	bothWays(t, counting, setup{mods: []string{mod}, others: map[string]string{scripting.DefaultScene: scene}}, func(t *testing.T, s *session) {
		// The session names a stop's line from its own folder.
		s.dir = t.TempDir()
		scripttest.Write(t, s.dir, "ice/"+heroFile, counting)
		s.write(counting)
		same(t, s.SetBreakpoints("ice/"+heroFile, []debug.Request{{Line: s.line("push")}})[0].Verified, true)
		s.onStop = func(stop *debug.Stop) debug.Resume {
			same(t, []string{stop.Frames()[0].File, stop.Frames()[0].Source, outcome(stop.Look(0, "this.n"))}, []string{"ice/" + heroFile, "", "101"})
			return debug.Continue
		}
		s.step(1)
		sameWords(t, s.stops, "push")
	})
}

func TestABreakpointStaysInItsStatementAndItsFunction(t *testing.T) {
	s := launch(t, `
function roll() { return 4; }
export class Hero extends Script {
  // above a field
  bag = [ // bag
    roll(), // in a field
  ];
  // between methods
  loot() { // heading
    return { // return
      gold: roll(), // gold
      more: [1].map((n) => { // map
        // in a callback
        return n; // callback
      }), // callback's end
    }; // return's end
  }
  empty() {
    // nothing
  }
  #hidden() { // private
    if ( // if
      roll() > 1 // test
    ) {
      // in a block
      roll() // chain
        .toFixed() // link
        .length; // member
    }
    // above a function
    function local() {
      return 1;
    }
    local(); // local
  } // brace
  last = 1;
}`, setup{})
	for asked, want := range map[string]string{
		"above a field": "bag", "in a field": "bag", "heading": "return", "gold": "return", "return's end": "return", "map": "callback",
		"in a callback": "callback", "private": "if", "test": "if", "in a block": "chain", "link": "chain", "member": "chain", "above a function": "local",
		"between methods": "", "callback's end": "", "nothing": "", "brace": "",
	} {
		set := s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line(asked)}})[0]
		if set.Verified != (want != "") || set.Verified && set.Line != s.line(want) || set.Message == "" {
			t.Errorf("%s: %+v", asked, set)
		}
	}
}

func TestStaticBlocksAndOneLineFunctionsTakeBreakpoints(t *testing.T) {
	s := open(t, `
const twice = (x: number) => x * 2; // twice
export class Hero extends Script {
  static all = [1];
  static {
    Hero.all.push(2); // push
    console.log("ran"); // log
  }
  static {
    const n = 3; // declare
    debugger; // debugger
  }
  next = (x: number) => x + 1; // next
  onStart() {
    [1, 2].forEach((n) => twice(this.next(n))); // each
  }
}`, setup{})
	s.attach()
	s.breakAt("twice", "push", "log", "declare", "next", "each")
	s.check(s.world.Play())
	s.step(1)
	sameWords(t, s.stops, "push log declare debugger each next twice next twice")
}

func TestAConditionOnALoopIsTriedAtEachTurn(t *testing.T) {
	for _, head := range []string{"let i = 0; i < 4; i++", "const i of [1, 2, 3]", "const i in [5, 6, 7]"} {
		s := launch(t, "export class Hero extends Script { onUpdate() {\nfor ("+head+") { // loop\nthis.n = i;\n} } }", setup{})
		s.SetBreakpoints(heroFile, []debug.Request{{Line: s.line("loop"), Condition: "i == 2"}})
		var seen []string
		s.onStop = func(stop *debug.Stop) debug.Resume {
			seen = append(seen, outcome(stop.Look(0, "+i")))
			return debug.Continue
		}
		s.step(1)
		sameWords(t, seen, "2")
		same(t, s.output, nil)
	}
}
