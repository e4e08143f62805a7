package unit

import (
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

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
	program, err := parser.ParseFile(nil, data.Path, data.Code, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil // compiling reports it
	}
	if positions, err := sourcemap.Parse("", []byte(countFromOne(data.Map))); err == nil {
		program.File.SetSourceMap(positions)
	}
	var visit func(node ast.Node) ast.Node
	visit = func(node ast.Node) ast.Node {
		flags := regExpFlags(node)
		for _, missing := range missingFlags {
			if strings.Contains(flags, missing.flag) {
				at := PlaceOf(data.Path, program.File.Position(int(node.Idx0())-program.File.Base()))
				warnings = append(warnings, data.Explain(diag.Warnf(at,
					"the script engine lacks the regular expression flag %q, so this throws when it runs; %s", missing.flag, missing.advice)))
			}
		}
		replaceChildren(node, visit)
		return node
	}
	replaceChildren(&ast.BlockStatement{List: program.Body}, visit)
	return warnings
}

func regExpFlags(node ast.Node) string {
	args := callTo(node, "RegExp")
	if made, ok := node.(*ast.NewExpression); ok && nameOf(made.Callee) == "RegExp" {
		args = made.ArgumentList
	}
	if len(args) == 2 {
		if flags, ok := args[1].(*ast.StringLiteral); ok {
			return flags.Value.String()
		}
	}
	return ""
}
