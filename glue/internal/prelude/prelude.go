// Package prelude is the part of the "filbert" module, and of the globals, that is written in TypeScript.
package prelude

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/gojaprivate"
)

// built holds the TypeScript as JavaScript, so that a release needs no esbuild. `go test ./glue -update` writes it.
//
//go:embed built
var built embed.FS

// Types declares what the prelude adds, and the option types of the internal calls.
//
//go:embed types.d.ts
var Types string

// Exports are the names that the prelude adds to the module.
var Exports = []string{"field", "transient", "button", "Cancelled"}

// FileName is the file name that stack frames in the prelude have.
const FileName = "<filbert>"

// Where filbert.ts keeps its lists in a class's metadata.
const (
	DecorationsKey = "filbert.decorations"
	ButtonsKey     = "filbert.buttons"
)

// platformGlobals are the names that platform.ts gives.
var platformGlobals = strings.Fields("TextEncoder TextDecoder WeakRef FinalizationRegistry AbortSignal AbortController atob btoa process")

var compiled = sync.OnceValues(func() (map[string]*goja.Program, error) {
	programs := map[string]*goja.Program{}
	for _, name := range []string{"globals", "platform", "filbert"} {
		code, err := built.ReadFile("built/" + name + ".js")
		if err != nil {
			return nil, err
		}
		programs[name], err = goja.Compile(FileName, "(function (module) {"+string(code)+"})", true)
		if err != nil {
			return nil, err
		}
	}
	return programs, nil
})

// Run adds the globals to a runtime, and gives an object that holds the [Exports].
func Run(vm *goja.Runtime) (exports *goja.Object, err error) {
	programs, err := compiled()
	if err != nil {
		return nil, err
	}
	files := map[string]func() *goja.Object{}
	for name, program := range programs {
		wrapper, err := vm.RunProgram(program)
		if err != nil {
			return nil, err
		}
		files[name] = exportsOf(vm, wrapper)
	}
	if thrown := vm.Try(func() {
		files["globals"]()
		addPlatform(vm.GlobalObject(), files["platform"])
		exports = files["filbert"]()
	}); thrown != nil {
		return nil, thrown
	}
	return exports, nil
}

// exportsOf gives a function that runs a file, unless it has run to its end already.
func exportsOf(vm *goja.Runtime, wrapper goja.Value) func() *goja.Object {
	run, module := wrapper.Export().(func(goja.FunctionCall) goja.Value), vm.CreateObject(nil)
	return func() *goja.Object {
		if module.Get("exports") == nil {
			run(goja.FunctionCall{This: goja.Undefined(), Arguments: []goja.Value{module}})
		}
		return module.Get("exports").(*goja.Object)
	}
}

// addPlatform leaves platform.ts until it is needed, which in most games is never.
func addPlatform(global *goja.Object, platform func() *goja.Object) {
	for _, name := range platformGlobals {
		gojaprivate.MakeLazy(global).Define(name, func(holder *goja.Object) { objects.DefineHidden(holder, name, platform().Get(name)) })
	}
	objects.DefineHidden(global, "global", global)
	objects.DefineHidden(global, "self", global)
}

// Declares reports whether the prelude gives the module a value or a type of some name.
func Declares(name string) bool {
	return slices.Contains(Exports, name) || regexp.MustCompile(`export (interface|type|class) `+regexp.QuoteMeta(name)+`\b`).MatchString(Types)
}
