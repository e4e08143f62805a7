package core

import (
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
)

// sampler is how goja's profiler asks one machine for a sample.
type sampler struct {
	Req, Finished int32
	Start, Stop   time.Time
	NumFrames     int
	Frames        [64]goja.StackFrame
}

const (
	sampleWanted = 1
	sampleReady  = 2
)

// IsSampled reports whether goja's profiler is watching this machine.
func (vm *VM) IsSampled() bool { return vm.ProfTracker != nil }

// OfferSample gives the profiler a sample at an instruction of the running function, if it is waiting for one.
func (vm *VM) OfferSample(pc int) {
	s := vm.ProfTracker
	if s == nil || atomic.LoadInt32(&s.Req) != sampleWanted {
		return
	}
	was := vm.PC
	vm.PC = pc
	s.Stop, s.NumFrames = time.Now(), len(vm.R.CaptureCallStack(len(s.Frames), s.Frames[:0]))
	vm.PC = was
	atomic.CompareAndSwapInt32(&s.Req, sampleWanted, sampleReady)
}
