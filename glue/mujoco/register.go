// Package mujoco gives a game the "mujoco" component, which simulates an MJCF
// model, and gives its scripts the MuJoCo calls.
package mujoco

import (
	"cmp"
	"errors"
	"os"
	"sync"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/mujoco"
	"github.com/filbert/filbert/glue"
)

// name is that of both the component and the system.
const name = "mujoco"

// Component is the "mujoco" component. Each body of the model moves the descendant entity of the same name.
type Component struct {
	Model string `field:"model,asset" doc:"An MJCF file of the project."`
}

// Register adds the component, its system and the calls. library is the path of
// libmujoco, or "" for $FILBERT_MUJOCO. It is loaded when a model first needs it.
func Register(natives *engine.Registry, calls *glue.Registry, library string) error {
	open := sync.OnceValues(func() (*mujoco.Library, error) {
		path := cmp.Or(library, os.Getenv("FILBERT_MUJOCO"))
		if path == "" {
			return nil, errors.New("the MuJoCo library is missing: install libmujoco " + mujoco.Version + ", and give its path in FILBERT_MUJOCO or with --mujoco")
		}
		return mujoco.Open(path)
	})
	if err := natives.AddComponent(name, &Component{}); err != nil {
		return err
	}
	natives.AddSystem(name, func(world *engine.World) engine.System {
		return &system{world: world, open: open, rigs: map[*engine.Entity]*rig{}}
	})
	return calls.Add(allCalls()...)
}
