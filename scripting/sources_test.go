package scripting_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/filbert/filbert/scripting"
)

const greeter = `export class Greeter extends Script { @field text = "olé"; unset?: number; }`

func (p *project) want(line, want string) {
	p.tb.Helper()
	if got := p.eval(line); got != want {
		p.tb.Errorf("%s gives %q, want %q", line, got, want)
	}
}

func (p *project) wantReloadError(parts ...string) {
	p.tb.Helper()
	err := p.world.Reload()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			p.tb.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func playGreeter(t *testing.T) *project {
	t.Helper()
	return playProject(t, scripting.Options{}, map[string]string{"main.scene.json": crowd("Greeter", 1), "greeter.ts": greeter})
}

func TestATsconfigGivesPathsAndNothingElse(t *testing.T) {
	p := playGreeter(t)
	const legacy = `"experimentalDecorators": true, "useDefineForClassFields": false, "target": "ES5"`
	p.write("../tsconfig.json", `{ "compilerOptions": { `+legacy+` } }`)
	p.check(p.world.ReloadFull())
	p.write("greeter.ts", greeter+" // again")
	p.check(p.world.ReloadFull())
	p.want(`"unset" in $("E0")`, "true")

	p.write("tsconfig.json", `{ "compilerOptions": { `+legacy+`, "paths": { "@lib/*": ["./lib/*"] } } }`)
	p.write("lib/words.ts", `export const word = "one";`)
	p.write("greeter.ts", `import { word } from "@lib/words"; export class Greeter extends Script { @field text = word; }`)
	p.check(p.world.Reload())
	p.write("lib/words.ts", `export const word = "two";`)
	p.check(p.world.Reload())
	p.want(`$("E0").text`, "two")
}

func TestSourceEncodings(t *testing.T) {
	p := playGreeter(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(importAll + strings.Replace(greeter, "olé", "¡olé!", 1) + "\r\n")
	p.check(err)
	p.check(os.WriteFile(filepath.Join(p.dir, "greeter.ts"), []byte(wide), 0o644))
	p.check(p.world.Reload())
	p.want(`$("E0").text`, "¡olé!")

	p.write("greeter.ts", strings.Replace(greeter, "é", "\xe9", 1))
	p.check(p.world.Reload())
	p.want(`$("E0").text`, "olé")
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	p := playGreeter(t)
	path := filepath.Join(p.dir, "greeter.ts")
	before, err := os.Stat(path)
	p.check(err)
	p.write("greeter.ts", strings.Replace(greeter, "olé", "olá", 1))
	p.check(os.Chtimes(path, before.ModTime(), before.ModTime()))
	p.check(p.world.Reload())
	p.want(`$("E0").text`, "olá")
}

func TestOddPathsAreShownAsWritten(t *testing.T) {
	const name = "mes héros/100% a#b.ts"
	p := playGreeter(t)
	p.write("../le vrai jeu/main.scene.json", crowd("Thrower", 1))
	p.write("../le vrai jeu/"+name, "import { n } from 'count'; import { m } from '../lié/m';\nexport class Thrower extends Script {\n  onUpdate() { throw new Error(`${n + m}`); }\n}")
	p.write("../le vrai jeu/node_modules/count/index.js", `exports.n = 40;`)
	p.write("../ailleurs/m.ts", `export const m = 2;`)
	link := filepath.Join(p.dir, "..", "raccourci é")
	if err := os.Symlink("le vrai jeu", link); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	p.check(os.Symlink("../ailleurs", filepath.Join(link, "lié")))
	scripts, err := scripting.New(scripting.Options{Dir: link})
	p.check(err)
	defer scripts.Close()
	world := scripts.NewWorld(scripting.WorldOptions{})
	defer world.Close()
	p.check(world.Open(scripting.DefaultScene))
	p.check(world.Play())
	p.check(world.Err())
	world.Step()
	if faults := world.Behaviors().Faults(); len(faults) != 1 || faults[0].Message != "42" || faults[0].File != name || faults[0].Line != 3 {
		t.Errorf("got %+v", faults)
	}
}

func TestJSONImportsReload(t *testing.T) {
	p := playGreeter(t)
	p.write("words.json", "\ufeff{ \"text\": \"one\", // first\r\n \"odd key\": 1, }")
	p.write("greeter.ts", `import all, { text } from "./words.json"; export class Greeter extends Script { read() { return text + all["odd key"]; } }`)
	p.check(p.world.Reload())
	p.want(`$("E0").read()`, "one1")
	p.write("words.json", `{ "text": "two", "odd key": 2 }`)
	p.check(p.world.Reload())
	p.want(`$("E0").read()`, "two2")
	p.write("words.json", "{\n\"text\" 3 }")
	p.wantReloadError("words.json:2")
}

func TestNodeBuiltInsAreExplained(t *testing.T) {
	p := playGreeter(t)
	p.write("node_modules/files/index.js", `exports.read = require("fs").readFileSync;`)
	for _, specifier := range []string{"fs", "node:path", "fs/promises", "files"} {
		p.write("reader.ts", `import { read } from "`+specifier+`"; read();`)
		p.wantReloadError("reader.ts:1", "is built into Node")
	}
}
