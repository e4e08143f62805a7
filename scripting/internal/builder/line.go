package builder

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// ConsoleName is the file name of console lines.
const ConsoleName = "<console>"

var startsDeclaration = regexp.MustCompile(`^\s*(async\s+function|function|class)\b`)

// Line builds a line of the console.
func Line(text string) (*unit.Line, error) {
	mode := rewrite.Console
	data, problems := transformLine("", text, "")
	if len(problems) > 0 && problems[0].Message == awaitOutsideAsync {
		mode = rewrite.AwaitingConsole
		data, problems = transformLine("(async () => {", text, "})();")
		if len(problems) > 0 {
			return nil, diag.Errorf(diag.Place{}, "%s; a line that awaits cannot also import or export", problems[0].Message)
		}
	}
	if len(problems) > 0 {
		return nil, diag.Errorf(diag.Place{}, "%s", problems[0].Message)
	}
	compiled, err := unit.Compile(&data, mode)
	if err != nil {
		return nil, err
	}
	line := &unit.Line{Compiled: compiled}
	if mode == rewrite.Console && strings.Contains(text, "import") {
		line.Names, err = importedNames(text)
	}
	for _, required := range compiled.Requires {
		line.Specifiers = append(line.Specifiers, required.Specifier)
	}
	return line, err
}

// transformLine tries the text as an expression first, so that `{ a: 1 }` is an object and not a block.
func transformLine(before, text, after string) (unit.Data, diag.List) {
	transform := func(code string) (unit.Data, diag.List) {
		return Transform(ConsoleName, "export {};"+before+"\n"+code+"\n"+after)
	}
	data, problems := transform("[(" + strings.TrimRight(text, "; \t") + "\n)][0];")
	if len(problems) > 0 && problems[0].Message != awaitOutsideAsync || startsDeclaration.MatchString(text) {
		return transform(text)
	}
	return data, problems
}

// reservedWords cannot be the names of variables in a module.
var reservedWords = strings.Fields(`arguments await break case catch class const continue debugger default delete do else enum eval
	export extends false finally for function if implements import in instanceof interface let new null package private
	protected public return static super switch this throw true try typeof var void while with yield`)

// importedNames finds what a line's import statements declare. esbuild drops an import that is not used, so
// this compiles the line with a list of all its words after it, and asks the resolver what each of those means.
func importedNames(text string) (names []unit.ImportedName, err error) {
	candidates := slices.DeleteFunc(words.FindAllString(text, -1), func(word string) bool { return slices.Contains(reservedWords, word) })
	candidates = slices.Compact(slices.Sorted(slices.Values(candidates)))
	data, problems := Transform(ConsoleName, "export {};\n"+text+"\n;["+strings.Join(candidates, ",")+"];")
	if len(problems) > 0 {
		return nil, nil // the line has compiled, so it is an expression such as `{ a: 1, important: 2 }`
	}
	compiled, err := unit.Compile(&data, rewrite.Console)
	if err != nil {
		return nil, err
	}
	file := compiled.File
	for i, mention := range syntax.ExpressionOf(file.Body[len(file.Body)-1]).(*ast.ArrayLiteral).Value {
		name := unit.ImportedName{Local: candidates[i]}
		if member, isMember := mention.(*ast.DotExpression); isMember {
			mention, name.Export = member.Left, member.Identifier.Name.String()
		}
		if variable := file.Variable(mention); variable != nil && variable.Kind == resolve.Import {
			name.Specifier = variable.Require.Specifier
			names = append(names, name)
		}
	}
	return names, nil
}
