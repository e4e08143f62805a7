package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
)

func moduleCalls() *category {
	m := &category{Name: "Module", Form: calls.FunctionsForm, Doc: "Functions of the module itself."}
	m.Method("onUnload(undo: () => unknown): void", gate.Pure, "At a file's top level, registers how to undo its writes to other files' data before it runs again.",
		func(c call, undo arg) goja.Value { return c.Done(c.Host.OnUnload(c.Function(undo))) })
	return m
}
