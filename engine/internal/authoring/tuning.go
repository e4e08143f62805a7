package authoring

import (
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Tuning holds the values that were set from outside during Play, and are not yet
// in a file. Each is the value as it was set, whatever play has done with the field
// since, and it waits even if its script is destroyed.
//
// An Owner is the caller's name for a script. The zero value is empty.
type Tuning[Owner comparable] struct {
	owners []Owner // the one tuned last is last, so that it wins among the copies of a prefab
	values map[Owner][]tunedValue
	sets   int // how many times Set has been called
}

type tunedValue struct {
	field  string      // its name when it was tuned
	data   *jsonc.Node // nil for a reset to the default
	serial int         // which call of Set it came from
}

func (v tunedValue) isFor(field storage.Field) bool {
	return v.field == field.Name || slices.Contains(field.Formerly, v.field)
}

// Set notes a field's value, in place of any earlier one. No data means a reset to the default.
func (t *Tuning[Owner]) Set(owner Owner, field storage.Field, data *jsonc.Node) {
	t.Forget(owner, field)
	others := t.values[owner]
	t.forgetOwner(owner) // to move it to the end
	if t.values == nil {
		t.values = map[Owner][]tunedValue{}
	}
	t.owners = append(t.owners, owner)
	t.sets++
	t.values[owner] = slices.Concat(others, []tunedValue{{field: field.Name, data: data, serial: t.sets}})
}

// Has reports whether a field is tuned, under its present or a former name.
func (t *Tuning[Owner]) Has(owner Owner, field storage.Field) bool { return t.index(owner, field) >= 0 }

// Forget drops a field's value, if it has one.
func (t *Tuning[Owner]) Forget(owner Owner, field storage.Field) {
	index := t.index(owner, field)
	if index < 0 {
		return
	}
	t.values[owner] = slices.Delete(t.values[owner], index, index+1)
	if len(t.values[owner]) == 0 {
		t.forgetOwner(owner)
	}
}

// Count gives the number of values.
func (t *Tuning[Owner]) Count() (count int) {
	for _, values := range t.values {
		count += len(values)
	}
	return count
}

// Each visits the values in the order that Keep writes them. No data means a reset to the default.
func (t *Tuning[Owner]) Each(visit func(owner Owner, field string, data *jsonc.Node)) {
	for _, owner := range t.owners {
		for _, value := range t.values[owner] {
			visit(owner, value.field, value.data)
		}
	}
}

// Serials gives a number for each value. A run that is played again numbers them alike, destroyed owners' too.
func (t *Tuning[Owner]) Serials() (serials []int) {
	for _, owner := range t.owners {
		for _, value := range t.values[owner] {
			serials = append(serials, value.serial)
		}
	}
	return serials
}

// Retain drops all values but those with these serials.
func (t *Tuning[Owner]) Retain(serials []int) {
	for _, owner := range slices.Clone(t.owners) {
		t.values[owner] = slices.DeleteFunc(t.values[owner], func(value tunedValue) bool { return !slices.Contains(serials, value.serial) })
		if len(t.values[owner]) == 0 {
			t.forgetOwner(owner)
		}
	}
}

func (t *Tuning[Owner]) index(owner Owner, field storage.Field) int {
	return slices.IndexFunc(t.values[owner], func(value tunedValue) bool { return value.isFor(field) })
}

func (t *Tuning[Owner]) forgetOwner(owner Owner) {
	delete(t.values, owner)
	t.owners = slices.DeleteFunc(t.owners, func(other Owner) bool { return other == owner })
}
