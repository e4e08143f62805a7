package hostile

import "strings"

// extremes are the numbers at which a fast path is likeliest to be wrong.
const extremes = `2147483647 2147483648 (-2147483648) (-2147483649) 4294967295 4294967296 4294967297 2147483647.5
	9007199254740991 9007199254740992 9007199254740994 (-9007199254740991) (-9007199254740992) 4503599627370496 4503599627370495.5
	94906267 3037000500 3002399751580331 4611686018427387904 9223372036854775808 (-9223372036854775808) 1e21 1e308 (-1e308)
	5e-324 (-5e-324) 1e-17 0.49999999999999994 (-0) 0 Infinity (-Infinity) NaN 31 32 33 53 64 255 256 (-256) (-257) 65536`

const ordinaries = `0 0 1 1 1 2 2 3 4 5 7 10 100 (-1) (-1) (-2) (-7) 0.5 0.5 (-0.5) 1.5 (-1.5) 2.5 0.1 0.25 0.3 3.7 (-9.81)`

// sweep makes a function that tries a few operations on every extreme, which chance alone would seldom do.
// The second operand is another at each call.
func (s *scope) sweep() *code {
	in := s.inner()
	in.locals = []string{"b", "a"}
	var operations []*code
	for range 8 {
		operations = append(operations, s.choose(in.oneOf(1, statement, 2, `
			say($formula $operator $formula);
			say($formula $operator $formula);
			say($formula $compare $formula);
			say(Math.$mathOfOne($formula));
			{\nlet c = $formula;\nc $operator= $formula;\nc$step;\nsay(c);\n}
			say(a $operator b);
			say(b $operator a);
			say(a $operator $number);
			say($number $operator a);
			say(a $operator a);
			say((a $operator b) $operator $number);
			say(a $compare b);
			say(a $compare $number ? 1 : 0);
			say(a $logic b);
			say([-a, +a, ~a, !a]);
			{\nlet c = a;\nsay([c$step, c, $step c]);\n}
			{\nconst c = { x: a };\nc.x $operator= b;\nsay(c.x$step);\nsay(c.x);\n}
			say(Math.$mathOfOne(a));
			say(Math.$mathOfOne(a));
			say(Math.$mathOfOne(-a));
			say(Math.$mathOfTwo(a, b));
			say(Math.$mathOfTwo($number, a));
			say([[5, 6, 7][a], grid[a], "abc"[a]]);
			{\nconst c = new $typedArray(2);\nc[1] = a;\nsay(c[1]);\nc[a] = 7;\nc[0] $operator= b;\nsay(c);\n}
			{\nconst c = new $typedArray(2);\nc[1] = a;\nsay(c[1]$step);\nsay(c);\n}
			if (typeof a === "number") {\nconst c = new Vec3(a, 2, 3);\nc.y = a;\nc.z $operator= a;\nsay(c.scale(a).add(c));\nsay(c.length());\n}`)))
	}
	operands := strings.Join(strings.Fields(extremes+" 1 (-1) 2 3 (-3) 0.5 (-0.5) 1.5 (-1.5) 2.5 (-2.5) 0.1 asFloat(0) asFloat(1) undefined null true '2' loud(2)"), ", ")
	return write(statement, `function sweep(): void {
		const operands = [§];
		const b = operands[(Time.step * 7 + §) % operands.length];
		for (const a of operands) {
		§
		}
		}`, operands, s.IntN(100), lines(operations...))
}
