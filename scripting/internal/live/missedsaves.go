package live

import "github.com/dop251/goja"

// This file is for a closure or a coroutine that sleeps through a save, and cannot take the one after.
// The report of the first said that it applied, so the code that stays is that save's, and not what came before it:
//
//	await this.wait(9); item.taken = true;  // it is waiting here
//	await this.wait(9); item.stolen = true; // one save renames the member, in the live rows too
//	await this.steal(item);                 // the next moves the wait away; going on with `taken` would steal twice

// lastBefore gives the newest version of some code that is older than this reload's.
func (t *reload) lastBefore(code site) site {
	id := code.version.identity(code.entry)
	if previous, inherited := t.previous[id]; inherited {
		return previous
	}
	return id.site
}

func (t *reload) catchUpCoroutine(co *coroutine) {
	last := t.lastBefore(co.at)
	if last.version != co.at.version && fits(co.at, last) == nil && co.hasLocalsFor(co.at, last) == nil {
		set(t, &co.missed, last)
	}
}

// destination gives the point that a call goes on from, when it leaves one.
func (co *coroutine) destination(from site) (site, error) {
	if co.missed.entry != nil && from == co.at && co.canMove(from) != nil {
		return co.missed, nil
	}
	return successor(from)
}

func (t *reload) catchUpClosure(closure *goja.Object, from site) {
	last := t.lastBefore(from)
	if last.version == from.version {
		return
	}
	if lent, ok := t.inspect(closure, from); ok {
		_ = t.upgradeClosureTo(last, closure, from, lent) // then it could not take that save either, as its report said
	}
}
