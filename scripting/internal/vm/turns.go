package vm

import (
	"runtime"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// turnTaker lets the watchdog's goroutine run now and then, where Go would not: see [unit.Cooperative].
type turnTaker struct{ last time.Time }

// offer does nothing on any other platform.
func (t *turnTaker) offer() {
	if unit.Cooperative && time.Since(t.last) >= time.Millisecond {
		runtime.Gosched()
		t.last = time.Now()
	}
}

var declareTurn = sync.OnceValues(unit.DeclareTurn)

// install gives the loops of compiled code the function that they call.
func (t *turnTaker) install(b *builtIns) {
	declaration, err := declareTurn()
	must(err)
	invoke(b.evaluate(declaration), goja.Undefined(), b.vm.ToValue(func(goja.FunctionCall) goja.Value {
		t.offer()
		return goja.Undefined()
	}))
}
