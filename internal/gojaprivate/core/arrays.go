package core

import (
	"math"
	"unsafe"

	"github.com/dop251/goja"
)

// arrayObject is an array that is not sparse. A hole is nil.
type arrayObject struct {
	Base                     baseObject
	Values                   []goja.Value
	Length                   uint32
	ObjCount, PropValueCount int
	LengthProp               valueProperty
}

func asArray(o *goja.Object) *arrayObject {
	if self := implementationOf(o); self.kind == kinds.array {
		return (*arrayObject)(self.data)
	}
	return nil
}

// Length gives that of an array, and false for any other object.
func Length(o *goja.Object) (uint32, bool) {
	if array := asArray(o); array != nil {
		return array.Length, true
	}
	return 0, false
}

// Element gives where an array keeps an ordinary element, to read or to assign at once. It is nil for any other.
func Element(o *goja.Object, index int) *goja.Value {
	if array := asArray(o); array != nil && uint(index) < uint(len(array.Values)) {
		if element := &array.Values[index]; *element != nil && asProperty(*element) == nil {
			return element
		}
	}
	return nil
}

// iteration is one for…of or for…in that is running.
type iteration struct {
	Val         goja.Value
	F           unsafe.Pointer
	Iter, Aiter *iteratorRecord
}

type iteratorRecord struct {
	Iterator *goja.Object
	Next     unsafe.Pointer
	NextRes  unsafe.Pointer // nil unless Next is the built-in one for Iterator
}

type arrayIterator struct {
	Base    baseObject
	Obj     *goja.Object
	NextIdx int64
	Kind    int
}

// Advance moves the innermost for…of on, if what comes next is an ordinary element of an array. Otherwise it does nothing.
func (vm *VM) Advance() bool {
	const ofValues = 1
	loop := &vm.IterStack[len(vm.IterStack)-1]
	record := loop.Iter
	if record.Iterator == nil || record.NextRes == nil {
		return false
	}
	if len(vm.TryStack) == cap(vm.TryStack) { // goja's own step makes the room that closing the loop needs; see ReserveTries
		return false
	}
	self := implementationOf(record.Iterator)
	if self.kind != kinds.arrayIterator {
		return false
	}
	iterator := (*arrayIterator)(self.data)
	if iterator.Obj == nil || iterator.Kind != ofValues || iterator.NextIdx > math.MaxInt32 {
		return false
	}
	element := Element(iterator.Obj, int(iterator.NextIdx))
	if element == nil {
		return false
	}
	loop.Val = *element
	iterator.NextIdx++
	return true
}

// Current gives what the innermost for…of or for…in has come to.
func (vm *VM) Current() goja.Value { return vm.IterStack[len(vm.IterStack)-1].Val }

type typedArray struct {
	Base                     baseObject
	ViewedArrayBuf           *arrayBuffer
	DefaultCtor              *goja.Object
	Length, Offset, ElemSize int
	TypedArray               parts // a pointer to the bytes, whose kind says what they are
}

type arrayBuffer struct {
	Base     baseObject
	Detached bool
	Data     []byte
}

// typedElement gives the address of an element of a typed array, with the array's kind. That is nil if there is no such element.
func typedElement(o *goja.Object, index int) parts {
	self := implementationOf(o)
	if self.kind != kinds.typedArray {
		return parts{}
	}
	array := (*typedArray)(self.data)
	if uint(index) >= uint(array.Length) || array.ViewedArrayBuf.Detached {
		return parts{}
	}
	bytes := *(*[]byte)(array.TypedArray.data)
	return parts{array.TypedArray.kind, unsafe.Pointer(&bytes[(array.Offset+index)*array.ElemSize])}
}

// TypedNumber reads an element of one of the common kinds of typed array.
func TypedNumber(o *goja.Object, index int) (float64, bool) {
	switch element := typedElement(o, index); element.kind {
	case kinds.float64s:
		return *(*float64)(element.data), true
	case kinds.float32s:
		return float64(*(*float32)(element.data)), true
	case kinds.int32s:
		return float64(*(*int32)(element.data)), true
	case kinds.uint32s:
		return float64(*(*uint32)(element.data)), true
	case kinds.int16s:
		return float64(*(*int16)(element.data)), true
	case kinds.uint16s:
		return float64(*(*uint16)(element.data)), true
	case kinds.int8s:
		return float64(*(*int8)(element.data)), true
	case kinds.uint8s:
		return float64(*(*uint8)(element.data)), true
	}
	return 0, false
}

// SetTypedNumber is the reverse of TypedNumber. It leaves NaN and very large numbers to goja, and reports false.
func SetTypedNumber(o *goja.Object, index int, number float64) bool {
	if !(math.Abs(number) <= MaxInteger) {
		return false
	}
	switch element := typedElement(o, index); element.kind {
	case kinds.float64s:
		*(*float64)(element.data) = number
	case kinds.float32s:
		*(*float32)(element.data) = float32(number)
	case kinds.int32s, kinds.uint32s:
		*(*int32)(element.data) = int32(int64(number))
	case kinds.int16s, kinds.uint16s:
		*(*int16)(element.data) = int16(int64(number))
	case kinds.int8s, kinds.uint8s:
		*(*int8)(element.data) = int8(int64(number))
	default:
		return false
	}
	return true
}
