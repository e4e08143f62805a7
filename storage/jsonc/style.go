package jsonc

import (
	"cmp"
	"slices"
	"strings"
)

// style is how a document is laid out, for new text that has no neighbour to copy. The first example of each habit counts.
type style struct {
	newline, indent string
	colon           string          // with the spaces around it
	space           string          // after a comma, within a line
	padding         map[Kind]string // inside the brackets of a container that is on one line
	trailingComma   bool            // in a container that is not
	tall            map[string]bool // by key, whether its value has its items on lines of their own

	knowsSpace, knowsComma bool
}

func styleOf(doc *document) style {
	s := style{newline: "\n", padding: map[Kind]string{}, tall: map[string]bool{}}
	if at := strings.IndexAny(doc.content, lineEnds); at >= 0 {
		s.newline = doc.content[at : at+1]
		if strings.HasPrefix(doc.content[at:], "\r\n") {
			s.newline = "\r\n"
		}
	}
	s.learn(doc.root)
	s.indent, s.colon = cmp.Or(s.indent, "  "), cmp.Or(s.colon, ": ")
	if !s.knowsSpace && s.colon != ":" {
		s.space = " "
	}
	if _, known := s.padding[Object]; !known {
		s.padding[Object] = s.space
	}
	return s
}

func (s *style) learn(container *source) {
	if len(container.items) == 0 {
		return
	}
	first, kind := container.items[0], container.value.Kind
	if container.isTall() {
		s.indent = cmp.Or(s.indent, strings.TrimPrefix(lastIndent(first.lead), lastIndent(container.closing)))
		if !s.knowsComma {
			s.trailingComma, s.knowsComma = container.items[len(container.items)-1].comma, true
		}
	} else if _, known := s.padding[kind]; !known && isBlank(first.lead) {
		s.padding[kind] = first.lead
	}
	for i, it := range container.items {
		s.colon = cmp.Or(s.colon, it.colon())
		if i > 0 && !s.knowsSpace && isBlank(it.lead) && !breaksLine(it.lead) {
			s.space, s.knowsSpace = it.lead, true
		}
		if kind == Object && it.value.showsLayout() {
			if _, known := s.tall[container.value.Keys[i]]; !known {
				s.tall[container.value.Keys[i]] = it.value.isTall()
			}
		}
		s.learn(it.value)
	}
}

// colon gives what is between a member's key and its value, or "" if that is nothing to copy.
func (it item) colon() string {
	if it.key == "" {
		return ""
	}
	colon := it.key[tokenSize(it.key):]
	if !slices.Contains([]string{":", ": ", " : "}, colon) {
		return "" // a comment, or spaces that line up a column
	}
	return colon
}

func (s *source) isTall() bool { return len(s.items) > 0 && breaksLine(s.items[0].lead) }

// showsLayout is false for a value such as a vector, which is on one line in any style.
func (s *source) showsLayout() bool { return len(s.items) > 0 && !fitsOneLine(s.value) }

func fitsOneLine(n *Node) bool { return new(formatter).inline(n) }
