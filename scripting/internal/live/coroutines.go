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
	"github.com/filbert/filbert/internal/gojaprivate"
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
	// scope is the innermost one at that wait, and lent what its last hand-over brought along; see locals.go.
	lent   []*frame
	scope  gojaprivate.Scope
	serial int
	listed weak.Pointer[coroutine]
	// moving is set from when it leaves one body until it wakes in the next.
	moving *move
	// missed is where it goes on if it cannot take the newest code; see missedsaves.go.
	missed site
	// given holds the values of parameters that its function has gained; see taskarguments.go.
	given map[*identity]goja.Value
	// heldBack is true if a value in one of its locals has kept it out of new code; see misread.go.
	heldBack bool
	promptness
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

func (co *coroutine) mayGoOn() bool { return co.point().Function.Generator || !co.context.Over() }

func (c hookCall) coroutine() *coroutine { return c.Argument(0).Export().(*coroutine) }

func (r *Runtime) suspend(c hookCall) goja.Value {
	v, point := named[*resolve.Point](c, 1)
	object := c.Argument(0)
	if goja.IsUndefined(object) {
		object = r.called(c)
	}
	co := object.Export().(*coroutine)
	if co.at.entry == nil {
		r.list(co)
	}
	co.at, co.missed, co.scope = site{v, point}, site{}, r.currentScope()
	return object
}

// called makes the record of a call. Only instrumented code has one before its first wait.
func (r *Runtime) called(hookCall) goja.Value {
	object := r.VM.NewDynamicObject(&coroutine{context: r.Context()})
	must(object.SetPrototype(nil))
	return object
}

func (r *Runtime) list(co *coroutine) {
	r.serials++
	co.serial = r.serials
	// The list is weak, since a generator that is dropped half way never says so.
	if len(r.coroutines) >= r.sweepAt {
		maps.DeleteFunc(r.coroutines, func(pointer weak.Pointer[coroutine], _ bool) bool { return pointer.Value() == nil })
		r.sweepAt = 2*len(r.coroutines) + 64
	}
	co.listed = weak.Make(co)
	r.coroutines[co.listed] = true
}

func (r *Runtime) finish(c hookCall) goja.Value {
	delete(r.coroutines, c.coroutine().listed)
	r.endPromptly(c.coroutine())
	if r.tracer != nil {
		r.tracer.Finished(r, c.Argument(0))
	}
	return nil
}

// suspended lists the coroutines that may yet go on, oldest first.
func (r *Runtime) suspended() (all []*coroutine) {
	for pointer := range r.coroutines {
		if co := pointer.Value(); co != nil && co.mayGoOn() {
			all = append(all, co)
		}
	}
	slices.SortFunc(all, func(a, b *coroutine) int { return cmp.Compare(a.serial, b.serial) })
	return all
}

var errNoWait = errors.New("the statement that it waits in has no match in the new code")

// successor gives the point in the newest body that an old one has become.
func successor(old site) (site, error) {
	point := old.entry.(*resolve.Point)
	function, wait := old.version.identity(point.Function), old.version.identity(point)
	if function.gone {
		return site{}, errDeleted
	}
	switch {
	case wait.gone && wait.unsafe != nil:
		return site{}, wait.unsafe
	case wait.gone:
		return site{}, errNoWait
	}
	if err := fits(old, wait.site); err != nil {
		return site{}, err
	}
	return wait.site, nil
}

// fits says why a call cannot go from a point to a later version of it, whatever its locals are. It is nil if it can.
func fits(old, later site) error {
	point, next, v := old.entry.(*resolve.Point), later.entry.(*resolve.Point), later.version
	switch {
	case v.identity(next.Function) != old.version.identity(point.Function) || next.Function.Generator != point.Function.Generator:
		return errNoWait
	case point.InFinally || next.InFinally:
		return errors.New("it is waiting in a finally block")
	case next.Function.UsesSuper && next.Function.Home() != nil && next.Function.Home().Class == nil:
		return errSuper
	case next.Function.Evals:
		return errEval
	}
	for _, loop := range rewrite.Loops(v.file, next) {
		if !slices.ContainsFunc(rewrite.Loops(old.version.file, point), func(was *resolve.Loop) bool { return old.version.identity(was) == v.identity(loop) }) {
			return fmt.Errorf("it is now inside a loop (%s) that the old call never began", v.file.PlaceOf(loop))
		}
	}
	if counter := recounted(old, later); counter != nil {
		return fmt.Errorf("its loop now counts with `%s` (%s), which would start over", counter.Name, v.file.PlaceOf(counter))
	}
	if loop := rewrittenLoop(old, later); loop != nil {
		return fmt.Errorf("its for…of has become another loop (%s), which would start over", v.file.Place(loop.Idx0()))
	}
	return nil
}

// canMove is what leave will find, told from the tables alone.
func (co *coroutine) canMove(old site) error {
	next, err := successor(old)
	if err != nil {
		return err
	}
	return co.hasLocalsFor(old, next)
}

func (co *coroutine) hasLocalsFor(old, next site) error {
	point, had := next.entry.(*resolve.Point), localsAt(old)
	for parameter := range co.given {
		had[parameter] = true
	}
	b := next.version.bind(point.Scope, nil, nil, point.Function.Home())
	if variable := b.lacking(next.version.continuationFragment(point), func(variable *resolve.Variable) bool { return had[next.version.identity(variable)] }); variable != nil {
		return lacks(next.version, variable)
	}
	return nil
}

// movesAtTurn reports whether a call goes over to new code between two turns of a loop.
// That is the way out for a wait in the loop that has a match, but cannot hand over to it:
//
//	for (;;) { const roll = Math.random(); await this.wait(1); this.score += roll; } // the old turn made no roll
func (co *coroutine) movesAtTurn(v *version, turn *resolve.Point) bool {
	return co.canMove(site{v, turn}) == nil && slices.ContainsFunc(turn.Function.Points, func(wait *resolve.Point) bool {
		if !slices.Contains(wait.Path, turn.Node) {
			return false
		}
		err := co.canMove(site{v, wait})
		return err != nil && !errors.Is(err, errNoWait)
	})
}

func (r *Runtime) moves(c hookCall) goja.Value {
	v, point := named[*resolve.Point](c, 1)
	switch {
	case goja.IsUndefined(c.Argument(0)) || c.coroutine().at.entry == nil: // it has yet to wait
		return r.VM.ToValue(false)
	case !v.stale:
		return r.VM.ToValue(c.untraced() && c.coroutine().canMove(site{v, point}) == nil)
	case point.Turn:
		co := c.coroutine()
		return r.VM.ToValue(co.movesAtTurn(v, point) || co.heldBack && co.canMove(site{v, point}) == nil)
	}
	_, err := c.coroutine().destination(site{v, point})
	return r.VM.ToValue(err == nil)
}

func (r *Runtime) leave(c hookCall) goja.Value {
	co := c.coroutine()
	v, old := named[*resolve.Point](c, 1)
	next, _ := co.destination(site{v, old}) // moves has just asked
	point := next.entry.(*resolve.Point)
	lent := loan{c.Argument(4), r.framesIn(c.Argument(5))}
	b := next.version.bind(point.Scope, lent.frames, lent.this, point.Function.Home())
	b.takeArguments(co.given)
	if err := b.misread(site{v, old}, point); err != nil {
		co.heldBack = true
		r.warnOfHeldBack(co, site{v, old}, err)
		return r.VM.ToValue(false)
	}
	edited := next.version != v // and not only instrumented
	if edited {
		b.demote()
	}
	body, err := b.run(next.version.continuationFragment(point))
	if err != nil {
		if edited {
			r.warnOfOldCode(next.version.identity(point.Function), site{v, old.Function}, err, co)
		}
		return r.VM.ToValue(false)
	}
	if edited {
		r.promote(lent)
	}
	if !point.Function.Generator {
		r.planPromptness(co, edited)
	}
	co.lent = nil
	for _, scope := range rewrite.Chain(point.Scope) {
		co.lent = append(co.lent, b.frames[scope])
	}
	co.moving = &move{body, b, rewrite.Outcome(c.Argument(2).ToInteger()), c.Argument(3), map[*identity]*iterator{}}
	held := r.read(c.Argument(6).(*goja.Object)).items
	for i, loop := range rewrite.Loops(v.file, old) {
		it := hidden[*iterator](held[i])
		it.lent, co.moving.iterators[v.identity(loop)] = true, it
	}
	co.at, co.missed, co.heldBack = next, site{}, false
	return r.VM.ToValue(true)
}

func (r *Runtime) resume(c hookCall) goja.Value {
	if c.coroutine().due {
		return r.resumePromptly(c.coroutine(), c.Argument(0))
	}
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
