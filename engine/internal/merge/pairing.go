package merge

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// pairing says which entity of one version of a file is which of the next. Each map goes by key.
type pairing struct {
	beforeByKey, afterByKey map[string]*scenefile.Entity
	successor, predecessor  map[string]*scenefile.Entity
	doubtful                []string // old entities with no successor, which a new one may yet be
}

var numbering = regexp.MustCompile(`~\d+$`)

// unnumbered gives "Coin" for "Coin~3", which is the key of the third entity called Coin that has no id.
func unnumbered(key string) string {
	if !strings.Contains(key, "~") {
		return key
	}
	return numbering.ReplaceAllString(key, "")
}

// pairVersions pairs entities by key. But a number in a key says only where the entity
// stands: put a new Coin first, and "Coin~2" is another coin. So entities that differ only
// by their number are paired as the rows of a table are, and what is inside them goes along.
func pairVersions(before, after *scenefile.Scene, code Code) *pairing {
	p := &pairing{
		beforeByKey: byKey(before), afterByKey: byKey(after),
		successor: map[string]*scenefile.Entity{}, predecessor: map[string]*scenefile.Entity{},
	}
	if before == after {
		p.successor, p.predecessor = p.afterByKey, p.beforeByKey
		return p
	}
	newNamesakes, _ := namesakes(after)
	oldNamesakes, stems := namesakes(before)
	// The outer ones go first, so that "Coin~2/glow" is looked for in whatever "Coin~2" has become.
	for depth := 0; len(stems) > 0; depth++ {
		var deeper []string
		for _, stem := range stems {
			if strings.Count(stem, "/") > depth {
				deeper = append(deeper, stem)
			} else if newStem, found := p.moved(stem); found {
				p.pairNamesakes(oldNamesakes[stem], newNamesakes[newStem], before, after, code)
			}
		}
		p.pairRenamed(before, after, depth, code)
		stems = deeper
	}
	return p
}

// Successors gives, by their old keys, what the entities of one version of a file have become in the next.
func Successors(before, after *scenefile.Scene, code Code) map[string]*scenefile.Entity {
	return pairVersions(before, after, code).successor
}

// moved gives an old key as it reads now that the prefab copy which it lies in has been paired.
func (p *pairing) moved(key string) (_ string, found bool) {
	cut := strings.LastIndex(key, "/")
	if cut < 0 || p.beforeByKey[key[:cut]] == nil {
		return key, true
	}
	if outer := p.successor[key[:cut]]; outer != nil {
		return outer.Key + key[cut:], true
	}
	return key, p.afterByKey[key[:cut]] == nil // otherwise that key is another entity's now
}

func (p *pairing) pairNamesakes(old, next []*scenefile.Entity, before, after *scenefile.Scene, code Code) {
	pairs := pairRows(len(old), len(next),
		func(i int) []rows.Cell { return entityCells(before, old[i], code) },
		func(i int) []rows.Cell { return entityCells(after, next[i], code) })
	for now, was := range pairs {
		if was != rows.None && p.predecessor[next[now].Key] == nil {
			p.join(old[was], next[now])
		}
	}
}

func (p *pairing) join(old, next *scenefile.Entity) {
	p.successor[old.Key], p.predecessor[next.Key] = next, old
}

func byKey(scene *scenefile.Scene) map[string]*scenefile.Entity {
	entities := make(map[string]*scenefile.Entity, len(scene.Entities))
	for _, e := range scene.Entities {
		entities[e.Key] = e
	}
	return entities
}

// namesakes groups entities by their key without its number, and lists those stems in order.
func namesakes(scene *scenefile.Scene) (groups map[string][]*scenefile.Entity, stems []string) {
	groups = map[string][]*scenefile.Entity{}
	for _, e := range scene.Entities {
		stem := unnumbered(e.Key)
		if groups[stem] == nil {
			stems = append(stems, stem)
		}
		groups[stem] = append(groups[stem], e)
	}
	return groups, stems
}

// pairRows gives, for each of the new rows, the old one that was edited into it. An only row stays itself, whatever its edit.
func pairRows(oldCount, newCount int, oldCells, newCells func(row int) []rows.Cell) []int {
	if oldCount == 1 && newCount == 1 {
		return []int{0}
	}
	return rows.AcrossEdit(table(oldCount, oldCells), table(newCount, newCells))
}

func table(count int, cells func(row int) []rows.Cell) rows.Table {
	t := rows.Table{Digests: make([]uint64, count), Cells: cells}
	for row := range count {
		t.Digests[row] = rowDigest(cells(row))
	}
	return t
}

func rowDigest(cells []rows.Cell) (sum uint64) {
	for _, each := range cells {
		sum += digest(fmt.Sprint(each.Column, each.Digest)) // a sum, so that the order of members does not count
	}
	return sum
}

func digest(text string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return sum.Sum64()
}

func dataCell(column string, data *jsonc.Node) rows.Cell {
	return rows.Cell{Column: column, Digest: digest(data.String()), Naming: data.Kind == jsonc.String}
}

func entityCells(scene *scenefile.Scene, e *scenefile.Entity, code Code) []rows.Cell {
	cells := []rows.Cell{
		{Column: "position", Digest: digest(fmt.Sprint(e.Position)), Naming: true},
		{Column: "rest", Digest: digest(fmt.Sprint(e.Rotation, e.Scale, e.Tags, e.Active))},
	}
	if e.Parent >= 0 {
		cells = append(cells, rows.Cell{Column: "parent", Digest: digest(unnumbered(scene.Entities[e.Parent].Key))})
	}
	for _, component := range e.Components {
		cells = append(cells, valueCells(component.Fields, code.Component(component.Name), code)...)
	}
	for _, script := range scene.Scripts.Scripts(e.Key) {
		cells = append(cells, valueCells(script, code.Script(script.Type), code)...)
	}
	return cells
}

func valueCells(stored *storage.ScriptFields, schema *storage.Schema, code Code) []rows.Cell {
	settled := settle(stored, schema, code)
	cells := []rows.Cell{{Column: settled.Type + ".", Digest: digest(fmt.Sprint(settled.Enabled))}}
	for _, field := range settled.Fields {
		cells = append(cells, dataCell(settled.Type+"."+field.Name, field.Data))
	}
	return cells
}
