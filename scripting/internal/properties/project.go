// Package properties generates small games and edits to them. Its tests check the three promises of live reload:
//
//  1. A save that changes nothing changes nothing.
//  2. An edit to what has not happened yet is as good as having started with it.
//  3. The report is true.
//
// A game is a tree of statements (project.go). layout.go makes its files and classes, body.go fills
// their functions, and edit.go changes the tree. All its values are whole numbers, and it shows what
// it is doing with notes, such as note("red fox v0", gold), which log a label, a version and a value.
package properties

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Project is one version of a game.
type Project struct {
	files   []*node           // the head of each is its name
	renamed map[string]string // from a name as it was generated, which is how the nodes have it
	omitted map[int]bool      // the statements that shrinking has left out
}

// node is a statement, a declaration or a file. It is written as its head, its body and then its tail.
type node struct {
	id         int
	head, tail string // « and » surround each constant or operator that an edit may change
	body       []*node

	// scope is what a statement that is put before this one may use, and end is the same for the end of the body.
	// They are nil where no statement may go, as between the members of a class.
	scope, end *scope

	removable bool // nothing depends on it
	function  bool // its body is that of a function
	waits     bool // it is a statement with an await or a yield of its own
	note      bool
	version   int // of a note
}

func (n *node) add(children ...*node) *node {
	n.body = append(n.body, children...)
	return n
}

func (n *node) clone() *node {
	copied := *n
	copied.body = nil
	for _, child := range n.body {
		copied.add(child.clone())
	}
	return &copied
}

func (p *Project) clone() *Project {
	copied := &Project{renamed: maps.Clone(p.renamed)}
	for _, file := range p.files {
		copied.files = append(copied.files, file.clone())
	}
	return copied
}

// place is a point between two statements, or at either end of a body.
type place struct {
	path  []*node // from the file down to the node whose body it is in
	index int
}

func (at place) file() string  { return at.path[0].head }
func (at place) parent() *node { return at.path[len(at.path)-1] }

// next gives the statement after the place, or nil.
func (at place) next() *node {
	if body := at.parent().body; at.index < len(body) {
		return body[at.index]
	}
	return nil
}

func (at place) scope() *scope {
	if next := at.next(); next != nil {
		return next.scope
	}
	return at.parent().end
}

// id is that of the next statement. The end of a body has its parent's, negated.
func (at place) id() int {
	if next := at.next(); next != nil {
		return next.id
	}
	return -at.parent().id
}

// functions gives the functions that the place is in, the outermost first.
func (at place) functions() []*node {
	return slices.DeleteFunc(slices.Clone(at.path), func(n *node) bool { return !n.function })
}

func (at place) insert(n *node) {
	at.parent().body = slices.Insert(at.parent().body, at.index, n)
}

// places gives every place, in the order of the text.
func (p *Project) places() []place {
	var all []place
	var visit func(path []*node)
	visit = func(path []*node) {
		body := path[len(path)-1].body
		for i, child := range body {
			all = append(all, place{path, i})
			visit(append(slices.Clone(path), child))
		}
		all = append(all, place{path, len(body)})
	}
	for _, file := range p.files {
		visit([]*node{file})
	}
	return all
}

// Removable gives the statements that the project can do without, the outer ones first.
func (p *Project) Removable() []int {
	var ids []int
	for _, at := range p.places() {
		if next := at.next(); next != nil && next.removable {
			ids = append(ids, next.id)
		}
	}
	return ids
}

// Without gives the project with one more statement left out.
func (p *Project) Without(statement int) *Project {
	smaller := *p
	smaller.omitted = map[int]bool{statement: true}
	maps.Copy(smaller.omitted, p.omitted)
	return &smaller
}

// Notes gives the outermost function of each note, by the label and version that it logs.
func (p *Project) Notes() map[string]int {
	notes := map[string]int{}
	for _, at := range p.places() {
		if next := at.next(); next != nil && next.note {
			notes[strings.Split(next.text(), `"`)[1]] = at.functions()[0].id
		}
	}
	return notes
}

func (n *node) text() string {
	return strings.Replace(n.head, "VERSION", fmt.Sprint("v", n.version), 1)
}

// Files gives the project's files.
func (p *Project) Files() map[string]string { return p.write(false) }

// TracedFiles is Files with a line before each statement that logs "@" and the id of that place, the first time.
// It is played on its own to find out what has run, so the traces are no help to the reload under test.
func (p *Project) TracedFiles() map[string]string { return p.write(true) }

var (
	editMarks  = strings.NewReplacer("«", "", "»", "")
	identifier = regexp.MustCompile(`\w+`)
)

func (p *Project) write(traced bool) map[string]string {
	files := map[string]string{"main.scene.json": scene}
	for _, file := range p.files {
		var text strings.Builder
		p.writeBody(&text, file, "", traced)
		files[file.head] = identifier.ReplaceAllStringFunc(editMarks.Replace(text.String()), p.nameOf)
	}
	return files
}

func (p *Project) nameOf(word string) string {
	if name, ok := p.renamed[word]; ok {
		return name
	}
	return word
}

func (p *Project) writeBody(text *strings.Builder, parent *node, indent string, traced bool) {
	trace := func(s *scope, id int) {
		if traced && s != nil {
			fmt.Fprintf(text, "%sglobalThis[%d] ??= console.log(\"@%[2]d\") ?? true;\n", indent, id)
		}
	}
	for _, n := range parent.body {
		trace(n.scope, n.id)
		if p.omitted[n.id] {
			continue
		}
		if n.head == "" { // a group of clauses
			p.writeBody(text, n, indent, traced)
			continue
		}
		text.WriteString(indent + n.text() + "\n")
		p.writeBody(text, n, indent+"  ", traced)
		if n.tail != "" {
			text.WriteString(indent + n.tail + "\n")
		}
	}
	trace(parent.end, -parent.id)
}
