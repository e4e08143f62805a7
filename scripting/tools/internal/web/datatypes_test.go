package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
)

const dataTypesHeader = `// Generated from storage's table by running this package's tests with -update. Do not edit.

import type { Json } from "./protocol";

/** What the inspector needs to know of a type that is not made of others. */
export interface DataType {
  held: "bool" | "signed" | "unsigned" | "float" | "text" | "vector" | "reference";
  /** An integer that is written as a string, since a number could not hold it. */
  wide: boolean;
  /** The numbers in a vector. */
  size: number;
  zero: Json;
}

export const dataTypes: Record<string, DataType> = {
`

func TestThePagesDataTypesAreUpToDate(t *testing.T) {
	var source strings.Builder
	source.WriteString(dataTypesHeader)
	for _, name := range storage.DataTypeNames() {
		kind, _ := storage.ParseDataType(name)
		traits := kind.Traits()
		if traits.Composite {
			continue
		}
		zero, err := storage.Type{Kind: kind}.Encode(traits.Zero)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&source, "  %s: { held: %q, wide: %t, size: %d, zero: %s },\n",
			name, heldAs(t, traits), traits.TypeScript == "bigint", len(traits.Parts), zero)
	}
	fmt.Fprintf(&source, "};\n\nexport const tagNames: string[] = [\"%s\"];\n", strings.Join(tags.Names(), `", "`))
	requireGenerated(t, "page/datatypes.ts", source.String())
}

func heldAs(t *testing.T, traits storage.Traits) string {
	switch traits.Zero.(type) {
	case bool:
		return "bool"
	case int64:
		return "signed"
	case uint64:
		return "unsigned"
	case float64:
		return "float"
	case string:
		return "text"
	case storage.Ref:
		return "reference"
	}
	if traits.Parts == "" {
		t.Fatalf("the inspector has no control for a %s", traits.Name)
	}
	return "vector"
}
