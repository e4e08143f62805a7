// Package roster has the ordered sets that a world finds its entities, scripts and listeners in.
package roster

import "slices"

// Set is an ordered set. Adding and removing take constant time on average,
// because the tidying is put off until the set is read or is half stale.
// A nil Set reads as empty.
type Set[T comparable] struct {
	compare  func(a, b T) int
	items    []T
	removed  map[T]struct{} // still in items, until the next tidying
	unsorted bool
}

// NewSet makes an empty set that keeps its members in the order that compare gives.
func NewSet[T comparable](compare func(a, b T) int) *Set[T] { return &Set[T]{compare: compare} }

// Add takes an item that is not a member.
func (s *Set[T]) Add(item T) {
	if _, stillListed := s.removed[item]; stillListed {
		delete(s.removed, item)
		return
	}
	if n := len(s.items); n > 0 && s.compare(item, s.items[n-1]) < 0 {
		s.unsorted = true
	}
	s.items = append(s.items, item)
}

// Remove takes an item that is a member.
func (s *Set[T]) Remove(item T) {
	if last := len(s.items) - 1; s.items[last] == item {
		clear(s.items[last:])
		s.items = s.items[:last]
		return
	}
	if s.removed == nil {
		s.removed = map[T]struct{}{}
	}
	s.removed[item] = struct{}{}
	if len(s.removed) > len(s.items)/2 {
		s.tidy()
	}
}

// Reorder says that the members no longer compare as they did.
func (s *Set[T]) Reorder() { s.unsorted = true }

// Len gives the number of members.
func (s *Set[T]) Len() int {
	if s == nil {
		return 0
	}
	return len(s.items) - len(s.removed)
}

// All gives the members in order. The slice is good until the next change.
func (s *Set[T]) All() []T {
	if s == nil {
		return nil
	}
	s.tidy()
	return s.items
}

// First gives the first member, or the zero value. It tidies only as far as that
// member, so that removing the first again and again does not cost a pass each time.
func (s *Set[T]) First() T {
	var none T
	if s == nil {
		return none
	}
	if s.unsorted {
		s.tidy()
	}
	for len(s.items) > 0 {
		first := s.items[0]
		if !s.isRemoved(first) {
			return first
		}
		delete(s.removed, first)
		s.items[0] = none
		s.items = s.items[1:]
	}
	return none
}

// Some gives up to n of the members, at a cost that does not grow with the set.
func (s *Set[T]) Some(n int) []T {
	return slices.DeleteFunc(slices.Clone(s.items[:min(n, len(s.items))]), s.isRemoved)
}

func (s *Set[T]) isRemoved(item T) bool {
	_, removed := s.removed[item]
	return removed
}

func (s *Set[T]) tidy() {
	if len(s.removed) > 0 {
		s.items = slices.DeleteFunc(s.items, s.isRemoved)
		s.removed = nil
	}
	if s.unsorted {
		slices.SortFunc(s.items, s.compare)
		s.unsorted = false
	}
}
