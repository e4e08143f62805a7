package jsonc

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	maxInlineBytes = 80
	vectorSize     = 4 // a vector stays on one line however many digits it has
)

// Format writes a document for people and for diffs: two spaces of indent, short
// arrays of scalars on one line, the comments that Parse saw, and a final
// newline. Parsing and formatting the result gives the same bytes.
func Format(n *Node) []byte {
	var f formatter
	f.item(nil, n, "", 0)
	return f.out
}

type formatter struct{ out []byte }

func (f *formatter) indent(depth int) {
	for range depth {
		f.out = append(f.out, "  "...)
	}
}

func (f *formatter) commentLines(lines []string, depth int) {
	for _, line := range lines {
		f.indent(depth)
		f.out = append(append(f.out, line...), '\n')
	}
}

// item writes whole lines: a value with its key, if it has one, and its comments.
func (f *formatter) item(key *string, n *Node, comma string, depth int) {
	var around comments
	if n != nil && n.comments != nil {
		around = *n.comments
	}
	f.commentLines(around.above, depth)
	f.indent(depth)
	if key != nil {
		f.out = append(appendQuoted(f.out, *key), ": "...)
	}
	if len(around.inside) > 0 || !f.inline(n) {
		f.block(n, around.inside, depth)
	}
	f.out = append(f.out, comma...)
	if len(around.beside) > 0 {
		f.out = append(f.out, " "+strings.Join(around.beside, " ")...)
	}
	f.out = append(f.out, '\n')
	f.commentLines(around.below, depth)
}

// inline writes n on the current line, if that is where it belongs.
func (f *formatter) inline(n *Node) bool {
	if n == nil || len(n.Items) == 0 {
		f.out = appendCompact(f.out, n, "")
		return true
	}
	if n.Kind == Object || len(n.Items) > maxInlineBytes {
		return false
	}
	vector := len(n.Items) <= vectorSize
	for _, item := range n.Items {
		if item != nil && (item.Kind >= Array || item.comments != nil) {
			return false
		}
		vector = vector && item.is(Number)
	}
	start := len(f.out)
	f.out = appendCompact(f.out, n, ", ")
	if !vector && len(f.out)-start > maxInlineBytes {
		f.out = f.out[:start]
		return false
	}
	return true
}

func (f *formatter) block(n *Node, closingComments []string, depth int) {
	opening, closing := brackets(n.Kind)
	f.out = append(f.out, opening, '\n')
	for i, item := range n.Items {
		var key *string
		if n.Kind == Object {
			key = &n.Keys[i]
		}
		comma := ","
		if i == len(n.Items)-1 {
			comma = ""
		}
		f.item(key, item, comma, depth+1)
	}
	f.commentLines(closingComments, depth+1)
	f.indent(depth)
	f.out = append(f.out, closing)
}

func brackets(kind Kind) (opening, closing byte) {
	if kind == Object {
		return '{', '}'
	}
	return '[', ']'
}

func appendCompact(out []byte, n *Node, separator string) []byte {
	switch {
	case n == nil || n.Kind == Null:
		return append(out, "null"...)
	case n.Kind == String:
		return appendQuoted(out, n.Text)
	case n.Kind < Array:
		return append(out, n.Text...)
	}
	opening, closing := brackets(n.Kind)
	out = append(out, opening)
	for i, item := range n.Items {
		if i > 0 {
			out = append(out, separator...)
		}
		if n.Kind == Object {
			out = append(appendQuoted(out, n.Keys[i]), ':')
		}
		out = appendCompact(out, item, separator)
	}
	return append(out, closing)
}

func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r < ' ', r == '\u2028', r == '\u2029': // editors offer to strip the last two
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}
