package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"

	"github.com/filbert/filbert/storage"
)

// Fact is one piece of a world's state, in a form that can be compared and shown.
type Fact struct {
	Entity string // its key
	What   string // such as "position" or "Door.speed"
	Value  string
}

// Facts goes through the entities, their transforms and their field values, in scene order.
func (w *World) Facts() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for _, e := range w.Entities() {
			rotation := e.local.rotation
			facts := []Fact{
				{e.key, "name", e.name},
				{e.key, "parent", string(refTo(e.parent))},
				{e.key, "active", fmt.Sprint(e.active)},
				{e.key, "position", fmt.Sprint(e.local.position)},
				{e.key, "rotation", fmt.Sprint(rotation.V.Vec4(rotation.W))},
				{e.key, "scale", fmt.Sprint(e.local.scale)},
			}
			for _, in := range w.run.store.On(e) {
				facts = in.facts(facts)
			}
			for _, fact := range facts {
				if !yield(fact) {
					return
				}
			}
		}
	}
}

func (in *Instance) facts(facts []Fact) []Fact {
	key, script := in.entity.key, in.TypeName()
	facts = append(facts, Fact{key, script + ".enabled", fmt.Sprint(in.enabled)})
	fields := in.inspect(func(index int) storage.Value { return in.behavior.Field(index) })
	for _, field := range fields {
		facts = append(facts, Fact{key, script + "." + field.Name, field.Value.String()})
	}
	if len(in.memory) > 0 {
		facts = append(facts, Fact{key, script + ".memory", hex.EncodeToString(in.memory)})
	}
	return facts
}

// Hash gives a digest of the Facts.
func (w *World) Hash() string {
	sum := sha256.New()
	for fact := range w.Facts() {
		sum.Write([]byte(fact.Entity + "\x00" + fact.What + "\x00" + fact.Value + "\x00"))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
