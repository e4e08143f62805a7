package roster

import (
	"iter"
	"maps"
)

// Index holds a Set for each name that has members.
type Index[T comparable] struct {
	compare func(a, b T) int
	sets    map[string]*Set[T]
}

// NewIndex makes an empty index whose sets are in the order that compare gives.
func NewIndex[T comparable](compare func(a, b T) int) Index[T] {
	return Index[T]{compare: compare, sets: map[string]*Set[T]{}}
}

// Add files an item under a name that it is not yet under.
func (x Index[T]) Add(name string, item T) {
	set := x.sets[name]
	if set == nil {
		set = NewSet(x.compare)
		x.sets[name] = set
	}
	set.Add(item)
}

// Remove takes an item from under a name that it is under.
func (x Index[T]) Remove(name string, item T) {
	set := x.sets[name]
	set.Remove(item)
	if set.Len() == 0 {
		delete(x.sets, name)
	}
}

// Reorder says that the members no longer compare as they did.
func (x Index[T]) Reorder() {
	for _, set := range x.sets {
		set.Reorder()
	}
}

// Under gives the set for a name. For a name with no members it is nil, which reads as empty.
func (x Index[T]) Under(name string) *Set[T] { return x.sets[name] }

// Sets goes through the names and their sets, in no fixed order.
func (x Index[T]) Sets() iter.Seq2[string, *Set[T]] { return maps.All(x.sets) }
