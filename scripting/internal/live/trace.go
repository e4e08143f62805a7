package live

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/gojaprivate"
	"github.com/filbert/filbert/internal/hooktrace"
)

// This file lets the engine tell whether an Enter hook did its work where a saved game keeps it.

// Every Enter is traced twice, so only this much of each member is read. Of a longer collection, only the size counts.
const (
	tracedDepth  = 3
	tracedValues = 32
)

var backingPrefix = seam.BackingName("")

// tracer reads members, and runs none of the game's code.
type tracer struct {
	*Runtime
	members []hooktrace.Member
	values  []goja.Value // of each member
	// saved holds the objects in fields. A plain member that names one too is only another way to it.
	saved map[*goja.Object]bool
	left  int // of tracedValues, for the member that is being read
}

// Trace gives the members of the script and of the scripts that it holds, the module
// variables of its file and of its bases' files, and the project's statics.
func (s *script) Trace() []hooktrace.Member {
	t := tracer{Runtime: s.kind.runtime, saved: map[*goja.Object]bool{}}
	t.addScript(s, hooktrace.Own)
	var files []*module
	for _, known := range t.ancestry(s.kind.class) {
		if m := known.identity.version.module; !slices.Contains(files, m) {
			files = append(files, m)
			t.addVariables(m)
		}
	}
	t.addHeldScripts(s)
	t.addStatics(files)
	for _, saved := range [2]bool{true, false} {
		for i := range t.members {
			if member := &t.members[i]; (member.Home == hooktrace.Saved) == saved {
				t.left = tracedValues
				t.digest(member, t.values[i], tracedDepth)
			}
		}
	}
	return t.members
}

func (t *tracer) add(owner, key string, home hooktrace.Home, value goja.Value) {
	t.members, t.values = append(t.members, hooktrace.Member{Owner: owner, Name: displayName(key), Home: home}), append(t.values, value)
}

func (t *tracer) addScript(s *script, plain hooktrace.Home) {
	for key, value := range gojaprivate.Values(s.script.Object) {
		name := strings.TrimPrefix(key, backingPrefix)
		if slices.ContainsFunc(s.kind.fields, func(slot fieldSlot) bool { return slot.key == name }) {
			t.add(s.kind.schema.Name, name, hooktrace.Saved, value)
		} else if !isEngineKey(key) {
			t.add(s.kind.schema.Name, key, plain, value)
		}
	}
}

func (t *tracer) addVariables(m *module) {
	for key, value := range gojaprivate.Values(m.scope) {
		object, _ := value.(*goja.Object)
		// The keys that start with < are the compiler's.
		if !strings.HasPrefix(key, "<") && !t.lasting[object] && t.classes[object] == nil {
			t.add("", key, hooktrace.Shared, value)
		}
	}
}

// addHeldScripts follows the members so far, for `this.door.weight++`.
func (t *tracer) addHeldScripts(s *script) {
	for _, value := range t.values {
		object, _ := value.(*goja.Object)
		if held := t.b.Handles.Script(object); held != nil && held != &s.script {
			if other, ok := held.Instance.Behavior().(*script); ok {
				t.addScript(other, hooktrace.Shared)
			}
		}
	}
}

// addStatics reads the classes that declare any, and those of some files, which may have been given one.
func (t *tracer) addStatics(files []*module) {
	var classes []*class
	for _, known := range t.classes {
		if len(known.newest().Statics) > 0 || slices.Contains(files, known.identity.version.module) {
			classes = append(classes, known)
		}
	}
	slices.SortFunc(classes, func(a, b *class) int { return cmp.Compare(a.suffix, b.suffix) })
	for _, known := range classes {
		first := len(t.members)
		var keys []string
		for key, value := range gojaprivate.Values(known.constructor) {
			if object, _ := value.(*goja.Object); !slices.Contains(functionOwn, key) && !isMark(key) && !t.lasting[object] {
				keys = append(keys, key)
				t.add(known.newest().Name, key, hooktrace.Shared, value)
			}
		}
		if len(keys) == 0 {
			continue
		}
		for _, field := range t.data.staticMembers(known) {
			if i := slices.Index(keys, field.key); i >= 0 {
				t.members[first+i].Home = hooktrace.Saved
			}
		}
	}
}

func (t *tracer) digest(member *hooktrace.Member, value goja.Value, depth int) {
	t.left--
	object, isObject := value.(*goja.Object)
	switch {
	case isObject:
		hooktrace.Mix(&member.Rest, object)
		if member.Home == hooktrace.Saved {
			t.saved[object] = true
		} else if t.saved[object] {
			return
		}
		t.digestObject(member, object, depth)
	case goja.IsNumber(value):
		hooktrace.Mix(&member.Amounts, math.Float64bits(value.ToFloat()))
	case goja.IsBigInt(value):
		hooktrace.Mix(&member.Amounts, value.String())
	default:
		hooktrace.Mix(&member.Rest, value.String())
	}
}

func (t *tracer) digestObject(member *hooktrace.Member, object *goja.Object, depth int) {
	kind := t.b.Objects.Kind(object)
	switch kind {
	case seam.ArrayObject, seam.MapObject, seam.SetObject:
		size := t.b.Objects.Size(object)
		hooktrace.Mix(&member.Amounts, size)
		if size > int64(t.left) {
			return
		}
	case seam.VectorObject:
		for _, part := range object.Keys() {
			hooktrace.Mix(&member.Rest, math.Float64bits(object.Get(part).ToFloat()))
		}
		return
	case seam.PlainObject, seam.ClassInstance:
	default:
		return
	}
	if depth == 0 || t.foreign[object] {
		return
	}
	if kind == seam.MapObject || kind == seam.SetObject {
		t.b.Objects.Each(object, func(_, value goja.Value) { t.digest(member, value, depth-1) })
		return
	}
	for _, value := range gojaprivate.Values(object) {
		if t.left <= 0 {
			break
		}
		t.digest(member, value, depth-1)
	}
}
