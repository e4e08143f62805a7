// Package check finds the problems in a project's scenes, prefabs and input map
// without playing them, and prunes the values that no field takes.
package check

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/input"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/text"
)

// Engine is what a check needs to know of the code.
type Engine interface {
	// ScriptNames lists the script types. complete is false while code that could define more is broken.
	ScriptNames() (names []string, complete bool)
	// Schema finds a script type by its present or former name, or gives nil.
	Schema(script string) *storage.Schema
	// Extends reports whether a script type is another, or a subclass of it.
	Extends(script, base string) bool
	// Build makes a file's entities as play would, in scene order, but runs no code.
	// It gives the warnings that play would give of the file and its components.
	Build(scene *scenefile.Scene, kind scenefile.Kind) ([]Entity, diag.List)
}

// Entity is an entity that Build has made.
type Entity struct {
	Key, Name  string
	CopyKey    string      // as scenefile.Resolve takes it
	Components []Component // only those that could be made
	Scripts    []*storage.ScriptFields
}

// Component is a component's type and its values as written.
type Component struct {
	Schema *storage.Schema
	Stored *storage.ScriptFields
}

// Problems checks the scenes, prefabs and input map among files. While the scripts
// are broken, it checks only what does not depend on them.
func Problems(disk project.Disk, engine Engine, files []string) diag.List {
	return withSources(disk, checkAll(disk, engine, files).problems)
}

// InTurns is Problems, a file at each call of next, until that says it is done. It is stricter; see checker.strict.
// It also checks an open scene, if that is not "", whatever its name and wherever it is.
func InTurns(disk project.Disk, engine Engine, files []string, open string) (next func() (problems diag.List, done bool)) {
	c := newChecker(disk, engine)
	c.strict = true
	turns := c.turns(files)
	if open != "" && (!strings.HasSuffix(open, project.SceneSuffix) || !slices.Contains(files, open)) {
		turns = slices.Insert(turns, 0, func() { c.checkOpenScene(open) })
	}
	return func() (diag.List, bool) {
		if len(turns) == 0 {
			return withSources(disk, c.problems), true
		}
		turns[0]()
		turns = turns[1:]
		return nil, false
	}
}

// Covers reports whether a project's file is one that gets checked as a scene or a prefab.
func Covers(name string) bool {
	return strings.HasSuffix(name, project.SceneSuffix) || strings.HasSuffix(name, project.PrefabSuffix)
}

func withSources(disk project.Disk, problems diag.List) diag.List {
	sources := map[string]string{}
	for _, problem := range problems {
		if _, read := sources[problem.File]; !read && problem.Line > 0 {
			// The line is only a help, so a problem goes without it if the file cannot be read.
			data, _ := disk.Read(problem.File)
			sources[problem.File], _ = text.Decode(problem.File, data)
		}
		problem.Source = diag.LineOf(sources[problem.File], problem.Line)
	}
	return problems
}

// checker gathers the results of one pass over the files.
type checker struct {
	disk        project.Disk
	engine      Engine
	scriptNames []string
	complete    bool            // scriptNames is all that there are
	sceneKeys   map[string]bool // of every scene, since a prefab may point at any of them
	// strict also finds what the first release passed, and so must not fail a check: a reference to a script that
	// only has the right fields, and one to no entity in a prefab's value whose last such id is in a scene.
	strict bool

	problems diag.List
	reported map[string]bool
	prunable []storage.Orphan // the values whose field is gone
}

func newChecker(disk project.Disk, engine Engine) *checker {
	c := &checker{disk: disk, engine: engine, sceneKeys: map[string]bool{}, reported: map[string]bool{}}
	c.scriptNames, c.complete = engine.ScriptNames()
	return c
}

func checkAll(disk project.Disk, engine Engine, files []string) *checker {
	c := newChecker(disk, engine)
	for _, turn := range c.turns(files) {
		turn()
	}
	return c
}

// turns gives the parts of the work, in order. Scenes go first, for their keys.
func (c *checker) turns(files []string) []func() {
	turns := slices.Concat(c.fileTurns(files, project.SceneSuffix, scenefile.AsScene), c.fileTurns(files, project.PrefabSuffix, scenefile.AsPrefab))
	if slices.Contains(files, input.File) {
		turns = append(turns, c.checkInputMap)
	}
	return append(turns, c.checkDefaults)
}

func (c *checker) fileTurns(files []string, suffix string, kind scenefile.Kind) (turns []func()) {
	for _, name := range files {
		if strings.HasSuffix(name, suffix) {
			turns = append(turns, func() { c.checkFile(name, kind) })
		}
	}
	return turns
}

func (c *checker) checkOpenScene(name string) {
	if _, err := c.disk.Read(name); errors.Is(err, fs.ErrNotExist) {
		c.add(diag.Errorf(diag.Place{File: name}, "%v; the scene is taken up as soon as it is saved", err))
		return
	}
	c.checkFile(name, scenefile.AsScene)
}

func (c *checker) checkInputMap() {
	data, err := c.disk.ReadOptional(input.File)
	c.addAll(diag.From(err))
	_, problems := input.ParseMap(data)
	c.addAll(problems)
}

// checkDefaults finds the files that the code names and the project lacks.
func (c *checker) checkDefaults() {
	noFile := fileChecker{checker: c}
	for _, name := range c.scriptNames {
		for _, field := range c.engine.Schema(name).Fields {
			noFile.checkTargets(field.Type, field.Default, site{label: "the default of " + name + "." + field.Name})
		}
	}
}

// add reports whether a problem is new. One in a prefab comes up for each copy.
func (c *checker) add(problem *diag.Diagnostic) bool {
	if c.reported[problem.Error()] {
		return false
	}
	c.reported[problem.Error()] = true
	c.problems = append(c.problems, problem)
	return true
}

func (c *checker) addAll(problems diag.List) {
	for _, problem := range problems {
		c.add(problem)
	}
}
