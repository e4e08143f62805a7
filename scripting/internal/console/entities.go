package console

// These commands change the scene's entities.

import (
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/storage/jsonc"
)

func (c *Console) duplicate(entity string) error {
	if entity == "" {
		return ErrUsage
	}
	return c.World.Apply(engine.Edit{Op: engine.EditDuplicate, Entity: entity})
}

func (c *Console) reparent(args string) error {
	if args == "" {
		return ErrUsage
	}
	edit := engine.Edit{Op: engine.EditReparent, Entity: args, ForKeep: true}
	if entity, parent, found := strings.Cut(args, " under "); found && c.World.Find(args) == nil {
		edit.Entity, edit.Value = strings.TrimSpace(entity), jsonc.NewString(strings.TrimSpace(parent))
	}
	return c.World.Apply(edit)
}

func (c *Console) discard(entity string) error {
	before := c.World.TunedCount()
	err := c.World.Apply(engine.Edit{Op: engine.EditDiscard, Entity: entity})
	if err == nil {
		c.Note("discarded " + plural.Count(before-c.World.TunedCount(), "change"))
	}
	return err
}

func (c *Console) canUndo() bool {
	undo, _ := c.World.UndoCounts()
	return undo > 0
}

func (c *Console) canRedo() bool {
	_, redo := c.World.UndoCounts()
	return redo > 0
}

func (c *Console) undo(string) error {
	what, err := c.World.Undo()
	if err == nil {
		c.Note("undid " + what)
	}
	return err
}

func (c *Console) redo(string) error {
	what, err := c.World.Redo()
	if err == nil {
		c.Note("redid " + what)
	}
	return err
}
