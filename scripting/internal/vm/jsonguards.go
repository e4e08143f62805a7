package vm

import "github.com/dop251/goja"

func (g *guards) guardJSON() {
	g.checked(g.object("JSON"), "parse", func(_ string, call goja.FunctionCall) {
		if length := charactersOf(call.Argument(0)); length > float64(g.maxDepth) {
			g.checkCharacters("JSON.parse", length)
			if nesting(call.Argument(0).String()) > g.maxDepth {
				g.refuse("JSON.parse: the text is nested deeper than the limit of %d", g.maxDepth)
			}
		}
	})
	g.wrap(g.object("JSON"), "stringify", func(_ string, original native) native {
		return func(call goja.FunctionCall) goja.Value {
			value, replacer := call.Argument(0), call.Argument(1)
			g.checkCharacters("JSON.stringify", charactersOf(value))
			if _, isObject := value.(*goja.Object); isObject && asArray(replacer) == nil {
				call.Arguments = []goja.Value{value, g.watchfulReplacer(replacer), call.Argument(2)}
			}
			return original(call)
		}
	})
}

// nesting gives the greatest depth of brackets in JSON text.
func nesting(text string) (deepest int) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '"':
			quoted = !quoted
		case quoted && char == '\\':
			i++
		case quoted:
		case char == '[' || char == '{':
			depth++
			deepest = max(deepest, depth)
		case char == ']' || char == '}':
			depth--
		}
	}
	return deepest
}

// watchfulReplacer sees each value that JSON.stringify visits, after the script's own replacer if there is one.
func (g *guards) watchfulReplacer(own goja.Value) goja.Value {
	const name = "JSON.stringify"
	var replace native
	if _, isFunction := goja.AssertFunction(own); isFunction {
		replace = func(call goja.FunctionCall) goja.Value {
			return invoke(g.call, own, call.This, call.Argument(0), call.Argument(1))
		}
	}
	var open []goja.Value
	return g.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		g.poll()
		value := call.Argument(1)
		if replace != nil {
			value = replace(call)
		}
		if _, isObject := value.(*goja.Object); !isObject {
			g.checkCharacters(name, charactersOf(value))
			return value
		}
		for len(open) > 0 && open[len(open)-1] != call.This {
			open = open[:len(open)-1]
		}
		open = append(open, value)
		g.checkDepth(name, len(open))
		return value
	})
}
