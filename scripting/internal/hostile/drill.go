package hostile

// drill makes a function of small scenes in which a fast path works, and then meets what it must leave to goja.
// Each takes several steps on one object, which chance alone would seldom line up.
func (s *scope) drill() *code {
	var scenes []*code
	for range 8 {
		scenes = append(scenes, guarded(s.choose(s.oneOf(1, statement, 0, `
			const o = { x: $number };\nfor (let i = 0; i < 3; i++) {\nsay(o.x $operator= $number);\nObject.$lock(o);\n}
			const o = { x: $number };\nfor (let i = 0; i < 3; i++) {\no.x = i;\nsay(o.x);\nObject.defineProperty(o, "x", $descriptor);\n}
			const o = new Unit();\nfor (let i = 0; i < 3; i++) {\nsay(o.hp$step);\nObject.defineProperty(o, "hp", $descriptor);\n}
			const base = { x: 1 }, o = Object.create(base);\nfor (let i = 0; i < 3; i++) {\nsay(o.x);\nif (i > 0) o.x = i;\nObject.defineProperty(base, "x", $descriptor);\n}
			const a = [1, 2, 3];\nfor (let i = 0; i < 3; i++) {\nsay(a[1]);\nsay(a[1] $operator= $number);\nObject.$lock(a);\n}
			const a = [1, 2, 3];\nfor (let i = 0; i < 3; i++) {\na[1] = i;\nsay(a[1]);\nObject.defineProperty(a, 1, $descriptor);\n}
			const a = [1, 2, 3];\nfor (const n of a) {\nsay(n);\nObject.defineProperty(a, 2, $descriptor);\n}
			const a = [4, 5, 6];\nfor (const n of a.keys()) say(n);\nfor (const n of a.entries()) say(n);
			const a = [4, 5, 6, 7];\nfor (const n of a) {\nsay(n);\ndelete a[$small];\na.length = $small;\n}
			const early = () => (n = $number);\nif (every(2)) early();\nlet n = 1;\nsay(early() + n);
			if (every(2)) n = $number;\nlet n = 1;\nsay(n);
			const f = (n: number, ...rest: number[]) => say(rest);\nlet k = $number;\nf(k + 1, k * 0.5, k + 2);
			const f = function (n: number) { return say(arguments); };\nlet k = $number;\nf(k + 1, k * 0.5);
			const f = (n: number, m: number, get = () => 2) => say(m) + get();\nlet k = $number;\nf(k + 1);\nf(k + 1, k * 0.5);`))))
	}
	return write(statement, "function drill(): void {\n§\n}", lines(scenes...))
}
