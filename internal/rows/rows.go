// Package rows pairs the rows of two versions of a table. It sees only digests, and knows nothing of scripts.
//
// Rows are paired by equal content, then by a member that is unique and unchanged, and only then by place.
// A wrong pair turns the player's sword into a potion, so a doubtful row is left without one:
//
//	[{ name: "axe", power: 9 }, { name: "bow", power: 5 }]
//	[{ name: "club", power: 1 }, { name: "axe", power: 7 }, { name: "sling", power: 5 }]
//
// The axe is paired by its name. The sling is where the bow was, but rows were inserted too, so it is a new row.
package rows

import "slices"

// None stands for a row that has no pair.
const None = -1

// Table is one version of a table.
type Table struct {
	// Digests has one entry for each row. Rows of equal content have equal digests.
	Digests []uint64
	// Cells gives the members of a row. It is called only if content alone leaves rows over on both sides.
	Cells func(row int) []Cell
}

// Cell is one member of a row.
type Cell struct {
	Column string
	Digest uint64
	// Naming is true of a value that tends to say which row this is, as a string does, and false of a quantity.
	Naming bool
}

// AcrossEdit gives, for each row of next, the row of old that the author edited into it, or None.
func AcrossEdit(old, next Table) []int {
	p := newPairing(old, next)
	p.byContent()
	if p.done() {
		return p.next.pair
	}
	ids := p.byIdentifier()
	if p.nothingMoved() {
		p.inPlace()
	} else {
		p.byGap(ids)
	}
	return p.next.pair
}

// AcrossPlay gives, for each row of old, the row of live that play has made of it, or None.
// known, which may be nil, gives the pairs that are certain already, in the same form.
//
// Unlike an author, play changes many values at once, and so makes rows equal by chance.
// It also seldom renames a row: another name in a row's place is another row.
func AcrossPlay(old, live Table, known []int) []int {
	p := newPairing(old, live)
	for was, now := range known {
		if now != None {
			p.join(was, now)
		}
	}
	certain := p.joined
	p.byContent()
	var ids []string
	if !p.done() {
		ids = slices.DeleteFunc(p.byIdentifier(), func(column string) bool { return !IsIdentifier(column) })
	}
	if certain == 0 && len(ids) == 0 && p.movedByChance() {
		p.byIndex()
	} else {
		p.byGap(ids)
	}
	return p.old.pair
}

// ByName gives, for each row of next, the one row of old that has its id, key or name, or None.
func ByName(old, next Table) []int {
	p := newPairing(old, next)
	if !p.done() {
		for _, c := range p.columns() {
			if IsIdentifier(c.name) {
				p.joinAll(p.candidates(c))
			}
		}
	}
	return p.next.pair
}

// side is a table, and for each of its rows the paired row of the other table.
type side struct {
	Table
	pair []int
}

type pairing struct {
	old, next side
	joined    int
}

func newPairing(old, next Table) *pairing {
	unpaired := func(table Table) side { return side{table, slices.Repeat([]int{None}, len(table.Digests))} }
	return &pairing{old: unpaired(old), next: unpaired(next)}
}

func (p *pairing) free(was, now int) bool { return p.old.pair[was] == None && p.next.pair[now] == None }

func (p *pairing) join(was, now int) {
	p.old.pair[was], p.next.pair[now] = now, was
	p.joined++
}

func (p *pairing) joinAll(pairs [][2]int) {
	for _, pair := range pairs {
		p.join(pair[0], pair[1])
	}
}

// done reports whether one side has no row left to pair.
func (p *pairing) done() bool { return p.joined == min(len(p.old.pair), len(p.next.pair)) }

// byContent pairs equal rows, first with first. Where the number of copies has changed, those that are
// still in their place go first: in a map of blank lines, the one that is drawn on is the one that differs.
func (p *pairing) byContent() {
	old, next := p.old.Digests, p.next.Digests
	surplus := map[uint64]int{}
	for _, digest := range old {
		surplus[digest]++
	}
	for _, digest := range next {
		surplus[digest]--
	}
	stays := func(was, now int) bool {
		equal := old[was] == next[now]
		if equal && surplus[old[was]] != 0 && p.free(was, now) {
			p.join(was, now)
		}
		return equal
	}
	shorter := min(len(old), len(next))
	for i := range shorter {
		if !stays(i, i) && len(old) != len(next) {
			break
		}
	}
	for i := range shorter {
		if !stays(len(old)-1-i, len(next)-1-i) {
			break
		}
	}
	waiting := map[uint64][]int{}
	for was, digest := range old {
		if p.old.pair[was] == None {
			waiting[digest] = append(waiting[digest], was)
		}
	}
	for now, digest := range next {
		if queue := waiting[digest]; len(queue) > 0 && p.next.pair[now] == None {
			p.join(queue[0], now)
			waiting[digest] = queue[1:]
		}
	}
}
