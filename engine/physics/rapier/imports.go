package rapier

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// The wasm names JavaScript values by their index in a table that its host keeps.
// These are the only ones that it is ever given.
const (
	jsUndefined = 1024 + iota // this and the next three are fixed by wasm-bindgen
	jsNull
	jsTrue
	jsFalse
	jsGlobal   // the global object, and its clock
	jsScratch  // the Float32Array that receives vectors
	jsRecorder // a function that notes its arguments and returns false
	jsGatherer // the same, returning true, which asks a loop to go on
	jsNumbers  // the first of the numbers made during a call
)

type hostFunction func(in *instance, stack []uint64)

// hostFunctions are keyed by import name, less its prefix and hash. A panic in one
// unwinds the wasm, and wazero returns it as the call's error.
var hostFunctions = map[string]hostFunction{
	"boolean_get": func(_ *instance, stack []uint64) {
		switch uint32(stack[0]) {
		case jsTrue:
			stack[0] = 1
		case jsFalse:
			stack[0] = 0
		default:
			stack[0] = 0xFFFFFF
		}
	},
	"is_function": func(_ *instance, stack []uint64) {
		stack[0] = uint64(flag(uint32(stack[0]) == jsRecorder || uint32(stack[0]) == jsGatherer))
	},
	"is_undefined": func(_ *instance, stack []uint64) { stack[0] = uint64(flag(uint32(stack[0]) == jsUndefined)) },
	"throw": func(in *instance, stack []uint64) {
		message, _ := in.module.Memory().Read(uint32(stack[0]), uint32(stack[1]))
		panic(errors.New(string(message)))
	},
	"generic": func(in *instance, stack []uint64) {
		in.numbers = append(in.numbers, api.DecodeF64(stack[0]))
		stack[0] = uint64(jsNumbers + len(in.numbers) - 1)
	},
	"call": func(in *instance, stack []uint64) {
		for _, argument := range stack[2:] {
			if index := uint32(argument); index >= jsNumbers {
				in.recorded = append(in.recorded, in.numbers[index-jsNumbers])
			} else {
				in.recorded = append(in.recorded, flag(index == jsTrue))
			}
		}
		if uint32(stack[0]) == jsGatherer {
			stack[0] = jsTrue
		} else {
			stack[0] = jsFalse
		}
	},
	"length": func(in *instance, stack []uint64) { stack[0] = uint64(len(in.scratch)) },
	"set_index": func(in *instance, stack []uint64) {
		in.scratch[uint32(stack[1])] = float64(api.DecodeF32(stack[2]))
	},
	"set": func(in *instance, stack []uint64) {
		for i := range uint32(stack[2]) {
			bits, _ := in.module.Memory().ReadUint32Le(uint32(stack[1]) + 4*i)
			in.scratch[i] = float64(math.Float32frombits(bits))
		}
	},
	// Rapier reads a clock for its profiler. One that stands still keeps runs alike.
	"static_accessor_SELF": func(_ *instance, stack []uint64) { stack[0] = jsGlobal },
	"performance":          func(_ *instance, stack []uint64) { stack[0] = jsGlobal },
	"now":                  func(_ *instance, stack []uint64) { stack[0] = api.EncodeF64(0) },
	// No value is freed before the call ends, so a reference can stand for its copy.
	"object_clone_ref": func(*instance, []uint64) {},
	"object_drop_ref":  func(*instance, []uint64) {},
}

// shortName turns "__wbg___wbindgen_throw_41e9ee4f547fc59a" into "throw".
func shortName(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "__wbg_"), "__wbindgen_")
	if hash := len(name) - 17; hash > 0 && name[hash] == '_' {
		return name[:hash]
	}
	return name
}

type instanceKey struct{}

func provideImports(ctx context.Context, runtime wazero.Runtime, module wazero.CompiledModule) error {
	host := runtime.NewHostModuleBuilder("./rapier_wasm3d_bg.js")
	for _, wanted := range module.ImportedFunctions() {
		_, name, _ := wanted.Import()
		function := hostFunctions[shortName(name)]
		if function == nil {
			// The rest serve soft bodies, hooks and snapshots.
			function = func(*instance, []uint64) { panic(fmt.Errorf("unexpected call to %s", name)) }
		}
		host.NewFunctionBuilder().WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
			function(ctx.Value(instanceKey{}).(*instance), stack)
		}), wanted.ParamTypes(), wanted.ResultTypes()).Export(name)
	}
	_, err := host.Instantiate(ctx)
	return err
}
