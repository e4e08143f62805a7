package vm

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
)

// heapGauge follows the process's heap, since goja cannot say what one runtime holds.
//
// A paused script's hoard usually stays reachable. So the ceiling moves up each
// time it is passed, and only further growth is a new fault.
type heapGauge struct {
	limit   uint64
	ceiling atomic.Uint64
	leak    atomic.Int32
}

// The stages of finding a script that hoards a little in each of many calls.
const (
	noLeak = iota
	metering
	confirmed
)

const (
	heapObjects   = "/memory/classes/heap/objects:bytes"
	heapLive      = "/gc/heap/live:bytes"
	heapAllocated = "/gc/heap/allocs:bytes"
)

func measure(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// collect gives the size of the heap without its garbage.
func collect() uint64 {
	runtime.GC()
	return measure(heapLive)
}

func newHeapGauge(limit uint64) *heapGauge {
	h := &heapGauge{limit: limit}
	h.ceiling.Store(limit)
	if live := measure(heapLive); live > limit { // no script of this runtime did that
		h.ceiling.Store(h.above(live))
	}
	return h
}

func (h *heapGauge) above(live uint64) uint64 { return max(live+h.limit/4, h.limit) }

// size includes garbage.
func (h *heapGauge) size() uint64 {
	size := measure(heapObjects)
	h.noteSize(size)
	return size
}

// noteSize forgets past trouble once the heap is small again.
func (h *heapGauge) noteSize(size uint64) {
	if size < h.limit/2 {
		h.ceiling.Store(h.limit)
		h.leak.Store(noLeak)
	}
}

// passed reports whether the live heap is over the ceiling, and moves the ceiling to suit.
func (h *heapGauge) passed(live uint64) bool {
	ceiling := h.ceiling.Load()
	if live > ceiling || h.above(live) < ceiling {
		h.ceiling.Store(h.above(live))
	}
	return live > ceiling
}

func (h *heapGauge) suspectLeak() {
	if !h.leak.CompareAndSwap(noLeak, metering) {
		h.leak.Store(confirmed)
	}
}

// startMetering gives the bytes allocated so far, or 0 if no leak is suspected.
func (h *heapGauge) startMetering() uint64 {
	if h.leak.Load() == noLeak {
		return 0
	}
	return measure(heapAllocated)
}

func (h *heapGauge) message() string {
	return fmt.Sprintf("the heap grew past its limit of %d MiB while this script ran", h.limit>>20)
}

// tally is what each script type has allocated since a leak was suspected.
type tally map[string]*share

type share struct {
	bytes  uint64
	latest seam.Context
}

// meter charges a call to its script. Once the leak is confirmed, the script that has allocated most is paused.
func (m *Machine) meter(context seam.Context, before uint64) {
	heap := m.watchdog.heap
	if before == 0 {
		m.tally = nil
		return
	}
	if context.Script == nil || context.Script.Instance == nil {
		return
	}
	if m.tally == nil {
		m.tally = tally{}
	}
	name := context.Script.Instance.TypeName()
	if m.tally[name] == nil {
		m.tally[name] = &share{}
	}
	most := m.tally[name]
	most.bytes, most.latest = most.bytes+measure(heapAllocated)-before, context
	if !heap.leak.CompareAndSwap(confirmed, noLeak) {
		return
	}
	for _, other := range m.tally {
		if other.bytes > most.bytes {
			most = other
		}
	}
	if m.tally = nil; most.bytes >= heap.limit/16 { // or else the growth is the host's
		most.latest.Origin = engine.NoHook
		m.blame(most.latest, runaway{m.located(fmt.Sprintf("the heap keeps growing past its limit of %d MiB, and this script allocates the most", heap.limit>>20), nil)}, nil)
	}
}
