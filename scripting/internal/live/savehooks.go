package live

import (
	"errors"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/storage/diag"
)

// This file holds Save.version, and calls onBeforeSave and onAfterLoad for the engine.

const (
	onBeforeSave = "onBeforeSave"
	onAfterLoad  = "onAfterLoad"
)

// saveVersion is Save.version. It belongs to the code, so it goes with the runtime and with a reload that fails.
type saveVersion struct {
	number int
	isSet  bool
}

// SaveVersion gives Save.version.
func (r *Runtime) SaveVersion() int { return r.saveVersion.number }

func (h host) SetSaveVersion(number int) error {
	version := saveVersion{number: number, isSet: true}
	switch t := h.reloading; {
	case t == nil:
		h.saveVersion = version
	case t.root.name != "":
		return errors.New("it is the game's own number, which a mod cannot set")
	default:
		set(t, &h.saveVersion, version)
	}
	return nil
}

func (s *script) HasBeforeSave() bool { return s.saveHook(onBeforeSave, 0) != nil }

func (s *script) BeforeSave() error {
	if call := s.saveHook(onBeforeSave, 0); call != nil {
		s.kind.runtime.Run(s.context(), call, s.script.Object)
	}
	return nil
}

func (s *script) AfterLoad(version int) error {
	r, call := s.kind.runtime, s.saveHook(onAfterLoad, 1)
	switch {
	case call == nil:
	case version < r.saveVersion.number:
		s.migrate(func() { r.Run(s.context(), call, s.script.Object, r.VM.ToValue(version)) })
	default:
		r.Run(s.context(), call, s.script.Object, r.VM.ToValue(version))
	}
	return nil
}

// saveHook gives a hook that takes so many arguments, or nil.
//
// A game that is older than these hooks may have methods of its own by their names:
//
//	quickSave() { this.onBeforeSave(); Save.saveGame("quick"); }
//
// That must not run twice. So until a game sets Save.version, a method is its own
// if the game's code calls it, or if it needs arguments that the hook does not get.
func (s *script) saveHook(name string, arguments int64) goja.Callable {
	r := s.kind.runtime
	var method *goja.Object
	// Nearly every script lacks it, and this finds that out without running code.
	for holder := s.script.Object; holder != nil && holder.ExportType() != proxyType; holder = holder.Prototype() {
		if property, found := r.b.Objects.Property(holder, name); found {
			method, _ = property.Value.(*goja.Object)
			break
		}
	}
	if method == nil {
		return nil
	}
	call, isFunction := goja.AssertFunction(method)
	if !isFunction || r.saveVersion.isSet {
		return call
	}
	length, _ := r.b.Objects.Property(method, "length")
	switch {
	case goja.IsNumber(length.Value) && length.Value.ToInteger() > arguments:
		s.kind.warnOfOwnMethod(name, "it needs other arguments")
	case s.kind.module.root.usesMember(name):
		s.kind.warnOfOwnMethod(name, "the game uses it itself")
	default:
		return call
	}
	return nil
}

func (r *root) usesMember(name string) bool {
	for path, m := range r.modules {
		if m.version != nil && m.version.file.Members[name] > m.version.file.SuperMembers[name] && !strings.HasSuffix(path, ".test.ts") {
			return true
		}
	}
	return false
}

func (k *scriptType) warnOfOwnMethod(name, reason string) {
	k.runtime.warnOnce(diag.Warnf(k.place(), "%s.%s is not called as a hook, since %s; set Save.version to make it one, or else rename it", k.schema.Name, name, reason))
}

// warnOnce keeps a warning about a class from repeating for each of its instances.
func (r *Runtime) warnOnce(warning *diag.Diagnostic) {
	if !r.warned[warning.Message] {
		r.warned[warning.Message] = true
		r.options.World.Report(warning)
	}
}
