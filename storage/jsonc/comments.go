package jsonc

import (
	"bytes"
	"slices"
)

// comments are those around one node, each with its delimiters. They never
// change once parsing ends, so nodes may share them.
type comments struct {
	above  []string // on lines of their own before the node and its key
	beside []string // after the node, on its last line
	inside []string // before the closing bracket
	below  []string // after a whole document
}

func (n *Node) ownComments() *comments {
	if n.comments == nil {
		n.comments = &comments{}
	}
	return n.comments
}

// splitComments finds the comments in the space between two tokens. Those
// before the first line break come back apart, as they belong to the token before.
func splitComments(gaps ...[]byte) (sameLine, later []string) {
	var all []string
	beforeBreak := -1
	for _, gap := range gaps {
		if beforeBreak >= 0 && bytes.IndexByte(gap, '/') < 0 {
			continue
		}
		for len(gap) > 0 {
			size := 1
			switch {
			case gap[0] == '/':
				size = commentSize(gap)
				all = append(all, string(bytes.TrimRight(gap[:size], " \t")))
			case gap[0] == '\n' && beforeBreak < 0:
				beforeBreak = len(all)
			}
			gap = gap[size:]
		}
	}
	beforeBreak = max(beforeBreak, 0)
	return all[:beforeBreak:beforeBreak], all[beforeBreak:]
}

// commentSize returns the length of the comment that data starts with, without
// a line comment's line break; it is 1 for a slash that starts none.
func commentSize(data []byte) int {
	var end int
	switch {
	case bytes.HasPrefix(data, []byte("//")):
		end = bytes.IndexByte(data, '\n')
	case bytes.HasPrefix(data, []byte("/*")):
		end = bytes.Index(data[2:], []byte("*/"))
		if end >= 0 {
			end += len("/**/")
		}
	default:
		return 1
	}
	if end < 0 {
		return len(data)
	}
	return end
}

// inheritComments takes the comments of the value that n replaces. The parts of
// n that were made in code take those of the matching parts.
func (n *Node) inheritComments(old *Node) {
	if old == nil || old == n {
		return
	}
	if old.comments != nil {
		kept := *old.comments
		if n.Kind < Array {
			kept.above, kept.inside = slices.Concat(kept.above, kept.inside), nil
		}
		n.comments = &kept
	}
	if n.Kind != old.Kind || n.Kind == Array && len(n.Items) != len(old.Items) {
		return
	}
	var oldValues map[string]*Node
	if n.Kind == Object {
		oldValues = old.byKey()
	}
	for i, item := range n.Items {
		switch {
		case item == nil || item.Line != 0:
		case n.Kind == Object:
			item.inheritComments(oldValues[n.Keys[i]])
		default:
			item.inheritComments(old.Items[i])
		}
	}
}

// attachBeside gives previous, if there is one, the comments that end its line,
// and returns the others.
func attachBeside(previous *Node, gaps ...[]byte) []string {
	sameLine, later := splitComments(gaps...)
	if previous == nil {
		return append(sameLine, later...)
	}
	if len(sameLine) > 0 {
		previous.ownComments().beside = sameLine
	}
	return later
}

// attachClosing keeps the comments between n's last item and its closing bracket.
func attachClosing(n *Node, gaps ...[]byte) {
	if inside := attachBeside(lastItem(n), gaps...); len(inside) > 0 {
		n.ownComments().inside = inside
	}
}

func lastItem(n *Node) *Node {
	if len(n.Items) == 0 {
		return nil
	}
	return n.Items[len(n.Items)-1]
}

// DeleteLeavingComments is Delete, but the comments on and in the value stay where it was.
func (n *Node) DeleteLeavingComments(key string) {
	i := n.index(key)
	if i < 0 {
		return
	}
	if written := n.Items[i].source; written != nil {
		written.leavesComments = true
	}
	left := n.Items[i].allComments()
	n.Delete(key)
	if len(left) == 0 {
		return
	}
	if i < len(n.Items) {
		next := n.Items[i].unsharedComments()
		next.above = slices.Concat(left, next.above)
	} else {
		own := n.unsharedComments()
		own.inside = slices.Concat(left, own.inside)
	}
}

func (n *Node) unsharedComments() *comments {
	copied := *n.ownComments()
	n.comments = &copied
	return n.comments
}

func (n *Node) allComments() []string {
	own := n.ownComments()
	all := slices.Clone(own.above)
	for _, item := range n.Items {
		all = append(all, item.allComments()...)
	}
	return slices.Concat(all, own.inside, own.beside)
}
