package typings_test

import (
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/typings"
	"github.com/filbert/filbert/storage"
)

func TestTypeOf(t *testing.T) {
	modes := storage.Type{Kind: storage.Enum, Members: []storage.EnumMember{{Name: "on"}, {Name: "off"}}}
	record := storage.Type{Kind: storage.Record, Fields: []storage.RecordField{
		{Name: "id", Type: storage.Type{Kind: storage.Uint64}},
		{Name: "by-name", Type: storage.Type{Kind: storage.Map, Elem: &storage.Type{Kind: storage.Array, Elem: &modes}}},
	}}
	if got := typings.TypeOf(record); got != `{ id: bigint; "by-name": Map<string, Array<"on" | "off">> }` {
		t.Errorf("got %s", got)
	}
}

func TestOneRegistrationGivesEveryDeclaration(t *testing.T) {
	lamp := &calls.Category{Name: "LampComponent", Exported: "Lamp", Doc: "A lamp."}
	lamp.Method("dim(by: number | null): this", gate.Writes, "Ends a comment */ early.", func(calls.Call, calls.Arg) goja.Value { return nil })
	lamp.Property("lit: boolean", "Whether it shines.", func(calls.Call) goja.Value { return nil }, nil)
	categories := []*calls.Category{lamp}
	text := typings.Declarations(categories, &engine.Registry{}) + typings.Reference(categories, &engine.Registry{})
	for _, want := range []string{
		"/** Ends a comment * / early. */\n    dim(by: number | null): this;",
		"readonly lit: boolean;",
		"LampComponent_Dim(self: Lamp, by: number | null): Lamp;",
		"LampComponent_GetLit(self: Lamp): boolean;",
		"| `dim(by: number \\| null): this` | Ends a comment */ early. | `LampComponent_Dim` |",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("it lacks %s", want)
		}
	}
}
