package typings

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
)

// Project is what one project adds to the declarations.
type Project struct {
	// The names that an editor offers. Any other string is accepted too.
	Actions, Scenes, Prefabs, Assets []string
	// OwnTween is true if one of its scripts has a member of that name.
	OwnTween bool
}

// maxNames keeps each union far below the size at which TypeScript gives up.
const maxNames = 10_000

// ProjectDeclarations is [Declarations] for one project.
func ProjectDeclarations(categories []*calls.Category, natives *engine.Registry, project Project) string {
	if project.OwnTween {
		categories = withUntypedTween(categories)
	}
	var w declarationWriter
	w.block("", `declare module "filbert"`, func() {
		w.block("", "export interface ProjectNames", func() {
			w.names("action", project.Actions)
			w.names("scene", project.Scenes)
			w.names("prefab", project.Prefabs)
			w.names("asset", project.Assets)
		})
	})
	return Declarations(categories, natives) + "\n" + w.String()
}

func (w *declarationWriter) names(kind string, names []string) {
	if len(names) == 0 {
		return
	}
	doc := ""
	if len(names) > maxNames {
		doc, names = fmt.Sprintf("The first %d of %d.", maxNames, len(names)), names[:maxNames]
	}
	w.line(doc, kind+":")
	for i, name := range names {
		literal, _ := json.Marshal(name) // a string always marshals, and JSON's escapes are JavaScript's
		if i == len(names)-1 {
			literal = append(literal, ';')
		}
		w.line("", "  | "+string(literal))
	}
}

// withUntypedTween declares Script.tween in the only way that lets a subclass have any member of that name, a private one too.
func withUntypedTween(categories []*calls.Category) []*calls.Category {
	at := slices.IndexFunc(categories, func(c *calls.Category) bool { return c.Name == "Script" })
	script := *categories[at]
	script.Members = slices.DeleteFunc(slices.Clone(script.Members), func(m *calls.Member) bool { return m.Name == "tween" })
	script.Declared = append(slices.Clone(script.Declared),
		"/** A script of this project has its own `tween`, so the built-in one is not type-checked. */\n[member: `tween${string}`]: any;")
	return slices.Concat(categories[:at], []*calls.Category{&script}, categories[at+1:])
}
