package scripting

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/bundle"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// Bundle is a built project, for [Options.Bundle]. It never changes, so engines may share it.
type Bundle struct{ content *bundle.Bundle }

// OpenBundle reads and checks a file that [ScriptEngine.Pack] made, such as one that is embedded.
func OpenBundle(files fs.FS, name string) (*Bundle, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	content, err := bundle.Open(data)
	if err != nil {
		return nil, diag.Errorf(diag.Place{File: name}, "%v", err)
	}
	return &Bundle{content}, nil
}

// Pack gives the project as one bundle: its built scripts and packages, with no
// TypeScript, and its scenes, prefabs and assets. The same project gives the same
// bytes. If [ScriptEngine.Check] finds an error, that is the result. Mods are left out.
func (e *ScriptEngine) Pack() ([]byte, error) {
	if err := e.Check().Err(); err != nil {
		return nil, err
	}
	newest := e.project.Newest()[0]
	if newest.Err != nil { // a save has come in since
		return nil, newest.Err
	}
	var units []unit.Data
	for _, name := range slices.Sorted(maps.Keys(newest.Code.Units)) {
		data := newest.Code.Units[name].Data
		data.Source = ""
		units = append(units, data)
	}
	names, err := e.projectFiles()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range names {
		if isForAuthors(name) || newest.Code.Units[name] != nil && path.Ext(name) != ".json" {
			continue
		}
		data, err := fs.ReadFile(e.options.Files, name)
		if err != nil {
			return nil, err
		}
		if !bundle.Is(data) && !recording.Is(data) {
			files[name] = data
		}
	}
	return bundle.Pack(units, files)
}

// isForAuthors reports whether a file is a source, or the configuration of a tool.
func isForAuthors(name string) bool {
	tools := []string{"package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "tsconfig.json", "biome.json", "scene.schema.json", "prefab.schema.json", "input.schema.json"}
	return slices.Contains(tools, path.Base(name)) || slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, strings.ToLower(path.Ext(name)))
}
