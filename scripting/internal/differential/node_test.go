package differential_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/differential"
)

var node = flag.String("node", "", "the Node program to check the reference against")

// The reference is only as good as goja and esbuild. Run this after changing the generator, to see that it avoids their faults.
func TestReferenceAgreesWithNode(t *testing.T) {
	if *node == "" {
		t.Skip("it needs -node")
	}
	compare(t, func(program differential.Program) ([]string, error) { return onNode(program, t.TempDir()) })
}

// onNode runs the modules as they are written, except those with decorators, which Node lacks.
func onNode(program differential.Program, dir string) ([]string, error) {
	files := program.Modules()
	files["main.ts"] = fmt.Sprintf(`import { run, take } from "./%s";
		for (let i = 0; i < %d; i++) { await run(); console.log(take()); }`, differential.Entry, runs)
	for name, text := range files {
		if strings.Contains(text, "@") {
			lowered := api.Transform(text, api.TransformOptions{Supported: withoutDecorators, KeepNames: true})
			if len(lowered.Errors) > 0 {
				return nil, errors.New(lowered.Errors[0].Text)
			}
			text = string(lowered.Code)
		}
		text = strings.ReplaceAll(text, `.ts"`, `.mjs"`)
		if err := os.WriteFile(filepath.Join(dir, strings.TrimSuffix(name, ".ts")+".mjs"), []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	printed, err := exec.Command(*node, filepath.Join(dir, "main.mjs")).CombinedOutput()
	return strings.Split(strings.TrimSuffix(string(printed), "\n"), "\n"), err
}
