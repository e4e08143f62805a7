// Command exposed lists the types of a module's internal packages that its
// public packages hand out, as apidiff names them: ./scripting/internal/live.Report.
//
// apidiff compares such a type by its name alone. Given
//
//	type Changes = live.Report
//
// it does not notice that Report has lost a field, unless it is told to compare
// every internal package. This list picks the lines that matter from that report.
package main

import (
	"fmt"
	"go/types"
	"log"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	if len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		log.Fatal("the module did not load")
	}
	w := walker{module: loaded[0].Module.Path, seen: map[*types.TypeName]bool{}}
	for _, p := range loaded {
		// The seam exists to hand out internal types, and promises only their names.
		if isInternal(p.PkgPath) || p.PkgPath == w.module+"/glue/seam" {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			w.object(p.Types.Scope().Lookup(name))
		}
	}
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// walker visits every type that code outside the module can reach.
type walker struct {
	module string
	seen   map[*types.TypeName]bool
}

func (w walker) object(object types.Object) {
	if object.Exported() {
		w.walk(object.Type())
	}
}

func (w walker) walk(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		w.named(t)
	case *types.Map:
		w.walk(t.Key())
		w.walk(t.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		w.walk(t.Elem())
	case *types.Signature:
		w.walk(t.Params())
		w.walk(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			w.walk(variable.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				w.walk(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			w.object(method)
		}
	}
}

func (w walker) named(t *types.Named) {
	for argument := range t.TypeArgs().Types() {
		w.walk(argument)
	}
	name := t.Obj()
	if w.seen[name] || name.Pkg() == nil {
		return
	}
	w.seen[name] = true
	path, ours := strings.CutPrefix(name.Pkg().Path(), w.module)
	if !ours {
		return
	}
	if isInternal(path) {
		fmt.Printf(".%s.%s\n", path, name.Name())
	}
	w.walk(t.Underlying())
	for method := range t.Methods() {
		w.object(method)
	}
}
