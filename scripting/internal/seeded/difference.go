package seeded

import (
	"fmt"
	"strings"
)

// FirstDifference describes the first line at which two outputs part. It gives "" if they are the same.
func FirstDifference(got, want []string) string {
	at := Agreed(got, want)
	if at == len(got) && at == len(want) {
		return ""
	}
	lineOf := func(lines []string) string {
		if at == len(lines) {
			return "nothing"
		}
		return fmt.Sprintf("%.200q", lines[at])
	}
	return fmt.Sprintf("line %d is %s, want %s", at+1, lineOf(got), lineOf(want))
}

// Agreed gives how many lines two outputs start with in common.
func Agreed(a, b []string) int {
	count := 0
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

// Excerpt gives the lines around the first that differs from another output.
func Excerpt(lines, other []string) string {
	const around = 15
	at := Agreed(lines, other)
	return strings.Join(lines[max(at-around, 0):min(at+around, len(lines))], "\n")
}
