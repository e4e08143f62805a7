package glue

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

const slotVersion = 1

func saveCalls() *category {
	s := &category{name: "Save", exported: "Save", form: namespaceForm, doc: "Named slots in the save folder. A slot holds either data or a whole game."}
	s.method("write(slot: string, data: unknown): void", Writes, "Stores what JSON.stringify makes of a value.", func(c call) goja.Value {
		stringify, _ := goja.AssertFunction(c.stringify)
		encoded, err := stringify(goja.Undefined(), c.record("version", slotVersion, "data", c.Argument(1)), c.value(c.refuseLoss))
		if err != nil {
			panic(err)
		}
		root, err := jsonc.Parse(c.text(0), []byte(encoded.String()))
		c.check(err)
		if limit := c.world.Options().Limits.ValueDepth; storage.Depth(root)-1 > limit {
			c.fail(fmt.Errorf("the data is nested deeper than the limit of %d", limit))
		}
		return c.done(c.world.WriteSlot(c.text(0), jsonc.Format(root)))
	})
	s.method("read<T = unknown>(slot: string, fallback: T): T", Reads, "Gives what write stored, or the fallback if the slot is empty.", func(c call) goja.Value {
		data, err := c.world.ReadSlot(c.text(0))
		if c.check(err); data == nil {
			return c.Argument(1)
		}
		root, err := jsonc.Parse(c.text(0)+".json", data)
		c.check(err)
		switch version, _ := root.Get("version").Float(); {
		case version > slotVersion:
			c.fail(fmt.Errorf("the slot %q has format version %v, newer than this Filbert reads (%d)", c.text(0), version, slotVersion))
		case root.Get("entities") != nil:
			c.fail(fmt.Errorf("the slot %q holds a whole game; use Save.loadGame", c.text(0)))
		case root.Get("data") == nil:
			return c.Argument(1)
		}
		return c.FromJSON(root.Get("data"))
	})
	s.method("saveGame(slot: string): void", Writes, "Stores every entity and @field value, the clock and the random state.", func(c call) goja.Value {
		data, err := c.world.SavedGame()
		c.check(err)
		return c.done(c.world.WriteSlot(c.text(0), data))
	})
	s.method("loadGame(slot: string): void", Writes, "Replaces the world with a saved one, in a fresh runtime, at the start of the next step.",
		func(c call) goja.Value { return c.done(c.world.LoadSlot(c.text(0))) })
	s.method("exists(slot: string): boolean", Reads, "Whether a slot holds anything.", func(c call) goja.Value {
		data, err := c.world.ReadSlot(c.text(0))
		c.check(err)
		return c.value(data != nil)
	})
	s.method("remove(slot: string): void", Writes, "Empties a slot.", func(c call) goja.Value { return c.done(c.world.RemoveSlot(c.text(0))) })
	s.method("list(): string[]", Reads, "Gives the slots in use.", func(c call) goja.Value {
		slots, err := c.world.Slots()
		c.check(err)
		return c.stringArray(slots)
	})
	return s
}

// refuseLoss is a replacer for JSON.stringify, which would write {} or null for these and say nothing.
func (c call) refuseLoss(member goja.FunctionCall) goja.Value {
	value := member.Argument(1)
	object, isObject := value.(*goja.Object)
	if isObject && (c.Kind(object) == MapObject || c.Kind(object) == SetObject) || goja.IsNaN(value) || goja.IsInfinity(value) {
		c.throwType("%s: JSON cannot hold %s, under the key %q", c.def.label, c.describe(value), member.Argument(0).String())
	}
	return value
}
