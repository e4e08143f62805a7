package rows_test

import (
	"flag"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/filbert/filbert/internal/rows"
)

var (
	seed  = flag.Uint64("rows.seed", 1, "the seed of the random tables")
	count = flag.Int("rows.count", 500, "how many random tables to try")
)

var digestSeed = maphash.MakeSeed()

// table reads rows such as "name=axe,power=9 name=bow,power=5".
func table(text string) rows.Table {
	lines := strings.Fields(text)
	t := rows.Table{Cells: func(row int) (cells []rows.Cell) {
		for cell := range strings.SplitSeq(lines[row], ",") {
			if column, value, found := strings.Cut(cell, "="); found {
				_, notNumber := strconv.Atoi(value)
				cells = append(cells, rows.Cell{Column: column, Digest: maphash.String(digestSeed, value), Naming: notNumber != nil})
			}
		}
		return cells
	}}
	for _, line := range lines {
		t.Digests = append(t.Digests, maphash.String(digestSeed, line))
	}
	return t
}

type example struct{ name, before, after, want string }

func try(t *testing.T, pair func(before, after rows.Table) []int, examples []example) {
	for _, e := range examples {
		if got := fmt.Sprint(pair(table(e.before), table(e.after))); got != e.want {
			t.Errorf("%s: got %s, want %s", e.name, got, e.want)
		}
	}
}

func TestAcrossEdit(t *testing.T) {
	try(t, rows.AcrossEdit, []example{
		{"from nothing", "", "a", "[-1]"},
		{"inserted", "a b", "x a b", "[-1 0 1]"},
		{"deleted", "a b c", "a c", "[0 2]"},
		{"reordered", "a b c", "c a b", "[2 0 1]"},
		{"edited in place", "a b c", "a x c", "[0 1 2]"},
		{"edited between neighbours that moved", "a b c", "y a x c", "[-1 0 1 2]"},
		{"edited next to an insertion", "a b c", "a x y c", "[0 -1 -1 2]"},
		{"blank lines drawn on", "z z z z", "x z z y", "[0 1 2 3]"},
		{"inserted among copies", "z z a z", "z z a x z", "[0 1 2 -1 3]"},
		{"by name", "name=a,n=1 name=b,n=2", "name=b,n=1 name=a,n=2", "[1 0]"},
		{"by number id", "id=1,n=1 id=2,n=2", "id=3,n=2 id=2,n=7 id=1,n=8", "[-1 1 0]"},
		{"renumbered", "id=1,name=a id=2,name=b", "id=1,name=x id=2,name=a id=3,name=b", "[-1 0 1]"},
		{"renamed, keeping its id", "id=1,name=a id=2,name=b", "id=2,name=x", "[1]"},
		{"by any string", "kind=rat,n=1 kind=rat,n=2 kind=boss,n=3", "kind=boss,n=4 kind=rat,n=1", "[2 0]"},
		{"renamed in place", "name=a,n=1 name=b,n=2", "name=a,n=1 name=x,n=2", "[0 1]"},
		{"renamed and tuned in place", "name=a,n=1,hp=2", "name=x,n=1,hp=3", "[0]"},
		{"replaced in place", "name=a,n=1,hp=2 name=b,n=3,hp=4", "name=a,n=5,hp=6 name=x,n=7,hp=8", "[0 -1]"},
		{"renamed, with an insertion", "name=a,n=1 name=b,n=2", "name=y,n=5 name=a,n=1 name=x,n=2", "[-1 0 -1]"},
		{"only an icon in common", "name=a,icon=i name=b,icon=j", "name=x,icon=j", "[-1]"},
		{"by a time", "at=10,n=1 at=20,n=1", "at=5,n=1 at=10,n=2 at=20,n=3", "[-1 0 1]"},
		{"numbers equal by chance", "n=3,gap=1 n=5,gap=2", "n=5,gap=7 n=8,gap=9", "[0 1]"},
		{"by resemblance", "a=1,b=1,c=1 a=1,b=1,c=2", "a=1,b=1,c=1 a=9,b=9,c=9 a=1,b=1,c=3", "[0 -1 1]"},
		{"copies, edited and multiplied", "a=1,b=1 a=1,b=1", "a=1,b=2 a=1,b=2 a=1,b=2", "[0 1 -1]"},
		{"copies that gain a member, beside a new row", "a=1 a=1", "a=1,b=9 a=1,b=2 a=1,b=2", "[-1 0 1]"},
		{"two that resemble it", "a=1,b=1,c=1", "a=1,b=1,c=2 a=1,b=1,c=3", "[-1 -1]"},
	})
}

func TestAcrossPlay(t *testing.T) {
	try(t, func(old, live rows.Table) []int { return rows.AcrossPlay(old, live, nil) }, []example{
		{"shuffled", "a b c", "c a b", "[1 2 0]"},
		{"shifted and pushed", "a b c", "b c x", "[-1 0 1]"},
		{"two swapped", "a b c d e", "b a c d e", "[1 0 2 3 4]"},
		{"equal by chance", "hp=10 hp=5", "hp=5 hp=0", "[0 1]"},
		{"another row in the slot", "name=a name=b", "name=x name=b", "[-1 1]"},
		{"a string that is state", "mode=idle,x=1 mode=run,x=1", "mode=dead,x=1 mode=run,x=1", "[0 1]"},
		{"sorted and changed", "id=1,hp=9 id=2,hp=9", "id=2,hp=3 id=1,hp=4", "[1 0]"},
	})
	if got := rows.AcrossPlay(table("a a"), table("a a"), []int{1, rows.None}); !slices.Equal(got, []int{1, 0}) {
		t.Errorf("with a known pair: got %v", got)
	}
}

func TestByName(t *testing.T) {
	try(t, rows.ByName, []example{{"only a name counts", "name=a,n=1 n=2 name=b name=b", "n=2 name=a,n=5 name=b", "[-1 0 -1]"}})
}

// However a table of named rows is edited, each surviving row is paired with itself, and no other row with anything.
func TestNamedRowsKeepTheirIdentity(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	for range *count {
		var old, next []string
		var want []int
		size := random.IntN(12)
		for i := range size {
			old = append(old, fmt.Sprintf("n=%d,name=r%d", random.IntN(4), i))
		}
		for _, i := range random.Perm(size + 3)[:random.IntN(size+3)] {
			next = append(next, fmt.Sprintf("n=%d,name=r%d", random.IntN(4), i))
			if i >= size {
				i = rows.None
			}
			want = append(want, i)
		}
		if len(old) == len(next) && slices.Contains(want, rows.None) {
			continue // it may look like a rename in place
		}
		if got := rows.AcrossEdit(table(strings.Join(old, " ")), table(strings.Join(next, " "))); !slices.Equal(got, want) {
			t.Fatalf("%v to %v: got %v, want %v", old, next, got, want)
		}
	}
}

// Whatever the tables, no row is paired twice.
func TestPairsAreOneToOne(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 1))
	generate := func() (text string) {
		for range random.IntN(7) {
			text += fmt.Sprintf("a=%d,b=%d,c=s%d ", random.IntN(3), random.IntN(6), random.IntN(4))
		}
		return text
	}
	for range *count {
		old, next := generate(), generate()
		for _, pairs := range [][]int{rows.AcrossEdit(table(old), table(next)), rows.AcrossPlay(table(old), table(next), nil)} {
			paired := slices.DeleteFunc(slices.Sorted(slices.Values(pairs)), func(row int) bool { return row == rows.None })
			if len(slices.Compact(slices.Clone(paired))) != len(paired) {
				t.Fatalf("%s to %s: got %v", old, next, pairs)
			}
		}
	}
}

func TestEachRowIsReadAFewTimes(t *testing.T) {
	const size = 5000
	var old, next strings.Builder
	for i := range size {
		fmt.Fprintf(&old, "name=r%d,n=1 ", i)
		fmt.Fprintf(&next, "name=r%d,n=2 ", (size-i)*2)
	}
	reads := 0
	counted := func(text string) rows.Table {
		plain := table(text)
		return rows.Table{Digests: plain.Digests, Cells: func(row int) []rows.Cell {
			reads++
			return plain.Cells(row)
		}}
	}
	pairs := rows.AcrossEdit(counted(old.String()), counted(next.String()))
	if pairs[size-1] != 2 || reads > 6*size {
		t.Errorf("the last row is paired with %d, after %d reads", pairs[size-1], reads)
	}
}
