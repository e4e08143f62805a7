package diag

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxNameBytes = 256 // the distance is quadratic, and nothing longer is a typing slip

// shortName is the length up to which changing two letters makes another word, as "note" is to "name".
const shortName = 5

// Nearest returns the candidate that name is most likely a slip for, or "".
func Nearest(name string, candidates []string) string {
	if len(name) > maxNameBytes {
		return ""
	}
	lower := strings.ToLower(name)
	best, limit := "", len(name)/3+1
	if len(name) >= 4 {
		limit = max(limit, 3)
	}
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > maxNameBytes {
			continue
		}
		other := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(lower, other)
		if distance == 2 && len(lower) <= shortName && len(lower) == len(other) && !swapped(lower, other) {
			continue
		}
		if distance < limit {
			best, limit = candidate, distance
		}
	}
	return best
}

// swapped says whether exchanging two neighbouring letters turns a into b.
func swapped(a, b string) bool {
	for i := 1; i < len(a); i++ {
		if a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return true
		}
	}
	return false
}

// Hint returns `; did you mean "x"?` for the end of a message, or "".
func Hint(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
