package glue

import (
	"errors"
	"fmt"
	"math"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/savefile"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// saveCalls stop the script's clock, since a large game or a slow disk is no endless loop.
func saveCalls() *category {
	s := &category{Name: "Save", Exported: "Save", Form: calls.NamespaceForm, Doc: "Named slots in the save folder. A slot holds either data or a whole game."}
	s.Method("write(slot: string, data: unknown): void", gate.Writes, "Stores what JSON.stringify makes of a value.", func(c call, slot, data arg) goja.Value {
		encoded, err := c.Stringify(goja.Undefined(), c.Objects.NewRecord("version", savefile.DataVersion, "data", data.Value), refuseLoss(c))
		if err != nil {
			panic(err) // goja throws it again, as it was
		}
		defer c.StopClock()()
		root, err := jsonc.Parse(c.Text(slot), []byte(encoded.String()))
		c.Check(err)
		if limit := c.World.Options().Limits.ValueDepth; storage.Depth(root)-1 > limit {
			c.Fail(fmt.Errorf("the data is nested deeper than the limit of %d", limit))
		}
		return c.Done(c.World.WriteSlot(c.Text(slot), jsonc.Format(root)))
	})
	s.Method("read<T = unknown>(slot: string, fallback: T): T", gate.Reads, "Gives what write stored, or the fallback if the slot is empty.", func(c call, slot, fallback arg) goja.Value {
		defer c.StopClock()()
		data, err := c.World.ReadSlot(c.Text(slot))
		c.Check(err)
		if data == nil {
			return fallback.Value
		}
		root, err := jsonc.Parse(c.Text(slot)+".json", data)
		c.Check(err)
		switch version, _ := root.Get("version").Float(); {
		case root.Get("entities") != nil:
			c.Fail(fmt.Errorf("the slot %q holds a whole game; use Save.loadGame", c.Text(slot)))
		case version > savefile.DataVersion:
			c.Fail(fmt.Errorf("the slot %q has format version %v, newer than this Filbert reads (%d)", c.Text(slot), version, savefile.DataVersion))
		case root.Get("data") == nil:
			return fallback.Value
		}
		return c.Values.FromJSON(root.Get("data"))
	})
	s.Method("saveGame(slot: string): void", gate.Writes, "Stores every entity and @field value, the clock and the random state.", func(c call, slot arg) goja.Value {
		defer c.StopClock()()
		data, err := c.World.SavedGame()
		c.Check(err)
		return c.Done(c.World.WriteSlot(c.Text(slot), data))
	})
	s.Method("loadGame(slot: string, options?: LoadGameOptions): void", gate.Writes,
		"Replaces the world with a saved one, in a fresh runtime, at the start of the next step.",
		func(c call, slot, options arg) goja.Value {
			defer c.StopClock()()
			var load engine.LoadOptions
			// Anything but an object is ignored, so that `slots.forEach(Save.loadGame)` works.
			if _, isObject := options.Value.(*goja.Object); isObject {
				load.Update = c.OptionalFlag(c.Options(options, "update").Get("update"))
			}
			return c.Done(c.World.LoadSlotWith(c.Text(slot), load))
		})
	s.Setting("version: number", "The game's own number for its saves, which onAfterLoad is given. Set it at a file's top level. It starts as 0.", getSaveVersion, setSaveVersion)
	s.Method("exists(slot: string): boolean", gate.Reads, "Whether a slot holds anything.", func(c call, slot arg) goja.Value {
		defer c.StopClock()()
		exists, err := c.World.SlotExists(c.Text(slot))
		c.Check(err)
		return c.Result(exists)
	})
	s.Method("remove(slot: string): void", gate.Writes, "Empties a slot.", func(c call, slot arg) goja.Value {
		defer c.StopClock()()
		return c.Done(c.World.RemoveSlot(c.Text(slot)))
	})
	s.Method("list(): string[]", gate.Reads, "Gives the slots in use.", func(c call) goja.Value {
		defer c.StopClock()()
		slots, err := c.World.Slots()
		c.Check(err)
		return objects.ArrayOf(c.Objects, slots, func(slot string) goja.Value { return c.Result(slot) })
	})
	return s
}

func getSaveVersion(c call) goja.Value {
	if host, ok := c.Host.(calls.SaveVersioner); ok {
		return c.Result(host.SaveVersion())
	}
	return c.Result(0)
}

func setSaveVersion(c call, value arg) {
	number := c.Finite(value)
	if number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
		c.Wrong(value, "a whole number from 0 to 2147483647")
	}
	host, ok := c.Host.(calls.SaveVersioner)
	if !ok {
		c.Fail(errors.New("this host does not keep it"))
	}
	c.Check(host.SetSaveVersion(int(number)))
}

// refuseLoss gives a replacer for JSON.stringify that throws for a Map, a Set, NaN
// and the infinities. Without it, those are written as {} or null, and nothing is said.
func refuseLoss(c call) goja.Value {
	return c.VM.ToValue(func(member goja.FunctionCall) goja.Value {
		key, value := member.Argument(0), member.Argument(1)
		isCollection := c.Objects.As(value, objects.MapObject) != nil || c.Objects.As(value, objects.SetObject) != nil
		if isCollection || goja.IsNaN(value) || goja.IsInfinity(value) {
			c.FailType("JSON cannot hold %s, under the key %q", c.Printer.Describe(value), key.String())
		}
		return value
	})
}
