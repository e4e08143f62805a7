package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file works with a file's draft: the file as it would be after a Keep. A draft has
// nothing of play's, so it is what new entities are made from and old ones go back to.

// draftRoot parses a file that is in use, and writes the unkept changes into that.
func (w *World) draftRoot(file string) (*jsonc.Node, error) {
	root, err := w.files.Parsed(file)
	if err != nil {
		return nil, err
	}
	for _, change := range w.run.unkept {
		if change.Origin.File == file {
			_ = change.Patch()(root) // Keep names one that no longer fits
		}
	}
	return root, nil
}

func (w *World) expandDraft(file string, root *jsonc.Node) (*scenefile.Scene, error) {
	scene, err := w.files.GoodOr(w.fetch).ExpandParsed(file, root, w.kindInPlay(file), w.disk.Limits)
	if err != nil {
		return nil, err
	}
	return w.withPresentNames(scene), nil
}

// kindInPlay goes by the file's name, but the playing scene is a scene whatever it is called.
func (w *World) kindInPlay(file string) scenefile.Kind {
	if file == w.run.scene.Path {
		return scenefile.AsScene
	}
	return kindOfFile(file)
}

func (w *World) draft(file string) (*scenefile.Scene, error) {
	root, err := w.draftRoot(file)
	if err != nil {
		return nil, err
	}
	return w.expandDraft(file, root)
}

// drafted is an entity in a draft.
type drafted struct {
	*scenefile.Entity
	scene *scenefile.Scene
}

func draftedAt(scene *scenefile.Scene, origin scenefile.Origin) drafted {
	return findDrafted(scene, func(spec *scenefile.Entity) bool { return spec.Origin == origin })
}

func draftedByKey(scene *scenefile.Scene, key string) drafted {
	return findDrafted(scene, func(spec *scenefile.Entity) bool { return spec.Key == key })
}

// findDrafted gives one with no Entity if there is none, or no scene.
func findDrafted(scene *scenefile.Scene, match func(*scenefile.Entity) bool) drafted {
	if scene != nil {
		if at := slices.IndexFunc(scene.Entities, match); at >= 0 {
			return drafted{scene.Entities[at], scene}
		}
	}
	return drafted{}
}

// authoredIn names the file that has the entity, or will after a Keep. It is "" for one that play has made.
func (e *Entity) authoredIn() string {
	if at := e.world.run.unkept.AddedBy(e.key); at >= 0 {
		return e.world.run.unkept[at].Origin.File
	}
	if e.spec == nil {
		return ""
	}
	return e.spec.Origin.File
}

// in finds the entity in a version of its file. e may be nil.
func (e *Entity) in(scene *scenefile.Scene) drafted {
	switch {
	case e == nil || e.authoredIn() != scene.Path:
		return drafted{}
	case e.world.run.unkept.AddedBy(e.key) >= 0:
		return draftedByKey(scene, e.key)
	}
	return draftedAt(scene, e.spec.Origin)
}

// drafted finds the entity in its file's draft. Unless it is exact, that may lack the changes of mere values, which saves reading the file again.
func (e *Entity) drafted(exact bool) (drafted, error) {
	w, file := e.world, e.authoredIn()
	if file == "" {
		return drafted{}, errors.New("the entity was made in play")
	}
	w.readOrigin(file)
	scene := w.fileInUse(file)
	if scene == nil || scene.Saved != nil {
		return drafted{}, fmt.Errorf("%s cannot be read", file)
	}
	if exact || slices.ContainsFunc(w.run.unkept, func(c authoring.Change) bool { return c.Origin.File == file && !c.IsValue() }) {
		var err error
		scene, err = w.draft(file)
		if err != nil {
			return drafted{}, err
		}
	}
	if found := e.in(scene); found.Entity != nil {
		return found, nil
	}
	return drafted{}, fmt.Errorf("%s no longer has the entity", file)
}

func (d drafted) parent() drafted {
	if d.Entity == nil || d.Parent < 0 {
		return drafted{}
	}
	return drafted{d.scene.Entities[d.Parent], d.scene}
}

func (d drafted) isWithin(top drafted) bool {
	return d.Entity != nil && (d.Entity == top.Entity || d.parent().isWithin(top))
}

// subtreeKeys gives the entity's key and those of all that is under it, in scene order.
func (d drafted) subtreeKeys() (keys []string) {
	for _, spec := range d.scene.Entities {
		if (drafted{spec, d.scene}).isWithin(d) {
			keys = append(keys, spec.Key)
		}
	}
	return keys
}

func (d drafted) worldPlacement() *placement {
	local := placementOf(d.Entity)
	if parent := d.parent(); parent.Entity != nil {
		local = local.within(parent.worldPlacement())
	}
	return &local
}

// partsUnder gives the parts of the transform that must change for the entity to keep its place under a parent, which may be none.
func (d drafted) partsUnder(parent drafted) *jsonc.Node {
	before, local := placementOf(d.Entity), *d.worldPlacement()
	if parent.Entity != nil {
		local = local.relativeTo(parent.worldPlacement())
	}
	local = local.tidied(before)
	return local.partsUnlike(before)
}

func (d drafted) component(name string) (scenefile.Component, bool) {
	at := slices.IndexFunc(d.Components, func(c scenefile.Component) bool { return c.Name == name })
	if at < 0 {
		return scenefile.Component{}, false
	}
	return d.Components[at], true
}

// scripts gives the places of the entity's scripts of one type.
func (d drafted) scripts(store *BehaviorStore, name string) (places []int) {
	for i, script := range d.scene.Scripts.Scripts(d.Key) {
		if script.Type == name || store.Type(name) != nil && store.Type(script.Type) == store.Type(name) {
			places = append(places, i)
		}
	}
	return places
}

// liveOf finds the entity that stands for one of a scene's draft, or gives nil.
func (w *World) liveOf(d drafted) *Entity {
	if d.Entity == nil {
		return nil
	}
	isIt := func(e *Entity) bool { return e != nil && e.spec != nil && e.spec.Origin == d.Origin }
	if e := w.ByKey(d.Key); isIt(e) || w.run.unkept.AddedBy(d.Key) >= 0 {
		return e
	}
	all := w.run.entities.all.All() // it may have another key, as one does whose place a survivor has taken
	if at := slices.IndexFunc(all, isIt); at >= 0 {
		return all[at]
	}
	return nil
}

// buildDrafted makes an entity of the playing scene's draft, and all that is under it there and not in the world.
func (w *World) buildDrafted(top drafted) error {
	scene, entities := top.scene, make([]*Entity, len(top.scene.Entities))
	var built []int
	for i, spec := range scene.Entities {
		if d := (drafted{spec, scene}); d.isWithin(top) || spec == top.parent().Entity {
			entities[i] = w.liveOf(d)
			if entities[i] == nil && d.isWithin(top) {
				built = append(built, i)
			}
		}
	}
	if err := w.roomFor(len(built)); err != nil {
		return err
	}
	for _, i := range built {
		spec := *scene.Entities[i]
		from := scenefile.Link{Source: w.run.source, Key: spec.Key}
		if w.run.unkept.AddedBy(spec.Key) >= 0 {
			// Until the file has it, it must pass for one that play made, or an edit of the file would delete it.
			spec.Origin, from = scenefile.Origin{}, scenefile.Link{}
		}
		w.run.entities.vacate(spec.Key)
		entities[i] = w.buildEntity("", &spec)
		entities[i].from = from
	}
	w.run.store.construct(w.fill(scene, entities, built, nil))
	return nil
}
