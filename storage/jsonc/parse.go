package jsonc

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/text"
)

const (
	maxDepth    = 1100
	fewKeys     = 16 // up to here, searching for a duplicate beats a map
	maxSlabSize = 128

	// hujson's tree is twice the size of ours. So it first gets an outline, with
	// the containers at this depth (a scene's entities) blank, and then each of
	// those in turn.
	pieceDepth = 3
)

// Parse reads a document in any encoding that text.Decode takes, with comments
// and trailing commas. It refuses duplicate keys and nesting over 1,100 levels.
// The error is a *diag.Diagnostic.
func Parse(file string, data []byte) (*Node, error) {
	content, err := text.Decode(file, data)
	if err != nil {
		return nil, err
	}
	p := parser{file: file, content: content, line: 1, column: 1}
	outline := p.wholeFile()
	// hujson recurses, and a stack overflow cannot be recovered from.
	if open := openBrackets(outline, pieceDepth); len(open) > maxDepth {
		return nil, p.fail(open[maxDepth], "the nesting is deeper than the limit of %d levels", maxDepth)
	}
	value, err := hujson.Parse(outline)
	if err != nil {
		return nil, p.syntaxError()
	}
	root, err := p.node(&value)
	if err != nil {
		return nil, err
	}
	if above := attachBeside(nil, value.BeforeExtra); len(above) > 0 {
		root.ownComments().above = above
	}
	if below := attachBeside(root, value.AfterExtra); len(below) > 0 {
		root.ownComments().below = below
	}
	return root, nil
}

// openBrackets returns the offsets of the brackets left open at the end of
// data, or at the point where they number more than maxDepth. It fills the
// containers at blankDepth, if that is not 0, with spaces.
func openBrackets(data []byte, blankDepth int) []int {
	var open []int
	for i := 0; i < len(data) && len(open) <= maxDepth; i++ {
		switch data[i] {
		case '[', '{':
			open = append(open, i)
		case ']', '}':
			if len(open) == 0 {
				continue
			}
			if len(open) == blankDepth {
				for j := open[blankDepth-1] + 1; j < i; j++ {
					data[j] = ' '
				}
			}
			open = open[:len(open)-1]
		case '/':
			i += commentSize(data[i:]) - 1
		case '"':
			i++
			for ; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return open
}

// parser turns hujson's tree into nodes. Their text points into content, so a
// scalar costs no allocation of its own.
type parser struct {
	file    string
	content string
	slab    []Node
	depth   int // of the node being made; the root's is 1
	base    int // where hujson's offsets count from: the start of the current piece

	offset, line, column int // nodes come in document order, so this only moves on
}

// wholeFile returns a copy for hujson, which wants a line break after a final comment.
func (p *parser) wholeFile() []byte {
	return append(append(make([]byte, 0, len(p.content)+1), p.content...), '\n')
}

func (p *parser) source(v *hujson.Value) string {
	return p.content[p.base+v.StartOffset : p.base+v.EndOffset]
}

func (p *parser) fail(offset int, format string, args ...any) *diag.Diagnostic {
	d := diag.Errorf(text.PlaceOf(p.file, p.content, offset), format, args...)
	d.Source = diag.LineOf(p.content, d.Line)
	return d
}

func (p *parser) lineAt(offset int) int { return text.PlaceOf("", p.content, offset).Line }

func (p *parser) newNode(offset int) *Node {
	passed := p.content[p.offset:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		p.line, p.column = p.line+strings.Count(passed, "\n"), 1
		passed = passed[last+1:]
	}
	p.offset, p.column = offset, p.column+utf8.RuneCountInString(passed)
	if len(p.slab) == 0 {
		p.slab = make([]Node, min(maxSlabSize, 1+(len(p.content)-offset)/8))
	}
	n := &p.slab[0]
	p.slab = p.slab[1:]
	n.Line, n.Column = p.line, p.column
	return n
}

func (p *parser) node(v *hujson.Value) (*Node, error) {
	p.depth++
	defer func() { p.depth-- }()
	if _, scalar := v.Value.(hujson.Literal); scalar || p.depth != pieceDepth {
		return p.convert(v)
	}
	piece, err := hujson.Parse([]byte(p.source(v)))
	if err != nil {
		return nil, p.syntaxError()
	}
	p.base = v.StartOffset
	defer func() { p.base = 0 }()
	return p.convert(&piece)
}

func (p *parser) convert(v *hujson.Value) (*Node, error) {
	var err error
	n := p.newNode(p.base + v.StartOffset)
	switch value := v.Value.(type) {
	case *hujson.Object:
		err = p.object(n, value)
	case *hujson.Array:
		err = p.array(n, value)
	default:
		switch literal := p.source(v); literal[0] {
		case 'n':
		case 't', 'f':
			n.Kind, n.Text = Bool, literal
		case '"':
			n.Kind = String
			n.Text, err = p.unquote(v)
		default:
			n.Kind, n.Text = Number, literal
		}
	}
	return n, err
}

func (p *parser) array(n *Node, array *hujson.Array) error {
	n.Kind, n.Items = Array, make([]*Node, 0, len(array.Elements))
	var gap []byte
	for i := range array.Elements {
		element := &array.Elements[i]
		if err := p.addItem(n, element, attachBeside(lastItem(n), gap, element.BeforeExtra)); err != nil {
			return err
		}
		gap = element.AfterExtra
	}
	attachClosing(n, gap, array.AfterExtra)
	return nil
}

func (p *parser) object(n *Node, object *hujson.Object) error {
	size := len(object.Members)
	n.Kind, n.Keys, n.Items = Object, make([]string, 0, size), make([]*Node, 0, size)
	var seen map[string]bool
	if size > fewKeys {
		seen = make(map[string]bool, size)
	}
	var gap []byte
	for i := range object.Members {
		name, value := &object.Members[i].Name, &object.Members[i].Value
		key, err := p.unquote(name)
		if err != nil {
			return err
		}
		if seen == nil || seen[key] {
			if first := slices.Index(n.Keys, key); first >= 0 {
				return p.fail(p.base+name.StartOffset, "duplicate key %q: it is on line %d and again on line %d",
					key, p.lineAt(p.base+object.Members[first].Name.StartOffset), p.lineAt(p.base+name.StartOffset))
			}
		} else {
			seen[key] = true
		}
		n.Keys = append(n.Keys, key)
		above := attachBeside(lastItem(n), gap, name.BeforeExtra)
		above = append(above, attachBeside(nil, name.AfterExtra, value.BeforeExtra)...)
		if err := p.addItem(n, value, above); err != nil {
			return err
		}
		gap = value.AfterExtra
	}
	attachClosing(n, gap, object.AfterExtra)
	return nil
}

func (p *parser) addItem(parent *Node, v *hujson.Value, above []string) error {
	item, err := p.node(v)
	if err != nil {
		return err
	}
	if len(above) > 0 {
		item.ownComments().above = above
	}
	parent.Items = append(parent.Items, item)
	return nil
}

// escapes matches each escape in a string, and captures half of a surrogate pair.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

func (p *parser) unquote(v *hujson.Value) (string, error) {
	literal := p.source(v)
	if !strings.Contains(literal, `\`) {
		return literal[1 : len(literal)-1], nil
	}
	var s string
	if err := json.Unmarshal([]byte(literal), &s); err != nil {
		return "", p.fail(p.base+v.StartOffset, "%v", err)
	}
	if strings.ContainsRune(s, utf8.RuneError) {
		for _, match := range escapes.FindAllStringSubmatchIndex(literal, -1) {
			if start, end := match[2], match[3]; start >= 0 {
				return "", p.fail(p.base+v.StartOffset+start, "the escape %s is only half of a character", literal[start:end])
			}
		}
	}
	return s, nil
}
