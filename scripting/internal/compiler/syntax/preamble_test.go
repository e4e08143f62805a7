package syntax

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/dop251/goja/parser"
)

func mapAfter(unmapped int) string {
	return `{` + mappingsKey + strings.Repeat(";", unmapped) + `AAAA"}`
}

func TestAFileParsesTheSameInTwoParts(t *testing.T) {
	for _, code := range []string{
		"var __a = (x) => {\n  return x;\n};\nvar __b = 1;\nvar c = function () { return __a(`é${__b}`); };\nclass D { m() {} }\n",
		"var __a = 1;\n",
		"var __a = 1;\n\"use strict\";\n",
		"var __a = 1;\n(b)();\n",
		"var __a = 1 // ;\n(b)();\n",
		"var __a = `\n};\n`;\nb;\n",
		"var __a = 1; /*\n};\n*/ b;\n",
		"var __a = 1; if (b) c;\nelse d;\n",
		"var __a = 1;\n#!no\n",
		"var __a = 1;\nb = ;\n",
		"var __a = ;\nb;\n",
	} {
		want, wantErr := parser.ParseFile(nil, "a.ts", code, 0)
		for range 2 { // the second finds the preamble known
			got, err := parse("a.ts", code, mapAfter(10))
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && (!reflect.DeepEqual(got.Body, want.Body) || !reflect.DeepEqual(got.DeclarationList, want.DeclarationList)) {
				t.Errorf("%q parses differently: %v, and whole %v", code, err, wantErr)
			}
		}
	}
}

func TestOnlyWhatTheAuthorDidNotWriteIsShared(t *testing.T) {
	const code = "var __helper = () => 1;\nvar __mine = () => 2;\n"
	first, _ := parse("a.ts", code, mapAfter(1))
	second, _ := parse("b.ts", code, mapAfter(1))
	if first.Body[0] != second.Body[0] || first.Body[1] == second.Body[1] {
		t.Error("want the first statement shared, and the second not")
	}
}
