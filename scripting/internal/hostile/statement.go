package hostile

import "github.com/filbert/filbert/scripting/internal/seeded"

func (s *scope) depth() int { return seeded.Pick(s.Dice, []int{1, 1, 2, 2, 2, 3, 3, 5}) }

func (s *scope) block() *code { return s.inner().statements(s.Between(1, 3)) }

func (s *scope) statements(count int) *code {
	var parts []*code
	for range count {
		switch {
		case s.saves == 0 || !s.OneIn(12):
			parts = append(parts, s.statement())
		case s.OneIn(3):
			parts = append(parts, s.edit(s.block(), lines()))
		default:
			parts = append(parts, s.edit(lines(), s.block()))
		}
	}
	return lines(parts...)
}

func (s *scope) statement() *code {
	if !s.spend(2) {
		return s.fill(statement, 0, "$local $operator= $tame;")
	}
	if s.OneIn(s.mischievousness) {
		return s.mischief()
	}
	depth := s.depth()
	return s.choose(
		option{14, s.declaration},
		option{22, func() *code { return write(statement, "§;", s.assignment(depth)) }},
		option{26, s.compound},
		option{6, s.jump},
		option{20, s.wait},
		option{3, s.store},
		option{5, s.useScript},
		s.oneOf(10, statement, depth, `say($tame);`),
		s.oneOf(8, statement, depth-1, `
			$tame;
			$test && ($place = $tame);
			say($wild);
			say($wild $modest $wild);
			$wildPlace = $wild;
			$wildPlace = $wild;
			$wildPlace $operator= $tame;
			$wildPlace$step;
			[$local, $local] = [$tame, $tame];
			[$place, $place = $tame] = $list;
			({ x: $place, hp: $place = $tame } = $thing);
			{\nconst $a = $list;\nif ($a.length < 8) $a.push($tame);\n}
			seen.set($tame, $tame);
			things[$tame & 3] = $thing;
			say($vector);
			say($list);
			say($thing);`),
	)
}

func (s *scope) anySort() sort {
	return seeded.Pick(s.Dice, []sort{tame, tame, tame, tame, tame, tame, tame, tame, wild, thing, unit, list, vector})
}

func (s *scope) declaration() *code {
	of := s.anySort()
	name, value := s.name(of), s.value(of, s.depth())
	if s.OneIn(4) {
		s.declareConstant(of, name)
		return write(statement, "const §: § = §;", name, typeNames[of], value)
	}
	defer s.declareLocal(of, name)
	if of == tame && s.OneIn(6) {
		return s.choose(
			option{1, func() *code { return write(statement, "let { x: § = § } = §;", name, value, s.thing(1)) }},
			option{1, func() *code { return write(statement, "let [, § = §] = §;", name, value, s.list(1)) }},
			option{1, func() *code {
				return write(statement, "let §: number;\nif (§) § = §;", name, s.test(1), name, value)
			}},
		)
	}
	return write(statement, "§ §: § = §;", s.word("let let let let var"), name, typeNames[of], value)
}

// store puts an object or a function where other code will find it.
func (s *scope) store() *code {
	if s.OneIn(3) {
		return write(statement, "hooks[§] = §;", s.IntN(2), s.arrow(1, hookBudget))
	}
	if s.nesting > 0 && s.OneIn(5) {
		return write(statement, "walker = §;", s.newWalker())
	}
	of := seeded.Pick(s.Dice, []sort{thing, unit, list, vector})
	if len(s.variables[of]) == 0 {
		return nil
	}
	return write(statement, "§ = §;", recent(s.generator, s.variables[of]), s.value(of, 2))
}

// newWalker gives a generator that lives from step to step, and so through saves.
func (s *scope) newWalker() *code {
	in := s.withoutThis().enter(generating, walkerBudget)
	in.hasArguments, in.nesting = false, 2
	return write(fixed, "(function* () {\n§\n})()", in.endless("yield $tame;"))
}

// endless gives a loop whose every turn waits.
func (s *scope) endless(wait string) *code {
	return write(statement, "§\n§\nwhile (true) {\n§\n§\n}", s.declaration(), s.declaration(), s.fill(fixed, 1, wait), s.block())
}

func (s *scope) compound() *code {
	if s.nesting <= 0 {
		return nil
	}
	return s.choose(
		option{10, s.loop},
		option{2, s.switchStatement},
		option{5, s.try},
		option{3, s.localFunction},
		option{1, func() *code {
			in, label := s.inner(), s.name(statement)
			in.jumps = append(in.jumps, "break "+label)
			return write(statement, "§: {\n§\n}", label, in.statements(3))
		}},
		s.oneOf(8, statement, 2, `
			if ($test) {\n$block\n}
			if ($test) {\n$block\n} else {\n$block\n}`),
		// These use a variable before it is set.
		s.oneOf(3, statement, 1, `
			try {\nif ($test) say($a);\nlet $a = $tame;\nsay($a++);\n} catch (error) {\nsay(error);\n}
			try {\nif ($test) $a $operator= $tame;\nlet $a = $tame;\nsay($a);\n} catch (error) {\nsay(error);\n}
			try {\nif ($test) $a = $tame;\nlet $a = $tame;\nsay($a);\n} catch (error) {\nsay(error);\n}
			try {\nconst $b = () => $a$step;\nif ($test) $b();\nlet $a = $tame;\nsay($b() + $a);\n} catch (error) {\nsay(error);\n}
			try {\nconst $b = () => ($a = 2);\nif ($test) $b();\nlet $a = $tame;\nsay($b() + $a);\n} catch (error) {\nsay(error);\n}
			try {\nlet $a: number = $test ? $a + 1 : $tame;\nsay($a);\n} catch (error) {\nsay(error);\n}
			try {\nswitch ($tame & 1) {\ncase 0:\nlet $a = $tame;\ncase 1:\nsay($a * 2);\n}\n} catch (error) {\nsay(error);\n}
			{\nsay($a + 1);\nvar $a: number = $tame;\n}`),
	)
}

func (s *scope) switchStatement() *code {
	in := s.inner()
	in.jumps = append(in.jumps, "break")
	var cases []*code
	count := s.Between(2, 4)
	fallback := s.IntN(count + 1)
	for i := range count {
		label := write(fixed, "case §", i)
		if i == fallback {
			label = write(fixed, "default")
		} else if s.OneIn(4) {
			label = s.fill(fixed, 1, "case $wild")
		}
		cases = append(cases, write(statement, "§: {\n§\n§\n}", label, in.block(), s.OneOf("break;", "break;", "")))
	}
	return write(statement, "switch (§) {\n§\n}", s.fill(fixed, 2, s.OneOf("$tame & 3", "$tame % 3", "$tame", "$wild")), lines(cases...))
}

func (s *scope) try() *code {
	body := s.block()
	if s.OneIn(2) {
		body = lines(body, s.fill(statement, 1, s.OneOf("if ($test) throw $tame;", "$local += $tame * ($test ? fail($tame) : 2);", `if ($test) throw new RangeError("far");`)), s.block())
	}
	form := s.OneOf(
		"catch (error) {\nsay(error);\n$block\n}",
		"catch {\n$block\n}",
		"catch (error) {\nsay(error);\nsay($local);\n} finally {\n$block\n}",
		"finally {\nsay($local);\n$block\n}")
	return write(statement, "try {\n§\n} §", body, s.fill(fixed, 0, form))
}

func (s *scope) jump() *code {
	switch {
	case len(s.jumps) > 0 && !s.OneIn(5):
		return write(statement, "if (§) §;", s.test(2), recent(s.generator, s.jumps))
	case s.canReturn:
		return s.fill(statement, 2, "if ($test) return $tame;")
	}
	return nil
}

// wait gives a statement that suspends a generator or an async function.
func (s *scope) wait() *code {
	if s.kind == plain {
		return nil
	}
	if call := s.callOf(s.kind, 1); call != nil && s.OneIn(2) {
		return write(statement, "§ += § §;", s.variable(), map[functionKind]string{generating: "yield*", async: "await"}[s.kind], call)
	}
	switch {
	case s.kind == generating:
		return s.fill(statement, 2, s.OneOf("yield $tame;", "yield $tame;", "yield* [$tame, $tame];"))
	case s.inScript:
		return write(statement, s.OneOf("await this.nextStep();", "await this.nextStep();", "await this.wait(0.03);", "await this.until(() => every(2));"))
	}
	return s.fill(statement, 1, s.OneOf("await null;", "$local = await Promise.resolve($tame);"))
}

// useScript gives a statement that only a script's methods can have.
func (s *scope) useScript() *code {
	if !s.inScript {
		return nil
	}
	if s.OneIn(4) && s.spend(hookBudget) {
		return write(statement, "this.after(0.02, §);", s.arrow(0, hookBudget))
	}
	return s.choose(s.oneOf(1, statement, 2, `
		this.transform.position.$axis $operator= $tame;
		this.transform.position.$axis += $tame;
		this.transform.position = $vector;
		this.transform.scale.$axis$step;
		this.transform.translate($tame, $tame, $tame);
		this.transform.translate($vector);
		this.transform.rotate(0, $tame, 0);
		this.transform.lookAt($vector);
		say(this.transform.rotation.rotate($vector));
		say(this.transform.forward);
		this.other.transform.worldPosition.$axis -= $tame;
		this.other.transform.position = this.transform.position;`))
}
