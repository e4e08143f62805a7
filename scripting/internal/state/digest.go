package state

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Digest is the same for snapshots that hold the same, whichever process took them.
// It is "" for one that is not whole.
func (s *Snapshot) Digest() string {
	if !s.whole {
		return ""
	}
	// Objects are numbered as they are met, so that sharing and cycles count too.
	var queue []*object
	numbers := map[*object]int{nil: -1}
	number := func(o *object) int {
		if _, met := numbers[o]; !met {
			numbers[o] = len(queue)
			queue = append(queue, o)
		}
		return numbers[o]
	}
	sum := sha256.New()
	for _, root := range s.roots {
		_, _ = fmt.Fprintln(sum, root.Entity, root.Prefix, number(s.objects[root.Object])) // a hash takes every write
	}
	for i := 0; i < len(queue); i++ {
		members := slices.Clone(queue[i].members)
		for j := range members {
			members[j].key = s.name(members[j].key) // a #private member's key has a number that only its runtime knows
		}
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
		for _, m := range members {
			_, _ = fmt.Fprintln(sum, i, m.key, m.text, number(m.inside))
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
