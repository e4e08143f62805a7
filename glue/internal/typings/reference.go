package typings

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/storage"
)

// Reference gives the API reference as Markdown.
func Reference(categories []*calls.Category, natives *engine.Registry) string {
	var page strings.Builder
	row := func(cells ...string) {
		for _, cell := range cells {
			page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		page.WriteString("|\n")
	}
	table := func(title, doc string, heads ...string) {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n", title, doc)
		row(heads...)
		page.WriteString(strings.Repeat("| --- ", len(heads)) + "|\n")
	}
	page.WriteString("# API reference\n\nGenerated from the registered calls by `go test ./glue -update`. Import everything but the globals from `\"filbert\"`.\n" +
		"The option types and the `@field` decorator are in [filbert.d.ts](../glue/filbert.d.ts).\n")
	table("Hooks", "Methods that a script may define.", "hook", "when")
	for hook := engine.OnCreate; hook < engine.HookCount; hook++ {
		row(fmt.Sprintf("`%s(%s)`", hook, hookParameters[hook.Signature()]), hook.Doc())
	}
	row("`onBeforeSave()`", "Runs before a game is saved.")
	row("`onAfterLoad(version: number)`", "Runs after a game is loaded, before any onCreate, with the Save.version that it was saved under.")
	for _, c := range categories {
		table(cmp.Or(c.Exported, c.Name), c.Doc, "member", "what it does", "internal call")
		if c.Constructor != "" {
			row("`new "+c.Exported+strings.TrimPrefix(c.Constructor, "constructor")+"`", "", "")
		}
		for _, m := range c.Members {
			var names []string
			for _, d := range m.Definitions() {
				names = append(names, "`"+d.Name+"`")
			}
			row("`"+strings.TrimSuffix(declaration(m), ";")+"`", m.Doc, strings.Join(names, ", "))
		}
	}
	for _, schema := range natives.Components() {
		table("Component `"+schema.Name+"`", "In a scene under `components`, and in a script as `entity."+schema.Name+"`.", "value", "default", "")
		for _, field := range schema.Fields {
			row("`"+field.Name+": "+TypeOf(field.Type)+"`", "`"+defaultText(field)+"`", field.Tooltip)
		}
	}
	return page.String()
}

func defaultText(field storage.Field) string {
	node, _ := field.Type.Encode(field.Default) // registration checked it
	return node.String()
}
