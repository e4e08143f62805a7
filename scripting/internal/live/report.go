package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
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

// OldCode is an edited function that a timer, a listener or a suspended call still runs as it was.
type OldCode struct {
	Function string     `json:"function"`
	Place    diag.Place `json:"place"`
	Count    int        `json:"count"`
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
	if t.subject != "" {
		return t.subject + "." + s.path()
	}
	return s.path()
}

func (t *reload) noteKept(next *shape, reason Reason) {
	name := t.nameOf(next)
	kept := &t.report.Kept
	if i := slices.IndexFunc(*kept, func(k Kept) bool { return k.Name == name && k.Reason == reason }); i >= 0 {
		(*kept)[i].Count++
	} else if len(*kept) < maxKept {
		*kept = append(*kept, Kept{name, reason, 1})
	}
}

func (t *reload) noteTransition(tr *transition, instances int) {
	name := tr.to.schema.Name
	if t.report.Instances += instances; !slices.Contains(t.report.Scripts, name) {
		t.report.Scripts = append(t.report.Scripts, name)
	}
	for hook := engine.OnCreate; hook.IsStartUp(); hook++ {
		if was, now := tr.from.hookTexts[hook], tr.to.hookTexts[hook]; was != "" && now != "" && was != now {
			t.editedHooks = append(t.editedHooks, editedHook{tr.to, hook})
		}
	}
}

type editedHook struct {
	kind *scriptType
	hook engine.Hook
}

// announce tells the world of a reload that has succeeded.
func (t *reload) announce() {
	world := t.options.World
	if !t.Started {
		return
	}
	for _, edited := range t.editedHooks {
		// One that failed is about to be tried again.
		if slices.ContainsFunc(t.renewed, func(done *renewal) bool { return done.to == edited.kind && !done.script.script.Instance.Faulted() }) {
			name := edited.kind.schema.Name
			t.report.Notes = append(t.report.Notes, fmt.Sprintf("%s.%s was edited, and start-up hooks do not repeat; `.restart %s` runs it", name, edited.hook, name))
		}
	}
	for _, s := range t.parked {
		if s.script.Instance.Park(); !slices.Contains(t.report.Gone, s.kind.schema.Name) {
			t.report.Gone = append(t.report.Gone, s.kind.schema.Name)
		}
	}
	t.report.Parked = len(t.parked)
	instances := make([]*engine.Instance, len(t.renewed))
	for i, done := range t.renewed {
		if instances[i] = done.script.script.Instance; instances[i].Parked() {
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
	slices.SortFunc(instances, engine.CompareInstances)
	faulted := world.Behaviors().Paused()
	t.report.Revived += world.Behaviors().Resume(instances, func() { t.followEdits(slices.Concat(instances, faulted)) })
	t.findOldCode()
}

// followEdits restarts the tasks that were edited or had failed.
func (t *reload) followEdits(instances []*engine.Instance) {
	for _, instance := range instances {
		if s, ok := instance.Behavior().(*script); ok && !instance.Parked() {
			for _, task := range t.b.Tasks.FollowHeld(&s.script) {
				if name := s.kind.schema.Name + "." + task; !slices.Contains(t.report.Restarted, name) {
					t.report.Restarted = append(t.report.Restarted, name)
				}
			}
		}
	}
}

// findOldCode names the edited functions that the engine itself still holds.
func (t *reload) findOldCode() {
	byText, bySite := map[string]*unit.Function{}, map[string]*unit.Function{}
	for text, function := range t.oldFunctions {
		if t.newFunctions[text] == nil {
			byText[text], bySite[function.Site] = function, function
		}
	}
	if len(byText) == 0 {
		return
	}
	texts, sites := t.b.Tasks.HeldCode(t.options.World.Jobs())
	counts := map[*unit.Function]int{}
	for _, text := range texts {
		counts[byText[text]]++
	}
	for _, site := range sites {
		counts[bySite[site]]++
	}
	delete(counts, nil)
	for function, count := range counts {
		t.report.OldCode = append(t.report.OldCode, OldCode{function.Name, function.Place, count})
	}
	slices.SortFunc(t.report.OldCode, func(a, b OldCode) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), a.Place.Line-b.Place.Line, a.Place.Column-b.Place.Column)
	})
}
