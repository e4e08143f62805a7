package engine

import (
	"slices"
)

// ranked is a thing with a place in an order.
type ranked[T any] interface {
	comparable
	compare(other T) int
}

// roster is an ordered set. Adding and removing take constant time on average,
// because the tidying is put off until the set is read or is half stale.
type roster[T ranked[T]] struct {
	items    []T
	removed  map[T]struct{}
	unsorted bool
}

func (r *roster[T]) add(item T) {
	if _, back := r.removed[item]; back {
		delete(r.removed, item)
		return
	}
	if n := len(r.items); n > 0 && item.compare(r.items[n-1]) < 0 {
		r.unsorted = true
	}
	r.items = append(r.items, item)
}

func (r *roster[T]) remove(item T) {
	if last := len(r.items) - 1; r.items[last] == item {
		var none T
		r.items[last], r.items = none, r.items[:last]
		return
	}
	if r.removed == nil {
		r.removed = map[T]struct{}{}
	}
	r.removed[item] = struct{}{}
	if len(r.removed) > len(r.items)/2 {
		r.all()
	}
}

func (r *roster[T]) count() int { return len(r.items) - len(r.removed) }

// all gives the members in order. The slice is good until the next change.
func (r *roster[T]) all() []T {
	if r == nil {
		return nil
	}
	if len(r.removed) > 0 {
		r.items = slices.DeleteFunc(r.items, func(item T) bool { _, gone := r.removed[item]; return gone })
		r.removed = nil
	}
	if r.unsorted {
		slices.SortFunc(r.items, T.compare)
		r.unsorted = false
	}
	return r.items
}

func (r *roster[T]) first() (item T) {
	if r == nil {
		return item
	}
	if r.unsorted {
		r.all()
	}
	for ; len(r.items) > 0; r.items = r.items[1:] {
		if _, gone := r.removed[r.items[0]]; !gone {
			return r.items[0]
		}
		delete(r.removed, r.items[0])
		r.items[0] = item
	}
	return item
}

// index holds a roster for each name in use.
type index[T ranked[T]] map[string]*roster[T]

func (x index[T]) add(name string, item T) {
	if x[name] == nil {
		x[name] = &roster[T]{}
	}
	x[name].add(item)
}

func (x index[T]) remove(name string, item T) {
	members := x[name]
	if members.remove(item); members.count() == 0 {
		delete(x, name)
	}
}
