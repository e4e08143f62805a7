package storage

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// The table's length comes from its last row, so a last constant with no row would go unseen.
func TestEveryDataTypeHasARow(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "datatype.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var constants []string
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
			for _, spec := range group.Specs {
				constants = append(constants, strings.ToLower(spec.(*ast.ValueSpec).Names[0].Name))
			}
		}
	}
	if names := DataTypeNames(); !reflect.DeepEqual(names, constants) {
		t.Errorf("the rows are %q, and the constants %q", names, constants)
	}
}

func TestEveryRowIsComplete(t *testing.T) {
	for kind := range noDataType {
		row := kind.Traits()
		t.Run(row.Name, func(t *testing.T) {
			if parsed, _ := ParseDataType(row.Name); parsed != kind || row.Zero == nil {
				t.Fatal("it needs a name of its own and a Zero")
			}
			if row.Composite {
				return
			}
			isNumber := kind.isSigned() || kind.isUnsigned() || kind.isFloat()
			isScalar := isNumber || kind.isBool() || kind.isText() || kind.isRef()
			for rule, holds := range map[string]bool{
				"it needs a TypeScript type":                  row.TypeScript != "",
				"it needs words for messages":                 strings.Contains(row.wanted, row.Name),
				"it needs a GoType, unless it is a reference": (row.GoType == nil) == kind.isRef(),
				"a number, and nothing else, needs Bits":      isNumber == (row.Bits != 0),
				"only text can be a Path":                     kind.isText() || !row.Path,
				"it must be a scalar or a vector":             isScalar != kind.isVector(),
				"a vector needs join and split":               kind.isVector() == (row.join != nil && row.split != nil),
				"its Zero must convert to its GoType":         row.GoType == nil || reflect.TypeOf(row.Zero).ConvertibleTo(row.GoType),
			} {
				if !holds {
					t.Error(rule)
				}
			}
			requireSchemaFits(t, kind)
		})
	}
}

// requireSchemaFits checks that the row's JSON Schema takes what Encode writes, and that Decode reads it back.
func requireSchemaFits(t *testing.T, kind DataType) {
	t.Helper()
	parse := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%v in %q", err, text)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("row.json", parse(kind.Traits().JSONSchema)); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("row.json")
	if err != nil {
		t.Fatal(err)
	}
	typ := Type{Kind: kind}
	written, err := typ.Encode(typ.Zero())
	if err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(parse(written.String())); err != nil {
		t.Errorf("the schema refuses the zero: %v", err)
	}
	if schema.Validate(parse(`{}`)) == nil {
		t.Error("the schema takes anything")
	}
	if read, err := typ.Decode(written); err != nil || !Equal(read, typ.Zero()) {
		t.Errorf("the zero came back as %v, %v", read, err)
	}
}

func TestAnUnknownDataTypeHasAnEmptyRow(t *testing.T) {
	unknown := Type{Kind: 200}
	if unknown.Kind.Traits().Name != "" || unknown.Zero() != nil || unknown.Check(0.0) == nil {
		t.Error("something fits an unknown data type")
	}
}
