package project

import (
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// The endings by which a project's scenes and prefabs are known.
const (
	SceneSuffix  = ".scene.json"
	PrefabSuffix = ".prefab.json"
)

// Reader gives the content of a project's file.
type Reader func(name string) ([]byte, error)

// With gives a Reader in which one file has other content.
func (read Reader) With(name string, data []byte) Reader {
	return func(wanted string) ([]byte, error) {
		if wanted == name {
			return data, nil
		}
		return read(wanted)
	}
}

// Expand reads a scene, saved game or prefab, and the prefabs in it. A prefab is
// parsed once, however many copies there are.
func (read Reader) Expand(name string, kind scenefile.Kind, limits scenefile.Limits) (*scenefile.Scene, error) {
	return read.ExpandParsed(name, nil, kind, limits)
}

// ExpandParsed is Expand for a file that is parsed already, unless root is nil.
func (read Reader) ExpandParsed(name string, root *jsonc.Node, kind scenefile.Kind, limits scenefile.Limits) (*scenefile.Scene, error) {
	parsed := map[string]*jsonc.Node{name: root}
	source := func(name string) (*jsonc.Node, error) {
		if parsed[name] != nil {
			return parsed[name], nil
		}
		data, err := read(name)
		if err != nil {
			return nil, err
		}
		parsed[name], err = jsonc.Parse(name, data)
		return parsed[name], err
	}
	return scenefile.Read(name, kind, source, limits)
}
