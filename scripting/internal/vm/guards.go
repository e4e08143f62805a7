package vm

import (
	"fmt"
	"math"
	"math/big"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// regExpTimeout is one for the whole process, because a pattern takes it on when it is compiled.
const regExpTimeout = time.Second

var slowRegExpMessage = fmt.Sprintf("a regular expression backtracked for longer than the limit of %v; look for nested repeats such as (a+)+", regExpTimeout)

func init() {
	if regexp2.DefaultMatchTimeout == math.MaxInt64 { // a host's own setting stands
		regexp2.DefaultMatchTimeout = regExpTimeout
	}
}

// guards stand in front of the built-ins that no interrupt stops, or that can
// end the process by recursing or by asking for too much memory at once.
type guards struct {
	*builtIns
	watchdog   *watchdog
	turns      turnTaker
	rangeError *goja.Object
	nothing    native // an empty script function

	maxElements, maxCharacters float64
	maxDepth                   int

	depth    int     // of the built-ins that recurse
	reserved float64 // bytes asked for in this call since the heap was last looked at
}

const (
	elementBytes  = 16
	maxBigIntBits = 1 << 24
)

var emptyFunction = goja.MustCompile("<guards>", "(function () {})", true)

func installGuards(standard *builtIns, w *watchdog) *guards {
	g := &guards{
		builtIns: standard, watchdog: w, rangeError: standard.object("RangeError"),
		maxElements: float64(w.limits.HeapBytes / 64), maxCharacters: float64(w.limits.HeapBytes / 8), maxDepth: w.limits.CallDepth,
	}
	g.nothing = g.evaluate(emptyFunction)
	if unit.Cooperative {
		g.turns.install(standard)
	}
	g.wrap(g.object("Error.prototype"), "toString", g.bounded)
	g.guardArrays()
	g.guardBuffers()
	g.guardStrings()
	g.guardJSON()
	g.guardBigInts()
	return g
}

func (b *builtIns) evaluate(function *goja.Program) native {
	value, err := b.vm.RunProgram(function)
	must(err)
	return value.Export().(native)
}

func (g *guards) refuse(format string, args ...any) {
	thrown, err := g.vm.New(g.rangeError, g.vm.ToValue(fmt.Sprintf(format, args...)))
	must(err)
	panic(thrown)
}

// poll lets an interrupt land, which it does only in script code.
func (g *guards) poll() {
	g.turns.offer()
	if g.watchdog.began.Load() == fired {
		invoke(g.nothing, goja.Undefined())
	}
}

func (g *guards) checkDepth(name string, depth int) {
	if depth > g.maxDepth {
		g.refuse("%s: the value contains itself, or is nested deeper than the limit of %d", name, g.maxDepth)
	}
}

func (g *guards) checkElements(name string, count float64) {
	if count > g.maxElements {
		g.refuse("%s: %.0f elements are more than the limit of %.0f", name, count, g.maxElements)
	}
}

func (g *guards) checkCharacters(name string, count float64) {
	if count > g.maxCharacters {
		g.refuse("%s: %.0f characters are more than the limit of %.0f for a string", name, count, g.maxCharacters)
	}
}

// reserve comes before an allocation, since a loop can make many between two of the watchdog's looks.
func (g *guards) reserve(name string, bytes float64) {
	heap := g.watchdog.heap
	if bytes > float64(heap.limit) {
		g.refuse("%s: %.0f bytes are more than the heap's limit of %d MiB", name, bytes, heap.limit>>20)
	}
	if !(bytes > 0) {
		return
	}
	if g.reserved += bytes; g.reserved < float64(heap.limit/16) {
		return
	}
	if g.reserved = 0; heap.size()+uint64(bytes) <= heap.ceiling.Load() {
		return
	}
	if live := collect(); live+uint64(bytes) > heap.ceiling.Load() {
		heap.ceiling.Store(heap.above(live))
		g.watchdog.fire(g.watchdog.began.Load(), heap.message())
		g.poll()
	}
}

// bounded limits a built-in that reaches itself again with no script in between, and so with no check of the call depth.
func (g *guards) bounded(name string, original native) native {
	return func(call goja.FunctionCall) goja.Value {
		g.depth++
		defer func() { g.depth-- }()
		g.checkDepth(name, g.depth)
		g.poll()
		return original(call)
	}
}

// checked runs check before each of the methods.
func (g *guards) checked(holder *goja.Object, names string, check func(name string, call goja.FunctionCall)) {
	g.wrap(holder, names, func(name string, original native) native {
		return func(call goja.FunctionCall) goja.Value {
			check(name, call)
			return original(call)
		}
	})
}

// sizeOf reads a count. It gives 0 for an object, whose conversion would run script twice.
func sizeOf(value goja.Value) float64 {
	if value != nil && (goja.IsNumber(value) || goja.IsString(value)) {
		return value.ToFloat()
	}
	return 0
}

func charactersOf(value goja.Value) float64 {
	if text, ok := value.(goja.String); ok {
		return float64(text.Length())
	}
	return 0
}

func (g *guards) guardStrings() {
	prototype := g.object("String.prototype")
	// Joining with + costs nothing until the result is read, so a string can be far larger than memory.
	g.checked(prototype, `at charAt charCodeAt codePointAt concat endsWith includes indexOf lastIndexOf match matchAll normalize
		replace replaceAll search slice startsWith substring toLowerCase toUpperCase trim trimEnd trimStart`,
		func(name string, call goja.FunctionCall) { g.checkCharacters(name, charactersOf(call.This)) })
	g.checked(prototype, "repeat padStart padEnd", func(name string, call goja.FunctionCall) {
		count := sizeOf(call.Argument(0))
		if name == "repeat" {
			count *= charactersOf(call.This)
		}
		g.checkCharacters(name, count)
		g.reserve(name, count)
	})
	g.checked(prototype, "split", func(name string, call goja.FunctionCall) {
		if g.checkCharacters(name, charactersOf(call.This)); goja.IsString(call.Argument(0)) && charactersOf(call.Argument(0)) == 0 {
			g.checkElements(name, charactersOf(call.This))
		}
	})
}

var powerOperator = goja.MustCompile("<guards>", "(function (a, b) { return a ** b; })", true)

func (g *guards) guardBigInts() {
	checkBits := func(name string, bits float64) {
		if bits > maxBigIntBits {
			g.refuse("%s: the result would have more than the limit of %d bits for a BigInt", name, maxBigIntBits)
		}
	}
	class := g.object("BigInt")
	g.checked(class, "asIntN asUintN", func(name string, call goja.FunctionCall) { checkBits(name, sizeOf(call.Argument(0))) })

	// The builder turns ** into a call of this, in files that use BigInts.
	power, key := g.evaluate(powerOperator), invoke(g.function("Symbol.for"), nil, g.vm.ToValue("filbert.power")).(*goja.Symbol)
	must(class.DefineDataPropertySymbol(key, g.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		if goja.IsBigInt(call.Argument(0)) && goja.IsBigInt(call.Argument(1)) {
			exponent, _ := call.Argument(1).Export().(*big.Int).Float64()
			checkBits("**", float64(max(call.Argument(0).Export().(*big.Int).BitLen()-1, 0))*exponent)
		}
		return power(call)
	}), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
}
