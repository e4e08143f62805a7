// Package scenefile reads and writes the one format that scenes, prefabs and
// saved games share.
package scenefile

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Kind says how a file is read. Any file can be read either way.
type Kind uint8

// The kinds.
const (
	AsScene  Kind = iota // or as a saved game, if it says that it is one
	AsPrefab             // with one root, which the other entities are under
)

// Scene is a file with its prefabs expanded. In a prefab, keys are relative to
// the root: its key is "" and the others start with "/".
type Scene struct {
	Path     string
	Entities []*Entity
	Scripts  storage.ScriptStorage

	Root     string // a prefab's own id for its root
	Height   int    // of the deepest entity
	Saved    *Saved // nil unless it is a saved game
	Unknown  *jsonc.Node
	Uses     []string // the prefabs that it expands
	Warnings diag.List

	again *rereading // see WithPresentNames
}

// IsMadeFrom reports whether a file is the scene's own, or one of the prefabs in it.
func (s *Scene) IsMadeFrom(file string) bool { return s.Path == file || slices.Contains(s.Uses, file) }

// Entity is one entity as stored.
type Entity struct {
	Key, Name  string
	Parent     int // index in Scene.Entities, or -1
	Active     bool
	Persistent bool
	Tags       []string
	Position   mgl64.Vec3
	Rotation   mgl64.Quat
	Scale      mgl64.Vec3
	Components []Component
	Origin     Origin
	Place      diag.Place
	NoID       bool // its entry has no id, so its key comes from its name
	// In a saved game, what it and each of its scripts were made from.
	From        Link
	ScriptLinks []ScriptLink
	// The keys that this version does not know.
	Unknown, UnknownInTransform *jsonc.Node
}

// Component is a component's values as written.
type Component struct {
	Name   string
	Fields *storage.ScriptFields
}

// Origin says where an entity is authored, so that tuned values can go back there.
type Origin struct {
	File  string `json:"file"`
	ID    string `json:"id"`              // the entry in File
	Inner string `json:"inner,omitempty"` // the entity within that entry's prefab; "" for its root
}

// Saved is the part of a saved game that is not entities.
type Saved struct {
	Scene    string
	Step     int64
	Time     float64 // seconds
	Unscaled float64
	Scale    float64
	Random   string
	Seed     *uint64 // what the top levels of files drew from, or nil if that is not known
	Spawned  int64
	Driven   string
	Gravity  mgl64.Vec3
	Systems  *jsonc.Node
	Objects  *storage.Objects // may be nil
	Statics  []*storage.ScriptFields
	Aliases  []string // the unsaved places that held a part of a saved value, in the words of the scripts' language
	Unknown  *jsonc.Node

	Touches    []Touch
	Characters []string // the keys of the bodies that a platform would carry
	Tuned      []Tuned
	Changes    *jsonc.Node // the author's other unkept changes, as package authoring writes them; it may be nil

	GameVersion int         // the game's own number for its saves
	Source      *Scene      // Scene as play had it, or nil if that is not known
	Defaults    *jsonc.Node // by script type, the usual ScriptLink.Defaults
	// ClassDefaults holds, by class, the defaults of the members of stored objects, and of statics. It may be nil.
	ClassDefaults *jsonc.Node
	// FieldClasses holds, by script type and then by field, each storage.StoredField.Classes. It may be nil.
	FieldClasses *jsonc.Node
}

// Limits bounds what a file may hold.
type Limits struct {
	ValueDepth, HierarchyDepth, Entities int
}

// Source gives the parsed file at a project path.
type Source func(path string) (*jsonc.Node, error)

var (
	fileKeys      = []string{"$schema", "version", "entities", "saved"}
	entityKeys    = []string{"id", "name", "parent", "active", "persistent", "tags", "transform", "components", "scripts", "prefab", "overrides", "origin"}
	savedKeys     = []string{"scene", "step", "time", "unscaledTime", "timeScale", "random", "seed", "spawned", "driven", "gravity", "systems", "touches", "characters", "tuned", "changes", "objects", "statics", "aliases", "gameVersion", "source", "sources", "defaults", "classDefaults", "fieldClasses"}
	transformKeys = []string{"position", "rotation", "scale"}
	scriptKeys    = []string{"type", "enabled", "fields", "overridden", "orphans", "scopes", "memory", "madeFrom"}
)
