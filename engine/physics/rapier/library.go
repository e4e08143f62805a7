// Package rapier is a physics back end with full rigid-body dynamics: spin,
// joints and continuous collision. It runs the WebAssembly build of Rapier that
// the project has installed from npm, so it needs no cgo.
package rapier

import (
	"context"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero"

	"github.com/filbert/filbert/engine/physics"
)

// Options configures Load. The zero value is ready to use.
type Options struct {
	// CacheDir keeps the compiled code between runs. The default is filbert/rapier
	// in os.UserCacheDir. If it cannot be written, every Load compiles.
	CacheDir string
	// Notify, if set, is told before a compile that is not cached, which takes seconds.
	Notify func(message string)
}

// Library is Rapier compiled for this machine. It is safe for concurrent use.
type Library struct {
	runtime wazero.Runtime
	cache   wazero.CompilationCache // may be nil
	module  wazero.CompiledModule
}

// Load finds Rapier's npm package in projectDir or a folder above it, and compiles
// it. If it is missing or of another version, the error gives the command to run.
func Load(projectDir string, options Options) (*Library, error) {
	installed, err := findPackage(projectDir)
	if err != nil {
		return nil, err
	}
	library, err := compile(installed.wasm, options)
	if err != nil {
		return nil, installed.damaged(err)
	}
	return library, nil
}

// New makes an empty world with a gravity of (0, -9.81, 0), which also implements
// physics.Joints. Worlds share nothing, so each may run on its own goroutine.
//
// If Rapier fails, that world's Step returns the error from then on, and its
// queries find nothing.
func (l *Library) New() (physics.Backend, error) {
	w := newWorld(newInstance(l.runtime, l.module))
	if w.err != nil {
		return nil, errors.Join(fmt.Errorf("cannot make a physics world: %w", w.err), w.Close())
	}
	return w, nil
}

// Close frees the library and ends its worlds, none of which may be in use.
func (l *Library) Close() error {
	err := l.runtime.Close(context.Background())
	if l.cache != nil {
		err = errors.Join(err, l.cache.Close(context.Background()))
	}
	return err
}
