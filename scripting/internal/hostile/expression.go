package hostile

import "github.com/filbert/filbert/scripting/internal/seeded"

func (s *scope) number() *code {
	literal := func() *code {
		if s.OneIn(s.extremity) {
			return write(tame, s.word(extremes))
		}
		return write(tame, s.word(ordinaries))
	}
	if s.OneIn(25) {
		return s.edit(literal(), literal())
	}
	return literal()
}

// variable gives a tame variable that can be assigned.
func (s *scope) variable() string {
	if len(s.locals) > 0 && !s.OneIn(3) {
		return recent(s.generator, s.locals)
	}
	return seeded.Pick(s.Dice, s.variables[tame])
}

// named gives a variable or a constant.
func (s *scope) named(of sort) *code {
	if len(s.constants[of]) > 0 && (len(s.variables[of]) == 0 || s.OneIn(3)) {
		return write(of, recent(s.generator, s.constants[of]))
	}
	switch {
	case len(s.variables[of]) == 0:
		return write(of, plainest[of])
	case of == tame:
		return write(of, s.variable())
	}
	return write(of, recent(s.generator, s.variables[of]))
}

func (s *scope) tame(depth int) *code {
	if s.OneIn(s.oddity) {
		return s.odd(depth - 1)
	}
	if depth <= 0 || !s.spend(2) {
		if s.OneIn(3) {
			return s.number()
		}
		return s.named(tame)
	}
	depth--
	return s.choose(
		option{12, func() *code { return s.tame(0) }},
		option{14, func() *code { return write(tame, "§", s.place(depth)) }},
		option{6, func() *code { return s.formula(min(depth+1, 3)) }},
		option{10, func() *code { return s.call(depth) }},
		option{7, func() *code { return write(tame, "(§)", s.assignment(depth)) }},
		option{3, func() *code { return s.throughNative(depth) }},
		option{10, func() *code { return s.suspension(depth) }},
		option{1, func() *code { return s.test(depth) }},
		option{3, func() *code { return s.rarity(depth) }},
		s.oneOf(32, tame, depth, `($tame $operator $tame)`),
		s.oneOf(10, tame, depth, `
			(-$tame)
			(+$tame)
			(~$tame)
			($tame | 0)
			($tame * $tame + $tame)
			($test ? $tame : $tame)
			($test ? $tame : $tame)
			($tame $logic $tame)
			($tame $logic $tame)
			($tame, $tame)
			say($tame)
			say($tame)`),
		s.oneOf(9, tame, depth, `
			Math.$mathOfOne($tame)
			Math.$mathOfOne($tame)
			Math.$mathOfTwo($tame, $tame)
			Math.$mathOfTwo($tame, $tame)`),
		s.oneOf(2, tame, depth, `
			Math.$mathOfTwo($tame, $tame, $tame)
			Math.$mathOfTwo($tame)
			Math.$mathOfTwo()
			Math.$mathOfOne()
			Math.$mathOfOne($tame, $tame)
			Math.$mathOfTwo(...$list)
			(0, Math.$mathOfOne)($tame)
			floor($tame)
			Math.random()
			Math.PI
			Random.range(0, 4)
			Time.delta
			Time.step`),
		s.oneOf(5, tame, depth, `
			$list.length
			$list[$tame]
			$list?.[$index]
			$thing?.$member
			($test ? $thing : null)?.$member
			(($test ? undefined : $thing)?.$member ?? $tame)
			$thing.missing?.($tame)
			($list.pop() ?? 1)
			$list.indexOf($tame)
			(seen.get($tame) ?? 2)
			"filbert".charCodeAt($index)`),
		s.oneOf(4, tame, depth, `
			$vector.length()
			$vector.lengthSquared()
			$vector.dot($vector)
			$vector.distance($vector)
			$vector.$axis`),
		s.oneOf(2, tame, depth, `
			($wild $numeric $tame)
			($tame $numeric $wild)
			(($wild $modest $wild) - $tame)
			(+$wild)
			Math.$mathOfOne($wild)
			Math.$mathOfTwo($wild, $wild)
			(say($wild), $tame)`),
	)
}

// formula gives arithmetic on nothing but locals and literals, which has no effects.
func (s *scope) formula(depth int) *code {
	if depth > 0 && !s.OneIn(4) {
		return s.fill(tame, depth-1, s.OneOf("($formula $operator $formula)", "($formula $operator $formula)", "($formula * $formula + $formula)", "(-$formula)"))
	}
	if len(s.locals) == 0 || s.OneIn(3) {
		return s.number()
	}
	return write(tame, recent(s.generator, s.locals))
}

// odd gives a tame value that is not what its type says, or a number in one of goja's unusual forms.
func (s *scope) odd(depth int) *code {
	return s.choose(
		s.oneOf(6, tame, 0, `
			undefined
			null
			true
			false
			loud($number)
			asFloat($small)
			asFloat($small)
			oddNaNs($small)[1]
			({ valueOf: () => ($local = $number, say($number)) })
			({ [Symbol.toPrimitive]: (hint: string) => (say(hint), $number) })
			new Number($number)`),
		s.oneOf(1, tame, depth, `
			(void $tame)
			SYMBOL
			thrower()
			fail($tame)
			nowhere`),
	)
}

func (s *scope) wild(depth int) *code {
	if depth <= 0 || !s.spend(2) {
		return s.choose(
			option{4, func() *code { return s.named(wild) }},
			option{3, func() *code { return s.tame(0) }},
			// A bigint that was written out would make the compiler turn every ** of the file into a call.
			option{3, func() *code {
				return write(wild, s.word(`"" "0" "1" "2.5" "-0" "idle" "chase" "é" "x" "length" big(0) big(2) big(-3) [] [2] ({})`))
			}},
		)
	}
	depth--
	if s.hasArguments && s.OneIn(8) {
		return write(wild, s.word("arguments[0] arguments[1] arguments[2] arguments.length"))
	}
	return s.choose(
		option{4, func() *code { return s.wild(0) }},
		option{2, func() *code { return s.tame(depth) }},
		s.oneOf(6, wild, depth, `
			$wildPlace
			$wildPlace
			($wild + $tame)
			($tame + $wild)
			(-$wild)
			(~$wild)
			(typeof $wild)
			(typeof $place)
			(typeof nowhere)
			($wildPlace$step)
			($step$wildPlace)
			($test ? $wild : $wild)
			($wild $logic $wild)
			"filbert"[$index]
			$list[$wild]
			`+"`${$tame}:${$tame}`"),
	)
}

// test gives a condition.
func (s *scope) test(depth int) *code {
	if depth <= 0 || !s.spend(2) {
		return s.fill(tame, 0, "($tame $compare $tame)")
	}
	depth--
	return s.choose(
		s.oneOf(10, tame, depth, `($tame $compare $tame)`),
		s.oneOf(7, tame, depth, `
			$tame
			($formula $compare $formula)
			(!$tame)
			(!$test)
			($test && $test)
			($test || $test)
			($test ? $test : $test)
			every($period)
			($tame % 2 === 0)`),
		s.oneOf(3, tame, depth, `
			($wild $compare $wild)
			($wild $compare $tame)
			($wild === "idle")
			(!$wild)
			(typeof $wild === "number")
			($tame == null)
			($tame !== undefined)
			($thing === $thing)
			($thing != null)
			($thing instanceof Unit)
			("hp" in $thing)
			($index in $list)
			Object.is($tame, $tame)
			Number.isInteger($tame)
			isNaN($tame)
			seen.has($tame)
			$vector.equals($vector)`),
	)
}

// index gives a key that cannot make a list long.
func (s *scope) index(depth int) *code {
	if s.OneIn(s.oddity) {
		return write(fixed, s.word(`(-1) (-0) 1.5 "1" NaN 9 asFloat(1) loud(1) undefined true big(1) 4294967295 4294967296`))
	}
	return s.choose(s.oneOf(1, fixed, depth, `
		$small
		($tame & 3)
		($tame & 3)
		($tame % 4)`))
}

// place gives something that holds a tame value, and can be assigned.
func (s *scope) place(depth int) *code {
	return s.choose(
		s.oneOf(10, fixed, 0, `$local`),
		s.oneOf(10, fixed, depth-1, `
			$thing.$member
			$thing.$member
			$unit.$member
			$list[$index]
			$list[$index]
			$vector.$axis`),
		s.oneOf(1, fixed, depth-1, `
			$thing[$test ? "x" : "hp"]
			$thing.extra
			$thing[$index]
			$thing[KEY]
			$unit.power`),
	)
}

func (s *scope) wildPlace(depth int) *code {
	if s.OneIn(2) {
		return write(fixed, recent(s.generator, s.variables[wild]))
	}
	return s.choose(s.oneOf(1, fixed, depth, `
		$thing.tag
		mixed[$index]`))
}

func (s *scope) assignment(depth int) *code {
	return s.choose(s.oneOf(1, tame, depth, `
		$place = $tame
		$place = $tame
		$place = $tame
		$place += $tame
		$place $operator= $tame
		$place $operator= $tame
		$place $operator= $tame
		$place $logic= $tame
		$place$step
		$step$place`))
}

// suspension gives a yield or an await in the middle of an expression.
func (s *scope) suspension(depth int) *code {
	switch s.kind {
	case generating:
		return s.fill(tame, depth, "((yield $tame) ?? 1)")
	case async:
		return s.fill(tame, depth, "(await $tame)")
	}
	return nil
}
