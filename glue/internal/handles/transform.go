package handles

import (
	"github.com/dop251/goja"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// TransformVector is one of the six vectors of a transform.
type TransformVector uint8

// The vectors of a transform.
const (
	Position TransformVector = iota
	Rotation
	Scale
	WorldPosition
	WorldRotation
	WorldScale
)

// accessor is how one vector of a transform is read and written.
type accessor struct {
	kind  vectors.Kind
	load  func(*engine.Entity) vectors.Parts
	store func(*engine.Entity, vectors.Parts) error
}

func vec3Accessor(get func(*engine.Entity) mgl64.Vec3, set func(*engine.Entity, mgl64.Vec3) error) accessor {
	return accessor{vectors.Vec3,
		func(e *engine.Entity) vectors.Parts { return vectors.FromVec3(get(e)) },
		func(e *engine.Entity, v vectors.Parts) error { return set(e, v.Vec3()) }}
}

func quatAccessor(get func(*engine.Entity) mgl64.Quat, set func(*engine.Entity, mgl64.Quat) error) accessor {
	return accessor{vectors.Quat,
		func(e *engine.Entity) vectors.Parts { return vectors.FromQuat(get(e)) },
		func(e *engine.Entity, v vectors.Parts) error { return set(e, v.Quat()) }}
}

var accessors = [...]accessor{
	Position:      vec3Accessor((*engine.Entity).Position, (*engine.Entity).SetPosition),
	Rotation:      quatAccessor((*engine.Entity).Rotation, (*engine.Entity).SetRotation),
	Scale:         vec3Accessor((*engine.Entity).Scale, (*engine.Entity).SetScale),
	WorldPosition: vec3Accessor((*engine.Entity).WorldPosition, (*engine.Entity).SetWorldPosition),
	WorldRotation: quatAccessor((*engine.Entity).WorldRotation, (*engine.Entity).SetWorldRotation),
	WorldScale:    vec3Accessor((*engine.Entity).WorldScale, (*engine.Entity).SetWorldScale),
}

// Kind gives the class of the vector.
func (v TransformVector) Kind() vectors.Kind { return accessors[v].kind }

// Store sets this vector of an entity's transform.
func (v TransformVector) Store(entity *engine.Entity, value vectors.Parts) error {
	return accessors[v].store(entity, value)
}

// Transform is the Go value behind a transform's object.
type Transform struct {
	wrapper core.Wrapper
	objects.NoOwnProperties
	Entity *engine.Entity

	table *Table
	views [len(accessors)]*goja.Object
}

// Get implements goja.DynamicObject.
func (t *Transform) Get(key string) goja.Value {
	switch key {
	case objects.SelfKey:
		return t.table.realm.Identify(t)
	case "position": // the hottest property of all skips its getter
		return t.View(Position)
	}
	return nil
}

// Owns implements core.Fixed.
func (t *Transform) Owns(key string) bool { return key == "position" }

// Set implements goja.DynamicObject.
func (t *Transform) Set(key string, _ goja.Value) bool {
	t.table.throwNoProperty("Transform", key)
	return false
}

// Label implements printing.Labelled.
func (t *Transform) Label() string { return "Transform(" + t.Entity.Name() + ")" }

// View gives the view of one of its vectors.
func (t *Transform) View(which TransformVector) *goja.Object {
	t.table.realm.ThrowIf(t.Entity.Err())
	if t.views[which] == nil {
		t.views[which] = t.table.vectors.NewView(which.Kind(), &transformSource{t.table, t.Entity, &accessors[which]})
	}
	return t.views[which]
}

type transformSource struct {
	table    *Table
	entity   *engine.Entity
	accessor *accessor
}

func (s *transformSource) Entity() *engine.Entity { return s.entity }

func (s *transformSource) Load() vectors.Parts {
	s.table.gate.Permit(gate.Reads, "a transform")
	s.table.realm.ThrowIf(s.entity.Err())
	return s.accessor.load(s.entity)
}

func (s *transformSource) Store(value vectors.Parts) {
	s.table.gate.Permit(gate.Writes, "changing a transform")
	s.table.realm.ThrowIf(s.accessor.store(s.entity, value))
}
