package tools

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/tools/internal/typecheck"
	"github.com/filbert/filbert/storage/diag"
)

// projectFlags name a project that is read and not played.
type projectFlags struct {
	Dir string   `arg:"" help:"The project's folder."`
	Mod []string `placeholder:"DIR" sep:"none" help:"Another script folder, whose types are called DIR/Type. May be repeated."`
}

func (f *projectFlags) build(h *host) (*scripting.ScriptEngine, error) {
	options, err := h.optionsFor(f.Dir, f.Mod, "")
	if err != nil {
		return nil, err
	}
	return scripting.New(options)
}

type checkCommand struct {
	projectFlags
	Prune bool `help:"Remove the stored values whose script has no such field."`
	JSON  bool `help:"Print the findings as JSON."`
}

type findings struct {
	Problems diag.List `json:"problems"`
	Pruned   diag.List `json:"pruned"`
	// Warnings are those of the build and of advice, which do not fail the check.
	Warnings    diag.List `json:"warnings,omitempty"`
	TypeChecked bool      `json:"typeChecked"`
}

func (c *checkCommand) Run(t *terminal, h *host) error {
	found := c.find(t, h)
	if c.JSON {
		encoder := json.NewEncoder(t.out)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(found); err != nil {
			return err
		}
	} else {
		for _, each := range slices.Concat(found.Pruned, found.Warnings, found.Problems) {
			t.report(each)
		}
		t.print(found.summary())
	}
	if len(found.Problems) > 0 {
		return errReported
	}
	return nil
}

// find gives every failure as a problem, so that --json always prints its one object.
func (c *checkCommand) find(t *terminal, h *host) findings {
	found := findings{Problems: diag.List{}, Pruned: diag.List{}}
	scripts, err := c.build(h)
	if err != nil {
		found.Problems = diag.From(err)
		return found
	}
	defer scripts.Close()
	found.Warnings = scripts.Warnings()
	if c.Prune {
		pruned, err := scripts.Prune()
		found.Pruned = append(found.Pruned, pruned...)
		found.Problems = append(found.Problems, diag.From(err)...)
	}
	found.Problems = append(found.Problems, scripts.Check()...)
	found.Warnings = append(found.Warnings, advice(scripts, slices.Concat(found.Problems, found.Warnings))...)
	// tsc would only repeat a build's errors.
	if compiler := typecheck.Find(c.Dir); compiler != nil && scripts.Err() == nil {
		problems, err := compiler.Check(t.ctx)
		found.Problems = append(found.Problems, problems...)
		found.Problems = append(found.Problems, diag.From(err)...)
		found.TypeChecked = err == nil
	}
	return found
}

// advice gives the warnings about scenes and prefabs that the page lists, and that have not been found already.
func advice(scripts *scripting.ScriptEngine, already diag.List) diag.List {
	world := scripts.NewWorld(scripting.WorldOptions{})
	defer world.Close()
	listed, settled := world.Problems()
	for !settled {
		listed, settled = world.Problems()
	}
	known := map[string]bool{}
	for _, problem := range already {
		known[problem.Error()] = true
	}
	return slices.DeleteFunc(listed, func(found *diag.Diagnostic) bool {
		return found.IsError() || !strings.HasSuffix(found.File, ".json") || known[found.Error()]
	})
}

func (f findings) summary() string {
	text := "No problems."
	if len(f.Problems) > 0 {
		text = plural.Count(len(f.Problems), "problem") + "."
	} else if !f.TypeChecked {
		text += " Types were not checked: that needs a tsconfig.json and `npm install typescript`."
	}
	if len(f.Pruned) > 0 {
		text = "Removed " + plural.Count(len(f.Pruned), "value") + ". " + text
	}
	return text
}
