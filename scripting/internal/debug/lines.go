package debug

import "strings"

// lineMap pairs the lines of two texts of one file.
type lineMap struct {
	// to gives the new index for each old one. gone marks those that have only the place where they were.
	to   []int
	gone []bool
}

// follow gives the new number of a line, counting from 1.
func (m lineMap) follow(line int) int {
	if line < 1 || len(m.to) == 0 {
		return line
	}
	last := min(line, len(m.to))
	return m.to[last-1] + 1 + line - last
}

func (m lineMap) isGone(line int) bool { return line >= 1 && line <= len(m.gone) && m.gone[line-1] }

// compareLines pairs the lines that are the same but for their indentation, and then those that were edited in place.
func compareLines(oldText, newText string) lineMap {
	if oldText == newText {
		return lineMap{}
	}
	split := func(text string) (lines []string) {
		for line := range strings.SplitSeq(text, "\n") {
			lines = append(lines, strings.TrimSpace(line))
		}
		return lines
	}
	old, next := split(oldText), split(newText)
	m := lineMap{make([]int, len(old)), make([]bool, len(old))}
	m.align(old, next, 0, 0)
	return m
}

// align pairs two stretches, which begin at oldStart and newStart. It splits them at their most alike lines, and does the same with each side.
func (m lineMap) align(old, next []string, oldStart, newStart int) {
	for len(old) > 0 && len(next) > 0 && old[0] == next[0] {
		m.to[oldStart] = newStart
		old, next, oldStart, newStart = old[1:], next[1:], oldStart+1, newStart+1
	}
	for len(old) > 0 && len(next) > 0 && old[len(old)-1] == next[len(next)-1] {
		old, next = old[:len(old)-1], next[:len(next)-1]
		m.to[oldStart+len(old)] = newStart + len(next)
	}
	i, j, found := longestRun(old, next)
	if !found && len(old) != len(next) {
		i, j, found = mostAlike(old, next)
	}
	if found {
		m.align(old[:i], next[:j], oldStart, newStart)
		m.to[oldStart+i] = newStart + j
		m.align(old[i+1:], next[j+1:], oldStart+i+1, newStart+j+1)
		return
	}
	for i := range old {
		m.to[oldStart+i], m.gone[oldStart+i] = newStart+min(i, len(next)), i >= len(next)
	}
}

// longestRun finds the last line of the run with the most text that both stretches have. Lone braces do not make one.
func longestRun(old, next []string) (inOld, inNext int, found bool) {
	places := map[string][]int{}
	for j, line := range next {
		places[line] = append(places[line], j)
	}
	const shortest = 3
	best, ending := shortest, map[int]int{}
	for i, line := range old {
		longer := map[int]int{}
		for _, j := range places[line] {
			if longer[j] = ending[j-1] + len(line); longer[j] > best {
				best, inOld, inNext, found = longer[j], i, j, true
			}
		}
		ending = longer
	}
	return inOld, inNext, found
}

// mostAlike finds two lines that begin and end alike for at least half their length.
func mostAlike(old, next []string) (inOld, inNext int, found bool) {
	const mostPairs = 10_000
	best := 0
	for i := 0; i < len(old) && len(old)*len(next) <= mostPairs; i++ {
		for j, other := range next {
			if shared := sharedEnds(old[i], other); shared > best && 2*shared >= max(len(old[i]), len(other)) {
				best, inOld, inNext, found = shared, i, j, true
			}
		}
	}
	return inOld, inNext, found
}

func sharedEnds(a, b string) (shared int) {
	shorter := min(len(a), len(b))
	for shared < shorter && a[shared] == b[shared] {
		shared++
	}
	for end := 1; shared < shorter && a[len(a)-end] == b[len(b)-end]; end++ {
		shared++
	}
	return shared
}
