package rapier

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// As in Rapier's JavaScript, everything that crosses into the wasm is a float64.
type (
	pointer = float64 // to an object in the wasm's memory; 0 is none
	handle  = float64 // of a body, collider or joint; only its bits have meaning
)

// The wasm's allocator, which wasm-bindgen exports under numbered names.
const (
	wasmMalloc = "__wbindgen_export3"
	wasmFree   = "__wbindgen_export2"
)

// absent stands for an optional integer that is not given.
const absent = 1<<53 - 1

func flag(value bool) float64 {
	if value {
		return 1
	}
	return 0
}

// instance is one running copy of the wasm. After a trap its memory cannot be
// trusted, so err stays set and every call gives zero.
type instance struct {
	ctx     context.Context
	module  api.Module
	exports map[string]export
	err     error

	stack       [32]uint64
	temporaries []temporary

	// What the last call handed to JavaScript.
	scratch  [16]float64
	numbers  []float64
	recorded []float64
}

type export struct {
	function        api.Function
	params, results []api.ValueType
}

// temporary is an object to free at the next release.
type temporary struct {
	destructor string
	object     pointer
}

func newInstance(runtime wazero.Runtime, module wazero.CompiledModule) *instance {
	in := &instance{exports: map[string]export{}}
	in.ctx = context.WithValue(context.Background(), instanceKey{}, in)
	in.module, in.err = runtime.InstantiateModule(in.ctx, module, wazero.NewModuleConfig().WithName(""))
	return in
}

func (in *instance) fail(name string, cause error) {
	// The lines after the first are a stack of numbered functions.
	reason, _, _ := strings.Cut(cause.Error(), "\n")
	in.err = fmt.Errorf("the Rapier world has stopped: %s: %s", name, reason)
	in.scratch, in.recorded = [16]float64{}, nil
}

func (in *instance) lookUp(name string) (export, error) {
	e, known := in.exports[name]
	switch {
	case in.module.IsClosed():
		return e, errors.New("it is closed")
	case known:
		return e, nil
	}
	e.function = in.module.ExportedFunction(name)
	if e.function == nil {
		return e, errors.New("the wasm has no such function")
	}
	e.params, e.results = e.function.Definition().ParamTypes(), e.function.Definition().ResultTypes()
	in.exports[name] = e
	return e, nil
}

// call runs an export, converting the numbers to the types that it declares.
func (in *instance) call(name string, args ...float64) float64 {
	if in.err != nil {
		return 0
	}
	e, err := in.lookUp(name)
	if err == nil && len(args) != len(e.params) {
		err = fmt.Errorf("got %d arguments, want %d", len(args), len(e.params))
	}
	if err == nil {
		for i, kind := range e.params {
			in.stack[i] = encode(kind, args[i])
		}
		in.numbers, in.recorded = in.numbers[:0], in.recorded[:0]
		err = e.function.CallWithStack(in.ctx, in.stack[:])
	}
	if err != nil {
		in.fail(name, err)
	}
	if err != nil || len(e.results) == 0 {
		return 0
	}
	return decode(e.results[0], in.stack[0])
}

func encode(kind api.ValueType, value float64) uint64 {
	switch kind {
	case api.ValueTypeF32:
		// Rapier takes "no limit" as the largest number, not as infinity.
		return api.EncodeF32(float32(max(-math.MaxFloat32, min(value, math.MaxFloat32))))
	case api.ValueTypeF64:
		return api.EncodeF64(value)
	}
	return uint64(uint32(value))
}

func decode(kind api.ValueType, bits uint64) float64 {
	switch kind {
	case api.ValueTypeF32:
		return float64(api.DecodeF32(bits))
	case api.ValueTypeF64:
		return api.DecodeF64(bits)
	}
	return float64(uint32(bits))
}

// callForHandle runs an export that writes an optional handle through its first parameter.
func (in *instance) callForHandle(name string, args ...float64) handle {
	const size, alignment, valueOffset = 16, 8, 8 // a flag, and then the handle
	result := in.call(wasmMalloc, size, alignment)
	in.call(name, append([]float64{result}, args...)...)
	value, _ := in.module.Memory().ReadFloat64Le(uint32(result) + valueOffset)
	in.call(wasmFree, result, size, alignment)
	return value
}

// keep has an object freed at the next release.
func (in *instance) keep(destructor string, object pointer) pointer {
	if object != 0 {
		in.temporaries = append(in.temporaries, temporary{destructor, object})
	}
	return object
}

func (in *instance) release() {
	for _, t := range in.temporaries {
		in.call(t.destructor, t.object, 0)
	}
	in.temporaries = in.temporaries[:0]
}

func (in *instance) vector(v mgl64.Vec3) pointer {
	return in.keep("__wbg_rawvector_free", in.call("rawvector_new", v[0], v[1], v[2]))
}

func (in *instance) rotation(q mgl64.Quat) pointer {
	return in.keep("__wbg_rawrotation_free", in.call("rawrotation_new", q.V[0], q.V[1], q.V[2], q.W))
}

// scratchVector reads three of the numbers that a call wrote to jsScratch.
func (in *instance) scratchVector(index int) mgl64.Vec3 { return mgl64.Vec3(in.scratch[index:]) }
