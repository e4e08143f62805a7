package engine

import (
	"cmp"
	"slices"
	"time"
)

// ProfileRow is the cost of one hook of one type. Time leaves out the hooks that it caused.
type ProfileRow struct {
	Script string        `json:"script"`
	Hook   string        `json:"hook"`
	Calls  int64         `json:"calls"`
	Time   time.Duration `json:"nanoseconds"`
}

type profileKey struct {
	script string
	hook   Hook
}

type profiler struct {
	rows  map[profileKey]*ProfileRow
	inner time.Duration
}

// SetProfiling starts timing hooks afresh, or stops. A muted world is not timed, so a rewind does not count.
func (s *BehaviorStore) SetProfiling(on bool) {
	s.world.profile = nil
	if on {
		s.world.profile = &profiler{rows: map[profileKey]*ProfileRow{}}
	}
}

// Profile gives what has been timed, dearest first.
func (s *BehaviorStore) Profile() (rows []ProfileRow) {
	if s.world.profile == nil {
		return nil
	}
	for _, row := range s.world.profile.rows {
		rows = append(rows, *row)
	}
	slices.SortFunc(rows, func(a, b ProfileRow) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Script, b.Script), cmp.Compare(a.Hook, b.Hook))
	})
	return rows
}

func (p *profiler) measure(in *Instance, hook Hook, do func()) {
	key := profileKey{in.TypeName(), hook}
	row := p.rows[key]
	if row == nil {
		row = &ProfileRow{Script: key.script, Hook: hook.String()}
		p.rows[key] = row
	}
	outer, began := p.inner, time.Now()
	p.inner = 0
	do()
	took := time.Since(began)
	row.Calls++
	row.Time += took - p.inner
	p.inner = outer + took
}
