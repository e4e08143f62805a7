package seeded

import "strings"

// Indent lays code out by its braces, for whoever reads a failure.
func Indent(code string) string {
	var text strings.Builder
	depth := 0
	for line := range strings.Lines(strings.TrimSpace(code)) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if strings.HasPrefix(line, "}") {
			depth = max(depth-1, 0)
		}
		text.WriteString(strings.Repeat("  ", depth) + line + "\n")
		if strings.HasSuffix(line, "{") {
			depth++
		}
	}
	return text.String()
}
