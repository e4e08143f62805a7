package unit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// A test is written between « and », so that it can be left a constant or be passed through a function.
var (
	constantTests = []string{
		"true", "false", "0", "1", "!0", "!1", "-0", "0n", "null", "void 0", `""`, `"a" !== "a"`, "1 == null", "typeof 1",
		"0 && n", "1 || n", "0 ?? n", "1 && 0", "null ?? 0", "1 && n % 2",
	}
	// In these, ¶ stands for more statements and § for a new label.
	nestings = []string{
		"if («») { ¶ }", "if («») { ¶ } else { ¶ }", "if (n % 2) { ¶ }",
		"while («») { turn(); ¶ }", "for (; «»; n++) { turn(); ¶ }", "for (let i = 0; «»; i++) { turn(); ¶ }", "do { turn(); ¶ } while («»);",
		"for (const i of [1, 2]) { say(i); ¶ }", "for (const i in { a: 1 }) { say(i); ¶ }", "switch (n % 2) { case 0: ¶ default: ¶ }",
		"§: for (let i = 0; i < 2; i++) { ¶ }", "{ let a = n++; ¶ say(a); }", "{ let a = n++; say(() => a); ¶ }",
		"try { ¶ } finally { say(n); }", "try { throw n; } catch (e) { ¶ say(e); }", "with ({}) { ¶ }",
	}
)

func randomStatements(random *rand.Rand, depth int, labels []string) (code string) {
	for range 1 + random.IntN(2) {
		if depth == 0 || random.IntN(4) == 0 {
			label := labels[random.IntN(len(labels))]
			simple := []string{
				"say(n++);", "say(typeof this);", "say(class { static a = n; }.a);", "var v = say?.(v);",
				"break;", "continue;", "break " + label + ";", "continue " + label + ";",
			}
			code += simple[random.IntN(len(simple))]
			continue
		}
		nesting, inner := nestings[random.IntN(len(nestings))], labels
		if strings.Contains(nesting, "§") {
			label := fmt.Sprint("loop", depth)
			nesting, inner = strings.Replace(nesting, "§", label, 1), append(slices.Clone(labels), label)
		}
		nesting = strings.Replace(nesting, "«", "«"+constantTests[random.IntN(len(constantTests))], 1)
		for strings.Contains(nesting, "¶") {
			nesting = strings.Replace(nesting, "¶", randomStatements(random, depth-1, inner), 1)
		}
		code += nesting
	}
	return code
}

// saidBy runs statements, and gives what they say.
func saidBy(t *testing.T, statements string) string {
	t.Helper()
	code := `(function () {
		let said = [], n = 0, turns = 0;
		const same = (value) => value, say = (value) => said.push(value), turn = () => { if (++turns > 20) throw "enough"; };
		try { (function () { outer: for (let round = 0; round < 2; round++) { say("in"); ` + statements + ` say("out"); } })(); } catch (e) { say(e); }
		return said.map((each) => typeof each === "function" ? each() : each).join();
	})()`
	source, program, err := syntax.Parse("a.js", code, "")
	if err != nil {
		t.Fatalf("%s: %v", statements, err)
	}
	assembled, err := Assemble(source, program, false)
	if err != nil {
		t.Fatalf("%s: %v", statements, err)
	}
	vm := goja.New()
	if err := vm.Set(TurnName, func() {}); err != nil {
		t.Fatal(err)
	}
	said, err := vm.RunProgram(assembled)
	if err != nil {
		t.Fatalf("%s: %v", statements, err)
	}
	return said.String()
}

func TestAConstantTestDoesWhatItsValueDoes(t *testing.T) {
	constant, computed := strings.NewReplacer("«", "", "»", ""), strings.NewReplacer("«", "same(", "»", ")")
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		statements := randomStatements(random, 3, []string{"outer"})
		if got, want := saidBy(t, constant.Replace(statements)), saidBy(t, computed.Replace(statements)); got != want {
			t.Fatalf("%s\ngot  %s\nwant %s", constant.Replace(statements), got, want)
		}
	}
}

func TestCodeWithNoDeadJumpIsLeftAsItIs(t *testing.T) {
	for _, code := range []string{
		"while (true) break;", "while (1) break;", "for (; !0; ) break;", "for (;;) if (true) break;", "for (;;) if (0 < a) break;",
		"if (false) a();", "if (false) (() => { for (;;) break; })();",
	} {
		_, program, err := syntax.Parse("a.js", code, "")
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(withoutDeadJumps(program).Body, program.Body) {
			t.Errorf("%s was changed", code)
		}
	}
}
