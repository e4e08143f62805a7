package resolve

import (
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
)

// IsFunction reports whether a statement only declares a function, which exists before any statement runs.
func (s *Statement) IsFunction() bool {
	_, declares := s.Node.(*ast.FunctionDeclaration)
	return declares
}

// ClassHeld gives the top-level class that a variable is the author's name for, or nil.
func (v *Variable) ClassHeld(f *File) *Class {
	if holder := f.references[v.Initializer]; holder != nil && holder.HoldsClass() && v.Key != "" {
		return holder.Class
	}
	return nil
}

// Reach lists the file's variables that a statement could use, directly or through any of the file's functions.
// beyond is true if it could also use an import other than the engine's, or a global.
func (f *File) Reach(start *Statement) (variables []*Variable, beyond bool) {
	seen, entered := map[*Variable]bool{}, map[*Statement]bool{start: true}
	queue := []*Statement{start}
	look := func(code Code) {
		beyond = beyond || code.UsesGlobals
		for _, use := range code.Uses {
			variable := use.Variable
			if variable.Kind == Import {
				beyond = beyond || variable.Require.Specifier != recognise.API
				continue
			}
			if seen[variable] {
				continue
			}
			seen[variable], variables = true, append(variables, variable)
			if declaration := variable.Declaration; declaration != nil && !entered[declaration] {
				entered[declaration], queue = true, append(queue, declaration)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		look(queue[0].Code)
		for _, function := range queue[0].Functions {
			look(function.Code)
		}
	}
	return variables, beyond
}
