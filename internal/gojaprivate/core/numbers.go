package core

import (
	"math"
	"unsafe"

	"github.com/dop251/goja"
)

// goja keeps a number as an int if it is whole, within ±2⁵³ and not -0, and otherwise as a float,
// with one pattern of bits for NaN. That is its *usual* form. A few of its operations give another,
// such as 1 as a float, and a script can tell: a Map takes that for a different key.

// MaxInteger is the largest number that goja keeps as an int.
const MaxInteger = 1 << 53

// parts is an interface value taken apart. Two have the same kind if they are of one interface and hold one type.
type parts struct{ kind, data unsafe.Pointer }

func partsOf(value goja.Value) parts { return *(*parts)(unsafe.Pointer(&value)) }

// Number reads a number that is in its usual form, so that [Boxes.Box] would give the same back.
func Number(value goja.Value) (number float64, ok bool) {
	switch boxed := partsOf(value); boxed.kind {
	case kinds.integer:
		whole := *(*int64)(boxed.data)
		return float64(whole), uint64(whole+MaxInteger) <= 2*MaxInteger
	case kinds.float:
		number = *(*float64)(boxed.data)
		fraction := number - float64(int64(number))
		return number, fraction < 0 || fraction > 0 || isUsualFloat(number)
	}
	return 0, false
}

func isUsualFloat(number float64) bool {
	if math.IsNaN(number) {
		return math.Float64bits(number) == math.Float64bits(math.NaN())
	}
	_, whole := asInteger(number)
	return !whole
}

func asInteger(number float64) (int64, bool) {
	whole := int64(number)
	return whole, float64(whole) == number && uint64(whole+MaxInteger) <= 2*MaxInteger && (whole != 0 || !math.Signbit(number))
}

// Boxes makes goja's values of numbers. Each needs a word on the heap, so it allocates them in batches.
// A batch is small, since one number that lasts keeps it all.
type Boxes struct {
	batch *[16]uint64
	left  int
}

const lowestCached = -128

var cachedIntegers [1024]goja.Value

// Box gives a number in its usual form.
func (b *Boxes) Box(number float64) goja.Value {
	boxed, bits := parts{kind: kinds.float}, math.Float64bits(number)
	if whole, ok := asInteger(number); ok {
		if index := uint64(whole - lowestCached); index < uint64(len(cachedIntegers)) {
			return cachedIntegers[index]
		}
		boxed.kind, bits = kinds.integer, uint64(whole)
	} else if math.IsNaN(number) {
		return goja.NaN()
	}
	if b.left == 0 {
		b.batch = new([16]uint64)
		b.left = len(b.batch)
	}
	b.left--
	b.batch[b.left] = bits
	boxed.data = unsafe.Pointer(&b.batch[b.left])
	return *(*goja.Value)(unsafe.Pointer(&boxed))
}

// True and False are goja's booleans.
var (
	True  goja.Value
	False goja.Value
)

// IsFalse is a faster `value == False`.
func IsFalse(value goja.Value) bool {
	boxed := partsOf(value)
	return boxed.kind == kinds.boolean && !*(*bool)(boxed.data)
}

type importedString struct {
	S       string
	U       []uint16 // nil if it is all ASCII
	Scanned bool
}

// ASCII reads a string that goja knows to have no other characters.
func ASCII(value goja.Value) (text Name, ok bool) {
	switch boxed := partsOf(value); boxed.kind {
	case kinds.ascii:
		return *(*Name)(boxed.data), true
	case kinds.imported:
		imported := (*importedString)(boxed.data)
		return Name(imported.S), imported.Scanned && imported.U == nil
	}
	return "", false
}
