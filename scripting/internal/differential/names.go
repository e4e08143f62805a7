package differential

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// awkwardNames are legal names that a compiler could mistake for a keyword, for one of esbuild's
// helpers or temporaries, or for what esbuild renames another of them to (x becomes x2, #x becomes _x).
var awkwardNames = strings.Fields(`
	x x2 x3 _x _x2 __x x_get x_set x_fn _x_get y y2 _y m m_fn _m _m_fn fn _fn
	_a _a2 _b _c _init _init2 _this _class _default _static _instances _C_instances C _C C2
	get set _get _set classify class_ functional asyncify from _super constructor_
	import_a import_b import_trace a_exports b_exports a_default require require2 exports exports2 module
	__name __publicField __privateGet __privateAdd __privateSet __defProp __export __toESM __decorateElement
	$ $0 $$ _ __ é`)

// name gives an awkward name that is not one of those taken. It is often like one of them.
func (g *generator) name(taken []string) string {
	for {
		name := seeded.Pick(g.Dice, awkwardNames)
		if len(taken) > 0 && g.OneIn(4) {
			name = fmt.Sprintf(g.OneOf("%s2", "_%s", "%s_fn", "%s_get"), seeded.Pick(g.Dice, taken))
		}
		if !slices.Contains(taken, name) {
			return name
		}
	}
}

// claim gives a name that is not in a list, and adds it.
func (g *generator) claim(taken *[]string) string {
	name := g.name(*taken)
	*taken = append(*taken, name)
	return name
}

// claimForClass gives a top-level name, and keeps it with _ in front free, as a class that calls eval needs.
func (g *generator) claimForClass() string {
	for {
		if name := g.name(g.topLevel); !slices.Contains(g.topLevel, "_"+name) {
			g.topLevel = append(g.topLevel, name, "_"+name)
			return name
		}
	}
}

// uniqueName gives a name that nothing else in the program has, so a bundler has no cause to change it.
func (g *generator) uniqueName(prefix string) string {
	g.serial++
	return fmt.Sprintf("%s_%d_", prefix, g.serial)
}

// number gives a small literal.
func (g *generator) number() string { return fmt.Sprint(g.Between(1, 40)) }
