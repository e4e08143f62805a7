package scripting

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/scripting/internal/walk"
	"github.com/filbert/filbert/storage/diag"
)

// Check gives the problems of the newest build and of every scene, prefab and input
// file, in file order. It loads the scripts, to learn their fields, but runs no hook.
func (e *ScriptEngine) Check() diag.List {
	w := e.NewWorld(WorldOptions{})
	defer w.Close()
	files, err := e.projectFiles()
	problems := diag.From(err)
	problems = append(problems, w.loader.Check()...)
	problems = append(problems, w.World.Check(files)...)
	slices.SortStableFunc(problems, func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return problems
}

// Prune removes from every scene and prefab the values whose script has no field
// for them, and says what it removed. It refuses while the scripts have errors.
func (e *ScriptEngine) Prune() (removed diag.List, err error) {
	files, err := e.projectFiles()
	if err != nil {
		return nil, err
	}
	w := e.NewWorld(WorldOptions{})
	defer w.Close()
	return w.World.Prune(files)
}

func (e *ScriptEngine) projectFiles() (files []string, err error) {
	err = walk.Project(e.options.Files, ".", func(name string) { files = append(files, name) })
	return files, err
}
