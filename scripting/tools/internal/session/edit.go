package session

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/tools/internal/web"
	"github.com/filbert/filbert/storage/jsonc"
)

// plainEdits are the requests that are engine edits of the same name.
var plainEdits = []engine.EditOp{
	engine.EditSetField, engine.EditResetField, engine.EditDiscardField, engine.EditPressButton,
	engine.EditSetEnabled, engine.EditAddScript, engine.EditRemoveScript,
	engine.EditSetActive, engine.EditSetName, engine.EditSetParent, engine.EditReparent, engine.EditSetTransform,
	engine.EditSetComponent, engine.EditRemoveComponent, engine.EditDelete,
}

func edit(world *engine.World, r web.Request) error {
	op := engine.EditOp(r.Do)
	if !slices.Contains(plainEdits, op) {
		return fmt.Errorf("the sandbox has no request called %q", r.Do)
	}
	// The engine would go on to try the key as a name, which may be another entity's.
	if _, err := entityOf(world, r); err != nil {
		return err
	}
	value := jsonc.NewNull()
	if r.Value != nil {
		parsed, err := jsonc.Parse("", r.Value)
		if err != nil {
			return err
		}
		value = parsed
	}
	return world.Apply(engine.Edit{Op: op, Entity: r.Entity, Script: r.Part, Nth: r.Nth, Field: r.Name, Value: value, Joins: r.Joins, ForKeep: true})
}

func entityOf(world *engine.World, r web.Request) (*engine.Entity, error) {
	if e := world.ByKey(r.Entity); e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("the entity %q is gone", r.Entity)
}

// checkDelete lets the page hear of a refusal before it asks whether the user is sure.
func checkDelete(world *engine.World, r web.Request) error {
	e, err := entityOf(world, r)
	if err != nil {
		return err
	}
	return e.CheckDetachable()
}

// move takes a position in the world, where null keeps a coordinate, and sets the local one.
func move(world *engine.World, r web.Request) error {
	e, gone := entityOf(world, r)
	wanted, bad := valueOf[[3]*float64](r)
	if err := errors.Join(gone, bad); err != nil {
		return err
	}
	var shift mgl64.Vec3
	for i, part := range wanted {
		if part != nil {
			shift[i] = *part - e.WorldPosition()[i]
		}
	}
	if parent := e.Parent(); parent != nil {
		shift = parent.WorldRotation().Conjugate().Rotate(shift)
		for i, scale := range parent.WorldScale() {
			if scale != 0 {
				shift[i] /= scale
			}
		}
	}
	position := jsonc.NewArray()
	for i, part := range e.Position() {
		if mgl64.Round(shift[i], 4) != 0 {
			part = mgl64.Round(part+shift[i], 4) // files are for people to read
		}
		position.Append(jsonc.NewNumber(part))
	}
	return world.Apply(engine.Edit{Op: engine.EditSetTransform, Entity: r.Entity, Field: "position", Value: position, Joins: r.Joins, ForKeep: true})
}

// create makes an entity from components or from a prefab, and gives its key.
func create(world *engine.World, r web.Request) (key string, err error) {
	wanted, err := valueOf[struct {
		Prefab     string
		Position   *jsonc.Node
		Components map[string]*jsonc.Node
	}](r)
	if err != nil {
		return "", err
	}
	key, err = applyAdding(world, nil, engine.Edit{Op: engine.EditCreate, Value: jsonc.NewString(r.Name), File: wanted.Prefab, ForKeep: true})
	if key == "" {
		return "", err
	}
	err = world.Apply(engine.Edit{Op: engine.EditSetTransform, Entity: key, Field: "position", Value: wanted.Position, Joins: true, ForKeep: true})
	for _, name := range slices.Sorted(maps.Keys(wanted.Components)) {
		err = errors.Join(err, world.Apply(engine.Edit{Op: engine.EditSetComponent, Entity: key, Script: name, Value: wanted.Components[name], Joins: true, ForKeep: true}))
	}
	return key, err
}

// duplicate copies an entity, and gives the copy's key.
func duplicate(world *engine.World, r web.Request) (key string, err error) {
	e, err := entityOf(world, r)
	if err != nil {
		return "", err
	}
	return applyAdding(world, e.Parent(), engine.Edit{Op: engine.EditDuplicate, Entity: r.Entity})
}

// applyAdding makes an edit that adds an entity under parent, which may be nil. The key is "" if it destroyed itself at once.
func applyAdding(world *engine.World, parent *engine.Entity, edit engine.Edit) (key string, err error) {
	before := map[string]bool{}
	for _, e := range world.Entities() {
		before[e.Key()] = true
	}
	if err := world.Apply(edit); err != nil {
		return "", err
	}
	for _, e := range world.Entities() {
		// By key, since outside Play an edit makes all the entities anew.
		if above := e.Parent(); !before[e.Key()] && (above == parent || above != nil && parent != nil && above.Key() == parent.Key()) {
			return e.Key(), nil
		}
	}
	return "", nil
}
