// Package hooktrace tells what a hook has changed, from digests of the members that it may reach.
package hooktrace

import (
	"hash/maphash"
	"slices"
)

// Home says what becomes of a member's value when a game is loaded or a script is restarted.
type Home uint8

// The homes.
const (
	Saved  Home = iota // a field, which outlasts both
	Own                // any other member of the script, which outlasts neither
	Shared             // a module variable, a static or another script's member, which outlasts only a restart
	homes
)

// Member is a digest of one member or variable.
type Member struct {
	Owner, Name string // a class and its member, or "" and a module variable
	Home        Home
	// Amounts stands for the numbers and the sizes of collections in it, and Rest for all else.
	Amounts, Rest uint64
}

var seed = maphash.MakeSeed()

// Mix adds a value to a digest.
func Mix[T comparable](digest *uint64, value T) {
	*digest = *digest*31 + maphash.Comparable(seed, value)
}

// Change is what a hook has changed.
type Change struct {
	homes [homes]bool
	// Torn is set if the hook changed a field, and also an amount that is not saved. It is the
	// member with that amount, which a load leaves wrong whether or not the hook runs again.
	Torn *Member
}

// Compare takes the members from before and after a hook, in any order.
func Compare(before, after []Member) (change Change) {
	var sums [homes]uint64
	for _, member := range before {
		sums[member.Home] += maphash.Comparable(seed, member)
	}
	for _, member := range after {
		sums[member.Home] -= maphash.Comparable(seed, member)
	}
	for home, sum := range sums {
		change.homes[home] = sum != 0
	}
	if change.homes[Saved] && (change.homes[Own] || change.homes[Shared]) {
		change.Torn = changedAmount(before, after)
	}
	return change
}

// changedAmount gives the first unsaved member whose amounts differ, or nil. One that is new had none.
func changedAmount(before, after []Member) *Member {
	for _, now := range after {
		if now.Home == Saved || now.Amounts == 0 {
			continue
		}
		if !slices.ContainsFunc(before, func(was Member) bool {
			return was.Amounts == now.Amounts && was.Name == now.Name && was.Owner == now.Owner
		}) {
			return new(now)
		}
	}
	return nil
}

// LostByLoad reports whether the hook changed something, and a saved game holds none of it.
func (c Change) LostByLoad() bool { return !c.homes[Saved] && (c.homes[Own] || c.homes[Shared]) }

// LostByRestart reports whether the hook changed something, and a restart of its script keeps none of it.
func (c Change) LostByRestart() bool { return c.homes[Own] && !c.homes[Saved] && !c.homes[Shared] }
