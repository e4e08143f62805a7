package values

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/internal/tags"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Saver writes the values of fields as JSON from which ToScript makes the same values again.
//
// A value that fits its type is written plainly, as version 1 of the format has it. Any other
// gets a tag, and whatever cannot be written at all gets a [Loss].
//
// An object that turns up twice must be stored apart, and by then it has been written once
// in its place. So that is noted, and all the writing is done over; see Converter.save.
type Saver struct {
	*Converter
	// game is true for a saved game. A value that stands alone is for an editor, to which null and undefined
	// are all one, as are a Map and a plain object.
	game  bool
	found map[*goja.Object]sharing
	again bool

	seen     map[*goja.Object]sighting
	apart    []*jsonc.Node
	imported map[storage.Link]int
	waiting  []func() // each writes one of apart
	losses   []Loss
	buffers  map[*goja.Object]bool // of the typed arrays so far
}

// sharing is what earlier tries have found out about an object.
type sharing struct {
	shared bool
	// untyped is true if its places differ in type, so that no one type can be trusted to read it.
	untyped bool
}

// sighting is the first place of an object.
type sighting struct {
	t     *storage.Type
	index int // in apart, or -1
}

// Loss is a part of a value that does not fit its type, or that will not come back as it is.
type Loss struct {
	// Field is the label that the field was given, and Path the way on from it, as in "[2].owner".
	Field any
	Path  string
	Why   string
	// Misfit is true if it is not of its type, whether or not it is stored.
	Misfit bool
	// Common is true if many parts of a field are likely to have the same loss, so that naming one will do.
	Common bool
}

// place is where a value stands, and how it will be read.
type place struct {
	t *storage.Type
	// like is the part of the default that will be there when the value is loaded. It may be nil.
	like goja.Value
	// loose is true if t only comes from a member's default, so that another value is no mistake.
	loose bool
	// apart is true within an object that is stored apart, which may be read from any of its places.
	apart bool
	depth int
	path  *step
}

// step is the last part of a path: a member, an index, or at the start the field.
type step struct {
	from   *step
	member string
	index  int
	field  any
}

var anyType = &storage.Type{Kind: storage.Any}

func (at place) member(name string, t *storage.Type, like goja.Value) place {
	return at.into(&step{from: at.path, member: "." + name}, t, like)
}

func (at place) element(index int, t *storage.Type, like goja.Value) place {
	return at.into(&step{from: at.path, index: index}, t, like)
}

func (at place) into(path *step, t *storage.Type, like goja.Value) place {
	at.t, at.like, at.path = t, like, path
	at.depth++
	return at
}

// below gives the same place, under some more levels of JSON.
func (at place) below(levels int) place {
	at.depth += levels
	return at
}

func (s *Saver) lose(at place, misfit bool, format string, args ...any) {
	const ends = 20 // of the path into a long chain, only its two ends are shown
	var parts []string
	last := at.path
	for ; last.from != nil; last = last.from {
		part := last.member
		if part == "" {
			part = fmt.Sprintf("[%d]", last.index)
		}
		parts = append(parts, part)
	}
	var path strings.Builder
	for i := len(parts) - 1; i >= 0; i-- {
		if i < ends || i >= len(parts)-ends {
			path.WriteString(parts[i])
		} else if i == ends {
			path.WriteString("…")
		}
	}
	s.losses = append(s.losses, Loss{Field: last.field, Path: path.String(), Why: fmt.Sprintf(format, args...), Misfit: misfit})
}

// SaveGame calls write, which gives the Saver every value of a saved game. It may call it
// more than once, and only the last time counts. The objects are those that the values refer to.
func (c *Converter) SaveGame(write func(*Saver)) (*storage.Objects, []Loss) {
	s := c.save(true, write)
	return &storage.Objects{Items: s.apart, OfGame: true}, s.losses
}

// Save writes one value that stands alone, or gives nil if nothing of it can be stored. like may be nil.
func (c *Converter) Save(field *storage.Field, value, like goja.Value) (*jsonc.Node, []Loss) {
	var node *jsonc.Node
	s := c.save(false, func(s *Saver) {
		s.apart = append(s.apart, nil) // the value itself comes first
		node = s.Field(field.Name, field, value, like)
	})
	if len(s.apart) > 1 {
		s.apart[0] = node
		node = tags.New(tags.Objects, jsonc.NewArray(s.apart...))
	}
	return node, s.losses
}

func (c *Converter) save(game bool, write func(*Saver)) *Saver {
	found := map[*goja.Object]sharing{}
	for {
		s := &Saver{Converter: c, game: game, found: found, seen: map[*goja.Object]sighting{}, imported: map[storage.Link]int{}, buffers: map[*goja.Object]bool{}}
		write(s)
		for i := 0; i < len(s.waiting); i++ {
			s.waiting[i]()
		}
		if !s.again {
			return s
		}
	}
}

// Field writes a field's value, or gives nil if nothing of it can be stored. like is its default, or nil.
func (s *Saver) Field(label any, field *storage.Field, value, like goja.Value) *jsonc.Node {
	at := place{t: &field.Type, like: like, loose: field.Loose, path: &step{field: label}}
	value = objects.OrUndefined(value)
	// Files have only null for a field that is not set. It loads as undefined if the default is that.
	if field.Nullable && objects.IsAbsent(value) {
		loadsUndefined := like != nil && goja.IsUndefined(like)
		switch {
		case !s.game || goja.IsUndefined(value) == loadsUndefined:
			return jsonc.NewNull()
		case goja.IsNull(value):
			return tags.New(tags.Any, jsonc.NewNull())
		}
		return tags.New(tags.Any, tags.Mark(tags.Undefined))
	}
	return s.value(at, value)
}

// Unreadable notes a field whose getter has thrown.
func (s *Saver) Unreadable(label any, thrown *goja.Exception) {
	s.unreadable(place{path: &step{field: label}}, thrown)
}

func (s *Saver) unreadable(at place, thrown *goja.Exception) {
	s.lose(at, false, "cannot be read, so it is left out: %s", s.Printer.Message(thrown.Value()))
}

// value gives nil for a value that cannot be stored.
func (s *Saver) value(at place, value goja.Value) *jsonc.Node {
	object, isObject := value.(*goja.Object)
	if !isObject || !s.isData(object) {
		return s.contents(at, value)
	}
	if first, repeated := s.seen[object]; repeated {
		return s.repeat(object, first, at)
	}
	if s.game {
		s.checkSharing(at, object)
	}
	// A few levels are left for the tags round the innermost value.
	const margin = 8
	mayGoOn := at.t.Kind == storage.Any || at.t.Class != ""
	if s.found[object].shared || mayGoOn && at.depth > 0 && at.depth > s.World.Options().Limits.ValueDepth-margin {
		return s.setApart(at, object)
	}
	s.seen[object] = sighting{at.t, -1}
	node := s.contents(at, value)
	// A value that stands alone is for an editor or a copy. There a repeat is written out, if its type bounds the work.
	if !s.game && !at.loose && !at.t.IsClass() && at.t.Kind != storage.Any {
		delete(s.seen, object)
	}
	return node
}

func (s *Saver) repeat(object *goja.Object, first sighting, at place) *jsonc.Node {
	was := s.found[object]
	takesClass := func(t *storage.Type) bool { return t.Kind == storage.Record || t.Kind == storage.Any }
	agree := first.t == at.t || first.t.Equal(*at.t) || takesClass(first.t) && takesClass(at.t) && s.classOf(object) != nil
	now := sharing{shared: true, untyped: was.untyped || !agree}
	if now != was {
		s.found[object], s.again = now, true
	}
	return tags.NewRef(first.index)
}

// setApart gives a reference at once, and leaves the object for later, so that a chain of any length needs no recursion.
func (s *Saver) setApart(at place, object *goja.Object) *jsonc.Node {
	index := len(s.apart)
	s.seen[object], s.apart = sighting{at.t, index}, append(s.apart, nil)
	at.depth, at.like, at.apart = 0, nil, true
	s.waiting = append(s.waiting, func() {
		var node *jsonc.Node
		if s.found[object].untyped {
			node = s.untyped(at.below(1), object)
			if node != nil {
				node = tags.New(tags.Any, node)
			}
		} else {
			node = s.contents(at, object)
		}
		s.apart[index] = orUndefined(node, at.t)
	})
	return tags.NewRef(index)
}

// Kept writes JSON that a load has left as it was written, such as the value of a field that
// is gone. An object that it shares with a live value is still that object.
func (s *Saver) Kept(label any, data *jsonc.Node, from *storage.Objects) *jsonc.Node {
	return s.kept(place{path: &step{field: label}}, data, from)
}

func (s *Saver) kept(at place, data *jsonc.Node, from *storage.Objects) *jsonc.Node {
	if from == nil {
		return data
	}
	return tags.MapRefs(data, len(from.Items), func(index int) *jsonc.Node {
		link := storage.Link{Objects: from, Index: index}
		if live := s.loaded[link]; live != nil {
			if _, seen := s.seen[live]; !seen && !s.found[live].shared {
				s.found[live], s.again = sharing{shared: true}, true
			}
			return s.value(place{t: anyType, path: at.path}, live)
		}
		if _, copied := s.imported[link]; !copied {
			s.imported[link], s.apart = len(s.apart), append(s.apart, nil)
			s.waiting = append(s.waiting, func() {
				node := s.kept(at, from.Items[index], from)
				s.apart[s.imported[link]] = node
			})
		}
		return tags.NewRef(s.imported[link])
	})
}

// contents writes a value itself, and never a reference to it.
func (s *Saver) contents(at place, value goja.Value) *jsonc.Node {
	if at.t.Kind == storage.Any {
		return s.untyped(at, value)
	}
	node, verdict := s.typed(at, value)
	if verdict == written {
		return node
	}
	isMisfit, before := verdict == misfit && !at.loose, len(s.losses)
	node = s.untyped(at.below(1), value)
	switch {
	case node == nil && isMisfit && len(s.losses) > before:
		s.losses[before].Misfit = true
	case isMisfit:
		s.lose(at, true, "is %s, which does not fit the type %s; it is stored as it is", s.Printer.Describe(value), at.t)
	}
	return tagged(node, at.t)
}

// tagged marks an untyped value, which may be nil, so that it can stand in the place of a type.
func tagged(node *jsonc.Node, t *storage.Type) *jsonc.Node {
	tag, _ := tags.Of(node)
	if node == nil || t.Kind == storage.Any || tag != "" && t.Kind != storage.Map && t.Kind != storage.Record {
		return node
	}
	return tags.New(tags.Any, node)
}

// orUndefined is for a place that must hold something, such as an element of an array.
func orUndefined(node *jsonc.Node, t *storage.Type) *jsonc.Node {
	if node != nil {
		return node
	}
	return tagged(tags.Mark(tags.Undefined), t)
}
