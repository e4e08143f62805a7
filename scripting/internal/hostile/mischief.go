package hostile

import (
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// mischief changes something that compiled code may have assumed would stay. It often waits a
// few turns first, so that the code has run before.
func (s *scope) mischief() *code {
	act := s.choose(
		option{4, s.tamper},
		s.oneOf(5, statement, 0, `
			delete $thing.$member;
			delete $list[$index];
			$list.length = $small;
			$list.shift();
			$list.reverse();
			{\nconst $a = $thing;\ndelete $a.x;\n$a.extra = $tame;\n$a.x = $tame;\n}
			Object.freeze($thing);
			Object.freeze($list);
			Object.freeze($vector);
			Object.preventExtensions($thing);
			Object.defineProperty($thing, "$member", { get: () => say(4), set: say, configurable: true });
			Object.defineProperty($thing, "$member", { value: $tame, writable: false, configurable: true });
			Object.defineProperty($thing, "$member", { value: $tame, writable: true, enumerable: false });
			Object.defineProperty($thing, "$member", { set: say, configurable: true });
			Object.defineProperty($thing, "$member", { get() { return say(this === hero); }, configurable: true });
			Object.defineProperty($thing, "$member", { get: undefined, set: undefined, configurable: true });
			Object.defineProperty($list, $small, { get: () => say(4), set: say, configurable: true });
			Object.defineProperty($vector, "$axis", { value: $tame, writable: true, configurable: true });
			Object.setPrototypeOf($thing, accessors($tame));
			Object.setPrototypeOf($unit, Boss.prototype);
			Object.setPrototypeOf($unit, Unit.prototype);
			Object.setPrototypeOf($list, Stack.prototype);
			Object.setPrototypeOf($vector, Arrow.prototype);
			walker.return($tame);
			walker.throw($tame);
			restore();
			restore();`),
	)
	if s.OneIn(3) {
		return act
	}
	return write(statement, "if (every(§)) §", s.Between(2, 7), write(fixed, "{\n§\n}", act))
}

// tamper replaces or deletes a property, until the program next restores them all.
func (s *scope) tamper() *code {
	if len(s.methods) > 0 && s.OneIn(3) {
		owner := s.OneOf("Unit.prototype", "Boss.prototype", "$unit")
		return s.fill(statement, 0, "replace("+owner+`, "`+seeded.Pick(s.Dice, s.methods).name+`", `+s.OneOf("() => say(6)", "Math.abs", "undefined")+");")
	}
	if s.inScript && s.OneIn(5) {
		return s.choose(s.oneOf(1, statement, 0, `
			intercept(this, "$member");
			replace(this, "transform", { position: new Vec3(1, 2, 3) });
			replace(this.transform, "position", new Vec3(1, 2, 3));
			intercept(Object.getPrototypeOf(this.transform), "position");
			if (every(5)) this.other.destroyNow();`))
	}
	property := s.fill(fixed, 0, strings.TrimSpace(seeded.Pick(s.Dice, strings.Split(`Math, "$mathOfOne"
		Math, "$mathOfTwo"
		Math, "floor"
		Math, "abs"
		Math, "max"
		globalThis, "gold"
		Array.prototype, $small
		Object.prototype, $small
		Object.prototype, "$member"
		Object.prototype, "extra"
		Unit.prototype, "power"
		Unit.prototype, "extra"
		Vec3.prototype, "$axis"
		Vec3.prototype, "length"
		Vec3.prototype, "dot"
		Object.getPrototypeOf(Int8Array.prototype), "length"`, "\n"))))
	return s.choose(
		option{2, func() *code { return write(statement, "intercept(§);", property) }},
		option{1, func() *code { return write(statement, "remove(§);", property) }},
		s.oneOf(4, statement, 0, `
			replace(Math, "$mathOfOne", Math.$mathOfOne);
			replace(Math, "$mathOfTwo", (n: number) => say(n));
			replace(Math, "floor", Math.ceil);
			replace(Math, "min", Math.max);
			replace(globalThis, "Math", watched(Math));
			replace(Array.prototype, $small, $number);
			replace(Object.prototype, "extra", $number);
			replace(Array.prototype, Symbol.iterator, () => counting(2));
			replace(Array.prototype, Symbol.iterator, Array.prototype.keys);
			replace(Array.prototype, "push", say);
			intercept(Array.prototype, Symbol.iterator);
			intercept(ARRAY_ITERATOR, "next");
			replace(ARRAY_ITERATOR, "next", () => ({ done: say(true) }));
			replace(ARRAY_ITERATOR, "return", () => ({ done: say(true) }));
			replace(Vec3.prototype, "add", Vec3.prototype.sub);
			replace(Vec3.prototype, "scale", () => new Vec3(7, 8, 9));`),
	)
}
