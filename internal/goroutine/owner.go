package goroutine

import (
	"sync/atomic"
	"unsafe"
)

// Owner knows the one goroutine that may use something. The zero Owner has none. Only IsCaller is for other goroutines.
//
// A host may call a callback for each tile of a map, and [ID] costs fifty times what that does. So while
// the owner is known to be busy, between Enter and Leave, the places on its stack from which it has asked
// are remembered. Another goroutine could be at one of them only if Go had just given it that very stack.
type Owner struct {
	id     atomic.Uint64
	busy   atomic.Int32
	places [13]atomic.Uintptr
}

// Claim makes the caller the owner.
func (o *Owner) Claim() {
	o.id.Store(ID())
	for i := range o.places {
		o.places[i].Store(0)
	}
}

// Claimed reports whether there is an owner.
func (o *Owner) Claimed() bool { return o.id.Load() != 0 }

// Enter begins a stretch in which the owner will ask often. Stretches may nest.
func (o *Owner) Enter() { o.busy.Add(1) }

// Leave ends what Enter began.
func (o *Owner) Leave() { o.busy.Add(-1) }

// IsCaller reports whether the calling goroutine is the owner.
func (o *Owner) IsCaller() bool {
	var local byte
	place := uintptr(unsafe.Pointer(&local))
	known := &o.places[place%uintptr(len(o.places))]
	if o.busy.Load() > 0 && known.Load() == place {
		return true
	}
	if ID() != o.id.Load() {
		return false
	}
	if uintptr(unsafe.Pointer(&local)) == place { // or the stack has just moved
		known.Store(place)
	}
	return true
}
