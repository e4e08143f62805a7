package hostile

import (
	"slices"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

type functionKind int

const (
	plain functionKind = iota
	generating
	async
)

// Some calls go to whatever play has stored, so their cost is a fixed one. A function that may be
// stored has a smaller budget than that, so it cannot make such a call, and cannot come to call itself.
const (
	hookBudget        = 50
	walkerBudget      = 150
	constructorBudget = 20
)

// function is something that can be called. It gives, yields or resolves to a tame value.
type function struct {
	name       string
	kind       functionKind
	parameters []sort
	cost       int
}

// enter gives the scope inside a function.
func (s *scope) enter(kind functionKind, budget int) *scope {
	in := s.inner()
	in.kind, in.budget, in.turns = kind, &budget, 1
	in.jumps, in.canReturn = nil, true
	return in
}

// define makes the parameters and the body of a function, which go around the separator.
func (s *scope) define(f *function, budget int, separator string) *code {
	in := s.enter(plain, budget)
	in.hasArguments = separator == " " && s.OneIn(6)
	parameters := in.parameters(f)
	in.kind = f.kind
	body := in.body()
	f.cost = budget - *in.budget + 5
	return write(fixed, "(§)§{\n§\n}", parameters, separator, body)
}

func (s *scope) body() *code {
	var parts []*code
	for range s.IntN(3) {
		parts = append(parts, s.declaration())
	}
	parts = append(parts, s.statements(s.Between(0, 4)))
	if len(s.locals) > 0 && s.OneIn(2) {
		parts = append(parts, s.fill(statement, 0, "say($local);"))
	}
	if !s.OneIn(s.oddity) {
		parts = append(parts, s.fill(statement, 3, "return $tame;"))
	}
	return lines(parts...)
}

var typeNames = [sorts]string{tame: "number", wild: "number", thing: "Thing", unit: "Unit", list: "number[]", vector: "Vec3"}

// parameters declares those that a function must have, or any if its list is nil.
func (s *scope) parameters(f *function) *code {
	if f.parameters == nil {
		f.parameters = []sort{}
		for range s.IntN(4) {
			f.parameters = append(f.parameters, seeded.Pick(s.Dice, []sort{tame, tame, tame, tame, tame, tame, wild, thing, list, vector}))
		}
	}
	var parts []*code
	for _, of := range f.parameters {
		name := s.name(of)
		switch {
		case s.OneIn(8):
			parts = append(parts, write(fixed, "§: § = §", name, typeNames[of], s.value(of, 1)))
		case of == thing && s.OneIn(4):
			parts, of = append(parts, write(fixed, "{ hp: § = 1 }: Thing", name)), tame
		case of == list && s.OneIn(4):
			parts, of = append(parts, write(fixed, "[, § = 1]: number[]", name)), tame
		default:
			parts = append(parts, write(fixed, "§: §", name, typeNames[of]))
		}
		s.declareLocal(of, name)
	}
	if s.OneIn(12) {
		name := s.name(list)
		parts = append(parts, write(fixed, "...§: number[]", name))
		s.declare(list, name)
	}
	return join(fixed, ", ", parts)
}

// arrow makes a closure with some tame parameters. The caller pays for its calls.
func (s *scope) arrow(parameters, budget int) *code {
	f := function{parameters: slices.Repeat([]sort{tame}, parameters)}
	if s.nesting > 0 && s.OneIn(2) {
		return s.define(&f, budget, " => ")
	}
	in := s.enter(plain, budget)
	in.hasArguments = false
	return write(fixed, "(§) => (§)", in.parameters(&f), in.tame(3))
}

// localFunction declares a function inside another.
func (s *scope) localFunction() *code {
	f := function{name: s.name(fixed)}
	budget := min(*s.budget/s.turns/3, 200)
	declared := s.choose(
		option{4, func() *code { return write(statement, "const § = §;", f.name, s.define(&f, budget, " => ")) }},
		option{1, func() *code {
			return write(statement, "const § = function own§;", f.name, s.withoutThis().define(&f, budget, " "))
		}},
		option{2, func() *code { return s.withoutThis().declareFunction(&f, budget) }},
	)
	s.functions = append(s.functions, f)
	return lines(declared, s.use(f))
}

func (s *scope) declareFunction(f *function, budget int) *code {
	f.kind = s.anyKind()
	keyword := [...]string{plain: "function", generating: "function*", async: "async function"}[f.kind]
	return write(statement, "§ §§", keyword, f.name, s.define(f, budget, " "))
}

func (s *scope) anyKind() functionKind {
	return seeded.Pick(s.Dice, []functionKind{plain, plain, plain, plain, plain, generating, async})
}

// arguments are usually right for a function, but may be too few or too many.
func (s *scope) arguments(f function, depth int) *code {
	var parts []*code
	for _, of := range f.parameters {
		parts = append(parts, s.value(of, depth))
	}
	if s.OneIn(s.oddity/10 + 3) {
		switch s.IntN(4) {
		case 0:
			parts = parts[:max(len(parts)-1, 0)]
		case 1:
			parts = append(parts, s.fill(fixed, depth, "...$list"))
		default:
			parts = append(parts, s.fill(fixed, depth, "$tame, $tame"))
		}
	}
	return join(fixed, ", ", parts)
}

// callee picks a function or a method, and pays for a call. It gives nil if there is none to be had.
func (s *scope) callee(kind functionKind, depth int) (*code, function) {
	all := slices.Concat(s.methods, s.functions)
	for range min(len(all), 4) {
		at := max(s.IntN(len(all)), s.IntN(len(all)))
		if f := all[at]; f.kind == kind && s.spend(f.cost) {
			if at < len(s.methods) {
				return write(fixed, "§.§", s.unit(depth), f.name), f
			}
			return write(fixed, f.name), f
		}
	}
	return nil, function{}
}

func (s *scope) callOf(kind functionKind, depth int) *code {
	callee, f := s.callee(kind, depth)
	if callee == nil {
		return nil
	}
	return write(fixed, "§§(§)", callee, s.OneOf("", "", "", "", "", "", "", "?."), s.arguments(f, depth))
}

func (s *scope) call(depth int) *code {
	if s.OneIn(6) && s.spend(hookBudget+1) {
		return s.fill(tame, depth, "hooks[$tame & 1]($tame)")
	}
	if s.OneIn(12) && s.spend(walkerBudget+1) {
		return s.fill(tame, depth, "(walker.next($tame).value ?? 3)")
	}
	if call := s.callOf(plain, depth); call != nil {
		return write(tame, "§", call)
	}
	return nil
}

// use gives a statement that calls a function of any kind, and shows the result.
func (s *scope) use(f function) *code {
	if !s.spend(f.cost) {
		return lines()
	}
	form := [...]string{plain: "say(§(§));", generating: "say([...§(§)]);", async: "§(§).then(say, say);"}[f.kind]
	return write(statement, form, f.name, s.arguments(f, 1))
}

// throughNative gives a call that goes by way of a built-in, or of a closure that is made on the spot.
func (s *scope) throughNative(depth int) *code {
	const each = 12
	if s.OneIn(2) && s.spend(each*usualLength) {
		form := s.OneOf("§.map(§)[1]", "§.reduce(§, 0)", "§.findIndex(§)", "§.filter(§).length", "§.slice(0, 4).sort(§)[0]", "Array.from(§.slice(), §)[0]")
		// The parameters stop short of the list itself, which is not tame.
		in := s.enter(plain, each)
		in.hasArguments = false
		item, other := s.name(tame), s.name(tame)
		in.declareLocal(tame, item)
		in.declareLocal(tame, other)
		return write(tame, form, s.list(depth), write(fixed, "(§: number, §: number) => (§)", item, other, in.tame(3)))
	}
	if s.OneIn(3) && s.spend(each) {
		return write(tame, "(§)(§)", s.arrow(1, each), s.tame(depth))
	}
	callee, f := s.callee(plain, 0)
	if callee == nil {
		return nil
	}
	self := s.named(unit)
	if s.inScript && !s.OneIn(4) && callee.parts == nil {
		self = write(fixed, "this")
	}
	return write(tame, s.OneOf("§.call(§, §)", "§.apply(§, [§])", "§.bind(§)(§)", "Reflect.apply(§, §, [§])"), callee, self, s.arguments(f, depth))
}
