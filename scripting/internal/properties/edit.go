package properties

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/filbert/filbert/scripting/internal/seeded"
)

// Edit describes one change to a project.
type Edit struct {
	Kind string
	// Place is the id of the place that must not have been reached, for the edit to be one to the future.
	// Function is the outermost function around it. A rename has neither, nor a File.
	Place, Function int
	File            string
}

// editor changes one version of a project. Each of its edits gives false if it cannot be made at the place given.
type editor struct {
	*generator
	project *Project
	version int
}

type editKind struct {
	name  string
	apply func(e *editor, at place) bool
}

// ordinaryEdits apply in full, if their place has not been reached.
var ordinaryEdits = []editKind{
	{"change a constant or operator", (*editor).changeToken},
	{"change a constant or operator", (*editor).changeToken},
	{"insert a statement", (*editor).insertStatement},
	{"delete a statement", (*editor).deleteStatement},
	{"add a local", (*editor).addLocal},
	{"add a parameter", (*editor).addParameter},
	{"add a closure", (*editor).addClosure},
}

// hardEdits may leave old code running.
var hardEdits = []editKind{
	{"add a local whose initializer has an effect", (*editor).addRolledLocal},
	{"delete a wait", (*editor).deleteWait},
	{"delete a closure", (*editor).deleteClosure},
	{"edit a start-up line", (*editor).editStartUp},
}

var editable = regexp.MustCompile(`«([^»]*)»`)

func (e *editor) changeToken(at place) bool {
	n := at.next()
	if n == nil || n.scope == nil {
		return false
	}
	tokens := editable.FindAllStringSubmatchIndex(n.head, -1)
	if len(tokens) == 0 {
		return false
	}
	token := seeded.Pick(e.Dice, tokens)
	start, end := token[2], token[3]
	changed := map[string]string{"+": "*", "*": "+"}[n.head[start:end]]
	if number, err := strconv.Atoi(n.head[start:end]); err == nil {
		changed = strconv.Itoa(number + 1)
	}
	n.head = n.head[:start] + changed + n.head[end:]
	return true
}

func (e *editor) insertStatement(at place) bool {
	if at.scope() == nil {
		return false
	}
	at.insert(e.statement(at.scope()))
	return true
}

func (e *editor) deleteStatement(at place) bool {
	if at.next() == nil || !at.next().removable {
		return false
	}
	at.parent().body = slices.Delete(at.parent().body, at.index, at.index+1)
	return true
}

func (e *editor) addClosure(at place) bool {
	s := at.scope()
	if s == nil || s.repeats {
		return false
	}
	n := e.closure(s)
	n.scope = s
	at.insert(n)
	return true
}

// use inserts a note of a new variable.
func (e *editor) use(at place, name string) {
	n := e.note(&scope{values: []string{name}})
	n.scope = at.scope()
	at.insert(n)
}

// addLocal declares a local at the top of a function around the place, which may well have been passed.
func (e *editor) addLocal(at place) bool {
	return e.addLocalWith(at, fmt.Sprintf(e.OneOf("%d", "%d * 3", "[%d, 1][0]"), e.Between(100, 999)))
}

func (e *editor) addRolledLocal(at place) bool { return e.addLocalWith(at, "roll()") }

func (e *editor) addLocalWith(at place, initializer string) bool {
	if at.scope() == nil {
		return false
	}
	name := e.freshName()
	e.use(at, name)
	function := seeded.Pick(e.Dice, at.functions())
	function.body = slices.Insert(function.body, 0, e.line("%s %s = %s;", e.OneOf("const", "let"), name, initializer))
	return true
}

// addParameter gives one more to a function whose callers all pass just one number.
func (e *editor) addParameter(at place) bool {
	if at.scope() == nil {
		return false
	}
	function := seeded.Pick(e.Dice, at.functions())
	if !strings.Contains(function.head, ": number)") || strings.HasPrefix(function.head, "this.on(") {
		return false
	}
	name := e.freshName()
	function.head = strings.Replace(function.head, ": number)", fmt.Sprintf(": number, %s = %d)", name, e.Between(100, 999)), 1)
	e.use(at, name)
	return true
}

func (e *editor) deleteWait(at place) bool {
	return at.next() != nil && at.next().waits && e.deleteStatement(at)
}

func (e *editor) deleteClosure(at place) bool {
	return at.next() != nil && at.next().function && e.deleteStatement(at)
}

func (e *editor) editStartUp(at place) bool {
	return strings.HasPrefix(at.parent().head, "onStart") && (e.changeToken(at) || e.insertStatement(at))
}

// rename gives something a new name, in every file.
func (e *editor) rename() Edit {
	original := seeded.Pick(e.Dice, e.renameable)
	before, after := e.project.nameOf(original), e.freshName()
	if original == capital(original) {
		after = capital(after)
	}
	e.project.renamed[original] = after
	return Edit{Kind: fmt.Sprintf("rename %s to %s", before, after)}
}

// retag gives the new version to the notes of the place's own function, from the place on. The notes
// before it are left alone, or every edit would be one to lines that have run, which a report must mention.
func (e *editor) retag(at place) {
	var visit func(body []*node)
	visit = func(body []*node) {
		for _, n := range body {
			n.version = e.version
			if !n.function {
				visit(n.body)
			}
		}
	}
	body := at.parent().body[at.index:]
	for depth := len(at.path) - 1; depth > 0; depth-- {
		visit(body)
		if at.path[depth].function {
			return
		}
		siblings := at.path[depth-1].body
		body = siblings[slices.Index(siblings, at.path[depth])+1:]
	}
}

// editAt makes an edit of some kind at the first of some places, in a random order, that allows it.
func (e *editor) editAt(places []place, kind editKind, retag bool) (Edit, bool) {
	for _, i := range e.Perm(len(places)) {
		at := places[i]
		edit := Edit{Kind: kind.name, Place: at.id(), File: at.file()}
		if functions := at.functions(); len(functions) > 0 {
			edit.Function = functions[0].id
		} else if next := at.next(); next != nil {
			edit.Function = next.id
		}
		if kind.apply(e, at) {
			if retag {
				e.retag(at)
			}
			return edit, true
		}
	}
	return Edit{}, false
}
