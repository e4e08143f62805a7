package loader

import "slices"

// SetAside does for the runtime what [engine.World.SetAside] does for the run. Its results come after the world's.
func (s scripts) SetAside() (putBack, discard func()) {
	runtime, loaded, debugger, standsIn := s.runtime, slices.Clone(s.loaded), s.debugger, s.standsIn
	putDebuggerBack := func() {}
	if debugger != nil {
		putDebuggerBack = debugger.SetAside()
	}
	s.runtime = nil
	putBack = func() {
		s.dropRuntime()
		s.runtime, s.debugger, s.standsIn = runtime, debugger, standsIn
		copy(s.loaded, loaded)
		putDebuggerBack()
	}
	discard = func() {
		if runtime != nil {
			runtime.Close()
		}
	}
	return putBack, discard
}
