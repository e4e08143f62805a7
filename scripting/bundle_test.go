package scripting_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/filbert/filbert/scripting"
)

func (p *project) pack() (packed []byte, options scripting.Options) {
	p.tb.Helper()
	packed, err := p.scripts.Pack()
	p.check(err)
	options = p.scripts.Options()
	options.Watch = true // there is nothing to watch
	options.Bundle, err = scripting.OpenBundle(fstest.MapFS{"game.filbert": {Data: packed}}, "game.filbert")
	p.check(err)
	return packed, options
}

func TestBundlePlaysAsItsProjectDoes(t *testing.T) {
	source := playProject(t, sampleGame(t), nil)
	_, options := source.pack()
	bundled := playProject(t, options, nil)
	for _, p := range []*project{source, bundled} {
		p.world.Input().Hold("MoveX", 1)
		p.steps(150)
		p.check(p.world.Reload())
		p.steps(10)
	}
	if source.world.Hash() != bundled.world.Hash() || bundled.problems.Err() != nil {
		t.Errorf("the digests differ; %v", bundled.problems)
	}
}

func TestBundleContents(t *testing.T) {
	files := map[string]string{
		scripting.DefaultScene: crowd("Thrower", 1), "art/é a.bin": "\x00\xff", "package.json": "{}", ".env": "secret", "a.test.ts": "secret",
		"node_modules/dice/index.js": "exports.sides = 6;", "node_modules/dice/README": "secret", "lib.js": "export const one = 1; // secret",
		"thrower.ts": `import { sides } from "dice"; import { one } from "./lib.js";
			interface secret {} // secret
			export class Thrower extends Script { onUpdate() { throw new Error("rolled " + (sides + one)); } }`,
	}
	p := playProject(t, scripting.Options{}, files)
	p.steps(1)
	packed, options := p.pack()

	recording, err := os.ReadFile("testdata/v1/run.jsonl")
	p.check(err)
	files["old.zip"], files["run.txt"] = string(packed), string(recording)
	if again, _ := openProject(t, scripting.Options{}, files).pack(); !bytes.Equal(again, packed) {
		t.Error("another folder, with an earlier bundle and a recording in it, gives other bytes")
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	p.check(err)
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
		if content, err := fs.ReadFile(archive, file.Name); err != nil || bytes.Contains(content, []byte("secret")) {
			t.Errorf("%s holds source text: %v", file.Name, err)
		}
	}
	if want := []string{"filbert.json", "files/art/é a.bin", "files/main.scene.json"}; !slices.Equal(names, want) {
		t.Errorf("it holds %q", names)
	}

	bundled := playProject(t, options, nil)
	bundled.steps(1)
	if !strings.Contains(bundled.problems.Error(), "thrower.ts:3:") || !strings.Contains(bundled.problems.Error(), "rolled 7") {
		t.Error(bundled.problems)
	}
}

func TestBrokenProjectDoesNotPack(t *testing.T) {
	for name, content := range map[string]string{"walker.ts": "broken(", "top.ts": `throw new Error("no")`, "a.prefab.json": "{"} {
		files := map[string]string{scripting.DefaultScene: crowd("Walker", 2), "walker.ts": "export class Walker extends Script {}"}
		files[name] = content
		if _, err := openProject(t, scripting.Options{}, files).scripts.Pack(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
