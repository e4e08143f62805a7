package live

import (
	"slices"
	"strings"

	"math/rand/v2"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/unit"
)

// This file decides which top-level statements a reload runs. The rest have had their effect, and do not act twice.
//
// A statement runs if it was edited, or if what it read or called last time was. A variable that it
// may change is then *rebuilt*: made again from nothing, by all the statements that had a hand in it,
// and merged into the live one. So the default is whole, and play's changes are not part of it:
//
//	const prices = new Map(); // runs too, and makes a fresh map
//	prices.set("bow", 5);     // edited
//	prices.set("axe", 9);     // runs too
//	shop.register(prices);    // acts only on another file, so it does not

// reason is why a statement runs.
type reason uint8

const (
	skipped   reason = iota
	refreshed        // a class, for the new bodies of its methods
	assisting        // for a variable that another statement rebuilds
	affected         // something that it read or called has changed
	edited           // or added. Only these may act on what is not being rebuilt
)

// record is what a statement, or the making of a script, did when it last ran.
type record struct {
	entered  map[*identity]bool // functions
	touched  map[*identity]bool // the variables that it and those functions name
	packages map[*module]bool
	// wrote holds the variables of its own file that it may have changed.
	wrote []*identity
	// reachesOut is true if it can reach another file's state, a package or a global.
	reachesOut bool
	// random is where its file's stream stood as it began, so that it draws the same numbers again.
	random  rand.PCG
	classes map[classKey]*class
}

func newRecord() *record {
	return &record{entered: map[*identity]bool{}, touched: map[*identity]bool{}, packages: map[*module]bool{}}
}

// outdated reports whether anything that a record rests on has changed, apart from one variable, which may be nil.
func (t *reload) outdated(made *record, except *identity) bool {
	for variable := range made.touched {
		if t.suspect[variable] && variable != except {
			return true
		}
	}
	return t.calledEditedCode(made) || t.lostPackage(made)
}

func (t *reload) lostPackage(made *record) bool {
	for m := range made.packages {
		if m.root.modules[m.path] != m {
			return true
		}
	}
	return false
}

// actsOutside reports whether all that a statement did was to something that its file does not own.
func actsOutside(statement *resolve.Statement, made *record) bool {
	return made.reachesOut && len(made.wrote) == 0 && len(statement.Declares) == 0 && statement.Class == nil
}

func (t *reload) planStatements() {
	if t.first {
		return
	}
	for _, m := range t.stale {
		p := &planner{reload: t, version: t.newest(m), writers: map[*identity][]*resolve.Statement{}}
		p.plan()
	}
	for _, id := range t.deleted {
		if statement, ok := id.entry.(*resolve.Statement); ok && id.record != nil && actsOutside(statement, id.record) && len(id.version.module.unloaders) == 0 {
			t.note("%s: a top-level statement was deleted, and what it did stays; undo it in onUnload, or use `.reload full`", id.place())
		}
	}
}

// planner plans one file.
type planner struct {
	*reload
	version *version
	writers map[*identity][]*resolve.Statement // that declare or wrote each variable
	// variables gives the entry in this version of each of its variables.
	variables map[*identity]*resolve.Variable
}

// runsWhole reports whether a file undoes its own effects with onUnload, and so expects all of it to run again.
func (v *version) runsWhole() bool {
	return len(v.module.unloaders) > 0 || slices.ContainsFunc(v.unit.Requires, func(required unit.Require) bool {
		return required.Specifier == unit.API && slices.ContainsFunc(required.Uses, func(use unit.Use) bool { return use.Name == "onUnload" })
	})
}

func (p *planner) plan() {
	v := p.version
	p.variables = make(map[*identity]*resolve.Variable, len(v.file.Variables))
	for _, variable := range v.file.Variables {
		p.variables[v.identity(variable)] = variable
	}
	statements := slices.DeleteFunc(slices.Clone(v.file.Statements), (*resolve.Statement).IsFunction)
	for _, statement := range statements {
		p.noteWrites(statement)
	}
	for _, id := range p.deleted {
		if id.record != nil && id.version.module == v.module {
			for _, variable := range id.record.wrote {
				p.rebuild(variable, true)
			}
		}
	}
	// The save that brings in onUnload has nothing to undo the old effects with, so it is like any other.
	old := v.module.version
	v.whole = old != nil && old.runsWhole()
	for settled := false; !settled; {
		suspects := len(p.suspect)
		for _, statement := range statements {
			p.consider(statement)
		}
		settled = len(p.suspect) == suspects
	}
}

func (p *planner) noteWrites(statement *resolve.Statement) {
	v := p.version
	var written []*identity
	if made := v.identity(statement).record; made != nil {
		written = slices.Clone(made.wrote)
	}
	if statement.Class != nil && !statement.Defines {
		written = append(written, v.identity(statement.Class.Self))
	} else if !statement.Defines {
		for _, variable := range statement.Declares {
			written = append(written, v.identity(variable))
		}
	}
	for _, variable := range written {
		p.writers[variable] = append(p.writers[variable], statement)
	}
}

func (p *planner) consider(statement *resolve.Statement) {
	v := p.version
	id := v.identity(statement)
	var self *identity
	if statement.Class != nil {
		self = v.identity(statement.Class.Self)
	}
	lacksValue := slices.ContainsFunc(statement.Declares, func(variable *resolve.Variable) bool {
		_, inherited := p.previous[v.identity(variable)]
		return !inherited && v != v.module.version
	})
	switch {
	case v.whole || id.record == nil || p.edited[id] || lacksValue || p.lostPackage(id.record):
		p.run(statement, edited)
	case id.gone && !actsOutside(statement, id.record): // its deletion is being undone
		p.run(statement, affected)
	case !p.outdated(id.record, self):
		if statement.Defines && v != v.module.version {
			p.run(statement, refreshed)
		}
	case !actsOutside(statement, id.record):
		p.run(statement, affected)
	case !slices.Contains(p.unrepeated, id):
		p.unrepeated = append(p.unrepeated, id)
	}
	if statement.Defines && p.hasTransientStatics(v.identity(statement.Class).class) {
		p.rebuild(self, true)
	}
}

func (p *planner) hasTransientStatics(known *class) bool {
	return known != nil && known.constructor != nil && len(p.transientStatics(known)) > 0
}

func (p *planner) run(statement *resolve.Statement, why reason) {
	v := p.version
	id := v.identity(statement)
	if p.steps[id] >= why {
		return
	}
	p.steps[id] = why
	changes := why >= affected
	if statement.Defines {
		if changes {
			p.suspect[v.identity(statement.Class.Self)] = true
		}
		return
	}
	for _, variable := range statement.Declares {
		p.rebuild(v.identity(variable), changes)
	}
	if len(statement.Declares) == 1 && statement.Declares[0].ClassHeld(v.file) != nil {
		return // it only gives a class its name
	}
	if id.record != nil {
		for variable := range id.record.touched {
			if p.rebuildable(variable, p.variables[variable]) {
				p.rebuild(variable, changes && slices.Contains(id.record.wrote, variable))
			}
		}
	}
	// What new code will do is not known, so all that it can reach counts.
	if why == edited || why == affected && p.calledEditedCode(id.record) {
		variables, _ := v.file.Reach(statement)
		for _, variable := range variables {
			if p.rebuildable(v.identity(variable), variable) {
				p.rebuild(v.identity(variable), true)
			}
		}
	}
}

func (t *reload) calledEditedCode(made *record) bool {
	for function := range made.entered {
		if t.edited[function] {
			return true
		}
	}
	return false
}

// rebuildable reports whether a variable is one that a statement could change, and that could then be merged. variable may be nil.
func (t *reload) rebuildable(id *identity, variable *resolve.Variable) bool {
	switch {
	case variable == nil || variable.Kind == resolve.DeclaredFunction || variable.Kind == resolve.ClassPart:
		return false
	case variable.HoldsClass() || variable.Assigned:
		return true
	case syntax.IsFunction(syntax.Unnamed(variable.Initializer)):
		return false
	}
	value, isObject := t.presentValue(id).(*goja.Object)
	return isObject && t.classes[value] == nil && !t.isOpaque(value)
}

// presentValue is valueOf for a variable that may be new to a version which is not in force yet.
func (t *reload) presentValue(id *identity) goja.Value {
	if id.version.module.version != id.version && !id.gone {
		return nil
	}
	return t.valueOf(id)
}

// isOpaque reports whether an object is of a package's class, such as an event emitter. It cannot be merged, so statements act on the live one.
func (t *reload) isOpaque(object *goja.Object) bool {
	class, _ := t.constructorOf(object).(*goja.Object)
	return t.foreign[object] || t.b.Objects.Kind(object) == seam.ClassInstance && t.classes[class] == nil
}

// rebuild has a variable made again. It is suspect if it may come out differently.
func (p *planner) rebuild(variable *identity, suspect bool) {
	if p.variables[variable] == nil {
		return
	}
	if suspect {
		p.suspect[variable] = true
	}
	if p.rebuilt[variable] {
		return
	}
	p.rebuilt[variable] = true
	if own := p.variables[variable]; own.HoldsClass() { // in case it has been frozen
		p.run(own.Declaration, refreshed)
	}
	for _, statement := range p.writers[variable] {
		p.run(statement, assisting)
	}
}

// noteUnrepeated names the statements that acted on another file with something that the edit has since changed.
func (t *reload) noteUnrepeated() {
	for _, id := range t.unrepeated {
		if cause := t.changedInput(id); cause != "" {
			t.note("%s: this top-level statement ran with the old `%s`, and does not act twice; edit it to run it again, or use `.reload full`", id.place(), cause)
		}
	}
}

func (t *reload) changedInput(statement *identity) string {
	var names []string
	for function := range statement.record.entered {
		if t.edited[function] {
			names = append(names, function.entry.(*resolve.Function).Name)
		}
	}
	var others []goja.Value
	for variable := range statement.record.touched {
		if !t.changed[variable] {
			others = append(others, t.valueOf(variable))
		}
	}
	var held *snapshot
	for variable := range statement.record.touched {
		if !t.changed[variable] || variable.version.module != statement.version.module && isAnObject(t.valueOf(variable)) {
			continue // another file's object is most likely what it acted on
		}
		// An object that was handed over has been edited in place, where it is held.
		if object, ok := t.valueOf(variable).(*goja.Object); ok {
			if held == nil {
				held = t.scan(others, nil)
			}
			if held.has(object) {
				continue
			}
		}
		names = append(names, strings.Trim(variable.entry.(*resolve.Variable).Name, "<>"))
	}
	if len(names) == 0 {
		return ""
	}
	return slices.Min(names)
}
