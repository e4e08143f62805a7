package scenefile

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// maxProblems keeps one mistake, repeated over a large generated file, readable.
const maxProblems = 20

// reader expands one file, and the prefabs under it, into a Scene.
type reader struct {
	source   Source
	limits   Limits
	scene    *Scene
	index    map[string]int
	copies   map[string]bool // the keys of the entries that are copies of prefabs
	parents  []parentLink
	open     []string // the files being expanded, outermost first
	problems diag.List

	sources     []*Scene                    // of a saved game
	presentName func(written string) string // of a script type
	rivals      map[[2]string]bool          // see rereading
}

func newReader(path string, source Source, limits Limits) *reader {
	return &reader{
		source: source, limits: limits, scene: &Scene{Path: path}, index: map[string]int{}, copies: map[string]bool{},
		presentName: func(written string) string { return written }, rivals: map[[2]string]bool{},
	}
}

// context is the file and prefab copy that a node is read in.
type context struct {
	file  string
	scope storage.Scope
}

// Read expands the scene, saved game or prefab at path. source must give the same for a file each time.
func Read(path string, kind Kind, source Source, limits Limits) (*Scene, error) {
	first := newReader(path, source, limits)
	scene, err := first.read(kind)
	if err == nil && len(first.rivals) > 0 {
		scene.again = &rereading{rivals: first.rivals, read: func(presentName func(string) string) (*Scene, error) {
			second := newReader(path, source, limits)
			second.presentName = presentName
			return second.read(kind)
		}}
	}
	return scene, err
}

func (r *reader) read(kind Kind) (*Scene, error) {
	path := r.scene.Path
	root, err := r.source(path)
	if err != nil {
		return nil, err
	}
	if r.checkHeader(path, root) {
		if kind == AsScene {
			r.scene.Saved = r.saved(path, root.Get("saved"))
		}
		r.scene.Unknown = r.unknown(path, root, fileKeys)
		if r.fits(path, root) {
			r.expand(path, root, "", kind, nil)
		}
	}
	return r.finish()
}

func (r *reader) finish() (*Scene, error) {
	if len(r.problems) == 0 {
		r.linkParents()
	}
	if len(r.problems) > 0 {
		return nil, r.problems
	}
	return r.scene, nil
}

func (r *reader) fail(at diag.Place, format string, args ...any) {
	r.note(diag.Errorf(at, format, args...))
}

// problem is fail for a caller that has a suggestion to add.
func (r *reader) problem(at diag.Place, format string, args ...any) *diag.Diagnostic {
	problem := diag.Errorf(at, format, args...)
	r.note(problem)
	return problem
}

// note leaves out repeats, since a prefab is read once for each copy.
func (r *reader) note(problem *diag.Diagnostic) {
	same := func(other *diag.Diagnostic) bool {
		return other.Place == problem.Place && other.Message == problem.Message
	}
	if len(r.problems) < maxProblems && !slices.ContainsFunc(r.problems, same) {
		r.problems = append(r.problems, problem)
	}
}

func (r *reader) checkHeader(file string, root *jsonc.Node) bool {
	if !r.is(file, root, jsonc.Object, "the file") {
		return false
	}
	if version := root.Get("version"); version != nil {
		switch number, ok := version.Float(); {
		case !ok || number < 1:
			r.fail(version.Place(file), `"version" must be a number, as in "version": %d, not %s`, Version1, version)
			return false
		case number > Version:
			r.fail(version.Place(file), "the file has format version %s, newer than this Filbert reads (%d); upgrade Filbert", version, Version)
			return false
		}
	}
	if root.Get("entities") == nil {
		problem := r.problem(root.Place(file), `the file has no "entities" list`)
		if typo := diag.Nearest("entities", root.Keys); typo != "" {
			problem.Place = root.Get(typo).Place(file)
			problem.Message, problem.Suggestion = fmt.Sprintf("unknown key %q", typo), "entities"
		}
		return false
	}
	return r.is(file, root.Get("entities"), jsonc.Array, `"entities"`)
}

// is reports whether node is there and of the right kind, and complains of a wrong one.
func (r *reader) is(file string, node *jsonc.Node, kind jsonc.Kind, what string) bool {
	if node != nil && node.Kind != kind {
		r.fail(node.Place(file), "%s must be %s, not %s", what, kind, node.Kind)
	}
	return node != nil && node.Kind == kind
}

// member gives an optional key's value. A null counts as absent.
func (r *reader) member(file string, object *jsonc.Node, key string, kind jsonc.Kind) *jsonc.Node {
	node := object.Get(key)
	if node == nil || node.Kind == jsonc.Null {
		return nil
	}
	if node.Kind != kind {
		r.is(file, node, kind, fmt.Sprintf("%q", key))
		return nil
	}
	return node
}

// items gives those of an optional list that are of some kind. It reports each other one as it comes to it, and calls that what.
func (r *reader) items(file string, object *jsonc.Node, key string, kind jsonc.Kind, what string) iter.Seq[*jsonc.Node] {
	return func(yield func(*jsonc.Node) bool) {
		list := r.member(file, object, key, jsonc.Array)
		if list == nil {
			return
		}
		for _, node := range list.Items {
			if r.is(file, node, kind, what) && !yield(node) {
				return
			}
		}
	}
}

// unknown collects the keys that are not known, and warns of those that look like typos.
func (r *reader) unknown(file string, object *jsonc.Node, known []string) *jsonc.Node {
	var extra *jsonc.Node
	for i, key := range object.Keys {
		if slices.Contains(known, key) {
			continue
		}
		if extra == nil {
			extra = jsonc.NewObject()
		}
		extra.Set(key, object.Items[i])
		if len(r.scene.Warnings) < maxProblems {
			if warning := diag.Warnf(object.Items[i].Place(file), "unknown key %q", key).Suggest(key, known); warning.Suggestion != "" {
				r.scene.Warnings = append(r.scene.Warnings, warning)
			}
		}
	}
	return extra
}

// expand adds a file's entities. For a prefab, prefix is the key of the copy's root,
// and within is the outermost entry that asked for it, where an edit would be written.
// If a scene's "cart" is a prefab whose "wheel" is a prefab too, then the wheel has the
// prefix "cart/wheel" and is within "cart".
func (r *reader) expand(file string, root *jsonc.Node, prefix string, kind Kind, within *Entity) {
	r.open = append(r.open, file)
	defer func() { r.open = r.open[:len(r.open)-1] }()

	entries := root.Get("entities").Items
	ids := r.ids(file, entries)
	at := context{file: file}
	if kind == AsPrefab {
		first := slices.IndexFunc(entries, func(n *jsonc.Node) bool { return parentOf(n) == nil })
		if first < 0 {
			r.fail(root.Place(file), `a prefab needs a root: an entity with no "parent"`)
			return
		}
		at.scope = storage.Scope{Prefix: prefix, Root: ids[first]}
		if within == nil {
			r.scene.Root = ids[first]
		}
	}
	for i, node := range entries {
		if len(r.problems) == maxProblems || ids[i] == "" {
			continue
		}
		r.entry(at, node, ids[i], within)
	}
}

func (r *reader) entry(at context, node *jsonc.Node, id string, within *Entity) {
	key := at.scope.Resolve(id)
	if other, taken := r.index[key]; taken {
		r.fail(node.Place(at.file), "duplicate id %q: %s has it too", id, r.scene.Entities[other].Place)
		return
	}
	origin := Origin{File: at.file, ID: id}
	if within != nil {
		origin = within.Origin
		origin.Inner = strings.TrimPrefix(strings.TrimPrefix(key, within.Key), "/")
	}
	prefab := r.member(at.file, node, "prefab", jsonc.String)
	if prefab == nil {
		r.index[key] = len(r.scene.Entities)
		r.scene.Entities = append(r.scene.Entities, &Entity{
			Key: key, Name: id, Parent: -1, Active: true, Origin: origin,
			Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{1, 1, 1},
		})
	} else {
		if within == nil {
			within = &Entity{Key: key, Origin: origin}
		}
		r.copies[key] = true
		r.expandPrefab(at, prefab, key, within)
	}
	index, made := r.index[key]
	if !made {
		return
	}
	entity := r.scene.Entities[index]
	if prefab != nil && at.scope.Root != id {
		entity.Name = id
	}
	entity.Place, entity.NoID = node.Place(at.file), !HasOwnID(node)
	r.apply(at, node, entity, prefab != nil)
	r.overrides(at, node, key)

	if parent := parentOf(node); parent != nil {
		r.parents = append(r.parents, parentLink{child: index, key: at.scope.Resolve(parent.Text), written: parent.Text, at: parent.Place(at.file)})
	} else if at.scope.Root != "" && id != at.scope.Root {
		// In a prefab, an entity with no parent is under the root.
		r.parents = append(r.parents, parentLink{child: index, key: at.scope.Prefix, written: at.scope.Root, at: entity.Place})
	}
}

func (r *reader) expandPrefab(at context, name *jsonc.Node, key string, within *Entity) {
	path, err := CleanPath(name.Text)
	if len(r.problems) > 0 && slices.Contains(r.scene.Uses, path) && !slices.Contains(r.open, path) {
		return // its problems have been noted for an earlier copy
	}
	if err == nil && slices.Contains(r.open, path) {
		err = fmt.Errorf("a prefab cannot contain itself: %s -> %s", strings.Join(r.open, " -> "), path)
	}
	var root *jsonc.Node
	if err == nil {
		root, err = r.source(path)
	}
	for _, problem := range diag.From(err) {
		if problem.Line == 0 {
			r.fail(name.Place(at.file), "%s", problem.Error())
		} else {
			r.note(problem)
		}
	}
	if err == nil && r.checkHeader(path, root) {
		if !slices.Contains(r.scene.Uses, path) {
			r.scene.Uses = append(r.scene.Uses, path)
		}
		r.expand(path, root, key, AsPrefab, within)
	}
}

func (r *reader) overrides(at context, node *jsonc.Node, key string) {
	overrides := r.member(at.file, node, "overrides", jsonc.Object)
	if overrides == nil {
		return
	}
	for i, inner := range overrides.Keys {
		patch := overrides.Items[i]
		if index, found := r.index[key+"/"+inner]; !found {
			r.scene.Warnings = append(r.scene.Warnings,
				diag.Warnf(patch.Place(at.file), "the overrides for %q are kept but not used: the prefab has no such entity", inner))
		} else if r.is(at.file, patch, jsonc.Object, "an override") {
			r.apply(at, patch, r.scene.Entities[index], true)
		}
	}
}

func (r *reader) ids(file string, entries []*jsonc.Node) []string {
	for _, node := range entries {
		if !r.is(file, node, jsonc.Object, "an entity") {
			continue
		}
		for _, key := range []string{"id", "parent"} {
			if value := node.Get(key); value != nil && value.Kind != jsonc.Null && idOf(value) == nil && value.Kind != jsonc.String {
				r.fail(value.Place(file), "%q must be a string, not %s", key, value.Kind)
			}
		}
		if !HasOwnID(node) && idOf(node.Get("name")) == nil {
			problem := r.problem(node.Place(file), `an entity needs an "id" or a "name"`)
			if typo := diag.Nearest("name", node.Keys); typo != "" {
				problem.Message, problem.Suggestion = fmt.Sprintf("unknown key %q", typo), "name"
			}
		}
	}
	return IDs(entries)
}

// IDs gives each entry's id: its own, or else its name, numbered if that is taken.
func IDs(entries []*jsonc.Node) []string {
	ids := make([]string, len(entries))
	taken := make(map[string]int, len(entries))
	for i, node := range entries {
		if id := idOf(node.Get("id")); id != nil {
			ids[i] = id.Text
			taken[id.Text] = 1
		}
	}
	for i, node := range entries {
		if name := idOf(node.Get("name")); ids[i] == "" && name != nil {
			ids[i] = name.Text
			for taken[ids[i]] > 0 {
				taken[name.Text]++
				ids[i] = fmt.Sprintf("%s~%d", name.Text, taken[name.Text])
			}
			taken[ids[i]] = 1
		}
	}
	return ids
}

// HasOwnID reports whether an entry's id is written, and does not come from its name.
func HasOwnID(entry *jsonc.Node) bool { return idOf(entry.Get("id")) != nil }

// idOf gives the node if it can serve as an id, or nil.
func idOf(node *jsonc.Node) *jsonc.Node {
	if node == nil || node.Text == "" || (node.Kind != jsonc.String && node.Kind != jsonc.Number) {
		return nil
	}
	return node
}

func parentOf(entry *jsonc.Node) *jsonc.Node { return idOf(entry.Get("parent")) }
