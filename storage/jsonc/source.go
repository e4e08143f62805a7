package jsonc

import (
	"strings"

	"github.com/tailscale/hujson"
)

// This file cuts a document's text into pieces which, put together again, are that text.

const (
	blanks     = " \t"
	lineEnds   = "\r\n"
	whitespace = blanks + lineEnds
)

// document is a file that is being edited.
type document struct {
	content       string // with its own line ends, and its byte order mark
	before, after string // what surrounds the root
	root          *source
}

// source is how one value is written. In
//
//	[ // route
//	  // first stop
//	  1 /* m */, // gate
//	]
//
// the head is " // route" and the closing is the last line break. The item's lead is the line of
// "// first stop" with the breaks around it, its mid is " /* m */" and its tail is " // gate".
type source struct {
	doc   *document
	value *Node // as it was read
	text  string

	head, closing string
	items         []item

	leavesComments bool // see DeleteLeavingComments
}

// item is an element of an array or a member of an object, with the text around it.
type item struct {
	lead  string
	key   string // from the opening quote up to the value; "" in an array
	value *source
	mid   string // between the value and its comma
	comma bool
	tail  string // the rest of the line, if no other item is on it
}

// readDocument gives each node under root its source. content is what root was parsed from.
func readDocument(content string, root *Node) (*document, error) {
	// hujson takes no byte order mark, and ends a comment only at "\n". These changes move nothing.
	body := strings.TrimLeft(content, "\uFEFF")
	plain := strings.Repeat(" ", len(content)-len(body)) + strings.ReplaceAll(body, "\r", "\n") + "\n"
	tree, err := hujson.Parse([]byte(plain))
	if err != nil {
		return nil, err
	}
	doc := &document{content: content, before: content[:tree.StartOffset], after: content[tree.EndOffset:]}
	doc.root = doc.read(&tree, root, root.Clone())
	return doc, nil
}

func (d *document) read(v *hujson.Value, n, unedited *Node) *source {
	s := &source{doc: d, value: unedited, text: d.content[v.StartOffset:v.EndOffset]}
	n.source = s
	if n.Kind < Array {
		return s
	}
	at := v.StartOffset + 1
	for i := range n.Items {
		start, value := childOf(v, i)
		lead := s.takeGap(d.content[at:start])
		s.items = append(s.items, item{lead: lead, key: d.content[start:value.StartOffset], value: d.read(value, n.Items[i], unedited.Items[i])})
		at = value.EndOffset
	}
	s.closing = s.takeGap(d.content[at : v.EndOffset-1])
	return s
}

// childOf gives a container's value at an index, and where its item starts.
func childOf(container *hujson.Value, i int) (start int, value *hujson.Value) {
	if object, isObject := container.Value.(*hujson.Object); isObject {
		return object.Members[i].Name.StartOffset, &object.Members[i].Value
	}
	value = &container.Value.(*hujson.Array).Elements[i]
	return value.StartOffset, value
}

// takeGap gives the last item, or else the opening bracket, its part of the text that follows it, and returns the rest.
func (s *source) takeGap(gap string) (rest string) {
	if len(s.items) == 0 {
		end := max(indexOutsideComments(gap, lineEnds), 0)
		s.head = gap[:end]
		return gap[end:]
	}
	last := &s.items[len(s.items)-1]
	if comma := indexOutsideComments(gap, ","); comma >= 0 {
		last.mid, last.comma, gap = gap[:comma], true, gap[comma+1:]
	}
	end := indexOutsideComments(gap, lineEnds)
	switch {
	case end >= 0:
		last.tail = gap[:end]
		return gap[end:]
	case !last.comma:
		last.mid = strings.TrimRight(gap, blanks)
		return gap[len(last.mid):]
	}
	return gap
}

// tokenSize gives the length of the comment or string that text starts with, or else 1.
func tokenSize(text string) int {
	switch {
	case strings.HasPrefix(text, "//"):
		if end := strings.IndexAny(text, lineEnds); end >= 0 {
			return end
		}
		return len(text)
	case strings.HasPrefix(text, "/*"):
		return strings.Index(text[2:], "*/") + len("/**/")
	case text[0] == '"':
		return len(goodString.FindString(text)) + 1
	}
	return 1
}

func indexOutsideComments(gap, chars string) int {
	for i := 0; i < len(gap); i += tokenSize(gap[i:]) {
		if strings.IndexByte(chars, gap[i]) >= 0 {
			return i
		}
	}
	return -1
}

func commentsIn(text string) (found []string) {
	for text != "" {
		size := tokenSize(text)
		if text[0] == '/' {
			found = append(found, text[:size])
		}
		text = text[size:]
	}
	return found
}

func isBlank(gap string) bool { return strings.TrimLeft(gap, whitespace) == "" }

func breaksLine(gap string) bool { return strings.ContainsAny(gap, lineEnds) }

func startsWithBreak(gap string) bool { return strings.IndexAny(gap, lineEnds) == 0 }

// lastIndent gives the indentation of the last line of some text.
func lastIndent(text string) string {
	line := text[strings.LastIndexAny(text, lineEnds)+1:]
	return line[:len(line)-len(strings.TrimLeft(line, blanks))]
}
