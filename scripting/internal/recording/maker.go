package recording

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
)

// Maker says what made a recording. Version 1 does not say.
type Maker struct {
	// CPU is Go's name for the architecture. Sines and powers differ in their last bits from one to another.
	CPU string `json:"cpu,omitempty"`
	// Filbert is the version of this module.
	Filbert string `json:"filbert,omitempty"`
}

// ThisMaker describes the running program.
var ThisMaker = sync.OnceValue(func() Maker { return Maker{CPU: runtime.GOARCH, Filbert: moduleVersion()} })

// moduleVersion gives what Go stamped on the program, which for a build from a checkout names the commit.
func moduleVersion() string {
	const unknown = "(devel)"
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return unknown
	}
	thisPackage := reflect.TypeFor[Maker]().PkgPath()
	for _, module := range append([]*debug.Module{&build.Main}, build.Deps...) {
		if !strings.HasPrefix(thisPackage, module.Path+"/") {
			continue
		}
		if module.Replace != nil {
			module = module.Replace
		}
		if module.Version != "" {
			return module.Version
		}
	}
	return unknown
}

// Unlike gives the parts of m that are known, and are not as in other.
func (m Maker) Unlike(other Maker) Maker {
	if m.CPU == other.CPU {
		m.CPU = ""
	}
	if m.Filbert == other.Filbert {
		m.Filbert = ""
	}
	return m
}
