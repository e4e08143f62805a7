package vectors_test

import (
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gluetest"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
)

func TestEveryVectorTypeHasAClassThatStoresItsParts(t *testing.T) {
	rig := gluetest.New(t)
	for _, name := range storage.DataTypeNames() {
		dataType, _ := storage.ParseDataType(name)
		kind, isVector := vectors.KindOf(dataType)
		if isVector != (dataType.Traits().Parts != "") {
			t.Errorf("storage and vectors disagree on whether %s is a vector", name)
		}
		if !isVector {
			continue
		}
		numbers := strings.Join([]string{"1", "2", "3", "4"}[:len(kind.Keys())], ",")
		parts, ok := rig.Vectors.Read(rig.Eval("new "+kind.String()+"("+numbers+")"), kind)
		written, err := storage.Type{Kind: dataType}.Encode(parts.Stored(kind))
		if !ok || err != nil || written.String() != "["+numbers+"]" || vectors.FromStored(parts.Stored(kind)) != parts {
			t.Errorf("%s was read as %v and stored as %v, %v", kind, parts, written, err)
		}
	}
}

func TestPartsAreChecked(t *testing.T) {
	rig := gluetest.New(t)
	rig.Expect(`new Vec2().z = 1`, `throws TypeError: a Vec2 has no "z"; it has ["x" "y"]`)
	rig.Expect(`new Color().r = "1"`, `throws TypeError: Color.r must be a number, not '1'`)
	rig.Expect(`Vec2.one.add({ x: 1, y: 2 }).toString()`, "(2, 3)")
	rig.Expect(`Vec2.one.add(Vec3.one)`, "throws TypeError: Vec2.add: other must be a Vec2, not Vec3 { x: 1, y: 1, z: 1 }")
	rig.Expect(`Vec2.one.scale(Infinity).length()`, "Infinity")
}

type cell struct{ parts vectors.Parts }

func (c *cell) Load() vectors.Parts       { return c.parts }
func (c *cell) Entity() *engine.Entity    { return nil }
func (c *cell) Store(parts vectors.Parts) { c.parts = parts }

func TestAViewWritesThroughUntilItIsDetached(t *testing.T) {
	rig, source := gluetest.New(t), &cell{vectors.Parts{1, 2}}
	rig.Must(rig.VM.Set("view", rig.Vectors.NewView(vectors.Vec2, source)))
	rig.Vectors.Detached(rig.Eval(`var held = { near: view, map: new Map([["k", view]]), far: [[view]] }; held`), 2)
	rig.Eval("view.x += 10")
	if source.parts != (vectors.Parts{11, 2}) {
		t.Errorf("the source has %v", source.parts)
	}
	rig.Expect(`[held.near.x, held.map.get("k").x, held.far[0][0].x]`, "[ 1, 1, 11 ]")
}
