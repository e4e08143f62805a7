package authoring

import (
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Tuning holds the values that were set from outside during Play. Each is the value as it was set,
// whatever play has done with the field since, and it stays even if its script is destroyed.
// One that the files do not have is waiting for Keep.
//
// An Owner is the caller's name for a script. The zero value is empty.
type Tuning[Owner comparable] struct {
	values []Tuned[Owner] // in the order that they were set
	sets   int            // how many times Set has been called
}

// Tuned is one value of a Tuning.
type Tuned[Owner comparable] struct {
	Owner Owner
	Field string      // its name when it was tuned
	Data  *jsonc.Node // nil if the file is to have no value of its own
	// Orphan is true for a stored value that is to be discarded. It is no field's, even under a field's name.
	Orphan bool

	serial int  // which call of Set it came from
	inFile bool // as Compare last found it
}

func (v Tuned[Owner]) isFor(owner Owner, field storage.Field) bool {
	return v.Owner == owner && !v.Orphan && (v.Field == field.Name || slices.Contains(field.Formerly, v.Field))
}

// Set notes a field's value, in place of any earlier one. No data means a reset.
func (t *Tuning[Owner]) Set(owner Owner, field storage.Field, data *jsonc.Node) {
	t.Forget(owner, field)
	t.add(Tuned[Owner]{Owner: owner, Field: field.Name, Data: data})
}

// DiscardOrphan notes that a stored value which no field takes is to go.
func (t *Tuning[Owner]) DiscardOrphan(owner Owner, name string) {
	t.drop(func(v Tuned[Owner]) bool { return v.Owner == owner && v.Field == name && v.Orphan })
	t.add(Tuned[Owner]{Owner: owner, Field: name, Orphan: true})
}

func (t *Tuning[Owner]) add(value Tuned[Owner]) {
	t.sets++
	value.serial = t.sets
	t.values = append(t.values, value)
}

// Forget drops a field's value, if it has one.
func (t *Tuning[Owner]) Forget(owner Owner, field storage.Field) {
	t.drop(func(v Tuned[Owner]) bool { return v.isFor(owner, field) })
}

// Remove drops one of the values that Waiting gave.
func (t *Tuning[Owner]) Remove(value Tuned[Owner]) { t.stopWaiting([]int{value.serial}) }

func (t *Tuning[Owner]) drop(unwanted func(Tuned[Owner]) bool) {
	t.values = slices.DeleteFunc(t.values, unwanted)
}

// Compare finds out which values are waiting, and is for whenever they or the files have changed.
// A value that a file had and has lost is dropped, since the edit that took it out came later.
func (t *Tuning[Owner]) Compare(inFile func(Tuned[Owner]) bool) {
	var left []Tuned[Owner]
	for _, value := range t.values {
		if now := inFile(value); now || !value.inFile {
			value.inFile = now
			left = append(left, value)
		}
	}
	t.values = left
}

// CompareNewest is Compare for when only the value that was set last has changed.
func (t *Tuning[Owner]) CompareNewest(inFile func(Tuned[Owner]) bool) {
	if last := len(t.values) - 1; last >= 0 {
		t.values[last].inFile = inFile(t.values[last])
	}
}

// Waiting lists the values that the files do not have, in the order that they were set.
func (t *Tuning[Owner]) Waiting() []Tuned[Owner] {
	return slices.DeleteFunc(slices.Clone(t.values), func(v Tuned[Owner]) bool { return v.inFile })
}

// Find gives a field's waiting value, under its present or a former name.
func (t *Tuning[Owner]) Find(owner Owner, field storage.Field) (value Tuned[Owner], found bool) {
	index := slices.IndexFunc(t.values, func(v Tuned[Owner]) bool { return !v.inFile && v.isFor(owner, field) })
	if index < 0 {
		return value, false
	}
	return t.values[index], true
}

// Count gives the number of values that are waiting.
func (t *Tuning[Owner]) Count() int { return len(t.Waiting()) }

// Serials gives a number for each value. A run that is played again numbers them alike, destroyed owners' too.
func (t *Tuning[Owner]) Serials() (serials []int) {
	for _, value := range t.values {
		serials = append(serials, value.serial)
	}
	return serials
}

// Retain drops all values but those with these serials.
func (t *Tuning[Owner]) Retain(serials []int) {
	t.drop(func(v Tuned[Owner]) bool { return !slices.Contains(serials, v.serial) })
}
