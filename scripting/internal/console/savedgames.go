package console

// These commands write and load saved games.

import (
	"os"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage/diag"
)

func (c *Console) save(name string) error {
	path, err := c.pathToSave(name)
	if err != nil {
		return err
	}
	if err := c.World.SaveGame(path); err != nil {
		return err
	}
	// That is allowed, since a saved game can be played as a scene.
	if strings.HasSuffix(strings.ToLower(path), sceneSuffix) {
		c.World.Report(diag.Warnf(diag.Place{}, "%s is named like a scene, but is a saved game: its scripts start with restored true, and its prefabs are expanded", name))
	}
	c.Note("saved " + name)
	return nil
}

func (c *Console) load(args string) error {
	name, update := c.cutUpdate(args)
	path, err := c.pathToLoad(name)
	if err != nil {
		return err
	}
	if !c.playing() {
		// A mistyped name must not start the game.
		if _, err := os.Stat(path); err != nil {
			return err
		}
		if err := c.World.Play(); err != nil {
			return err
		}
	}
	if err := c.World.LoadGameWith(path, engine.LoadOptions{Update: update}); err != nil {
		return err
	}
	c.Note("loaded " + name)
	return nil
}

// cutUpdate takes the word "update" off the end of a file's name, unless there is a file with that whole name.
func (c *Console) cutUpdate(args string) (name string, update bool) {
	words := strings.Fields(args)
	if len(words) < 2 || words[len(words)-1] != "update" {
		return args, false
	}
	if path, err := c.pathOf(args); err == nil {
		if _, err := os.Stat(path); err == nil {
			return args, false
		}
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(args), "update")), true
}
