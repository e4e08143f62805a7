package differential_test

import (
	"errors"
	"path"
	"strings"

	"github.com/dop251/goja"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/differential"
)

// runs is how often each program is run. A save comes between one run and the next.
const runs = 3

const standardClasses = `{"compilerOptions":{"useDefineForClassFields":true,"experimentalDecorators":false}}`

// withoutDecorators is all that has to be lowered for goja, or for Node.
var withoutDecorators = map[string]bool{"decorators": false}

// onBareGoja gives what a program prints when it is only bundled.
func onBareGoja(program differential.Program) ([]string, error) {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{differential.Entry}, Bundle: true, Format: api.FormatIIFE, GlobalName: "program",
		Target: api.ESNext, Supported: withoutDecorators, KeepNames: true, TsconfigRaw: standardClasses,
		Banner: map[string]string{"js": `"use strict";`}, Plugins: []api.Plugin{fromMemory(program.Modules())},
	})
	if len(built.Errors) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(built.Errors, api.FormatMessagesOptions{}), ""))
	}
	vm := goja.New()
	if _, err := vm.RunString(string(built.OutputFiles[0].Contents)); err != nil {
		return nil, err
	}
	var lines []string
	for range runs {
		if _, err := vm.RunString("program.run()"); err != nil {
			return lines, err
		}
		printed, err := vm.RunString("program.take()")
		if err != nil {
			return lines, err
		}
		lines = append(lines, strings.Split(printed.String(), "\n")...)
	}
	return lines, nil
}

func fromMemory(files map[string]string) api.Plugin {
	return api.Plugin{Name: "memory", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Base(args.Path), Namespace: "memory"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			text := files[args.Path]
			return api.OnLoadResult{Contents: &text, Loader: api.LoaderJS}, nil
		})
	}}
}
