package web

import (
	"encoding"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

var update = flag.Bool("update", false, "write the page's generated files")

func TestThePagesProtocolIsUpToDate(t *testing.T) {
	requireGenerated(t, "page/protocol.ts", generateProtocol(t, reflect.TypeFor[Request](), reflect.TypeFor[Update]()))
}

func requireGenerated(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
		t.Errorf("%s is stale; run this test with -update (-want +got):\n%s", path, diff)
	}
}

const protocolHeader = `// Generated from protocol.go by running its package's tests with -update. Do not edit.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
`

// pageNames has the types whose Go name is taken or unclear in the page.
var pageNames = map[reflect.Type]string{
	reflect.TypeFor[storage.Field](): "FieldSchema",
	reflect.TypeFor[storage.Type]():  "FieldType",
	reflect.TypeFor[storage.RGBA]():  "Rgba",
	reflect.TypeFor[diag.Frame]():    "StackFrame",
}

// generator writes TypeScript for what encoding/json makes of Go types. Shapes come from
// reflection. Comments and the values of constants come from the source of protocol.go.
type generator struct {
	t      *testing.T
	source map[string]*doc.Type
	named  []reflect.Type // the types to declare, in the order that they were met
	out    strings.Builder
}

// generateProtocol declares the given types, and all that they are made of.
func generateProtocol(t *testing.T, roots ...reflect.Type) string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "protocol.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	documented, err := doc.NewFromFiles(files, []*ast.File{file}, "web")
	if err != nil {
		t.Fatal(err)
	}
	g := &generator{t: t, source: map[string]*doc.Type{}, named: roots}
	for _, declared := range documented.Types {
		g.source[declared.Name] = declared
	}
	g.out.WriteString(protocolHeader)
	for i := 0; i < len(g.named); i++ { // declaring one adds those that it mentions
		g.declare(g.named[i])
	}
	return g.out.String()
}

// sourceOf gives nil for a type of another package.
func (g *generator) sourceOf(t reflect.Type) *doc.Type {
	if t.PkgPath() != reflect.TypeFor[Request]().PkgPath() {
		return nil
	}
	return g.source[t.Name()]
}

func pageName(t reflect.Type) string {
	if name, renamed := pageNames[t]; renamed {
		return name
	}
	return t.Name()
}

func (g *generator) declare(t reflect.Type) {
	g.out.WriteString("\n")
	if source := g.sourceOf(t); source != nil {
		g.comment("", source.Doc)
	}
	if t.Kind() != reflect.Struct {
		fmt.Fprintf(&g.out, "export type %s = %s;\n", pageName(t), g.shape(t))
		return
	}
	var bases []string
	for field := range t.Fields() {
		if field.Anonymous {
			bases = append(bases, g.mention(field.Type))
		}
	}
	heading := pageName(t)
	if len(bases) > 0 {
		heading += " extends " + strings.Join(bases, ", ")
	}
	fmt.Fprintf(&g.out, "export interface %s {\n", heading)
	for field := range t.Fields() {
		if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
			g.member(t, field)
		}
	}
	g.out.WriteString("}\n")
}

func (g *generator) member(owner reflect.Type, field reflect.StructField) {
	name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	if name == "" || !slices.Contains([]string{"", "omitempty", "omitzero"}, options) {
		g.t.Fatalf("%s.%s needs a json tag with a name, and no option but omitempty or omitzero", owner, field.Name)
	}
	typ := g.mention(field.Type)
	if options != "" {
		name += "?"
	} else if typ != "Json" && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, field.Type.Kind()) {
		typ += " | null"
	}
	g.comment("  ", g.fieldComment(owner, field.Name))
	fmt.Fprintf(&g.out, "  %s: %s;\n", name, typ)
}

func (g *generator) fieldComment(owner reflect.Type, name string) string {
	source := g.sourceOf(owner)
	if source == nil {
		return ""
	}
	for _, field := range source.Decl.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType).Fields.List {
		if slices.ContainsFunc(field.Names, func(declared *ast.Ident) bool { return declared.Name == name }) {
			return field.Doc.Text() + field.Comment.Text()
		}
	}
	return ""
}

func (g *generator) comment(indent, text string) {
	if text != "" {
		fmt.Fprintf(&g.out, "%s/** %s */\n", indent, strings.Join(strings.Fields(text), " "))
	}
}

// mention gives the text for a use of t, and has t declared if that is its name.
func (g *generator) mention(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Interface || t.Implements(reflect.TypeFor[json.Marshaler]()):
		return "Json"
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return "string"
	case t.Kind() != reflect.Struct && g.sourceOf(t) == nil && pageNames[t] == "":
		return g.shape(t)
	}
	if !slices.Contains(g.named, t) {
		if slices.ContainsFunc(g.named, func(other reflect.Type) bool { return pageName(other) == pageName(t) }) {
			g.t.Fatalf("two types are called %s; give %s another name in pageNames", pageName(t), t)
		}
		g.named = append(g.named, t)
	}
	return pageName(t)
}

// shape spells out a type that is not a struct.
func (g *generator) shape(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return "boolean"
	case zero.CanInt() || zero.CanUint() || zero.CanFloat():
		return "number"
	case t.Kind() == reflect.String:
		return g.choices(t)
	case t.Kind() == reflect.Pointer:
		return g.mention(t.Elem())
	case t.Kind() == reflect.Array:
		return "[" + strings.Join(slices.Repeat([]string{g.mention(t.Elem())}, t.Len()), ", ") + "]"
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8: // bytes would be base64
		return g.mention(t.Elem()) + "[]"
	case t.Kind() == reflect.Map:
		return "Record<string, " + g.mention(t.Elem()) + ">"
	}
	g.t.Fatalf("the page has no type for %s", t)
	return ""
}

// choices gives a string type's constants as a union, if protocol.go has any.
func (g *generator) choices(t reflect.Type) string {
	source := g.sourceOf(t)
	if source == nil || len(source.Consts) == 0 {
		return "string"
	}
	var values []string
	for _, group := range source.Consts {
		for _, spec := range group.Decl.Specs {
			values = append(values, spec.(*ast.ValueSpec).Values[0].(*ast.BasicLit).Value)
		}
	}
	return strings.Join(values, " | ")
}
