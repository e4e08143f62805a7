package session

import (
	"time"

	"github.com/filbert/filbert/storage/diag"
)

const (
	maxProblems = 200
	// restFactor leaves the game this many times as long as a look for problems took, before the next.
	restFactor = 4
	// longestRest keeps one slow look, as on a busy machine, from holding the list back for long.
	longestRest = 2 * time.Second
)

// problems is the list that every page gets.
type problems struct {
	latest diag.List
	dueAt  time.Time
}

// listProblems is never nil, which would leave the page with the problems that it has.
func (s *Session) listProblems() diag.List {
	began := s.now()
	if began.Before(s.problems.dueAt) {
		return s.problems.latest
	}
	found, _ := s.world.Problems() // a later call gives the rest
	list := append(diag.List{}, found...)
	if s.TypeWarnings != nil {
		list = append(list, s.TypeWarnings()...)
	}
	if extra := len(list) - maxProblems; extra > 0 {
		list = append(list[:maxProblems], diag.Warnf(diag.Place{}, "and %d more", extra))
	}
	ended := s.now()
	s.problems = problems{latest: list, dueAt: ended.Add(min(restFactor*ended.Sub(began), longestRest))}
	return list
}
