package live

import (
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// This file holds the order in which the values of a saved game are put in place.

// LoadFields gives new instances, and the statics, the values that SaveFields took. The constructors have run, so whatever
// those have counted in a static is overwritten. setFields sets the instances' fields, and lists those that had no stored value.
func (r *Runtime) LoadFields(instances []*engine.Instance, saved engine.SavedFields, setFields func() map[*engine.Instance][]int) {
	scripts, report := scriptsOf(instances), r.options.World.Report
	var defaults replacedDefaults
	var counters []staticInUse
	report(r.Unhurried(func() { defaults, counters = r.readDefaults(scripts, len(saved.Statics) > 0), r.counters() }))
	var unsaved map[*engine.Instance][]int
	initializers := r.b.Values.LoadTogether(func() {
		unsaved = setFields()
		if len(saved.Statics) > 0 {
			r.loadStatics(saved.Statics)
		}
	})
	report(r.Unhurried(func() { defaults.repoint(saved.Aliases) }))
	for _, initialize := range initializers {
		report(r.Do(seam.Context{}, initialize))
	}
	report(r.Unhurried(defaults.warnOfHolders))
	if len(saved.Statics) > 0 && len(counters) > 0 {
		for _, s := range scripts {
			s.warnOfEarlyDefaults(unsaved[s.script.Instance], counters)
		}
	}
}

func scriptsOf(instances []*engine.Instance) (scripts []*script) {
	for _, instance := range instances {
		if s, ok := instance.Behavior().(*script); ok {
			scripts = append(scripts, s)
		}
	}
	return scripts
}

// counters lists the static @fields that have left their defaults, which in a new runtime is the constructors' doing.
func (r *Runtime) counters() (changed []staticInUse) {
	for _, static := range r.staticsInUse() {
		held, _ := r.b.Objects.Property(static.class.constructor, static.key)
		if held.Value != nil && static.field.Default != nil && !storage.Equal(r.b.Values.DefaultOf(static.field, held.Value), static.field.Default) {
			changed = append(changed, static)
		}
	}
	return changed
}

// warnOfEarlyDefaults is for a field such as `@field id = Item.next++` that is newer than the saved game.
func (s *script) warnOfEarlyDefaults(unsaved []int, counters []staticInUse) {
	r := s.kind.runtime
	var names []string
	for _, static := range counters {
		names = append(names, r.staticName(static))
	}
	for _, index := range unsaved {
		if field := &s.kind.schema.Fields[index]; field.Varies {
			r.warnOnce(diag.Warnf(s.kind.fieldPlace(s.kind.fields[index].key),
				"%s.%s was not saved, and its default was worked out before the saved value of %s was loaded; if it counts on from that, set it in onAfterLoad",
				s.kind.schema.Name, field.Name, strings.Join(names, ", ")))
		}
	}
}
