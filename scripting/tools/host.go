package tools

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

// The physics back ends that every host has.
const (
	arcadePhysics = "arcade"
	noPhysics     = "none"
)

// host is the program that the commands run in. A command gets its scripting.Options
// from here and nowhere else, so that none can forget what the host has added.
type host struct {
	Options
	// isPlain is true if the program is for any project, and so knows nothing of a game's own Go.
	isPlain   bool
	hasMuJoCo bool // it has been added to the registries
}

func newHost(options Options) *host {
	if options.Name == "" && len(os.Args) > 0 {
		options.Name = strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	}
	isPlain := options.Name == "sandbox" || options.Scripting.Calls == nil && options.Scripting.Natives == nil
	return &host{Options: options, isPlain: isPlain}
}

// optionsFor gives the host's options for the project in dir.
func (h *host) optionsFor(dir string, mods []string, mujocoLibrary string) (scripting.Options, error) {
	if h.MuJoCo != nil && !h.hasMuJoCo { // a debugger whose launch has failed may try again
		h.Scripting.Natives = cmp.Or(h.Scripting.Natives, &engine.Registry{})
		h.Scripting.Calls = cmp.Or(h.Scripting.Calls, &glue.Registry{})
		if err := h.MuJoCo(h.Scripting.Natives, h.Scripting.Calls, mujocoLibrary); err != nil {
			return scripting.Options{}, err
		}
		h.hasMuJoCo = true
	}
	options := h.Scripting
	options.Dir, options.Files, options.Bundle, options.Watch = dir, nil, nil, false
	options.Mods = slices.Concat(options.Mods, mods)
	return options, nil
}

// ownPhysics names the back end of the host's scripting.Options, as a recording does.
func (h *host) ownPhysics() string {
	switch {
	case h.Scripting.NoPhysics:
		return noPhysics
	case h.Scripting.Physics != nil:
		return cmp.Or(h.Scripting.PhysicsName, "custom")
	}
	return arcadePhysics
}

// physicsNames lists what --physics takes.
func (h *host) physicsNames() []string {
	names := slices.AppendSeq([]string{arcadePhysics, h.ownPhysics()}, maps.Keys(h.Physics))
	names = slices.DeleteFunc(names, func(name string) bool { return name == noPhysics })
	slices.Sort(names)
	return append(slices.Compact(names), noPhysics)
}

// usePhysics puts the back end of that name into options. It gives the library that it loaded, if it needed one.
func (h *host) usePhysics(name string, options *scripting.Options, dir string, notify func(string)) (PhysicsLibrary, error) {
	load := h.Physics[name]
	switch {
	case h.Scripting.Physics != nil && name == h.ownPhysics():
		return nil, nil
	case load == nil:
		options.Physics, options.NoPhysics = nil, name == noPhysics
		return nil, nil
	}
	library, err := load(dir, notify)
	if err != nil {
		return nil, err
	}
	options.Physics, options.PhysicsName, options.NoPhysics = library.New, name, false
	return library, nil
}

// flagVariables fills in each ${name} in the tags of the flags.
func (h *host) flagVariables() kong.Vars {
	names := h.physicsNames()
	last := len(names) - 1
	project := "the project here, or else ./scripts"
	if h.Scripting.Dir != "" {
		project = "the game's own"
	}
	return kong.Vars{
		"budget":       cmp.Or(max(h.Scripting.Limits.Budget, 0), time.Second).String(),
		"physics":      h.ownPhysics(),
		"physicsEnum":  strings.Join(names, ","),
		"physicsNames": strings.Join(names[:last], ", ") + " or " + names[last],
		"project":      project,
	}
}
