package printing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
)

// The bounds on what is shown of a value, as in Node.
const (
	formatDepth = 2
	formatItems = 100
)

// walk shows one value and what is inside it.
type walk struct {
	*Printer
	depth    int            // of the deepest objects that are opened
	shown    int            // bytes so far
	within   []*goja.Object // the objects that are open, outermost first
	circular []*goja.Object // those that were met inside themselves
}

func (p *walk) show(value goja.Value) string {
	object, isObject := value.(*goja.Object)
	if p.shown > formatCharacters {
		return "..."
	}
	if !isObject {
		text := Primitive(objects.OrUndefined(value))
		p.shown += len(text)
		return text
	}
	if slices.Contains(p.within, object) {
		if !slices.Contains(p.circular, object) {
			p.circular = append(p.circular, object)
		}
		return fmt.Sprintf("[Circular *%d]", slices.Index(p.circular, object)+1)
	}
	kind := p.realm.Kind(object)
	if text := p.leaf(object, kind); text != "" {
		return text
	}
	p.within = append(p.within, object)
	contents := p.open(object, kind)
	p.within = p.within[:len(p.within)-1]
	if len(p.within) > p.depth && len(contents.parts) > 0 {
		return "[" + cmp.Or(p.realm.ClassName(object), "Object: null prototype") + "]"
	}
	if i := slices.Index(p.circular, object); i >= 0 {
		contents.open = fmt.Sprintf("<ref *%d> %s", i+1, contents.open)
	}
	return contents.layOut(2 * len(p.within))
}

// open reads what an object holds. Past the depth, it only finds out whether there is anything.
func (p *walk) open(object *goja.Object, kind objects.Kind) listing {
	name := p.realm.ClassName(object)
	l, room := listing{open: name + " {", end: "}"}, formatItems
	show := p.show
	if len(p.within) > p.depth+1 {
		show, room = func(goja.Value) string { return "" }, 1
	}
	switch length, promise := p.lengthOf(object, kind), objects.AsPromise(object); {
	case length >= 0:
		l.open, l.end = fmt.Sprintf("%s(%d) [", name, length), "]"
		if name == "Array" {
			l.open = "["
		}
		l.addElements(object, length, room, show)
	case kind == objects.MapObject || kind == objects.SetObject:
		p.realm.Each(object, func(key, item goja.Value) {
			switch {
			case len(l.parts) == room:
				l.more++
			case kind == objects.SetObject:
				l.parts = append(l.parts, show(item))
			default:
				l.parts = append(l.parts, show(key)+" => "+show(item))
			}
		})
		l.open = fmt.Sprintf("%s(%d) {", name, len(l.parts)+l.more)
	case promise != nil && promise.State() == goja.PromiseStatePending:
		l.parts = []string{"<pending>"}
	case promise != nil && promise.State() == goja.PromiseStateRejected:
		l.parts = []string{"<rejected> " + show(promise.Result())}
	case promise != nil:
		l.parts = []string{show(promise.Result())}
	default:
		switch name {
		case "Object":
			l.open = "{"
		case "":
			if l.open = "[Object: null prototype] {"; objects.IsGenerator(object) {
				l.open = "Object [Generator] {"
			}
		}
		for _, property := range p.realm.Properties(object) {
			if property.Enumerable && len(l.parts) == room {
				l.more++
			} else if property.Enumerable {
				l.parts = append(l.parts, p.member(object, property, show))
			}
		}
	}
	return l
}

// lengthOf gives the length of an array or a typed array, and -1 for anything else.
func (p *Printer) lengthOf(object *goja.Object, kind objects.Kind) int {
	if kind == objects.ArrayObject || kind == objects.OtherObject && strings.HasSuffix(p.realm.ClassName(object), "Array") {
		return int(objects.OrUndefined(object.Get("length")).ToInteger())
	}
	return -1
}

func (p *walk) member(object *goja.Object, property objects.Property, show func(goja.Value) string) string {
	key := property.Name
	if !bareKey.MatchString(key) {
		key = Quote(key)
	}
	if backing, found := p.realm.Property(object, objects.BackingName(property.Name)); found {
		property.Value = backing.Value
	}
	switch {
	case property.Value != nil:
		return key + ": " + show(property.Value)
	case objects.IsAbsent(property.Set):
		return key + ": [Getter]"
	case objects.IsAbsent(property.Get):
		return key + ": [Setter]"
	}
	return key + ": [Getter/Setter]"
}

// leaf shows an object that is not opened, and gives "" for any other.
func (p *walk) leaf(object *goja.Object, kind objects.Kind) string {
	switch {
	case objects.IsProxy(object):
		return "[Proxy]"
	case kind == objects.FunctionObject:
		return p.formatFunction(object)
	case object.ClassName() == "Error":
		text := strings.TrimSuffix(p.inherited(object, "name")+": "+p.inherited(object, "message"), ": ")
		if len(p.within) > 0 {
			return "[" + text + "]"
		}
		return text
	case object.ClassName() == "Date":
		if text, valid := p.realm.DateText(object); valid {
			return text
		}
		return "Invalid Date"
	case object.ClassName() == "RegExp":
		return p.realm.RegExpText(object)
	case kind == objects.EngineObject:
		return p.formatHandle(object)
	}
	return ""
}

func (p *Printer) formatFunction(function *goja.Object) string {
	name := p.realm.FunctionName(function)
	if strings.HasPrefix(p.realm.FunctionText(function), "class") {
		name = cmp.Or(name, "(anonymous)")
		if base := function.Prototype(); base != nil && !objects.IsProxy(base) && p.realm.FunctionName(base) != "" {
			name += " extends " + p.realm.FunctionName(base)
		}
		return "[class " + name + "]"
	}
	sort := cmp.Or(p.realm.ClassName(function), "Function")
	if name == "" {
		return "[" + sort + " (anonymous)]"
	}
	return "[" + sort + ": " + name + "]"
}

// formatHandle gives "" for a handle that is opened like any object: a script, or a view that can still be read.
func (p *Printer) formatHandle(object *goja.Object) string {
	if p.realm.IsScript(object) {
		return ""
	}
	if handle, ok := p.realm.Unwrap(object).(Labelled); ok {
		return handle.Label()
	}
	if p.realm.VM.Try(func() { p.realm.Properties(object) }) != nil {
		return p.realm.ClassName(object) + "(destroyed)"
	}
	return ""
}
