package live

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"weak"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
)

// This file carries a suspended async function or generator into its newest body. rewrite/coroutines.go shows the code that calls it.

// coroutine is one call of an async function or a generator that has waited and not yet ended.
type coroutine struct {
	noProperties
	// at is the wait that it is in, in the version that it is running.
	at      site
	context seam.Context
	serial  int
	listed  weak.Pointer[coroutine]
	// moving is set from when it leaves one body until it wakes in the next.
	moving *move
}

// move is what a coroutine takes from one body to the next.
type move struct {
	body      goja.Value
	binding   *binding
	outcome   rewrite.Outcome
	value     goja.Value
	iterators map[*identity]*iterator
}

func (co *coroutine) point() *resolve.Point { return co.at.entry.(*resolve.Point) }

func (c hookCall) coroutine() *coroutine { return c.Argument(0).Export().(*coroutine) }

func (r *Runtime) suspend(c hookCall) goja.Value {
	v, point := named[*resolve.Point](c, 1)
	if object := c.Argument(0); !goja.IsUndefined(object) {
		c.coroutine().at = site{v, point}
		return object
	}
	r.serials++
	co := &coroutine{at: site{v, point}, context: r.Context(), serial: r.serials}
	// The list is weak, since a generator that is dropped half way never says so.
	if len(r.coroutines) >= r.sweepAt {
		maps.DeleteFunc(r.coroutines, func(pointer weak.Pointer[coroutine], _ bool) bool { return pointer.Value() == nil })
		r.sweepAt = 2*len(r.coroutines) + 64
	}
	co.listed = weak.Make(co)
	r.coroutines[co.listed] = true
	object := r.VM.NewDynamicObject(co)
	must(object.SetPrototype(nil))
	return object
}

func (r *Runtime) finish(c hookCall) goja.Value {
	delete(r.coroutines, c.coroutine().listed)
	return nil
}

// suspended lists the coroutines that may yet go on, oldest first.
func (r *Runtime) suspended() (all []*coroutine) {
	for pointer := range r.coroutines {
		if co := pointer.Value(); co != nil && (co.point().Function.Generator || !co.context.Over()) {
			all = append(all, co)
		}
	}
	slices.SortFunc(all, func(a, b *coroutine) int { return cmp.Compare(a.serial, b.serial) })
	return all
}

var errNoWait = errors.New("the statement that it waits in has no match in the new code")

// successor gives the wait in the newest body that an old one has become.
func successor(old site) (site, error) {
	point := old.entry.(*resolve.Point)
	function, wait := old.version.identity(point.Function), old.version.identity(point)
	if function.gone {
		return site{}, errDeleted
	}
	next := wait.entry.(*resolve.Point)
	switch {
	case wait.gone && wait.regrouped:
		return site{}, errors.New("the lines after its wait have moved into or out of the function that it waits for")
	case wait.gone || next.Function != function.entry || next.Function.Generator != point.Function.Generator:
		return site{}, errNoWait
	case point.InFinally || next.InFinally:
		return site{}, errors.New("it is waiting in a finally block")
	case next.Function.UsesSuper && next.Function.Home() != nil && next.Function.Home().Class == nil:
		return site{}, errSuper
	case next.Function.Evals:
		return site{}, errEval
	}
	for _, loop := range rewrite.Loops(wait.version.file, next) {
		if !slices.ContainsFunc(rewrite.Loops(old.version.file, point), func(was *resolve.Loop) bool { return old.version.identity(was).entry == loop }) {
			return site{}, fmt.Errorf("it is now inside a loop (%s) that the old call never began", wait.version.file.PlaceOf(loop))
		}
	}
	return wait.site, nil
}

func (r *Runtime) moves(c hookCall) goja.Value {
	co := c.coroutine()
	if !co.at.version.stale {
		return r.VM.ToValue(false)
	}
	_, err := successor(co.at)
	return r.VM.ToValue(err == nil)
}

func (r *Runtime) leave(c hookCall) goja.Value {
	co := c.coroutine()
	next, _ := successor(co.at) // moves has just asked
	point := next.entry.(*resolve.Point)
	b := next.version.bind(point.Scope, r.framesIn(c.Argument(4)), c.Argument(3), point.Function.Home())
	body, err := b.run(next.version.continuationFragment(point))
	if err != nil {
		r.warnOfOldCode(next.version.identity(point.Function), site{co.at.version, co.point().Function}, err)
		return r.VM.ToValue(false)
	}
	co.moving = &move{body, b, rewrite.Outcome(c.Argument(1).ToInteger()), c.Argument(2), map[*identity]*iterator{}}
	held := r.read(c.Argument(5).(*goja.Object)).items
	for i, loop := range rewrite.Loops(co.at.version.file, co.point()) {
		lent := hidden[*iterator](held[i])
		lent.lent, co.moving.iterators[co.at.version.identity(loop)] = true, lent
	}
	co.at = next
	return r.VM.ToValue(true)
}

func (r *Runtime) resume(c hookCall) goja.Value {
	moving := c.coroutine().moving
	return invoke(moving.body, moving.binding.this, c.Argument(0))
}

func (r *Runtime) borrow(c hookCall) goja.Value {
	_, scope := named[*resolve.Scope](c, 1)
	return c.coroutine().moving.binding.view(scope)
}

// wake ends the wait in the new body as it ended in the old. It gives the run itself if the generator was closed.
func (r *Runtime) wake(c hookCall) goja.Value {
	co := c.coroutine()
	moving := co.moving
	co.moving = nil
	switch moving.outcome {
	case rewrite.Threw:
		panic(moving.value)
	case rewrite.Closed:
		return c.Argument(0)
	}
	return moving.value
}
