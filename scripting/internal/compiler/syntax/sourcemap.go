package syntax

import "strings"

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

const mappingsKey = `"mappings": "`

// unmappedLines counts the lines before the first that has a place.
func unmappedLines(sourceMap string) int {
	_, mappings, _ := strings.Cut(sourceMap, mappingsKey)
	return len(mappings) - len(strings.TrimLeft(mappings, ";"))
}

// countFromOne moves a source map's generated columns one to the right. goja looks
// up columns that count from 1, and would otherwise land on the token after a short one.
func countFromOne(sourceMap string) string {
	before, rest, found := strings.Cut(sourceMap, mappingsKey)
	mappings, after, closed := strings.Cut(rest, `"`)
	if !found || !closed {
		return sourceMap
	}
	// A line's later columns are relative to its first, which is never negative.
	lines := strings.Split(mappings, ";")
	for i, line := range lines {
		if line != "" {
			lines[i] = addOne(line)
		}
	}
	return before + mappingsKey + strings.Join(lines, ";") + `"` + after
}

// addOne adds 1 to the first number of a line. A digit holds five bits, lowest
// first, and a sixth that says more follow. The number's lowest bit is its sign.
func addOne(line string) string {
	const more = 32
	digits := []byte(line)
	for i, carry := 0, 2; i < len(digits); i, carry = i+1, 1 {
		digit := strings.IndexByte(base64Digits, digits[i])
		sum := digit%more + carry
		switch {
		case digit < 0:
			return line
		case sum < more:
			digits[i] = base64Digits[digit&more|sum]
			return string(digits)
		}
		if digits[i] = base64Digits[more|sum%more]; digit < more {
			return string(digits[:i+1]) + "B" + string(digits[i+1:])
		}
	}
	return line
}
