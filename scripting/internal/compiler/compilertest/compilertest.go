// Package compilertest takes TypeScript through the first passes, built as a project's files are. Only tests import it.
package compilertest

import (
	"testing"

	"github.com/filbert/filbert/scripting/internal/builder"
	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// Recognise builds and recognises a file called a.ts.
func Recognise(tb testing.TB, typescript string) *recognise.File {
	tb.Helper()
	data, problems := builder.Transform("a.ts", typescript)
	if len(problems) > 0 {
		tb.Fatal(problems)
	}
	source, program, err := syntax.Parse(data.Path, data.Code, data.Map)
	if err != nil {
		tb.Fatal(err)
	}
	return recognise.Recognise(source, program)
}

// Resolve gives the tables of a file called a.ts.
func Resolve(tb testing.TB, typescript string) *resolve.File {
	tb.Helper()
	return resolve.Resolve(Recognise(tb, typescript))
}
