package rows

import "slices"

// moves counts the pairs whose rows are at different indices, and those of them that did not merely trade places with others.
func (p *pairing) moves() (moved, shifted int) {
	for was, now := range p.old.pair {
		if now == None || now == was {
			continue
		}
		moved++
		if p.next.pair[was] == None {
			shifted++
		}
	}
	return moved, shifted
}

// nothingMoved reports whether there is no sign of a row having been inserted, deleted or moved.
func (p *pairing) nothingMoved() bool {
	if len(p.old.pair) != len(p.next.pair) {
		return false
	}
	moved, _ := p.moves()
	return moved == 0
}

// movedByChance reports whether the rows that seem to have moved are better explained by values that changed in place.
// When [{ hp: 10 }, { hp: 5 }] has become [{ hp: 5 }, { hp: 0 }], both were hit.
func (p *pairing) movedByChance() bool {
	if len(p.old.pair) != len(p.next.pair) {
		return false
	}
	moved, shifted := p.moves()
	return shifted > 0 && 2*moved <= len(p.old.pair)
}

// byIndex pairs each row with the one at its index, in tables of one length.
func (p *pairing) byIndex() {
	for i := range p.old.pair {
		p.old.pair[i], p.next.pair[i] = i, i
	}
	p.joined = len(p.old.pair)
}

// inPlace pairs each row with the one at its index, unless another row has replaced it.
func (p *pairing) inPlace() {
	for i := range p.old.pair {
		if p.free(i, i) && !p.replaced(i, i) {
			p.join(i, i)
		}
	}
}

// replaced reports whether a row's identifier has changed along with most of its other members.
// { name: "rats", count: 9, hp: 2 } renamed to "mice" is the same row, and { name: "dragon", count: 1, hp: 90 } is not.
func (p *pairing) replaced(was, now int) bool {
	old := digestsByColumn(p.old.Cells(was))
	renamed, others, changed := false, 0, 0
	for _, cell := range p.next.Cells(now) {
		digest, had := old[cell.Column]
		switch {
		case !had:
		case IsIdentifier(cell.Column):
			if digest == cell.Digest {
				return false
			}
			renamed = true
		default:
			others++
			if digest != cell.Digest {
				changed++
			}
		}
	}
	return renamed && changed >= 2 && 2*changed > others
}

// byGap pairs the rows that lie between the same two paired neighbours in both tables, unless their ids differ.
func (p *pairing) byGap(ids []string) {
	for start := 0; start < len(p.old.pair); start++ {
		if p.old.pair[start] != None {
			continue
		}
		end, nextStart := p.old.endOfGap(start), 0
		if start > 0 {
			nextStart = p.old.pair[start-1] + 1
		}
		nextEnd, neighbour := p.next.endOfGap(nextStart), len(p.next.pair)
		if end < len(p.old.pair) {
			neighbour = p.old.pair[end]
		}
		if nextEnd == neighbour {
			p.fillGap(gap{start, end}, gap{nextStart, nextEnd}, ids)
		}
		start = end
	}
}

// gap is a run of unpaired rows, from start up to but not including end.
type gap struct{ start, end int }

func (g gap) size() int { return g.end - g.start }

func (s side) endOfGap(row int) int {
	for row < len(s.pair) && s.pair[row] == None {
		row++
	}
	return row
}

// allCopies reports whether the rows of a gap are all alike, as the empty slots of a bag are. Only their order tells them apart.
func (s side) allCopies(g gap) bool {
	return !slices.ContainsFunc(s.Digests[g.start:g.end], func(digest uint64) bool { return digest != s.Digests[g.start] })
}

// widestUnevenGap bounds the comparing of every row with every other.
const widestUnevenGap = 16

func (p *pairing) fillGap(old, next gap, ids []string) {
	if old.size() == next.size() || p.old.allCopies(old) && p.next.allCopies(next) {
		for i := range min(old.size(), next.size()) {
			if !p.renamed(old.start+i, next.start+i, ids) {
				p.join(old.start+i, next.start+i)
			}
		}
		return
	}
	if max(old.size(), next.size()) > widestUnevenGap {
		return
	}
	if p.old.allCopies(old) && old.size() > 1 && p.pairCopies(old, next) {
		return
	}
	// Rows came or went here, so place says nothing. Two rows pair only if each resembles the other and no third.
	var alike [][2]int
	for was := old.start; was < old.end; was++ {
		for now := next.start; now < next.end; now++ {
			if p.mostlyEqual(was, now) && !p.renamed(was, now, ids) {
				alike = append(alike, [2]int{was, now})
			}
		}
	}
	for _, pair := range alike {
		if !slices.ContainsFunc(alike, func(other [2]int) bool { return other != pair && (other[0] == pair[0] || other[1] == pair[1]) }) {
			p.join(pair[0], pair[1])
		}
	}
}

// pairCopies pairs rows that were all alike with as many that are all alike now, and that differ from them only in which members they have.
//
//	[{ shots: 0 }, { shots: 0 }]   becomes   [{ shots: 0, aft: false }, { shots: 0, aft: false }, { shots: 0, aft: true }]
func (p *pairing) pairCopies(old, next gap) bool {
	was, groups := digestsByColumn(p.old.Cells(old.start)), map[uint64][]int{}
	var largest []int
	for now := next.start; now < next.end; now++ {
		differs := slices.ContainsFunc(p.next.Cells(now), func(cell Cell) bool {
			digest, had := was[cell.Column]
			return had && digest != cell.Digest
		})
		if digest := p.next.Digests[now]; !differs {
			if groups[digest] = append(groups[digest], now); len(groups[digest]) > len(largest) {
				largest = groups[digest]
			}
		}
	}
	if len(largest) < old.size() {
		return false
	}
	for i := range old.size() {
		p.join(old.start+i, largest[i])
	}
	return true
}

func (p *pairing) mostlyEqual(was, now int) bool {
	old, next := digestsByColumn(p.old.Cells(was)), p.next.Cells(now)
	equal := 0
	for _, cell := range next {
		if digest, had := old[cell.Column]; had && digest == cell.Digest {
			equal++
		}
	}
	return 2*equal > max(len(old), len(next))
}
