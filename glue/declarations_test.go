package glue_test

import (
	"flag"
	"os"
	"testing"

	"github.com/filbert/filbert/glue"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func TestGeneratedFilesAreFresh(t *testing.T) {
	var calls glue.Registry
	for path, want := range map[string]string{"filbert.d.ts": calls.Declarations(nil), "../docs/api.md": calls.Reference(nil)} {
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
