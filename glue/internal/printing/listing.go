package printing

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/internal/plural"
)

const lineWidth = 80

// listing is the contents of an object as text, to be set on one line or several as Node would.
type listing struct {
	open, end string
	parts     []string
	more      int  // left out
	numeric   bool // every part is a number
}

func (l *listing) addElements(array *goja.Object, length, room int, show func(goja.Value) string) {
	// A run of holes is one part, but only so far is searched for its end.
	const longestRun = 1 << 16
	next := 0
	l.numeric = true
	for next < length && len(l.parts) < room {
		from, item := next, array.GetIdx(int64(next))
		next++
		if item != nil {
			l.numeric = l.numeric && (goja.IsNumber(item) || goja.IsBigInt(item))
			l.parts = append(l.parts, show(item))
			continue
		}
		for next < min(length, from+longestRun) && array.GetIdx(int64(next)) == nil {
			next++
		}
		l.numeric = false
		l.parts = append(l.parts, "<"+plural.Count(next-from, "empty item")+">")
	}
	l.more = length - next
}

func (l listing) layOut(indent int) string {
	if len(l.parts) == 0 {
		return l.open + l.end
	}
	rows := l.parts
	if l.end == "]" && len(rows) > 6 {
		rows = l.grid(indent)
	}
	gridded := len(rows) != len(l.parts)
	if l.more > 0 {
		rows = append(rows, "... "+plural.Count(l.more, "more item"))
	}
	line := strings.Join(rows, ", ")
	const margin = 12
	if !gridded && indent+len(l.open)+utf8.RuneCountInString(line)+margin <= lineWidth && !strings.Contains(line, "\n") {
		return l.open + " " + line + " " + l.end
	}
	return l.open + strings.ReplaceAll("\n"+strings.Join(rows, ",\n"), "\n", "\n  ") + "\n" + l.end
}

// grid sets short items in columns, so many that the block comes out about square.
func (l listing) grid(indent int) (rows []string) {
	widths, total := make([]int, len(l.parts)), 0
	for i, part := range l.parts {
		widths[i] = utf8.RuneCountInString(part)
		total += widths[i] + len(", ")
	}
	cell := slices.Max(widths) + len(", ")
	if 3*cell+indent >= lineWidth || total <= 5*cell && cell > 8 || strings.Contains(strings.Join(l.parts, ""), "\n") {
		return l.parts
	}
	const charHeight, mostColumns = 2.5, 12
	slack := math.Sqrt(float64(cell) - float64(total)/float64(len(l.parts)+min(l.more, 1)))
	usual := max(float64(cell)-3-slack, 1)
	columns := min(int(math.Round(math.Sqrt(charHeight*usual*float64(len(l.parts)))/usual)), (lineWidth-indent)/cell, mostColumns)
	if columns <= 1 {
		return l.parts
	}
	widest := make([]int, columns)
	for i, width := range widths {
		widest[i%columns] = max(widest[i%columns], width)
	}
	for cells := range slices.Chunk(l.parts, columns) {
		var row strings.Builder
		for i, part := range cells {
			if l.numeric {
				part = fmt.Sprintf("%*s", widest[i], part)
			}
			if i < len(cells)-1 {
				part = fmt.Sprintf("%-*s", widest[i]+len(", "), part+",")
			}
			row.WriteString(part)
		}
		rows = append(rows, row.String())
	}
	return rows
}
