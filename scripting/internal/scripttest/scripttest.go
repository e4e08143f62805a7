// Package scripttest makes projects for the tests of package scripting and those below it.
package scripttest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/movers"
	"github.com/filbert/filbert/internal/testmode"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/jsonc"
)

// Imports is what Write puts before each .ts file.
const Imports = `import { Script, field, transient, Entity, Vec3, Scene, Time, Random, onUnload } from "filbert"; `

// Write writes a file of the project in dir.
func Write(tb testing.TB, dir, name, content string) {
	tb.Helper()
	if strings.HasSuffix(name, ".ts") {
		content = Imports + content
	}
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		tb.Fatal(err)
	}
}

// Crowd gives a scene with entities E0, E1 and so on, each with one script.
func Crowd(script string, count int) string {
	entities := make([]string, count)
	for i := range entities {
		entities[i] = fmt.Sprintf(`{ "id": "E%d", "scripts": [{ "type": %q }] }`, i, script)
	}
	return `{ "entities": [` + strings.Join(entities, ",\n") + "] }"
}

// Tune gives the edit that sets a field from the inspector.
func Tune(entity, script, field string, value float64) engine.Edit {
	return engine.Edit{Op: engine.EditSetField, Entity: entity, Script: script, Field: field, Value: jsonc.NewNumber(value)}
}

// SampleGame gives the options for the sample game, which is in dir.
func SampleGame(t *testing.T, dir string) scripting.Options {
	options := scripting.Options{Dir: dir, Natives: &engine.Registry{}}
	if err := movers.Register(options.Natives); err != nil {
		t.Fatal(err)
	}
	return options
}

// Tool gives the path in an environment variable, or skips the test.
func Tool(t *testing.T, variable, what string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" && os.Getenv("FILBERT_REQUIRE_TOOLS") == "1" {
		t.Fatalf("set %s to %s", variable, what)
	} else if path == "" {
		t.Skipf("set %s to %s", variable, what)
	}
	return path
}

// SkipIfBrief skips a test of sheer size or repetition, under -short and under the race detector.
func SkipIfBrief(t *testing.T) {
	t.Helper()
	if testmode.Brief() {
		t.Skip("it is long")
	}
}

// SkipIfShort skips a slow test under -short.
func SkipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is slow")
	}
}
