package hostile

import (
	"fmt"
	"strings"
)

// sort is what a piece of code may be used as. Code can stand in for any other code of its sort.
type sort int

const (
	// fixed code is a part of something larger, such as the target of an assignment.
	fixed sort = iota
	statement
	// A tame value is nearly always a number, and otherwise something that + treats as one: undefined,
	// null, a boolean, or an object with valueOf. So no arithmetic on tame values can make them grow.
	tame
	// A wild value may also be a string, a bigint or any object. "x += x" in a loop would fill the
	// machine's memory with those, so they have variables of their own, and are combined only with tame values.
	wild
	// A thing has the tame members x, y and hp, and the wild member tag.
	thing
	// A unit is a thing of the class Unit.
	unit
	// A list is an array of tame values, or something like one.
	list
	vector
	sorts
)

// plainest is the simplest code of each sort.
var plainest = [sorts]string{tame: "1", wild: "1", thing: "({ x: 1, y: 2, hp: 3 })", unit: "new Unit()", list: "[1, 2]", vector: "new Vec3(1, 2, 3)"}

// code is a tree of program text. It never changes once it is made.
type code struct {
	sort sort
	// text has a § where each part goes.
	text  string
	parts []*code
	// editedBy, if it is not 0, is the save that turns the first part into the second.
	editedBy int
}

// write makes code from a text with a § for each argument. An argument that is not code is printed.
func write(s sort, text string, args ...any) *code {
	c := &code{sort: s}
	pieces := strings.Split(text, "§")
	c.text = pieces[0]
	for i, arg := range args {
		if part, ok := arg.(*code); ok {
			c.parts = append(c.parts, part)
			arg = "§"
		}
		c.text += fmt.Sprint(arg) + pieces[i+1]
	}
	return c
}

func join(s sort, separator string, parts []*code) *code {
	return &code{sort: s, text: strings.TrimSuffix(strings.Repeat("§"+separator, len(parts)), separator), parts: parts}
}

func lines(parts ...*code) *code { return join(statement, "\n", parts) }

// after gives the text that the code has after some number of saves.
func (c *code) after(saves int) string {
	var text strings.Builder
	c.print(&text, saves)
	return text.String()
}

func (c *code) print(out *strings.Builder, saves int) {
	switch {
	case c.editedBy > saves:
		c.parts[0].print(out, saves)
	case c.editedBy > 0:
		c.parts[1].print(out, saves)
	default:
		for i, piece := range strings.Split(c.text, "§") {
			if i > 0 {
				c.parts[i-1].print(out, saves)
			}
			out.WriteString(piece)
		}
	}
}
