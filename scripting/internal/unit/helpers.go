package unit

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/memo"
)

var helperPrograms memo.Table[*goja.Program]

// assembleHelpers gives nil for a file that calls none.
func assembleHelpers(file *resolve.File) (*goja.Program, error) {
	if len(file.HelpersUsed) == 0 {
		return nil, nil
	}
	// The code alone does not say which of its variables are helpers: the source map does.
	var key strings.Builder
	for _, helper := range file.Helpers {
		key.WriteString(syntax.NameOf(syntax.Bindings(helper)[0].Target) + " ")
	}
	return helperPrograms.Get(key.String()+"\n"+strings.Join(file.HelpersUsed, " ")+"\n"+file.HelperCode, func() (*goja.Program, error) {
		return Assemble(file.Source, rewrite.Helpers(file), false)
	})
}
