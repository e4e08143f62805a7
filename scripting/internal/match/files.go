package match

import (
	"cmp"
	"slices"
	"strings"
)

// NamedTree is a file that has appeared or gone.
type NamedTree struct {
	Path string
	Tree *Tree
}

// Files gives, for each file that has appeared, the index of the vanished one that it is, or -1.
// The best pairs of the whole change are taken first, so that two files that are much alike are not crossed.
func Files(olds, news []NamedTree) []int {
	type candidate struct {
		old, next int
		score     float64
	}
	// Among many, as when a big folder moves, only files of the same name or content are compared.
	few := len(olds)*len(news) <= maxComparisons
	var candidates []candidate
	for i, old := range olds {
		for j, next := range news {
			ending := sharedEnding(old.Path, next.Path)
			if !few && ending == 0 && old.Tree.root.hash != next.Tree.root.hash {
				continue
			}
			// The name only settles ties, unless the file was edited as it moved.
			if content := fileSimilarity(old.Tree, next.Tree); content >= likely || content >= plausible && ending > 0 {
				candidates = append(candidates, candidate{i, j, content + 0.1*float64(min(ending, 1)) + 0.001*float64(ending)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	pairs, taken := slices.Repeat([]int{-1}, len(news)), make([]bool, len(olds))
	doubted := make([]bool, len(news))
	free := func(c candidate) bool { return !taken[c.old] && pairs[c.next] < 0 && !doubted[c.next] }
	for i, c := range candidates {
		if !free(c) {
			continue
		}
		tied := false
		for _, rival := range candidates[i+1:] {
			if rival.score != c.score {
				break
			}
			if free(rival) && (rival.old == c.old || rival.next == c.next) {
				tied, doubted[rival.next] = true, true
			}
		}
		doubted[c.next] = tied
		if !tied {
			pairs[c.next], taken[c.old] = c.old, true
		}
	}
	return pairs
}

// sharedEnding counts the last parts that two paths have in common.
func sharedEnding(a, b string) (count int) {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	for count < min(len(first), len(second)) && first[len(first)-1-count] == second[len(second)-1-count] {
		count++
	}
	return count
}

func fileSimilarity(old, next *Tree) float64 {
	if old.root.hash == next.root.hash {
		return 1
	}
	return 0.99 * overlap(old.root.bag(), next.root.bag())
}
