package scripting_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/filbert/filbert/scripting"
)

// These types were released as aliases of internal ones, and apidiff counts any other
// type as a break. go doc shows no fields for an alias, so their comments list them.
func TestAliasesDocumentTheirFields(t *testing.T) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "report.go", nil, parser.ParseComments)
	must(err)
	manual, err := doc.NewFromFiles(positions, []*ast.File{file}, "scripting")
	must(err)
	comments := map[string]string{}
	for _, each := range manual.Types {
		comments[each.Name] = each.Doc
	}
	for name, alias := range map[string]reflect.Type{
		"Changes": reflect.TypeFor[scripting.Changes](), "KeptValue": reflect.TypeFor[scripting.KeptValue](),
		"OldCode": reflect.TypeFor[scripting.OldCode](), "StateEntry": reflect.TypeFor[scripting.StateEntry](),
	} {
		var listed, actual []string
		for _, line := range regexp.MustCompile(`(?m)^\t(\w+) `).FindAllStringSubmatch(comments[name], -1) {
			listed = append(listed, line[1])
		}
		for field := range alias.Fields() {
			if field.IsExported() {
				actual = append(actual, field.Name)
			}
		}
		if !slices.Equal(listed, actual) {
			t.Errorf("the comment on %s lists %q, and its fields are %q", name, listed, actual)
		}
	}
}
