package unit

import (
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

// missingFlags are the regular expression flags that goja lacks, with what to do without each.
var missingFlags = []struct{ flag, advice string }{
	{"d", "match.index gives where the whole match starts"},
	{"v", "the u flag does the same, except for set operations"},
}

// MissingRegExpFlags warns of each regular expression in a built file that will throw when it is made.
// esbuild has turned a literal with such a flag into a call of RegExp, so one search finds both forms.
func MissingRegExpFlags(data *Data) (warnings diag.List) {
	if !strings.Contains(data.Code, "RegExp(") {
		return nil
	}
	source, program, err := syntax.Parse(data.Path, data.Code, data.Map)
	if err != nil {
		return nil // compiling reports it
	}
	syntax.Walk(syntax.Block(1, program.Body...), func(node ast.Node) bool {
		flags := regExpFlags(node)
		for _, missing := range missingFlags {
			if strings.Contains(flags, missing.flag) {
				warnings = append(warnings, data.Explain(diag.Warnf(source.Place(node.Idx0()),
					"the script engine lacks the regular expression flag %q, so this throws when it runs; %s", missing.flag, missing.advice)))
			}
		}
		return true
	})
	return warnings
}

func regExpFlags(node ast.Node) string {
	args := callTo(node, "RegExp")
	if made, ok := node.(*ast.NewExpression); ok && syntax.NameOf(made.Callee) == "RegExp" {
		args = made.ArgumentList
	}
	if len(args) == 2 {
		if flags, ok := args[1].(*ast.StringLiteral); ok {
			return flags.Value.String()
		}
	}
	return ""
}
