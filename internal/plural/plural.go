// Package plural writes a count with its noun, for messages.
package plural

import "fmt"

// Count gives "1 file" or "2 files". The noun must be one that takes an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
