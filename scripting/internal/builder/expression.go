package builder

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

var privateNames = regexp.MustCompile(`#[\pL_$][\pL\pN_$]*`)

// Expression parses TypeScript that a debugger is to run in a stopped call, and gives it as a function. It may be some
// statements. Unlike a console line, it keeps its `this` and its #private names, which only a class's method may have.
func Expression(code string) (*syntax.Source, *ast.FunctionLiteral, error) {
	if problem := checkNesting(ConsoleName, code); problem != nil {
		return nil, nil, errors.New(problem.Message)
	}
	names := privateNames.FindAllString(code, -1)
	slices.Sort(names)
	supported := map[string]bool{"exponent-operator": !bigInts.MatchString(code)}
	for feature, on := range beyondGoja {
		supported[feature] = on
	}
	transform := func(body string) api.TransformResult {
		return api.Transform("(class { "+strings.Join(slices.Compact(slices.Clone(names)), "; ")+"; run() {\n"+body+"\n} });", api.TransformOptions{
			Loader: api.LoaderTS, Target: api.ES2022, Supported: supported, TsconfigRaw: pinnedConfig, LegalComments: api.LegalCommentsNone,
		})
	}
	// As an expression first, so that `{ a: 1 }` is an object and not a block.
	result := transform("return (" + strings.TrimRight(code, "; \t\n") + "\n);")
	if len(result.Errors) > 0 {
		result = transform(code)
	}
	if len(result.Errors) > 0 {
		if at := result.Errors[0].Location; at != nil && at.LineText == "} });" {
			return nil, nil, errors.New("it ends too soon")
		}
		return nil, nil, errors.New(result.Errors[0].Text)
	}
	source, program, err := syntax.Parse(ConsoleName, strings.Replace(string(result.Code), plainPower, checkedPower, 1), "")
	if err != nil {
		return nil, nil, errors.New(diag.From(err)[0].Message)
	}
	last := len(program.Body) - 1
	class, _ := syntax.ExpressionOf(program.Body[last]).(*ast.ClassLiteral)
	if class == nil || len(class.Body) != len(slices.Compact(names))+1 {
		return nil, nil, errors.New("its brackets do not match")
	}
	function := class.Body[len(class.Body)-1].(*ast.MethodDefinition).Body
	for _, helper := range program.Body[:last] { // such as __pow
		if declaration, ok := helper.(*ast.VariableStatement); ok {
			function.DeclarationList = append(function.DeclarationList, &ast.VariableDeclaration{Var: declaration.Var, List: declaration.List})
		}
	}
	function.Body.List = slices.Concat(program.Body[:last], function.Body.List)
	return source, function, nil
}
