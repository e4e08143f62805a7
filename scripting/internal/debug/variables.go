package debug

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/live"
)

// container is what a Ref names: an object, or else a list of variables.
type container struct {
	frame   int
	path    []string // as in Action.Target
	value   goja.Value
	members []member
	// expression gives value, or is "".
	expression string
}

// member is one thing in a container.
type member struct {
	live.Variable
	expression string // as in Variable
	// lazy is true if Get runs the game's code.
	lazy bool
	// parts stands for a value, in an entry of a Map whose key is an object.
	parts []member
}

func (m *member) inside() container {
	switch {
	case m.lazy:
		return container{members: []member{{Variable: live.Variable{Name: m.Name, Get: m.Get, Constant: true}, expression: m.expression}}}
	case m.parts != nil:
		return container{members: m.parts}
	}
	return container{value: m.Get(), expression: m.expression}
}

func (s *Stop) refer(to container) Ref {
	s.containers = append(s.containers, to)
	return Ref(len(s.containers))
}

func (s *Stop) container(ref Ref) (container, error) {
	switch {
	case s.over:
		return container{}, errOver
	case ref < 1 || int(ref) > len(s.containers):
		return container{}, errors.New("that variable is not one of this stop's")
	}
	return s.containers[ref-1], nil
}

// mostAtOnce bounds a page that has no Count, since a sparse array may claim billions of elements.
const mostAtOnce = 10_000

// Variables lists what is in a scope or a value. It runs none of the game's code, unless the Ref is a getter's.
func (s *Stop) Variables(ref Ref, page Page) (shown []Variable, err error) {
	in, err := s.container(ref)
	if err != nil {
		return nil, err
	}
	err = s.unnoticed(func() {
		var members []member
		if !page.OnlyNamed {
			members = s.elements(in, max(page.Start, 0), min(cmp.Or(max(page.Count, 0), mostAtOnce), mostAtOnce))
		}
		if !page.OnlyIndexed {
			members = append(members, s.members(in)...)
		}
		for _, each := range members {
			shown = append(shown, s.show(each, in.frame, append(slices.Clone(in.path), each.Name)))
		}
	})
	if err != nil {
		return nil, err
	}
	return shown, nil
}

func (s *Stop) show(m member, frame int, path []string) Variable {
	shown := Variable{Name: m.Name, Expression: m.expression, ReadOnly: m.Constant || m.Set == nil, Getter: m.lazy}
	inside := m.inside()
	inside.frame, inside.path = frame, path
	object, isObject := inside.value.(*goja.Object)
	switch {
	case m.lazy:
		shown.Value = "(getter)"
	case m.parts != nil:
		shown.Value = s.summary(m.parts[0].Get()) + " => " + s.summary(m.parts[1].Get())
	case inside.value == nil:
		shown.Value, shown.ReadOnly = "(not declared yet)", true
		return shown
	case !isObject:
		shown.Value, shown.Type = s.summary(inside.value), typeOf(inside.value)
		return shown
	case isProxy(object):
		shown.Value, shown.Type = s.summary(object), "Proxy"
	default:
		shown.Value, shown.Type, shown.Indexed = s.summary(object), cmp.Or(s.runtime.Bindings.Objects.ClassName(object), "Object"), s.length(object)
	}
	shown.Ref = s.refer(inside)
	return shown
}

// summary shows a value on one line.
func (s *Stop) summary(value goja.Value) string {
	b := s.runtime.Bindings
	text, longest := b.Printer.Shallow(value), 10_000
	if object, isObject := value.(*goja.Object); isObject {
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		text, longest = strings.Join(lines, " "), 120
		if b.Objects.Kind(object) == seam.ArrayObject && len(text) > longest {
			text = "(" + object.Get("length").String() + ") " + text
		}
	}
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

func typeOf(primitive goja.Value) string {
	switch {
	case goja.IsNumber(primitive):
		return "number"
	case goja.IsString(primitive):
		return "string"
	case goja.IsBigInt(primitive):
		return "bigint"
	case goja.IsUndefined(primitive), goja.IsNull(primitive):
		return primitive.String()
	}
	if _, isSymbol := primitive.(*goja.Symbol); isSymbol {
		return "symbol"
	}
	return "boolean"
}
