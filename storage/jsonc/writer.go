package jsonc

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// writer writes an edited tree, from the text of its document wherever it can.
type writer struct {
	doc   *document
	style style
	ascii bool // the file's encoding lacks most characters, so new text escapes them

	out       []byte
	inComment bool // out ends in a line comment
}

// row is an item that is about to be written, or removed.
type row struct {
	item
	node    *Node
	removed bool
	tall    bool // for a new value, whether it has its items on lines of their own
}

func (w *writer) write(text string) {
	if text == "" {
		return
	}
	if w.inComment && !startsWithBreak(text) {
		w.out = append(w.out, w.style.newline+w.lineIndent()...)
		text = strings.TrimLeft(text, blanks)
	}
	w.out, w.inComment = append(w.out, text...), false
}

// writeRestOfLine is for a head or a tail, which may no longer have a line break after it.
func (w *writer) writeRestOfLine(text string) {
	w.write(text)
	if found := commentsIn(text); len(found) > 0 {
		w.inComment = strings.HasPrefix(found[len(found)-1], "//")
	}
}

func (w *writer) lineIndent() string {
	return lastIndent(string(w.out[bytes.LastIndexAny(w.out, lineEnds)+1:]))
}

// value writes n in the place of old, which may be nil.
func (w *writer) value(n *Node, old *source, tall bool) {
	n = cmp.Or(n, NewNull())
	if n.source != nil && n.source.doc == w.doc {
		old = n.source
	}
	if old == nil || old.value.Kind != n.Kind {
		old = &source{value: &Node{Kind: n.Kind}}
	}
	switch {
	case n.Kind >= Array:
		w.container(n, old, tall)
	case old.text != "" && sameScalar(n, old.value):
		w.write(old.text)
	default:
		w.write(w.spell(n))
	}
}

// sameScalar tells 0 from -0, as Equal does not.
func sameScalar(a, b *Node) bool {
	x, _ := a.Float()
	y, _ := b.Float()
	return a.Equal(b) && math.Signbit(x) == math.Signbit(y)
}

func (w *writer) spell(scalar *Node) string {
	if !w.ascii {
		return scalar.String()
	}
	var text []byte
	for _, unit := range utf16.Encode([]rune(scalar.String())) {
		if unit < utf8.RuneSelf {
			text = append(text, byte(unit))
		} else {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	return string(text)
}

func (w *writer) container(n *Node, old *source, tall bool) {
	var rows []row
	var trailingComma bool
	closing := old.closing
	if len(old.items) > 0 {
		rows, closing = w.withoutRemoved(w.rowsOf(n, old), closing)
		trailingComma = old.items[len(old.items)-1].comma
	} else if len(n.Items) > 0 {
		tall = breaksLine(closing) || tall && !fitsOneLine(n)
		rows, closing = w.firstRows(n, closing, tall)
		trailingComma = tall && w.style.trailingComma
	}
	opening, closer := brackets(n.Kind)
	w.write(string(opening))
	w.writeRestOfLine(old.head)
	for i, r := range rows {
		w.write(r.lead)
		w.write(r.key)
		w.value(r.node, r.value, r.tall)
		switch {
		case i < len(rows)-1 || trailingComma:
			w.write(r.mid + ",")
		case !isBlank(r.mid):
			w.write(r.mid)
		}
		w.writeRestOfLine(r.tail)
	}
	w.write(closing)
	w.write(string(closer))
}

// firstRows lays out the items of a container that is new or was empty.
func (w *writer) firstRows(n *Node, closing string, tall bool) ([]row, string) {
	first, between, end := w.style.padding[n.Kind], w.style.space, w.style.padding[n.Kind]
	if tall {
		end = w.style.newline + w.lineIndent()
		first, between = end+w.style.indent, end+w.style.indent
	}
	rows := make([]row, len(n.Items))
	for i := range rows {
		rows[i] = row{item: item{lead: between, key: w.newKey(n, i, "")}, node: n.Items[i], tall: tall && w.isUsuallyTall(n, i, true)}
	}
	rows[0].lead = first
	switch {
	case breaksLine(closing):
	case isBlank(closing):
		closing = end
	case tall:
		closing = strings.TrimRight(closing, blanks) + end
	}
	return rows, closing
}

// newKey gives the text before a new item's value. colon may be "".
func (w *writer) newKey(n *Node, i int, colon string) string {
	if n.Kind != Object {
		return ""
	}
	return w.spell(NewString(n.Keys[i])) + cmp.Or(colon, w.style.colon)
}

// isUsuallyTall says how the document lays out other values under an item's key.
func (w *writer) isUsuallyTall(n *Node, i int, otherwise bool) bool {
	if n.Kind == Object {
		if tall, known := w.style.tall[n.Keys[i]]; known {
			return tall
		}
	}
	return otherwise
}

// rowsOf gives a container's old items, some of them marked as removed, with the new ones among them.
func (w *writer) rowsOf(n *Node, old *source) (rows []row) {
	origins, items := originsOf(n, old), slices.Clone(old.items)
	for _, o := range origins {
		if o.index >= 0 && !o.stays {
			items[o.index].tail = "" // it moves with its item
		}
	}
	next := 0 // the first of items that is not in rows
	removeUpTo := func(end int) {
		for ; next < end; next++ {
			rows = append(rows, row{item: items[next], removed: true})
		}
	}
	for i, o := range origins {
		if o.stays {
			removeUpTo(o.index)
			rows = append(rows, row{item: items[next], node: n.Items[i]})
			next++
		} else {
			rows = append(rows, w.newRow(n, i, old, o, max(next-1, 0)))
		}
		if r := &rows[len(rows)-1]; len(r.node.itemsOrNil()) > 0 && (r.value == nil || len(r.value.items) == 0) {
			r.tall = w.shouldBeTall(n, i, old, max(next-1, 0), r.lead)
		}
		if first := &items[0]; i == 0 && !o.stays && !breaksLine(first.lead) {
			// The new first item takes the padding, and the old one is now after a comma.
			rest := strings.TrimLeft(first.lead, blanks)
			rows[0].lead, first.lead = strings.TrimSuffix(first.lead, rest), w.style.space+rest
		}
	}
	removeUpTo(len(items))
	return rows
}

func (n *Node) itemsOrNil() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// newRow lays out an item that is new, a copy or has moved, as the old item at the index near is.
func (w *writer) newRow(n *Node, i int, old *source, from origin, near int) row {
	neighbour := old.items[near]
	r := row{item: item{lead: w.style.space, key: w.newKey(n, i, neighbour.colon())}, node: n.Items[i]}
	switch {
	case breaksLine(neighbour.lead):
		r.lead = w.style.newline + lastIndent(neighbour.lead)
	case near > 0 && isBlank(neighbour.lead):
		r.lead = neighbour.lead
	}
	if from.index < 0 && sourceOf(r.node) != nil {
		from.index = slices.IndexFunc(old.items, func(it item) bool { return it.value == r.node.source })
	}
	if from.index >= 0 {
		r.value, r.tail = old.items[from.index].value, old.items[from.index].tail
	}
	return r
}

// shouldBeTall decides for a new container in an old one.
func (w *writer) shouldBeTall(n *Node, i int, old *source, near int, lead string) bool {
	tall := breaksLine(lead)
	if n.Kind == Object && !tall {
		return false
	}
	for _, sibling := range slices.Backward(old.items[:near+1]) {
		if sibling.value.showsLayout() {
			tall = sibling.value.isTall()
			break
		}
	}
	return w.isUsuallyTall(n, i, tall)
}

// withoutRemoved drops rows, and hands what they leave to the next row's lead or to the closing.
func (w *writer) withoutRemoved(rows []row, closing string) ([]row, string) {
	var left []row
	for i, r := range rows {
		switch {
		case !r.removed:
			left = append(left, r)
		case i < len(rows)-1:
			rows[i+1].lead = w.closeUp(r.item, rows[i+1].lead, len(left) == 0 || breaksLine(r.lead))
		default:
			closing = w.closeUp(r.item, closing, false)
			if len(left) == 0 && strings.Trim(closing, blanks) == "" {
				closing = ""
			}
		}
	}
	return left, closing
}

// closeUp joins the text before a removed item with the text after it, and keeps the item's comments between them.
// With takesPlace, an item that follows on the same line moves to where the removed one began.
func (w *writer) closeUp(removed item, after string, takesPlace bool) string {
	around := removed.key + removed.mid + removed.tail
	if removed.value.leavesComments {
		around = removed.key + removed.value.text + removed.mid + removed.tail
	}
	if found := commentsIn(around); len(found) > 0 {
		text := removed.lead
		for i, comment := range found {
			text += comment
			switch isLast := i == len(found)-1; {
			case isLast && startsWithBreak(after):
			case strings.HasPrefix(comment, "//"):
				text += w.style.newline + lastIndent(removed.lead)
			case !isLast:
				text += " "
			}
		}
		return text + after
	}
	if takesPlace && !startsWithBreak(after) {
		return removed.lead + strings.TrimLeft(after, blanks)
	}
	before := strings.TrimRight(removed.lead, blanks)
	joined := strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	if !startsWithBreak(after) && !isBlank(joined) {
		return before + after // the line break may end a comment
	}
	return joined + after
}
