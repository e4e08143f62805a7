package glue

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/storage/jsonc"
	"github.com/filbert/filbert/storage/text"
)

func assetCalls() *category {
	a := &category{Name: "Assets", Exported: "Assets", Form: calls.NamespaceForm, Doc: "Files of the project, read afresh each time."}
	read := func(c call, path arg) []byte {
		data, err := c.World.ReadAsset(c.Text(path))
		c.Check(err)
		return data
	}
	a.Method("text(path: AssetPath): string", gate.Reads, "Gives a file's text.", func(c call, path arg) goja.Value {
		decoded, err := text.Decode(c.Text(path), read(c, path))
		c.Check(err)
		return c.Result(decoded)
	})
	a.Method("json<T = unknown>(path: AssetPath): T", gate.Reads, "Gives a file's JSON, which may have comments.", func(c call, path arg) goja.Value {
		node, err := jsonc.Parse(c.Text(path), read(c, path))
		c.Check(err)
		return c.Values.FromJSON(node)
	})
	a.Method("bytes(path: AssetPath): Uint8Array", gate.Reads, "Gives a file's bytes.", func(c call, path arg) goja.Value {
		// A copy, since a recording holds the original.
		bytes, err := c.Objects.NewBytes(slices.Clone(read(c, path)))
		c.Check(err)
		return bytes
	})
	return a
}
