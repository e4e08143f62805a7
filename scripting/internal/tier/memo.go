package tier

import (
	"hash/maphash"
	"unique"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// memo remembers the properties that compiled code has just read or assigned, since finding one in
// goja's map is most of what a usual update costs. Compiled code keeps it up to date. Any other
// code might change any object, so [Runner.forget] must follow whenever some has run.
type memo [memoRows][2]remembered

const memoRows = 64

// remembered is a data property that an object has, or inherits.
type remembered struct {
	object *goja.Object
	name   unique.Handle[core.Name]
	epoch  uint64
	value  value
	// assignable is true if core.Replace may be used on it.
	assignable bool
}

// key is a property's name, with its place in the memo. A name has one row, so
// that assigning to it on one object can drop it for those that inherit from that one.
type key struct {
	text core.Name
	name unique.Handle[core.Name]
	row  uint8
	// column is 1 for a property of `this`, so that `other.x - this.x` keeps both.
	column uint8
}

var rowSeed = maphash.MakeSeed()

func keyOf(name core.Name, ofThis bool) *key {
	k := &key{text: name, name: unique.Make(name), row: uint8(maphash.String(rowSeed, string(name)) % memoRows)}
	if ofThis {
		k.column = 1
	}
	return k
}

// forget makes all that compiled code has learnt about objects out of date. It is too
// frequent to clear the memo, so an entry keeps its object alive until [Runner.LetGo].
func (r *Runner) forget() {
	r.epoch++
	r.temporaries = r.temporaries[:0]
}

// LetGo frees the objects that only the memo holds, for code that asks what is still alive: a reload reports only the generators that are.
func (r *Runner) LetGo() {
	if r.memo != nil && r.epoch != r.emptyIn {
		clear(r.memo[:])
		r.emptyIn = r.epoch
	}
}

// recall gives nil unless the property is remembered.
func (r *Runner) recall(object *goja.Object, k *key) *remembered {
	if known := &r.memo[k.row%memoRows][k.column&1]; known.object == object && known.name == k.name && known.epoch == r.epoch {
		return known
	}
	return nil
}

// learn looks a property up and remembers it. It gives nil for one that only goja can read.
func (r *Runner) learn(object *goja.Object, k *key) *remembered {
	found, assignable := core.Lookup(object, k.text)
	if found == nil {
		return nil
	}
	known := &r.memo[k.row%memoRows][k.column&1]
	known.object, known.name, known.epoch, known.assignable = object, k.name, r.epoch, assignable
	if num, isNumber := core.Number(found); isNumber {
		known.value = number(num)
	} else {
		known.value.ref = found
	}
	return known
}

// lookUp gives nil for a property that only goja can read.
func (r *Runner) lookUp(object *goja.Object, k *key) *remembered {
	if known := r.recall(object, k); known != nil {
		return known
	}
	return r.learn(object, k)
}

// assign changes an object's own data property, or reports false.
func (r *Runner) assign(object *goja.Object, k *key, v value) bool {
	row := &r.memo[k.row%memoRows]
	if known := r.recall(object, k); known != nil && known.assignable {
		core.Replace(object, k.text, r.box(v))
		known.value, row[^k.column&1].epoch = v, 0
		return true
	}
	row[0].epoch, row[1].epoch = 0, 0
	return core.Assign(object, k.text, r.box(v))
}
