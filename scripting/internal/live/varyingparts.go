package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/rows"
)

// This file marks the parts of a script's default that differ from one instance to the next:
//
//	crew = [{ name: Random.pick(NAMES), id: nextId++, xp: 0 }];
//
// The probe's name and id say nothing about an instance's. So the live ones are play's, even
// where they equal the probe's by chance, and they do not tell which row is which.

// walkTwins visits the parts at the same places in two readings of one default. It enters a container if visit says so.
func walkTwins(a, b *shape, visit func(a, b *shape) (enter bool)) {
	for stack := [][2]*shape{{a, b}}; len(stack) > 0; {
		pair := pop(&stack)
		a, b := pair[0], pair[1]
		if !visit(a, b) {
			continue
		}
		for i, part := range a.members[:min(len(a.members), len(b.members))] {
			if part.name == b.members[i].name {
				stack = append(stack, [2]*shape{part.shape, b.members[i].shape})
			}
		}
	}
}

// varyWhereUnlike marks the parts of a probe's shape in which another instance's differs.
func (s *shape) varyWhereUnlike(sample *shape) {
	walkTwins(s, sample, func(a, b *shape) bool {
		a.varies = a.varies || a != s && !sameItself(a, b)
		return !a.varies
	})
}

// sameItself compares two readings of a part, apart from what its members hold.
func sameItself(a, b *shape) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.target != nil && b.target != nil:
		return a.target.name == b.target.name
	case a.kind == primitive || a.kind == reference:
		return same(a.value, b.value)
	}
	return alike(a, b) && a.text == b.text && slices.EqualFunc(a.values, b.values, same) &&
		slices.EqualFunc(a.members, b.members, func(x, y member) bool { return x.name == y.name })
}

// varyLike copies the marks of an earlier probe of the same code.
func (s *shape) varyLike(earlier *shape) {
	walkTwins(s, earlier, func(a, b *shape) bool {
		a.varies = b.varies
		return !a.varies
	})
}

// spreadOverRows marks a member in all the rows of a long table if it varies in several. The
// samples are few, so among a thousand tiles some come out the same each time.
func (s *shape) spreadOverRows() {
	const long, several = 8, 3
	s.walk(func(table *shape) {
		if table.kind != list || len(table.members) < long {
			return
		}
		counts := map[string]int{}
		for _, row := range table.members {
			for _, cell := range row.members {
				if cell.varies && row.kind == keyed {
					counts[cell.name]++
				}
			}
		}
		for _, row := range table.members {
			for _, cell := range row.members {
				cell.varies = cell.varies || counts[cell.name] >= several
			}
		}
	})
}

// placeVaryingRows finds, by their index, the rows that could not be found by what they hold because some of that varies.
func (m *merger) placeVaryingRows(old *shape, items []goja.Value, places []int) {
	taken := survivors(places, len(items))
	for i, row := range old.members[:min(len(old.members), len(items))] {
		if places[i] != rows.None || taken[i] || !slices.ContainsFunc(row.members, func(cell member) bool { return cell.varies }) {
			continue
		}
		if object, ok := m.stillLike(items[i], row.shape); ok && m.hasStringsOf(object, row.shape) {
			places[i] = i
		}
	}
}

// hasStringsOf reports whether an object still has each fixed string of a row, such as its role.
func (m *merger) hasStringsOf(object *goja.Object, row *shape) bool {
	return !slices.ContainsFunc(m.read(object).entries, func(e entry) bool {
		cell := row.member(e.id())
		return cell != nil && !cell.varies && goja.IsString(cell.value) && !same(cell.value, e.Value)
	})
}
