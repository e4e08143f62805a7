package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

func colorCalls() *category {
	v := newVectorCategory(vectors.Color, "A colour, with parts from 0 to 1.", vectors.Parts{0, 0, 0, 1})
	v.arithmetic()
	v.constant("white", vectors.Parts{1, 1, 1, 1})
	v.constant("black", vectors.Parts{0, 0, 0, 1})
	v.pure("static hex(text: string): Self", `Reads "#rgb", "#rrggbb" or "#rrggbbaa".`, func(c call, text arg) goja.Value {
		value, err := storage.Type{Kind: storage.Color}.Decode(jsonc.NewString(c.Text(text)))
		if err != nil {
			c.Wrong(text, `a colour such as "#ff8800"`)
		}
		return c.Vectors.New(vectors.Color, vectors.Parts(value.(storage.RGBA)))
	})
	v.pure("withAlpha(alpha: number): Self", "Gives this with another opacity.", func(c call, alpha arg) goja.Value {
		value := c.ThisParts(vectors.Color)
		value[3] = c.Number(alpha)
		return c.Vectors.New(vectors.Color, value)
	})
	return v.category
}
