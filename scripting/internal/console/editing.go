package console

// These commands change the running code and its fields.

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

func (c *Console) reload(args string) error {
	// A reload reports its own errors.
	switch args {
	case "":
		_ = c.World.Reload()
	case "full":
		_ = c.World.ReloadFull()
	default:
		return ErrUsage
	}
	return nil
}

func (c *Console) restart(script string) error {
	if script == "" {
		return ErrUsage
	}
	edit := engine.Edit{Op: engine.EditRestart, Script: script}
	// A mod's name may have a dot in it, and a class's cannot.
	if dot := strings.LastIndex(script, "."); dot > strings.LastIndex(script, "/") {
		edit.Script, edit.Field = script[:dot], script[dot+1:]
	}
	return c.World.Apply(edit)
}

// setArgs matches ENTITY.SCRIPT.FIELD JSON. An entity's name may hold spaces and dots, and so may the value.
var setArgs = regexp.MustCompile(`(?s)^(.+?)\.([^.\s"]+)\.([^.\s"]+)\s+(.+)$`)

func (c *Console) set(args string) error {
	parts := setArgs.FindStringSubmatch(args)
	if parts == nil {
		return ErrUsage
	}
	entity, script, field, text := parts[1], parts[2], parts[3], parts[4]
	value, err := jsonc.Parse("", []byte(text))
	if err != nil {
		return fmt.Errorf("the value is not JSON: %s", diag.From(err)[0].Message)
	}
	// `.set Hero.Player.velocity.x 1` reads as the entity "Hero.Player". If there is only a "Hero", a member was meant.
	if dot := strings.LastIndex(entity, "."); dot > 0 && c.World.Find(entity) == nil && c.World.Find(entity[:dot]) != nil {
		return fmt.Errorf(".set takes a whole field, not a member: give %s.%s all its JSON", entity, script)
	}
	return c.World.Apply(engine.Edit{Op: engine.EditSetField, Entity: entity, Script: script, Field: field, Value: value})
}

// memberArgs matches ENTITY.SCRIPT.MEMBER.
var memberArgs = regexp.MustCompile(`^(.+)\.([^.\s]+)\.([^.\s]+)$`)

// onMember gives the command for an edit of one field or method.
func onMember(op engine.EditOp) action {
	return func(c *Console, args string) error {
		parts := memberArgs.FindStringSubmatch(args)
		if parts == nil {
			return ErrUsage
		}
		return c.World.Apply(engine.Edit{Op: op, Entity: parts[1], Script: parts[2], Field: parts[3]})
	}
}

func (c *Console) hasTuned() bool { return c.World.TunedCount() > 0 }

func (c *Console) keep(string) error {
	onlyFields := len(c.World.UnkeptChanges("")) == 0
	kept, err := c.World.Keep()
	switch {
	case kept > 0 && !onlyFields:
		c.Note("kept " + plural.Count(kept, "change"))
	case kept > 0:
		c.Note(fmt.Sprintf("kept %d tuned value(s)", kept))
	case err == nil:
		c.Note("kept 0 tuned value(s): none is waiting")
	}
	return err
}
