package glue

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/storage/jsonc"
	"github.com/filbert/filbert/storage/text"
)

func assetCalls() *category {
	a := &category{name: "Assets", exported: "Assets", form: namespaceForm, doc: "Files of the project, read afresh each time."}
	read := func(c call) []byte {
		data, err := c.world.ReadAsset(c.text(0))
		c.check(err)
		return data
	}
	a.method("text(path: string): string", Reads, "Gives a file's text.", func(c call) goja.Value {
		decoded, err := text.Decode(c.text(0), read(c))
		c.check(err)
		return c.value(decoded)
	})
	a.method("json<T = unknown>(path: string): T", Reads, "Gives a file's JSON, which may have comments.", func(c call) goja.Value {
		node, err := jsonc.Parse(c.text(0), read(c))
		c.check(err)
		return c.FromJSON(node)
	})
	a.method("bytes(path: string): Uint8Array", Reads, "Gives a file's bytes.", func(c call) goja.Value {
		// A copy, since a recording holds the original.
		bytes, err := c.vm.New(c.bytesClass, c.value(c.vm.NewArrayBuffer(slices.Clone(read(c)))))
		c.check(err)
		return bytes
	})
	return a
}
