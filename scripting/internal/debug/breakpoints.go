package debug

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/live"
	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// A breakpoint's line is one of the file as it was saved, which is what the editor shows. The code that runs may be older: the
// save may be waiting for the step to end, or be broken, or a call may be stuck on old code. So each version finds the line in its own text.

// breakpoints is safe to use on any goroutine.
type breakpoints struct {
	project *project.Project
	// changes goes up whenever the marks of the versions are out of date.
	changes atomic.Uint64

	lock   sync.Mutex
	files  map[string]*markedFile
	units  map[string]*unit.Unit // the newest that have loaded
	lastID int
	// late is true if this run began before the debugger attached.
	late bool
}

type markedFile struct {
	text        string // that the lines are of
	breakpoints []*breakpoint
}

type breakpoint struct {
	Request
	shown Breakpoint
	rules
	invalid error // why the rules could not be read
}

// marks is what the debugger has to know of one site.
type marks struct {
	breakpoints         []*breakpoint
	isDebugger, counted bool
}

// markedCode is the marks of each site of a version.
type markedCode struct {
	owner   *breakpoints
	changes uint64
	sites   []marks
}

func (b *breakpoints) init(p *project.Project) {
	b.project, b.files, b.units = p, map[string]*markedFile{}, map[string]*unit.Unit{}
}

// SetBreakpoints replaces those of one file, and says what has become of each. The path is as diagnostics have it.
func (d *Debugger) SetBreakpoints(path string, requests []Request) []Breakpoint {
	b := &d.breakpoints
	file, shown := &markedFile{}, make([]Breakpoint, len(requests))
	for _, request := range requests {
		made := &breakpoint{Request: request}
		made.rules, made.invalid = readRules(request)
		file.breakpoints = append(file.breakpoints, made)
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	file.text = b.savedText(path)
	for i, made := range file.breakpoints {
		b.carryOver(made, b.files[path])
		made.id, made.shown = made.shown.ID, b.describe(path, file, made)
		shown[i] = made.shown
	}
	b.files[path] = file
	b.changes.Add(1)
	return shown
}

// carryOver keeps the ID and the count of a breakpoint that is set again, as an editor does with all of a file's when one changes.
func (b *breakpoints) carryOver(made *breakpoint, was *markedFile) {
	for i := 0; was != nil && i < len(was.breakpoints); i++ {
		old, again := was.breakpoints[i], made.Request
		if again.Line == old.shown.Line { // the editor has moved it to its statement
			again.Line = old.Line
		}
		if again == old.Request {
			made.shown.ID = old.shown.ID
			made.hits = old.hits
			was.breakpoints = slices.Delete(slices.Clone(was.breakpoints), i, i+1)
			return
		}
	}
	b.lastID++
	made.shown.ID = b.lastID
}

// Places gives those at which a file can be stopped, from one line to another. It is safe from any goroutine.
func (d *Debugger) Places(path string, from, to int) (places []diag.Place) {
	b := &d.breakpoints
	b.lock.Lock()
	defer b.lock.Unlock()
	u := b.units[path]
	if obstacleIn(u) != "" {
		return nil
	}
	lines := compareLines(u.Source, b.savedText(path))
	for _, site := range u.Sites().List {
		place := site.Place
		if place.Line = lines.follow(place.Line); takesBreakpoints(site) && place.Line >= from && place.Line <= to && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	slices.SortFunc(places, comparePlaces)
	return places
}

func (b *breakpoints) savedText(path string) string {
	if text, ok := b.project.Saved(path); ok || b.units[path] == nil {
		return text
	}
	return b.units[path].Source
}

// obstacleIn says why a file cannot be stopped in, or gives "".
func obstacleIn(u *unit.Unit) string {
	switch {
	case u == nil:
		return "the game has not loaded this file"
	case u.Package:
		return "a package's file, or one in CommonJS, runs as it is and cannot be stopped in"
	case u.Mode != rewrite.Live:
		return "the game is a bundle, whose code cannot be stopped in"
	}
	return ""
}

func (b *breakpoints) describe(path string, file *markedFile, point *breakpoint) Breakpoint {
	shown := Breakpoint{ID: point.shown.ID, Place: diag.Place{File: path, Line: point.Line, Column: point.Column}}
	u := b.units[path]
	if shown.Message = obstacleIn(u); shown.Message != "" {
		return shown
	}
	if point.invalid != nil {
		shown.Message = point.invalid.Error()
		return shown
	}
	site, why := point.siteIn(u, file.text)
	if site == nil {
		shown.Message = why
		return shown
	}
	if b.late && !live.AlwaysTraced(site.Function) {
		shown.Message = "this function cannot be stopped in if it was made before the debugger attached; start the run again to stop here"
		return shown
	}
	shown.Verified, shown.Line, shown.Column = true, compareLines(u.Source, file.text).follow(site.Place.Line), site.Place.Column
	if shown.Line != point.Line {
		shown.Message = fmt.Sprintf("line %d begins no statement, so the breakpoint is on line %d", point.Line, shown.Line)
	}
	return shown
}

// siteIn finds a breakpoint's statement in one version of its file, or says why it has none.
func (point *breakpoint) siteIn(u *unit.Unit, text string) (found *rewrite.Site, why string) {
	lines := compareLines(text, u.Source)
	if lines.isGone(point.Line) {
		return nil, "this line is not in the code that is running; it counts once the save has been applied"
	}
	from := diag.Place{Line: lines.follow(point.Line), Column: point.Column}
	if found, why = siteFor(u.Sites(), from); found == nil || point.Column > 0 {
		return found, why
	}
	hasRules := strings.TrimSpace(point.Condition+point.Hits) != "" || point.Log != ""
	return meantByLine(u.Sites(), found, hasRules), ""
}

func comparePlaces(a, b diag.Place) int {
	if a.Line != b.Line {
		return a.Line - b.Line
	}
	return a.Column - b.Column
}

// follow takes up a root's code, and gives the breakpoints that are now to be shown differently.
func (b *breakpoints) follow(code *unit.Code) (moved []Breakpoint) {
	b.lock.Lock()
	defer b.lock.Unlock()
	maps.Copy(b.units, code.Units)
	return b.describeAll()
}

// setLate gives the breakpoints that are now to be shown differently.
func (b *breakpoints) setLate(late bool) (moved []Breakpoint) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.late == late {
		return nil
	}
	b.late = late
	return b.describeAll()
}

func (b *breakpoints) describeAll() (moved []Breakpoint) {
	for _, path := range slices.Sorted(maps.Keys(b.files)) {
		file, text := b.files[path], b.savedText(path)
		lines := compareLines(file.text, text)
		file.text = text
		for _, point := range file.breakpoints {
			point.Line = lines.follow(point.Line)
			was := point.shown
			if point.shown = b.describe(path, file, point); point.shown.Line != was.Line || point.shown.Verified != was.Verified {
				moved = append(moved, point.shown)
			}
		}
	}
	b.changes.Add(1)
	return moved
}

func (b *breakpoints) hasBundle() bool {
	b.lock.Lock()
	defer b.lock.Unlock()
	for _, u := range b.units {
		if !u.Package && u.Mode == rewrite.Shipped {
			return true
		}
	}
	return false
}

// isSaved reports whether a version is the file as it is saved.
func (b *breakpoints) isSaved(u *unit.Unit) bool {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.savedText(u.Path) == u.Source
}

func (b *breakpoints) resetHits(newRun bool) {
	b.lock.Lock()
	defer b.lock.Unlock()
	for _, file := range b.files {
		for _, point := range file.breakpoints {
			point.hits.reset(newRun)
		}
	}
}

// marksOf belongs to the world's goroutine.
func (b *breakpoints) marksOf(code *live.Traced) []marks {
	if marked, ok := code.Notes.(*markedCode); ok && marked.owner == b && marked.changes == b.changes.Load() {
		return marked.sites
	}
	return b.mark(code)
}

func (b *breakpoints) mark(code *live.Traced) []marks {
	b.lock.Lock()
	defer b.lock.Unlock()
	marked := &markedCode{owner: b, changes: b.changes.Load(), sites: make([]marks, len(code.Sites))}
	counted := map[*resolve.Function]bool{}
	for i, site := range code.Sites {
		if _, known := counted[site.Function]; !known {
			counted[site.Function] = live.AlwaysTraced(site.Function)
		}
		marked.sites[i] = marks{isDebugger: isDebugger(site.Node), counted: counted[site.Function]}
	}
	if file := b.files[code.Unit.Path]; file != nil {
		for _, point := range file.breakpoints {
			if site, _ := point.siteIn(code.Unit, file.text); site != nil && point.invalid == nil {
				marked.sites[site.ID].breakpoints = append(marked.sites[site.ID].breakpoints, point)
			}
		}
	}
	code.Notes = marked
	return marked.sites
}
