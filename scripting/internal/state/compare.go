package state

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

// Run is one side of a comparison.
type Run struct {
	Now *Snapshot
	// AsLoaded holds the module variables and statics as the code's top level left them. It may be nil.
	AsLoaded *Snapshot
}

// Difference is one value that two runs disagree on.
type Difference struct {
	Entity   string // "" for a module variable or a static
	Path     string // such as "Door.#lock.pins[2]"
	Was, Now string
}

// Comparer compares a run of recorded code with a run of edited code. The zero one is ready.
//
// It looks for a difference in play, and the edit itself is not one. So it passes over:
//   - a field or variable that only one version declares;
//   - a value that both runs still have from their code's top level.
//
// If `let gold = 100` is edited to 200, that is a difference once play changes gold, and not before.
type Comparer struct {
	ignored map[slot]bool
}

// slot is a member of an object in the recorded run, or all its members if key is "".
type slot struct {
	identity *goja.Object
	key      string
}

// IgnoreChanges leaves out of later comparisons whatever differs between two snapshots of the recorded run.
func (c *Comparer) IgnoreChanges(before, after *Snapshot) {
	if c.ignored == nil {
		c.ignored = map[slot]bool{}
	}
	for identity, now := range after.objects {
		was := before.objects[identity]
		if was == nil || was.unread || now.unread {
			continue
		}
		for pair := range pairMembers(was, now) {
			switch {
			case pair.was.same(pair.now):
			case !now.declared && (pair.was.absent() || pair.now.absent()):
				c.ignored[slot{identity: identity}] = true // a list that grows will be another length in the other run
			default:
				c.ignored[slot{identity, pair.key}] = true
			}
		}
	}
}

// visit is two objects that are in the same place in their runs.
type visit struct {
	was, now *object
	root     *Root
	parent   *visit
	key      string
}

// Compare gives the difference that is nearest to a root, or nil. whole is false if something was too large to compare.
func (c *Comparer) Compare(recorded, edited Run) (found *Difference, whole bool) {
	queue := pairRoots(recorded.Now, edited.Now)
	seen := map[[2]*object]bool{}
	for _, root := range queue {
		seen[[2]*object{root.was, root.now}] = true
	}
	// Two rings of different lengths pair each object with every other, so the work needs a bound of its own.
	work := 4 * maxSize
	for ; len(queue) > 0 && work > 0; queue = queue[1:] {
		at := queue[0]
		if at.was.unread || at.now.unread || c.ignored[slot{identity: at.was.identity}] {
			continue
		}
		for pair := range pairMembers(at.was, at.now) {
			work--
			objects := [2]*object{pair.was.inside, pair.now.inside}
			switch {
			case c.ignored[slot{at.was.identity, pair.key}]:
			case at.was.declared && (pair.was.absent() || pair.now.absent()):
			case pair.was.text != pair.now.text:
				if !recorded.asLoaded(at.was, pair.key, pair.was) || !edited.asLoaded(at.now, pair.key, pair.now) {
					path := at.path(pair.key, recorded.Now.name)
					return &Difference{Entity: at.root.Entity, Path: path, Was: pair.was.shown(), Now: pair.now.shown()}, true
				}
			case objects[0] != nil && objects[1] != nil && !seen[objects]:
				seen[objects] = true
				queue = append(queue, &visit{was: objects[0], now: objects[1], root: at.root, parent: at, key: pair.key})
			}
		}
	}
	return nil, len(queue) == 0 && recorded.Now.whole && edited.Now.whole
}

// pairRoots leaves out a root that only one run has. An entity may have two scripts of one type, which pair in order.
func pairRoots(recorded, edited *Snapshot) (visits []*visit) {
	unpaired := map[[2]string][]*object{}
	for _, root := range edited.roots {
		name := [2]string{root.Entity, root.Prefix}
		unpaired[name] = append(unpaired[name], edited.objects[root.Object])
	}
	for _, root := range recorded.roots {
		name := [2]string{root.Entity, root.Prefix}
		if others := unpaired[name]; len(others) > 0 {
			unpaired[name] = others[1:]
			visits = append(visits, &visit{was: recorded.objects[root.Object], now: others[0], root: &root})
		}
	}
	return visits
}

type memberPair struct {
	key      string
	was, now member
}

// pairMembers goes through the keys that either object has.
func pairMembers(was, now *object) iter.Seq[memberPair] {
	return func(yield func(memberPair) bool) {
		for i, m := range was.members {
			if !yield(memberPair{key: m.key, was: m, now: now.member(m.key, i)}) {
				return
			}
		}
		for i, m := range now.members {
			if was.member(m.key, i).absent() && !yield(memberPair{key: m.key, now: m}) {
				return
			}
		}
	}
}

// asLoaded reports whether a member of an object is as the code's top level left it.
func (r Run) asLoaded(o *object, key string, m member) bool {
	if r.AsLoaded == nil {
		return false
	}
	loaded := r.AsLoaded.objects[o.identity]
	return loaded != nil && loaded.member(key, 0).same(m)
}

// path names a member of the visited object, with the middle of a long way left out.
func (v *visit) path(key string, name func(key string) string) string {
	const ends = 6
	steps := []string{step(key, name)}
	for at := v; at.parent != nil; at = at.parent {
		steps = append(steps, step(at.key, name))
	}
	slices.Reverse(steps)
	if len(steps) > 2*ends {
		steps = slices.Replace(steps, ends, len(steps)-ends, "…")
	}
	return v.root.Prefix + strings.TrimPrefix(strings.Join(steps, ""), ".")
}

func step(key string, name func(key string) string) string {
	if entry, ok := strings.CutPrefix(key, entryMark); ok {
		return "." + shortened(entry)
	}
	property := strings.TrimPrefix(key, propertyMark)
	if _, err := strconv.ParseUint(property, 10, 32); err == nil {
		return "[" + property + "]"
	}
	return "." + shortened(name(property))
}

func (m member) shown() string {
	if m.absent() {
		return "absent"
	}
	return shortened(m.text)
}

func shortened(text string) string {
	const longest = 200
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
