package rows

import (
	"cmp"
	"slices"
	"strings"
)

// column is one member, across the rows of both tables.
type column struct {
	name   string
	naming bool
	// holders gives, for each value, the row of each table that has it: None, a row, or several.
	holders map[uint64][2]int
	repeats bool
}

const several = -2

// Identifiers lists the members that say which row a row is.
var Identifiers = []string{"id", "key", "name"}

// IsIdentifier reports whether a member is one of Identifiers, in any case.
func IsIdentifier(column string) bool {
	return slices.ContainsFunc(Identifiers, func(name string) bool { return strings.EqualFold(column, name) })
}

// columns lists the members, the most trustworthy first. Strings come before numbers,
// since an author who inserts a row may well renumber the ids below it.
func (p *pairing) columns() []*column {
	var columns []*column
	named := map[string]*column{}
	for version, table := range []Table{p.old.Table, p.next.Table} {
		for row := range table.Digests {
			for _, cell := range table.Cells(row) {
				c := named[cell.Column]
				if c == nil {
					c = &column{name: cell.Column, holders: map[uint64][2]int{}}
					named[c.name] = c
					columns = append(columns, c)
				}
				c.add(version, row, cell)
			}
		}
	}
	doubt := func(c *column) int {
		switch {
		case !c.naming:
			return 2
		case c.repeats:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(columns, func(a, b *column) int { return cmp.Compare(doubt(a), doubt(b)) })
	return columns
}

func (c *column) add(version, row int, cell Cell) {
	holders, seen := c.holders[cell.Digest]
	if !seen {
		holders = [2]int{None, None}
	}
	if holders[version] != None {
		row = several
		c.repeats = true
	}
	holders[version] = row
	c.holders[cell.Digest] = holders
	c.naming = c.naming || cell.Naming
}

// candidates lists the unpaired rows that share a value which no other row has. No row is in two, so their order is of no account.
func (p *pairing) candidates(c *column) (pairs [][2]int) {
	for _, holders := range c.holders {
		if holders[0] >= 0 && holders[1] >= 0 && p.free(holders[0], holders[1]) {
			pairs = append(pairs, holders)
		}
	}
	return pairs
}

// byIdentifier pairs rows by a member that is unique and unchanged, and gives the columns that identify a row.
// Those are the ones called id, key or name, and failing that the ones that hold strings.
func (p *pairing) byIdentifier() (ids []string) {
	columns := p.columns()
	chosen := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !IsIdentifier(c.name) })
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !c.naming })
	}
	for _, c := range chosen {
		p.joinAll(p.candidates(c))
		if IsIdentifier(c.name) || !c.repeats {
			ids = append(ids, c.name)
		}
	}
	if !slices.ContainsFunc(chosen, func(c *column) bool { return !c.repeats }) {
		p.byQuantity(columns, ids)
	}
	return ids
}

// byQuantity is for rows that no string tells apart, such as { at: 30, count: 5 }. Two numbers are
// often equal by chance, so a column counts only if it never repeats and accounts for every row that is left.
func (p *pairing) byQuantity(columns []*column, ids []string) {
	left := min(len(p.old.pair), len(p.next.pair)) - p.joined
	var found [][2]int
	for _, c := range columns {
		pairs := p.candidates(c)
		if c.repeats || len(pairs) != left || slices.ContainsFunc(pairs, func(pair [2]int) bool { return p.renamed(pair[0], pair[1], ids) }) {
			continue
		}
		slices.SortFunc(pairs, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
		if found != nil && !slices.Equal(found, pairs) {
			return // two columns disagree
		}
		found = pairs
	}
	p.joinAll(found)
}

// renamed reports whether two rows differ in a column that identifies a row.
func (p *pairing) renamed(was, now int, ids []string) bool {
	if len(ids) == 0 {
		return false
	}
	old := digestsByColumn(p.old.Cells(was))
	return slices.ContainsFunc(p.next.Cells(now), func(cell Cell) bool {
		digest, had := old[cell.Column]
		return had && digest != cell.Digest && slices.Contains(ids, cell.Column)
	})
}

func digestsByColumn(cells []Cell) map[string]uint64 {
	digests := make(map[string]uint64, len(cells))
	for _, cell := range cells {
		digests[cell.Column] = cell.Digest
	}
	return digests
}
