package match_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/compiler/compilertest"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/match"
	"github.com/filbert/filbert/storage/diag"
)

// The tests' sources say what is to be paired. A mark such as «a» names the function, wait, variable or class that
// comes next. Two with the same mark must be a pair, and one whose mark is on one side only must have no partner.
var mark = regexp.MustCompile(`«(\w+)»`)

// nextFile separates the files of one save. An empty file is one that does not exist.
const nextFile = "\n---\n"

type marked map[string]resolve.Entry

// read gives the tree of a source, and notes its marks.
func (m marked) read(tb testing.TB, source string) *match.Tree {
	tb.Helper()
	if source == "" {
		return nil
	}
	file := compilertest.Resolve(tb, mark.ReplaceAllString(source, ""))
	for i, line := range strings.Split(source, "\n") {
		for _, at := range mark.FindAllStringSubmatchIndex(line, -1) {
			name, before := line[at[2]:at[3]], mark.ReplaceAllString(line[:at[0]], "")
			m[name] = firstFrom(file, diag.Place{Line: i + 1, Column: len(before) + 1})
			if m[name] == nil {
				tb.Fatalf("nothing follows «%s» in %s", name, line)
			}
		}
	}
	return match.NewTree(file)
}

func firstFrom(file *resolve.File, from diag.Place) (first resolve.Entry) {
	for _, entry := range file.Entries {
		switch row := entry.(type) {
		case *resolve.Function, *resolve.Point, *resolve.Class:
		case *resolve.Variable:
			if row.Hidden {
				continue
			}
		default:
			continue
		}
		place := file.PlaceOf(entry)
		if place.Line == from.Line && place.Column >= from.Column && (first == nil || place.Column < file.PlaceOf(first).Column) {
			first = entry
		}
	}
	return first
}

// matchMarked matches two versions, and checks their marks.
func matchMarked(t *testing.T, before, after string) *match.Pairs {
	t.Helper()
	olds, news := marked{}, marked{}
	var edits []match.Edit
	newSources := strings.Split(after, nextFile)
	for i, source := range strings.Split(before, nextFile) {
		edits = append(edits, match.Edit{Old: olds.read(t, source), New: news.read(t, newSources[i])})
	}
	pairs := match.Match(edits...)
	became := map[resolve.Entry]resolve.Entry{}
	for _, edit := range edits {
		if edit.New == nil {
			continue
		}
		for _, entry := range edit.New.File.Entries {
			old, _ := pairs.Old(entry)
			became[old] = entry
		}
	}
	for name, old := range olds {
		if became[old] != news[name] {
			t.Errorf("the old «%s» has become %s", name, news.describe(became[old]))
		}
	}
	for name, next := range news {
		if old, _ := pairs.Old(next); old != olds[name] {
			t.Errorf("the new «%s» comes from %s", name, olds.describe(old))
		}
	}
	return pairs
}

func (m marked) describe(entry resolve.Entry) string {
	if entry == nil {
		return "nothing"
	}
	for name, known := range m {
		if known == entry {
			return "«" + name + "»"
		}
	}
	return "something unmarked"
}

type edit struct{ name, before, after string }

// checkEdits checks each edit. Its sources stand for the word BODY in frame.
func checkEdits(t *testing.T, frame string, edits []edit) {
	for _, edit := range edits {
		t.Run(edit.name, func(t *testing.T) {
			matchMarked(t, strings.Replace(frame, "BODY", edit.before, 1), strings.Replace(frame, "BODY", edit.after, 1))
		})
	}
}
