package glue_test

import (
	"flag"
	"os"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/glue"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func TestGeneratedFilesAreFresh(t *testing.T) {
	var calls glue.Registry
	files := map[string]string{"filbert.d.ts": calls.Declarations(nil), "../docs/api.md": calls.Reference(nil)}
	for _, name := range []string{"filbert", "globals", "platform"} {
		files["internal/prelude/built/"+name+".js"] = buildPrelude(t, name+".ts")
	}
	for path, want := range files {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s is stale (%v); run: go test ./glue -update", path, err)
		}
	}
}

func buildPrelude(t *testing.T, name string) string {
	source, err := os.ReadFile("internal/prelude/" + name)
	if err != nil {
		t.Fatal(err)
	}
	built := api.Transform(string(source), api.TransformOptions{
		Loader: api.LoaderTS, Format: api.FormatCommonJS, Target: api.ES2022,
		Banner: "// Code generated from " + name + " by `go test ./glue -update`. DO NOT EDIT.",
	})
	if len(built.Errors) > 0 {
		t.Fatalf("%s: %s", name, built.Errors[0].Text)
	}
	return string(built.Code)
}
