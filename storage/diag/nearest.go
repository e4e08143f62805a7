package diag

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxNameBytes = 256 // the distance is quadratic, and nothing longer is a typing slip

// Nearest returns the candidate that name is most likely a slip for, or "".
func Nearest(name string, candidates []string) string {
	if len(name) > maxNameBytes {
		return ""
	}
	lower := strings.ToLower(name)
	best, limit := "", len(name)/3+1
	if len(name) >= 4 {
		limit = max(limit, 3) // two swapped letters count as two edits
	}
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > maxNameBytes {
			continue
		}
		if distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate)); distance < limit {
			best, limit = candidate, distance
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` for the end of a message, or "".
func Hint(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
