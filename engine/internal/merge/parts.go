package merge

import (
	"cmp"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/internal/rows"
	"github.com/filbert/filbert/storage"
)

// This file decides which components and scripts an entity has. One that the edit
// removes goes, whatever play has done to its values. One that play removed stays gone.

func componentOf(spec *scenefile.Entity, name string) *storage.ScriptFields {
	if spec != nil {
		for _, component := range spec.Components {
			if component.Name == name {
				return component.Fields
			}
		}
	}
	return nil
}

func (m *merger) mergeComponents(e *entity) {
	e.result.Components = nil
	var names []string
	for _, spec := range []*scenefile.Entity{e.played, e.after} {
		for i := 0; spec != nil && i < len(spec.Components); i++ {
			if name := spec.Components[i].Name; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		v := values{
			merger: m, entity: e, schema: m.code.Component(name), isComponent: true,
			before: componentOf(e.before, name), played: componentOf(e.played, name), after: componentOf(e.after, name),
		}
		switch {
		case v.before != nil && v.played == nil:
			continue
		case v.before != nil && v.after == nil:
			m.notes.add(removed, name+" on "+e.key)
			continue
		case v.schema != nil:
			v.oldDefaults = m.code.Defaults(v.schema)
		}
		e.result.Components = append(e.result.Components, scenefile.Component{Name: name, Fields: v.merge()})
	}
}

func (m *merger) presentName(script *storage.ScriptFields) string {
	if schema := m.code.Script(script.Type); schema != nil {
		return schema.Name
	}
	return script.Type
}

// indexesOf gives the places in a list of the scripts of one type.
func (m *merger) indexesOf(name string, scripts []*storage.ScriptFields) (indexes []int) {
	for i, script := range scripts {
		if m.presentName(script) == name {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// pairScripts gives, for each script of after, its place in before, or rows.None.
func (m *merger) pairScripts(before, after []*storage.ScriptFields) []int {
	pairs := slices.Repeat([]int{rows.None}, len(after))
	for i, script := range after {
		name, schema := m.presentName(script), m.code.Script(script.Type)
		old, next := m.indexesOf(name, before), m.indexesOf(name, after)
		if next[0] != i {
			continue // its type has been done
		}
		for now, was := range pairRows(len(old), len(next),
			func(row int) []rows.Cell { return valueCells(before[old[row]], schema, m.code) },
			func(row int) []rows.Cell { return valueCells(after[next[row]], schema, m.code) }) {
			if was != rows.None {
				pairs[next[now]] = old[was]
			}
		}
	}
	return pairs
}

// playedFrom gives, for each script of before, the place in played of the one that was made from it, or rows.None.
func (m *merger) playedFrom(e *entity, before, played []*storage.ScriptFields) []int {
	made := slices.Repeat([]int{rows.None}, len(before))
	for i, script := range played {
		candidates := slices.DeleteFunc(m.indexesOf(m.presentName(script), before), func(was int) bool { return made[was] != rows.None })
		if was := e.played.ScriptLink(i).Number - 1; e.played.From.Source != nil && slices.Contains(candidates, was) {
			made[was] = i
		} else if e.played.From.Source == nil && len(candidates) > 0 {
			made[candidates[0]] = i
		}
	}
	return made
}

// mergeScripts puts the file's scripts first, in its order, and then those that play added.
func (m *merger) mergeScripts(e *entity) {
	var before, played, after []*storage.ScriptFields
	if e.played != nil {
		played = m.played.Scripts.Scripts(e.key)
	}
	if e.before != nil {
		before = e.copy.before.Scripts.Scripts(e.before.Key)
	}
	if e.after != nil {
		after = e.copy.after.Scripts.Scripts(e.after.Key)
	}
	e.result.ScriptLinks = nil
	made, pairs := m.playedFrom(e, before, played), m.pairScripts(before, after)
	for now, was := range pairs {
		switch {
		case was == rows.None:
			m.putScript(values{entity: e, after: after[now]}, scenefile.ScriptLink{Number: now + 1})
		case made[was] != rows.None:
			link := e.played.ScriptLink(made[was])
			link.Number = now + 1
			m.putScript(values{entity: e, before: before[was], played: played[made[was]], after: after[now]}, link)
		case e.copy.guessed:
			m.notes.add(maybeAdded, after[now].Type+" on "+e.key)
		}
	}
	for i, script := range played {
		link := e.played.ScriptLink(i)
		switch was := slices.Index(made, i); {
		case was < 0 && e.copy == nil && e.played.Origin.File != "":
			m.putUnmerged(e, script.Without(), link) // a copy; what its file says now is not known
		case was < 0:
			link.Number = 0
			m.putScript(values{entity: e, played: script}, link)
		case !slices.Contains(pairs, was):
			m.notes.add(removed, script.Type+" on "+e.key)
		}
	}
}

func (m *merger) putScript(v values, link scenefile.ScriptLink) {
	v.merger, v.schema, v.oldDefaults = m, m.code.Script(cmp.Or(v.played, v.after).Type), link.Defaults
	script := v.merge()
	switch {
	case v.played == nil:
		m.result.Fresh[script] = true
	case v.before != nil:
		script.Enabled = follow(v.before.Enabled, v.played.Enabled, v.after.Enabled)
	}
	if v.schema != nil {
		link.Defaults = m.code.Defaults(v.schema)
	} else if v.played != nil {
		m.notes.add(noCode, script.Type)
	}
	m.putUnmerged(v.entity, script, link)
}

func (m *merger) putUnmerged(e *entity, script *storage.ScriptFields, link scenefile.ScriptLink) {
	stored := m.result.Game.Scripts.Entity(e.key)
	stored.Scripts = append(stored.Scripts, script)
	e.result.ScriptLinks = append(e.result.ScriptLinks, link)
}
