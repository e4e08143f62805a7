package console

// These commands write and load saved games.

import (
	"os"
)

func (c *Console) save(name string) error {
	path, err := c.pathToSave(name)
	if err != nil {
		return err
	}
	if err := c.World.SaveGame(path); err != nil {
		return err
	}
	c.Note("saved " + name)
	return nil
}

func (c *Console) load(name string) error {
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
	if err := c.World.LoadGame(path); err != nil {
		return err
	}
	c.Note("loaded " + name)
	return nil
}
