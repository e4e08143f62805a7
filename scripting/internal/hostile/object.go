package hostile

// value gives an expression of any sort.
func (s *scope) value(of sort, depth int) *code {
	return [sorts]func(int) *code{tame: s.tame, wild: s.wild, thing: s.thing, unit: s.unit, list: s.list, vector: s.vector}[of](depth)
}

func (s *scope) thing(depth int) *code {
	if depth <= 0 || s.OneIn(2) || !s.spend(4) {
		return s.named(thing)
	}
	return s.newThing(depth - 1)
}

// newThing gives things of many shapes, so that one place in the code meets several.
func (s *scope) newThing(depth int) *code {
	if s.OneIn(s.oddity/8 + 2) {
		return s.choose(s.oneOf(1, thing, depth, `
			watched($thing)
			accessors($tame)
			Object.freeze({ x: $tame, y: 2, hp: 3 })
			Object.seal({ x: $tame, y: 2 })
			Object.create({ x: $tame, y: 2, hp: 3 })
			Object.create(Object.freeze({ x: 1, y: 2, hp: 3 }))
			Object.create(accessors($tame))
			Object.assign(Object.create(null), { x: $tame, y: 2, hp: 3 })
			Object.assign([1, 2], { x: $tame, y: 2, hp: 3 })
			Object.assign(() => 1, { x: $tame, y: 2, hp: 3 })
			crowded($tame)
			Object.assign(new Map(), { x: $tame, y: 2, hp: 3 })
			Object.assign(new Date(0), { x: $tame, y: 2, hp: 3 })
			new Vec2($tame, $tame)
			$vector
			(every($period) ? $tame : $thing)
			(every($period) ? null : $thing)`))
	}
	return s.choose(s.oneOf(1, thing, depth, `
		({ x: $tame, y: $tame, hp: $tame, tag: $wild })
		({ x: $tame, y: $tame, hp: $tame, tag: "idle" })
		({ hp: $tame, y: $tame, x: $tame })
		({ x: 1, y: 2, hp: 3, ...$thing, ["y"]: $tame })
		things[$tame & 3]
		things[$tame & 3]
		($test ? $thing : $thing)
		$unit`))
}

func (s *scope) unit(depth int) *code {
	if depth <= 0 || s.OneIn(2) || !s.spend(constructorBudget) {
		return s.named(unit)
	}
	return s.choose(s.oneOf(1, unit, depth-1, `
		new Unit($tame, $tame)
		new Boss($tame)
		units[$tame & 1]
		units[$tame & 1]
		($test ? $unit : $unit)`))
}

func (s *scope) list(depth int) *code {
	if depth <= 0 || s.OneIn(2) || !s.spend(6) {
		return s.named(list)
	}
	return s.newList(depth - 1)
}

func (s *scope) newList(depth int) *code {
	if s.OneIn(s.oddity/8 + 2) {
		return s.choose(s.oneOf(1, list, depth, `
			[$tame, , $tame, , 5]
			new Array(4)
			[]
			Object.freeze([$tame, 2, 3])
			Object.preventExtensions([$tame, 2, , 4])
			Object.defineProperty([1, 2, 3], 1, { get: () => say(7), configurable: true })
			Object.defineProperty([1, 2, 3], 1, { writable: false })
			Object.defineProperty([1, 2, 3], "length", { writable: false })
			Object.assign([1, 2, 3], { [Symbol.iterator]: () => counting(3) })
			watched([$tame, 2, 3])
			sparse($tame)
			oddNaNs($small)
			Stack.of($tame, 2, 3)
			argumentsOf($tame, 2, 3)`))
	}
	return s.choose(
		s.oneOf(3, list, depth, `
			[$tame, $tame, $tame, $tame, 5, 6]
			[$number, $number, $number, $number]
			[$tame, ...$list].slice(0, 6)
			$list.slice()
			new Array(6).fill($tame)
			($test ? $list : $list)`),
		s.oneOf(1, list, depth, `
			new $typedArray([9, $tame, $tame, 3, 4, 5, 6])
			new $typedArray([9, $tame, $tame, 3, 4, 5, 6]).subarray(1, 5)`),
	)
}

func (s *scope) vector(depth int) *code {
	if depth <= 0 || s.OneIn(3) || !s.spend(4) {
		return s.named(vector)
	}
	depth--
	if s.OneIn(s.oddity) {
		return s.choose(s.oneOf(1, vector, depth, `
			({ x: $tame, y: 2, z: 3 })
			new Vec2($tame, 2)
			new Vec4($tame, 2, 3, 4)
			new Quat()
			new Vec3($tame)
			new Arrow($tame, 2, 3)
			Object.create($vector)
			watched($vector)
			$vector.add()
			$vector.scale($wild)`))
	}
	return s.choose(s.oneOf(1, vector, depth, `
		new Vec3($tame, $tame, $tame)
		new Vec3($tame, $tame, $tame)
		new Vec3()
		Vec3.up
		$vector.add($vector)
		$vector.sub($vector)
		$vector.mul($vector)
		$vector.cross($vector)
		$vector.scale($tame)
		$vector.addScaled($vector, $tame)
		$vector.lerp($vector, $tame)
		$vector.moveTowards($vector, $tame)
		$vector.clampLength($tame)
		$vector.reflect($vector)
		$vector.normalize()
		$vector.negate()
		$vector.clone()
		$vector.set($tame, $tame, $tame)
		$vector.copy($vector)
		($test ? $vector : $vector)`))
}
