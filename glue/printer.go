package glue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// The bounds on what is shown of a value, as in Node.
const (
	formatDepth = 2
	formatItems = 100
)

// printer shows one value and what is inside it.
type printer struct {
	*Bindings
	depth    int // of the deepest objects that are opened
	shown    int // bytes so far
	within   []*goja.Object
	circular []*goja.Object
}

func (p *printer) show(value goja.Value) string {
	object, isObject := value.(*goja.Object)
	if p.shown > formatCharacters {
		return "..."
	} else if !isObject {
		text := formatPrimitive(orUndefined(value))
		p.shown += len(text)
		return text
	}
	if slices.Contains(p.within, object) {
		if !slices.Contains(p.circular, object) {
			p.circular = append(p.circular, object)
		}
		return fmt.Sprintf("[Circular *%d]", slices.Index(p.circular, object)+1)
	}
	kind := p.Kind(object)
	if text := p.leaf(object, kind); text != "" {
		return text
	}
	p.within = append(p.within, object)
	contents := p.open(object, kind)
	p.within = p.within[:len(p.within)-1]
	if len(p.within) > p.depth && len(contents.parts) > 0 {
		return "[" + cmp.Or(p.ClassName(object), "Object: null prototype") + "]"
	}
	if i := slices.Index(p.circular, object); i >= 0 {
		contents.open = fmt.Sprintf("<ref *%d> %s", i+1, contents.open)
	}
	return contents.layOut(2 * len(p.within))
}

// open reads what an object holds. Past the depth, it only finds out whether there is anything.
func (p *printer) open(object *goja.Object, kind ObjectKind) listing {
	name := p.ClassName(object)
	l, room := listing{open: name + " {", end: "}"}, formatItems
	show := p.show
	if len(p.within) > p.depth+1 {
		show, room = func(goja.Value) string { return "" }, 1
	}
	switch length, promise := p.lengthOf(object, kind), AsPromise(object); {
	case length >= 0:
		if l.open, l.end = fmt.Sprintf("%s(%d) [", name, length), "]"; name == "Array" {
			l.open = "["
		}
		l.addElements(object, length, room, show)
	case kind == MapObject || kind == SetObject:
		p.Each(object, func(key, item goja.Value) {
			switch {
			case len(l.parts) == room:
				l.more++
			case kind == SetObject:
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
			l.open = "[Object: null prototype] {"
		}
		for _, property := range p.Properties(object) {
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
func (b *Bindings) lengthOf(object *goja.Object, kind ObjectKind) int {
	if kind == ArrayObject || kind == OtherObject && strings.HasSuffix(b.ClassName(object), "Array") {
		return int(orUndefined(object.Get("length")).ToInteger())
	}
	return -1
}

func (p *printer) member(object *goja.Object, property Property, show func(goja.Value) string) string {
	key := property.Name
	if !plainKey.MatchString(key) || strings.Contains(key, "$") {
		key = quote(key)
	}
	if backing, found := p.Property(object, BackingName(property.Name)); found {
		property.Value = backing.Value
	}
	switch {
	case property.Value != nil:
		return key + ": " + show(property.Value)
	case isAbsent(property.Set):
		return key + ": [Getter]"
	case isAbsent(property.Get):
		return key + ": [Setter]"
	}
	return key + ": [Getter/Setter]"
}

// leaf shows an object that is not opened, and gives "" for any other.
func (p *printer) leaf(object *goja.Object, kind ObjectKind) string {
	switch {
	case object.ExportType() == proxyType:
		return "[Proxy]"
	case kind == FunctionObject:
		return p.formatFunction(object)
	case object.ClassName() == "Error":
		text := strings.TrimSuffix(p.inherited(object, "name")+": "+p.inherited(object, "message"), ": ")
		if len(p.within) > 0 {
			return "[" + text + "]"
		}
		return text
	case object.ClassName() == "Date":
		if text := p.dateText(object, goja.Undefined()); goja.IsString(text) {
			return text.String()
		}
		return "Invalid Date"
	case object.ClassName() == "RegExp":
		return p.regExpText(object).String()
	case kind == EngineObject:
		return p.formatHandle(object)
	}
	return ""
}

func (b *Bindings) formatFunction(function *goja.Object) string {
	name := b.functionName(function)
	if strings.HasPrefix(b.FunctionText(function), "class") {
		name = cmp.Or(name, "(anonymous)")
		if base := function.Prototype(); base != nil && base.ExportType() != proxyType && b.functionName(base) != "" {
			name += " extends " + b.functionName(base)
		}
		return "[class " + name + "]"
	}
	sort := cmp.Or(b.ClassName(function), "Function")
	if name == "" {
		return "[" + sort + " (anonymous)]"
	}
	return "[" + sort + ": " + name + "]"
}

func (b *Bindings) formatHandle(object *goja.Object) string {
	if b.scripts[object] != nil {
		return ""
	}
	switch handle := b.unwrap(object).(type) {
	case *entityObject:
		if !handle.entity.Valid() {
			return "Entity(" + handle.entity.Name() + ", destroyed)"
		}
		return "Entity(" + handle.entity.Name() + ")"
	case *transformObject:
		return "Transform(" + handle.entity.Name() + ")"
	}
	if b.vm.Try(func() { b.Properties(object) }) != nil {
		return b.ClassName(object) + "(destroyed)"
	}
	return ""
}
