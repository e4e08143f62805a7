package engine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/internal/property"
	"github.com/filbert/filbert/storage/jsonc"
)

// TestWritesChangeOnlyWhatWasAsked makes random edits to scenes that are laid out at random. After each, the file
// means what was asked, its bytes outside the touched node are the same, and it has every comment that was not
// inside a removed node. Undo then gives each earlier content back, and Redo each later one.
func TestWritesChangeOnlyWhatWasAsked(t *testing.T) {
	for _, seed := range property.Seeds(48) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := newLayout(seed)
			contents := []string{l.file()}
			f := newFixture(t, engine.Options{}, files{sceneFile: contents[0]}, map[string]any{"Patrol": &patrol{}})
			for range 6 {
				before := contents[len(contents)-1]
				asked := l.request(f, f.json(before))
				f.must(f.Apply(asked.edit))
				if after := f.read(sceneFile); after != before {
					contents = append(contents, after)
				}
				if problem := asked.check(f, before, f.read(sceneFile), l.newline); problem != "" {
					t.Fatalf("%+v: %s\nbefore:\n%s\nafter:\n%s", asked.edit, problem, before, f.read(sceneFile))
				}
			}
			for _, revert := range []func() (string, error){f.Undo, f.Redo} {
				slices.Reverse(contents)
				for _, want := range contents[1:] {
					f.must(errOf(revert()))
					if got := f.read(sceneFile); got != want {
						t.Fatalf("want\n%s\ngot\n%s", want, got)
					}
				}
			}
		})
	}
}

type patrol struct {
	Pace  int   `field:"pace"`
	Stops []int `field:"stops"`
}

// layout writes JSON as many different people might.
type layout struct {
	*rand.Rand
	newline, indent string
	comments        int
}

func newLayout(seed uint64) *layout {
	l := &layout{Rand: rand.New(rand.NewPCG(seed, 0))}
	l.newline, l.indent = l.pick("\n", "\r\n"), l.pick("  ", "\t", "    ")
	return l
}

func (l *layout) pick(choices ...string) string { return choices[l.IntN(len(choices))] }

func (l *layout) file() string {
	var entries []string
	for i := range 2 + l.IntN(3) {
		fields := l.some(3, `"pace"`+l.gap()+":"+l.gap()+l.pick("2", "2.0", "20e-1"), `"stops": `+l.list(4, "[]", "1.0", "2", "3e0", "2"))
		entries = append(entries, l.list(2, "{}", l.shuffled(
			fmt.Sprintf(`"id": "e%d"`, i), `"note": "// not, a ] comment"`,
			l.pick(`"active": true`, `"parent": null`),
			`"transform": `+l.some(3, `"position": `+l.list(4, "[]", "0.10", "1e-7", "3.0")),
			`"components": `+l.some(3, `"light": `+l.some(4, `"range": 5.50`), `"mesh": {}`),
			`"scripts": `+l.list(3, "[]", l.list(4, "{}", `"type": "Patrol"`, `"fields": `+fields)),
		)...))
	}
	return l.pick("", "\uFEFF") + l.gap() + l.list(0, "{}", `"entities": `+l.list(1, "[]", entries...)) + l.gap() + l.pick("", l.newline, "// the end")
}

func (l *layout) shuffled(items ...string) []string {
	l.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// some gives an object with some of the members.
func (l *layout) some(depth int, members ...string) string {
	return l.list(depth, "{}", slices.DeleteFunc(members, func(string) bool { return l.IntN(4) == 0 })...)
}

func (l *layout) list(depth int, brackets string, items ...string) string {
	lead, end := l.pick("", " "), l.pick("", " ")
	if l.IntN(2) == 0 {
		end = l.newline + strings.Repeat(l.indent, depth)
		lead = end + l.indent
	}
	text := brackets[:1]
	for i, item := range items {
		text += l.gap() + lead + l.gap() + item + l.gap()
		if i < len(items)-1 || l.IntN(3) == 0 {
			text += ","
		}
	}
	return text + l.gap() + end + brackets[1:]
}

// gap is usually empty. Each comment has a mark of its own.
func (l *layout) gap() string {
	if l.IntN(5) > 0 {
		return ""
	}
	l.comments++
	gap := l.pick(" ", "\n", "\n\n", "/*§*/", " /* §, \"\n ] */ ", " // §\n", "\n// § { \"id\": \"old\" },\n", " // § /*\n  ")
	return strings.NewReplacer("§", fmt.Sprintf("<%d>", l.comments), "\n", l.newline).Replace(gap)
}

// request is an edit, and the node that it should set, add or remove.
type request struct {
	edit    engine.Edit
	path    []string
	value   *jsonc.Node // nil to remove
	inserts bool        // into an array
}

func (l *layout) request(f *fixture, root *jsonc.Node) request {
	entries := root.Get("entities").Items
	index := l.IntN(len(entries))
	entry := entries[index]
	id, other := entry.Get("id").Text, entries[l.IntN(len(entries))].Get("id")
	ask := func(op engine.EditOp, part, field, value, path string) request {
		r := request{edit: engine.Edit{Op: op, Entity: id, Script: part, Field: field}, path: strings.Fields(fmt.Sprint("entities ", index, " ", path))}
		if value != "" {
			r.edit.Value, r.value = f.json(value), f.json(value)
		}
		return r
	}
	isLeaf, fields := len(f.ByKey(id).Children()) == 0, entry.Get("scripts").Items[0].Get("fields")
	switch choice := l.IntN(11); {
	case choice == 0 && isLeaf && len(entries) > 1:
		return ask(engine.EditDelete, "", "", "", "")
	case choice == 1 && isLeaf:
		r := ask(engine.EditDuplicate, "", "", "", "")
		stem, _, _ := strings.Cut(id, "-")
		number := 2
		for f.ByKey(fmt.Sprint(stem, "-", number)) != nil {
			number++
		}
		r.path[1], r.value, r.inserts = strconv.Itoa(index+1), entry.Clone(), true
		r.value.Set("id", jsonc.NewString(fmt.Sprint(stem, "-", number)))
		return r
	case choice == 2 && isLeaf && other.Text != id:
		return ask(engine.EditSetParent, "", "", other.String(), "parent")
	case choice == 3:
		return ask(engine.EditSetParent, "", "", "", "parent")
	case choice == 4:
		name := l.pick("light", "mesh")
		return ask(engine.EditRemoveComponent, name, "", "", "components "+name)
	case choice == 5:
		r := ask(engine.EditSetComponent, "light", "", `{"range": 7}`, "components light range")
		r.value = f.json("7")
		return r
	case choice == 6 && fields != nil && len(fields.Keys) > 0:
		name := l.pick(fields.Keys...)
		r := ask(engine.EditResetField, "Patrol", name, "", "scripts 0 fields "+name)
		if len(fields.Keys) == 1 {
			r.path = r.path[:len(r.path)-1]
		}
		return r
	case choice == 7:
		return ask(engine.EditSetField, "Patrol", "pace", l.pick("2", "9"), "scripts 0 fields pace")
	case choice == 8:
		return ask(engine.EditSetTransform, "", "position", l.pick("[0.1, 4, 3]", "[3, 0.1, 0]"), "transform position")
	}
	stops := l.shuffled("1", "2", "3", "2", "8", "9")[:l.IntN(7)]
	return ask(engine.EditSetField, "Patrol", "stops", "["+strings.Join(stops, ",")+"]", "scripts 0 fields stops")
}

// applyTo does to a tree what the edit should do to the file.
func (r request) applyTo(node *jsonc.Node) {
	for i, key := range r.path {
		index, err := strconv.Atoi(key)
		switch isLast := i == len(r.path)-1; {
		case !isLast && err == nil:
			node = node.Items[index]
		case !isLast && node.Get(key) == nil:
			node.Set(key, jsonc.NewObject())
			fallthrough
		case !isLast:
			node = node.Get(key)
		case r.inserts:
			node.Items = slices.Insert(node.Items, index, r.value)
		case err == nil:
			node.Items = slices.Delete(node.Items, index, index+1)
		case r.value == nil:
			node.Delete(key)
		default:
			node.Set(key, r.value)
		}
	}
}

// reach gives the bytes that the edit may change, and those whose comments may go. Adding or removing
// an item may change the space and the comma between its neighbours; setting one changes nothing outside it.
func (r request) reach(f *fixture, content string) (touched, removed [2]int) {
	tree, err := hujson.Parse([]byte(strings.Replace(content, "\uFEFF", "   ", 1) + "\n"))
	f.must(err)
	container := &tree
	for i, key := range r.path {
		child := container.Find("/" + key)
		if child != nil && i < len(r.path)-1 {
			container = child
			continue
		}
		if child != nil && !r.inserts {
			removed = [2]int{child.StartOffset, child.EndOffset}
			if r.value != nil {
				return removed, [2]int{} // a new value takes over all the comments
			}
		}
		touched = [2]int{container.StartOffset + 1, container.EndOffset - 1}
		for _, sibling := range spansOfItems(container) {
			switch {
			case child == nil || sibling[1] <= child.StartOffset:
				touched[0] = sibling[1]
			case sibling[0] >= child.EndOffset || r.inserts:
				return [2]int{touched[0], sibling[0]}, removed
			}
		}
		break
	}
	return touched, removed
}

func spansOfItems(container *hujson.Value) (spans [][2]int) {
	if object, isObject := container.Value.(*hujson.Object); isObject {
		for _, member := range object.Members {
			spans = append(spans, [2]int{member.Name.StartOffset, member.Value.EndOffset})
		}
		return spans
	}
	for _, element := range container.Value.(*hujson.Array).Elements {
		spans = append(spans, [2]int{element.StartOffset, element.EndOffset})
	}
	return spans
}

var commentMark = regexp.MustCompile(`<\d+>`)

func (r request) check(f *fixture, before, after, newline string) (problem string) {
	want := f.json(before)
	r.applyTo(want)
	touched, removed := r.reach(f, before)
	rest, keepsStart := strings.CutPrefix(after, before[:touched[0]])
	switch {
	case !f.json(after).Equal(want):
		return "it should mean " + want.String()
	case !keepsStart || !strings.HasSuffix(rest, before[touched[1]:]):
		return fmt.Sprintf("bytes outside %q changed", before[touched[0]:touched[1]])
	case strings.Contains(before, newline) && strings.ContainsAny(strings.ReplaceAll(after, newline, ""), "\r\n"):
		return "the line ends are mixed"
	}
	for _, mark := range commentMark.FindAllString(before[:removed[0]]+before[removed[1]:], -1) {
		if !strings.Contains(after, mark) {
			return "the comment " + mark + " is gone"
		}
	}
	return ""
}
