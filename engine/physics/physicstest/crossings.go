package physicstest

import "github.com/filbert/filbert/engine/physics"

var (
	bullet = sphere(0.1)
	sheet  = box(0.05, 4, 4)
)

// history runs some steps, and writes "+" where a touch begins and "-" where it ends.
func (s *scene) history(a, b physics.ID, steps int, beforeStep func(step int)) (text string) {
	touching := false
	for step := range steps {
		beforeStep(step)
		s.step(1)
		if _, now := s.touch(a, b); now && !touching {
			text, touching = text+"+", true
		} else if !now && touching {
			text, touching = text+"-", false
		}
	}
	return text
}

func (s *scene) wantHistory(a, b physics.ID, want string) {
	s.t.Helper()
	got := s.history(a, b, 8, func(int) {})
	s.want(got == want, "bodies %d and %d: got %q, want %q", a, b, got, want)
}

var crossingChecks = []check{
	{"a continuous body touches a trigger once, wherever the steps fall", func(s *scene) {
		for _, kind := range []option{dynamic, kinematic} {
			for x := 0.0; x < 13; x += 0.25 {
				zone := s.add(sheet, vec{x, 0, 0}, trigger)
				shot := s.add(bullet, vec{}, kind, continuous, weightless, moving(vec{300, 0, 0}))
				s.wantHistory(zone, shot, "+-")
				s.Remove(zone)
				s.Remove(shot)
			}
		}
	}},
	{"a continuous trigger touches a solid", func(s *scene) {
		wall := s.add(sheet, vec{7, 0, 0})
		s.wantHistory(wall, s.add(bullet, vec{}, kinematic, trigger, continuous, moving(vec{300, 0, 0})), "+-")
	}},
	{"a trigger that comes to meet it is not missed", func(s *scene) {
		for x := 5.0; x < 7; x += 0.1 {
			zone := s.add(sheet, vec{x, 0, 0}, trigger, kinematic, moving(vec{-60, 0, 0}))
			shot := s.add(bullet, vec{}, kinematic, continuous, moving(vec{300, 0, 0}))
			s.wantHistory(zone, shot, "+-")
			s.Remove(zone)
			s.Remove(shot)
		}
	}},
	{"not one beside the path, behind a wall or on another layer", func(s *scene) {
		s.add(sheet, vec{8, 0, 0})
		for _, zone := range []physics.ID{
			s.add(sheet, vec{7, 2.2, 0}, trigger), s.add(sheet, vec{9, 0, 0}, trigger), s.add(sheet, vec{7, 0, 0}, trigger, layered(1, 2)),
		} {
			shot := s.add(bullet, vec{}, dynamic, continuous, weightless, moving(vec{300, 0, 0}))
			s.wantHistory(zone, shot, "")
			s.Remove(shot)
		}
	}},
	{"only a kinematic body crosses by being moved, and none by being put", func(s *scene) {
		zone := s.add(sheet, vec{7, 0, 0}, trigger)
		move := func(id physics.ID) { s.Move(id, at(vec{20, 0, 0})) }
		for name, c := range map[string]struct {
			kind option
			jump func(physics.ID)
			want string
		}{
			"kinematic": {kinematic, move, "+-"},
			"character": {kinematic, func(id physics.ID) { s.MoveCharacter(id, vec{20, 0, 0}, walking) }, "+-"},
			"dynamic":   {dynamic, move, ""},
			"put":       {kinematic, func(id physics.ID) { s.put(id, bullet, vec{}, kinematic, continuous); move(id) }, ""},
		} {
			id := s.add(bullet, vec{}, c.kind, continuous, weightless)
			got := s.history(zone, id, 5, func(step int) {
				if step == 2 {
					c.jump(id)
				}
			})
			s.want(got == c.want, "%s: got %q, want %q", name, got, c.want)
			s.Remove(id)
		}
	}},
}
