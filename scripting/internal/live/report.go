package live

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage/diag"
)

// Report says what one reload did.
type Report struct {
	Files     []string  `json:"files,omitempty"`   // those that changed
	Scripts   []string  `json:"scripts,omitempty"` // those whose instances were re-instantiated
	Instances int       `json:"instances"`
	Kept      []Kept    `json:"kept,omitempty"`
	Restarted []string  `json:"restarted,omitempty"` // tasks, as Script.method
	OldCode   []OldCode `json:"oldCode,omitempty"`
	Parked    int       `json:"parked,omitempty"`
	Gone      []string  `json:"gone,omitempty"` // the scripts of the parked instances
	Revived   int       `json:"revived,omitempty"`
	Notes     []string  `json:"notes,omitempty"`
	Warnings  diag.List `json:"warnings,omitempty"`
}

// Reason says why an edited default did not apply.
type Reason string

// The reasons.
const (
	ChangedByPlay     Reason = "play has changed it"
	RemovedByPlay     Reason = "play has removed it"
	ReorderedByPlay   Reason = "play has reordered it"
	ReadOnly          Reason = "it is read-only"
	OverriddenByScene Reason = "the scene overrides it"
)

// Kept is an edited default that did not apply.
type Kept struct {
	Name   string `json:"name"`
	Reason Reason `json:"reason"`
	Count  int    `json:"count"`
}

// OldCode is an edited or deleted function that a closure or a suspended call still runs as it was.
type OldCode struct {
	Function string     `json:"function"`
	Place    diag.Place `json:"place"`
	Count    int        `json:"count"`
	Why      string     `json:"why,omitempty"`
}

// note adds a line to the report, once.
func (t *reload) note(format string, args ...any) {
	t.report.Notes = appendOnce(t.report.Notes, fmt.Sprintf(format, args...))
}

func (t *reload) warn(err error) {
	for _, problem := range diag.From(err) {
		problem.Severity = diag.Warning
		t.report.Warnings = append(t.report.Warnings, problem)
	}
}

const maxKept = 100

// nameOf names a default for the report.
func (t *reload) nameOf(s *shape) string {
	if t.renewing != nil {
		return t.renewing.to.schema.Name + "." + s.path()
	}
	return s.path()
}

func (t *reload) noteKept(next *shape, reason Reason) {
	name := t.nameOf(next)
	kept := &t.report.Kept
	if t.isOneOfManyRows(Kept{name, reason, 1}) {
		rest := Kept{"more of " + rowIndex.ReplaceAllString(name, ".*"), reason, 1}
		if !slices.Contains(*kept, rest) {
			*kept = append(*kept, rest)
		}
		return
	}
	if i := slices.IndexFunc(*kept, func(k Kept) bool { return k.Name == name && k.Reason == reason }); i >= 0 {
		(*kept)[i].Count++
	} else if len(*kept) < maxKept {
		*kept = append(*kept, Kept{name, reason, 1})
	}
}

// rowIndex finds the 12 in Town.grid.12.kind. No name starts with a digit.
var rowIndex = regexp.MustCompile(`\.\d+\b`)

// isOneOfManyRows reports whether the same member of three other rows is listed already, as happens with a grid.
func (t *reload) isOneOfManyRows(found Kept) bool {
	if !rowIndex.MatchString(found.Name) {
		return false
	}
	pattern, others := rowIndex.ReplaceAllString(found.Name, ".*"), 0
	for _, listed := range t.report.Kept {
		if listed.Reason == found.Reason && listed.Name == found.Name {
			return false
		}
		if listed.Reason == found.Reason && rowIndex.ReplaceAllString(listed.Name, ".*") == pattern {
			others++
		}
	}
	return others >= 3
}

func (t *reload) noteTransition(tr *transition, instances int) {
	name := tr.to.schema.Name
	t.report.Instances += instances
	if !slices.Contains(t.report.Scripts, name) {
		t.report.Scripts = append(t.report.Scripts, name)
	}
}

// announce tells the world of a reload that has succeeded.
func (t *reload) announce() {
	world := t.options.World
	if !t.Started {
		return
	}
	for _, s := range t.parked {
		s.script.Instance.Park()
		if !slices.Contains(t.report.Gone, s.kind.schema.Name) {
			t.report.Gone = append(t.report.Gone, s.kind.schema.Name)
		}
	}
	t.report.Parked = len(t.parked)
	instances := make([]*engine.Instance, len(t.renewed))
	for i, done := range t.renewed {
		instances[i] = done.script.script.Instance
		if instances[i].Parked() {
			t.report.Revived++
		}
		for _, field := range slices.Sorted(maps.Keys(done.stashed)) {
			instances[i].Stash(field, done.stashed[field])
		}
		done.kind = done.to
	}
	world.Behaviors().Guard(func() {
		for i, done := range t.renewed {
			instances[i].SizeMemory(done.to.schema.MemorySize)
			instances[i].Retype(done.to)
			for key, value := range done.regained {
				_ = t.Do(seam.Context{}, func() { must(done.script.script.Object.Set(key, value)) }) // it has just been read from there
			}
		}
	})
	world.Behaviors().Guard(t.reviveStored)
	slices.SortFunc(instances, engine.CompareInstances)
	faulted := slices.Concat(world.Behaviors().Paused(), world.Behaviors().Excused())
	world.Behaviors().Guard(func() { runAll(t.afterwards) })
	t.report.Revived += world.Behaviors().Resume(instances, func() {
		t.restartFailed(slices.Concat(instances, faulted))
		runAll(t.later)
	})
}

func runAll(steps []func()) {
	for _, step := range steps {
		step()
	}
}

// restartFailed begins again the tasks that had ended with an error, which the edit may have mended.
func (t *reload) restartFailed(instances []*engine.Instance) {
	for _, instance := range instances {
		s, ok := instance.Behavior().(*script)
		if !ok || instance.Parked() {
			continue
		}
		for _, function := range t.b.Tasks.RestartFailed(&s.script) {
			name := s.kind.schema.Name + "." + t.b.Objects.FunctionName(function)
			if id := identityOf(function); id != nil && strings.HasSuffix(name, ".") {
				name = fmt.Sprintf("of %s at %s", s.kind.schema.Name, id.place())
			}
			t.report.Restarted = appendOnce(t.report.Restarted, name)
		}
	}
}
