package hostile

// rarity gives a tame value by way of syntax that games seldom use, so that each of goja's instructions meets unboxed numbers.
func (s *scope) rarity(depth int) *code {
	return s.choose(s.oneOf(1, tame, depth, `
		(+$tame).toFixed(1).length
		(+$tame).twice()
		(+$tame).doubled
		(+$tame)[$index]
		(+$tame)["valueOf"]()
		($tame)($tame)
		new ($tame)($tame)
		((+$tame).x = $tame)
		($tame in $tame)
		($tame instanceof $tame)
		({ [$tame]: $tame, 1: 5 })[1]
		({ größe: $tame }).größe
		({ 1: $tame, "1.5": 2 })["1"]
		({ __proto__: $thing, z: $tame }).x
		({ ...$tame, x: $tame }).x
		({ [$tame & 1](n: number) { return n * 2; } })[0]?.($tame)
		({ x: $tame, get [KEY]() { return this.x + 1; } })[KEY]
		(({ set [KEY](n: number) { say(n); } })[KEY] = $tame)
		({ __proto__: $thing, read(n: number) { return super.x + super["y"] * n; } }).read($tame)
		({ __proto__: $thing, write(n: number) { super.x += n; super["y"] = n; super["hp"]++; [super.x] = [n]; return this.x; } }).write($tame)
		(({ x, ...rest }: Thing) => x + rest.y)($thing)
		(([first, ...rest]: number[]) => first + rest.length)($list)
		(({ [$small]: n = 2 }: number[]) => n)($list)
		((n: number, m: number, get = () => 2) => (say(m), m = n, m + get()))($tame)
		((n: number, m = n, k: number) => (k = m + 1, say(k)))($tame)
		(function (n: number) {}).length
		(function () {}).prototype.x
		$list["length"]
		Unit["prototype"].power
		$thing["größe".slice(0, 2)]
		$thing[JSON.parse('"hp"')]
		$thing[Scene.path]
		((n: number, get = () => n) => (n++, get()))($tame)
		(function (n: number) { n++; return arguments[0] + arguments.length; })($tame, $tame)
		(function again(n: number): number { return n > 0 ? again(n - 1) + 0.5 : 0; })($tame & 3)
		(function () { return typeof this === "number" ? this + 1 : 0; }).call($tame)
		new (function (n: number) { this.x = new.target ? n : 0; return n; })($tame).x
		new (class extends Unit { constructor(n: number) { if (n > 1) super(n); if (n > 3) return n; } })($tame).x
		new (class extends Unit { constructor(...all: number[]) { const get = () => this.y; super(...all); this.x = get(); } })($tame, $tame).x
		new Unit(...$list).x
		evaluated($tame)
		(delete $thing?.extra)
		(delete $list?.[7])
		/^\d/.test($tame)
		deeply($tame)
		({ valueOf: () => deeply($small) })
		({ x: $tame, get y() { return deeply(this.x); } }).y
		({ x: $tame, get y() { try { return fail(this.x); } catch { return this.x + 1; } } }).y
		((parts: unknown, n: number) => n)`+"`a${$tame}b${$tame}`"))
}
