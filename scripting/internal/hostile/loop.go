package hostile

import (
	"strconv"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// usualLength is what a loop over a list is taken to cost. No list gets much longer.
const usualLength = 6

// Nothing else assigns a loop's counter, I, so each of these ends after about N turns. L is the label, and B the body.
var countingLoops = []string{
	"L: for (let I = 0; I < N; I++) {\nB\n}",
	"L: for (let I = 0; I < N; I++) {\nB\n}",
	"L: for (var I = N; I > 0; --I) {\nB\n}",
	"L: for (let I = 0.5; I <= N; I += 1) {\nB\n}",
	"L: for (let I = -1.5; I < N / 2; I += 0.5) {\nB\n}",
	"L: for (let I = asFloat(0); I !== N; I++) {\nB\n}",
	"L: for (let I = 2147483646; I < 2147483646 + N; I++) {\nB\n}",
	"L: for (let I = 9007199254740992 - N; I < 9007199254740992; I++) {\nB\n}",
	"L: for (let I = 0; I < N && $test; I++, $tame) {\nB\n}",
	"{\nlet I = N;\nL: while (I--) {\nB\n}\n}",
	"{\nlet I = 0;\nL: do {\nB\n} while (++I < N);\n}",
	"{\nlet I = 0;\nL: for (;;) {\nif (I++ >= N) break;\nB\n}\n}",
	"L: for (const I of counting(N)) {\nB\n}",
}

// In these, I is an item of a list.
var listLoops = []string{
	"L: for (const I of $list) {\nB\n}",
	"L: for (const I of $list) {\nB\n}",
	"L: for (let I of $list) {\nI += 1;\nB\n}",
	"{\nconst $a = $list;\nL: for (let $b = 0; $b < $a.length; $b++) {\nconst I = $a[$b];\nB\n}\n}",
	"{\nconst $a = $list;\nL: for (const I of $a) {\nif ($a.length < 8 && $test) $a.push($tame);\nB\n}\n}",
	"{\nconst $a = $list;\nL: for (const I of $a) {\nif ($test) $a.pop();\nB\n}\n}",
	"L: for (const [$a, I] of $list.entries()) {\nsay($a);\nB\n}",
	"{\nconst $a = $list.values();\nL: for (const I of $a) {\nif ($test) $a.next();\nB\n}\nsay($a.next());\n}",
	"L: for (const I of $list.keys()) {\nB\n}",
	"L: for (const I of new Set($list)) {\nB\n}",
	"L: for (const { hp: I } of things) {\nB\n}",
	"L: for (const $a in $list) {\nconst I = +$a;\nB\n}",
}

func (s *scope) loop() *code {
	in, label, counter := s.inner(), s.name(statement), s.name(tame)
	in.jumps = append(in.jumps, "break "+label, "continue "+label, "break", "continue")
	turns, of := s.Between(1, 5), tame
	var source *code
	form := seeded.Pick(s.Dice, countingLoops)
	switch s.IntN(10) {
	case 0, 1, 2:
		turns, form = usualLength, seeded.Pick(s.Dice, listLoops)
	case 3:
		turns, of, form = 4, thing, "L: for (const I of things) {\nB\n}"
	case 4:
		source = s.callOf(generating, 1)
	case 5, 6:
		// A long loop turns hot while it runs.
		turns = max(turns, min(*s.budget/s.turns/20, 400))
	}
	in.turns *= turns
	in.declareConstant(of, counter)
	body := in.statements(s.Between(1, 3))
	if source != nil {
		return write(statement, "{\nlet §Left = §;\n§: for (const § of §) {\nif (§Left-- === 0) break;\n§\n}\n}", counter, turns, label, counter, source, counter, body)
	}
	head, tail, _ := strings.Cut(strings.NewReplacer("L:", label+":", "I", counter, "N", strconv.Itoa(turns)).Replace(form), "B")
	header := s.inner()
	header.turns = in.turns
	return write(statement, "§§§", header.fill(fixed, 1, head), body, tail)
}
