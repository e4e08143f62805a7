//go:build filbert_release

package live

import (
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/release"
	"github.com/filbert/filbert/scripting/internal/unit"
)

func buildLine(string) (*unit.Line, error) { return nil, release.ErrNoCompiler }

func parseExpression(string) (*syntax.Source, *ast.FunctionLiteral, error) {
	return nil, nil, release.ErrNoCompiler
}
