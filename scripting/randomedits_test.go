package scripting_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/filbert/filbert/scripting"
)

// slot is the model of one value: where it is declared, and what the rules say that it holds.
type slot struct {
	place    string // "@field ", "", "#", "static " or "let "
	name     string
	formerly string
	text     bool // its type is string, not number
	initial  int
	present  bool
	// played is play's value for each type. Only a @field has two, since any other variable keeps its value when retyped.
	played map[bool]string
}

func (s *slot) literal(n int) string {
	if s.text {
		return fmt.Sprintf(`"s%d"`, n)
	}
	return fmt.Sprint(n)
}

func (s *slot) typed() bool { return s.place == "@field " && s.text }

func (s *slot) expected() string {
	if value, changed := s.played[s.typed()]; changed {
		return value
	}
	return s.literal(s.initial)
}

func (s *slot) reference() string {
	return map[string]string{"@field ": "this.", "": "this.", "#": "this.#", "static ": "Subject.", "let ": ""}[s.place] + s.name
}

func subjectSource(slots []*slot) string {
	var variables, members, reads, writes []string
	for _, s := range slots {
		if !s.present {
			continue
		}
		declaration := fmt.Sprintf("%s%s = %s;", s.place, s.name, s.literal(s.initial))
		if s.formerly != "" {
			declaration = fmt.Sprintf("@field({ formerly: %q }) %s = %s;", s.formerly, s.name, s.literal(s.initial))
		}
		if s.place == "let " {
			variables = append(variables, declaration)
		} else {
			members = append(members, declaration)
		}
		reads = append(reads, "JSON.stringify("+s.reference()+")")
		writes = append(writes, fmt.Sprintf("if (name === %q) %s = value;", s.name, s.reference()))
	}
	return fmt.Sprintf("%s\nexport class Subject extends Script {\n%s\nread() { return [%s].join(); }\nwrite(name: string, value: any) { %s }\n}",
		strings.Join(variables, "\n"), strings.Join(members, "\n"), strings.Join(reads, ", "), strings.Join(writes, " "))
}

// useFixedCases makes rapid run the same cases every time, unless -rapid.seed or -rapid.checks asks for others.
func useFixedCases(t *testing.T) {
	defaults := map[string]string{"rapid.seed": "7", "rapid.checks": "25", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
}

// Random edits, good and broken, must leave each value as the model says.
func TestRandomEditsLoseNoValue(t *testing.T) {
	useFixedCases(t)
	rapid.Check(t, func(r *rapid.T) {
		var slots []*slot
		p := playProject(t, scripting.Options{}, map[string]string{"subject.ts": subjectSource(nil), "main.scene.json": crowd("Subject", 1)})
		defer p.close()
		serial := 0 // every default and played value is new, so that none can pass for another
		next := func() int { serial++; return serial }
		pick := func(test func(*slot) bool) *slot {
			matching := slices.DeleteFunc(slices.Clone(slots), func(s *slot) bool { return !test(s) })
			if len(matching) == 0 {
				r.Skip("nothing to edit")
			}
			return rapid.SampledFrom(matching).Draw(r, "slot")
		}
		present := func(s *slot) bool { return s.present }
		save := func(source string, good bool) {
			p.write("subject.ts", source)
			if err := p.world.Reload(); (err == nil) != good {
				r.Fatalf("reload gave %v for:\n%s", err, source)
			}
		}
		edit := func(change func()) func(*rapid.T) {
			return func(*rapid.T) { change(); save(subjectSource(slots), true) }
		}
		r.Repeat(map[string]func(*rapid.T){
			"add": edit(func() {
				place := rapid.SampledFrom([]string{"@field ", "@field ", "", "#", "static ", "let "}).Draw(r, "place")
				added := &slot{place: place, name: fmt.Sprint("v", next()), initial: next(), present: true, played: map[bool]string{}}
				slots = slices.Insert(slots, rapid.IntRange(0, len(slots)).Draw(r, "at"), added)
			}),
			"remove":  edit(func() { pick(present).present = false }),
			"restore": edit(func() { pick(func(s *slot) bool { return !s.present }).present = true }),
			"default": edit(func() { pick(present).initial = next() }),
			"retype":  edit(func() { s := pick(present); s.text = !s.text }),
			"rename": edit(func() {
				s := pick(func(s *slot) bool { return s.present && s.place == "@field " && s.formerly == "" })
				s.formerly, s.name = s.name, fmt.Sprint("v", next())
			}),
			"play": func(*rapid.T) {
				s := pick(present)
				s.played[s.typed()] = s.literal(next())
				p.eval(fmt.Sprintf(`$("E0").write(%q, %s)`, s.name, s.played[s.typed()]))
			},
			"break": func(*rapid.T) {
				source := strings.ReplaceAll(subjectSource(slots), " = 1", " = 91")
				save(rapid.SampledFrom([]string{
					source + "}", source + "\nthrow new Error('half done');",
					strings.Replace(source, "read()", "bad = (null as any).x; read()", 1),
				}).Draw(r, "broken"), false)
			},
			"empty": edit(func() { save("", true) }),
			"": func(*rapid.T) {
				var want []string
				for _, s := range slots {
					if s.present {
						want = append(want, s.expected())
					}
				}
				if got := p.eval(`$("E0").read()`); got != strings.Join(want, ",") {
					r.Fatalf("got %s, want %s, in:\n%s", got, strings.Join(want, ","), subjectSource(slots))
				}
			},
		})
	})
}
