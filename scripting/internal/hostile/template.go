package hostile

import (
	"regexp"
	"strings"
)

var hole = regexp.MustCompile(`\$[a-zA-Z]+`)

// fill makes code from a template. Each $word in it becomes new code of that kind, at most depth deep.
// The exception is $a, $b and $c, which are new names, the same wherever they appear.
func (s *scope) fill(of sort, depth int, template string) *code {
	var args []any
	names := map[string]string{}
	text := hole.ReplaceAllStringFunc(template, func(word string) string {
		if len(word) > len("$a") {
			args = append(args, s.part(word[1:], depth))
			return "§"
		}
		if names[word] == "" {
			names[word] = s.name(tame)
		}
		return names[word]
	})
	return write(of, text, args...)
}

// oneOf is an option that fills one of some templates, which are given one to a line.
func (s *scope) oneOf(weight int, of sort, depth int, templates string) option {
	return option{weight, func() *code {
		template := strings.TrimSpace(s.OneOf(strings.Split(strings.TrimSpace(templates), "\n")...))
		return s.fill(of, depth, strings.ReplaceAll(template, `\n`, "\n"))
	}}
}

func (s *scope) word(words string) string { return s.OneOf(strings.Fields(words)...) }

// part gives what a word in a template stands for.
func (s *scope) part(word string, depth int) any {
	switch word {
	case "tame":
		return s.tame(depth)
	case "wild":
		return s.wild(depth)
	case "thing":
		return s.thing(depth)
	case "unit":
		return s.unit(depth)
	case "list":
		return s.list(depth)
	case "vector":
		return s.vector(depth)
	case "formula":
		return s.formula(depth)
	case "test":
		return s.test(depth)
	case "number":
		return s.number()
	case "small":
		return s.IntN(6)
	case "period":
		return s.Between(2, 9)
	case "place":
		return s.place(depth)
	case "wildPlace":
		return s.wildPlace(depth)
	case "local":
		return s.variable()
	case "index":
		return s.index(depth)
	case "member":
		return s.word("x x y hp")
	case "axis":
		return s.word("x y z")
	case "operator":
		return s.word(`+ + + + + - - - - * * * * / / % % ** & | ^ << >> >>>`)
	case "numeric": // never gives a string
		return s.word(`- - * * / % ** & | ^ << >> >>>`)
	case "modest": // never gives a huge bigint
		return s.word(`+ + - * / % & | ^ >>>`)
	case "compare":
		return s.word(`< < <= > > >= === === !== == !=`)
	case "logic":
		return s.word(`&& || ??`)
	case "step":
		return s.word(`++ --`)
	case "mathOfOne":
		return s.word(`abs abs floor floor ceil round round trunc sign sqrt sqrt sin cos tan asin acos atan exp log
			log2 log10 log1p expm1 cbrt sinh cosh tanh asinh acosh atanh fround clz32`)
	case "mathOfTwo":
		return s.word(`min min max max pow atan2 hypot imul`)
	case "typedArray":
		return s.word("Float64 Float64 Float32 Int32 Int32 Uint32 Int16 Uint16 Int8 Uint8 Uint8Clamped") + "Array"
	case "lock":
		return s.word("freeze freeze seal preventExtensions")
	case "descriptor":
		return s.OneOf("{ writable: false }", "{ writable: false }", "{ enumerable: false }", "{ get: () => say(4), set: say }", "{ get: () => say(4) }", "{ set: say }")
	case "block":
		return s.block()
	}
	panic("a template has the unknown word $" + word)
}
