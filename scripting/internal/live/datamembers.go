package live

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// This file reads the members of a class whose objects are stored. A script's are read from a probe, but this
// constructor may need arguments or have effects. So they come from the code, and from initializers that can have none.

// describe gives nil for nil, and for a script's class.
func (d *dataClasses) describe(known *class) *seam.Class {
	if known == nil || d.described[known] != nil {
		return d.described[known]
	}
	if d.b.Handles.ExtendsScript(known.prototype) {
		return nil
	}
	described := &seam.Class{Prototype: known.prototype, Class: storage.Class{
		Name: d.names[known], Members: []storage.Field{},
		Formerly: slices.DeleteFunc(d.formerNames(known), func(name string) bool { return name == d.writtenName(known) }),
		Abstract: slices.Contains(known.identity.version.unit.Own, unit.AbstractPrefix+known.newest().Name),
	}}
	d.described[known] = described // first, since a member may be of this class
	for base := known.constructor.Prototype(); base != nil && prototypeOf(base) != nil; base = base.Prototype() {
		switch {
		case d.classes[base] == nil:
			described.ForeignBase = d.b.Objects.FunctionName(base)
		case d.names[d.classes[base]] != "":
			described.Bases = append(described.Bases, d.names[d.classes[base]])
		}
	}
	var declared []declaredMember
	for _, owner := range slices.Backward(d.ancestry(known.constructor)) {
		if owner.newest().Brand != nil {
			described.Marks = append(described.Marks, rewrite.BrandMark+owner.suffix)
		}
		declared = d.appendMembers(declared, known, owner)
	}
	for _, member := range declared {
		slot := d.slotFor(member)
		if member.decorated.Transient {
			slot.Member = -1
		} else {
			slot.Member = len(described.Members)
			described.Members = append(described.Members, d.describeMember(member))
		}
		described.Slots = append(described.Slots, slot)
	}
	return described
}

// declaredMember is one member or static, as the code has it.
type declaredMember struct {
	owner     *class
	name, key string
	field     *resolve.Field // nil if the compiler does not know it
	decorated seam.Decorated // zero if it has no decorator
	static    bool
}

// ownDecorations leaves out those that a class inherits.
func (r *Runtime) ownDecorations(known *class) []seam.Decorated {
	all := r.b.Decorations(known.constructor)
	if base := known.constructor.Prototype(); base != nil {
		return all[min(len(all), len(r.b.Decorations(base))):]
	}
	return all
}

// appendMembers adds those that owner, which is known or one of its bases, declares.
func (d *dataClasses) appendMembers(members []declaredMember, known, owner *class) []declaredMember {
	decorations := d.ownDecorations(owner)
	for _, field := range fieldsOf(owner.newest()) {
		member := declaredMember{owner: owner, name: field.Name, key: owner.keyOf(field.Name), field: field}
		if d.goesToSetter(known, member) {
			continue
		}
		for _, decorated := range decorations {
			if decorated.Name == field.Name && !decorated.Static {
				member.decorated = decorated
			}
		}
		if again := slices.IndexFunc(members, func(other declaredMember) bool { return other.key == member.key }); again >= 0 {
			if member.decorated.Name == "" {
				member.decorated = members[again].decorated
			}
			members[again] = member
			continue
		}
		// A class and its base may each have a #count.
		for slices.ContainsFunc(members, func(other declaredMember) bool { return other.name == member.name }) {
			member.name = "#" + member.name
		}
		members = append(members, member)
	}
	return members
}

// goesToSetter reports whether a constructor's `this.hp = 3` calls a setter, and so makes no member.
func (d *dataClasses) goesToSetter(known *class, member declaredMember) bool {
	isSetter := slices.ContainsFunc(d.ancestry(known.constructor), func(each *class) bool {
		_, isAccessor := each.written[each.prototype][slotKey{name: member.key}]
		return isAccessor && each.written[each.prototype][slotKey{name: member.key}].Value == nil
	})
	return isSetter && member.field.Set
}

func (d *dataClasses) slotFor(member declaredMember) seam.Slot {
	v, field := member.owner.identity.version, member.field
	var written *identity
	if field.Value != nil {
		if function := resolve.Find[*resolve.Function](v.file, syntax.Unnamed(field.Value)); function != nil {
			written = v.identity(function)
		}
	}
	var initial func(*goja.Object) goja.Value
	return seam.Slot{
		Name: member.name, Key: member.key, Late: member.owner.late[member.key],
		Initial: func(object *goja.Object) goja.Value {
			if initial == nil {
				initial = d.fieldMaker(v, field, func(*resolve.Variable) bool { return true })
			}
			if initial == nil {
				return nil
			}
			return initial(object)
		},
		Remakes: func(value goja.Value) bool {
			function := d.b.Objects.As(value, seam.FunctionObject)
			return written != nil && function != nil && identityOf(function) == written && d.fieldMaker(v, field, func(*resolve.Variable) bool { return false }) != nil
		},
	}
}

// describeMember gives a member the type that its @field declares. With none, it is loose, and its type is what its default shows.
func (d *dataClasses) describeMember(member declaredMember) storage.Field {
	field := storage.Field{Name: member.name, Type: storage.Type{Kind: storage.Any}, Loose: true}
	err := d.Do(seam.Context{}, func() {
		var initial goja.Value
		if member.field != nil && member.field.Value != nil {
			field.Type, initial = d.shownBy(member, member.field.Value)
		}
		field.Type.Classes, field.Nullable = d.lookup, initial != nil && goja.IsNull(initial)
		if options := member.decorated.Options; options != nil {
			must(d.b.DescribeMember(&field, options, initial, d.options.ValueDepth))
		}
		// A static is held to the type that its default shows, as a script's field is.
		field.Loose = field.Loose && (!member.static || field.Type.Kind == storage.Any)
		field.Varies = !member.static && d.hasEffects(member)
		if initial != nil && !field.Nullable {
			field.Default = d.b.Values.DefaultOf(&field, initial)
		}
	})
	if err != nil {
		at := member.owner.identity.place()
		if member.field != nil {
			at = member.owner.identity.version.file.PlaceOf(member.field)
		}
		d.warnOfMember(member.owner, diag.Warnf(at, "%s.%s is stored with no type: %s", member.owner.newest().Name, member.name, diag.From(err)[0].Message))
		return storage.Field{Name: member.name, Type: storage.Type{Kind: storage.Any, Classes: d.lookup}, Loose: true}
	}
	return field
}

// hasEffects reports whether a member has an initializer that may change something, and that can run without the constructor.
func (d *dataClasses) hasEffects(member declaredMember) bool {
	v, field := member.owner.identity.version, member.field
	return field != nil && field.Value != nil && !v.file.Effectless(field.Value) && d.fieldMaker(v, field, func(*resolve.Variable) bool { return true }) != nil
}

// warnOfMember speaks during a reload, when checkDecoratedMembers reads them all, and not again each time that one is read.
func (d *dataClasses) warnOfMember(owner *class, warning *diag.Diagnostic) {
	if d.reloading != nil {
		d.reloading.warnOfCode(owner.identity.version, warning)
	}
}

// checkDecoratedMembers reads the classes that the edit may have changed, if they have a @field, for the sake of any warnings.
func (t *reload) checkDecoratedMembers() {
	stale := t.staleModules()
	var decorated []*class
	for _, known := range t.classes {
		isScript := t.b.Handles.ExtendsScript(known.prototype)
		isStored := func(each seam.Decorated) bool { return !each.Transient && (each.Static || !isScript) }
		if !known.identity.gone && stale[known.identity.version.module] && slices.ContainsFunc(t.ownDecorations(known), isStored) {
			decorated = append(decorated, known)
		}
	}
	slices.SortFunc(decorated, func(a, b *class) int { return strings.Compare(a.suffix, b.suffix) })
	for _, known := range decorated {
		t.data.refresh()
		t.data.describe(known)
		t.data.staticsOf(known)
	}
}

// shownBy gives the type that an initializer shows, and its value if that can be had with no effect. Only what is
// written there counts: in `owner = current`, the object is whichever that variable holds at the time.
func (d *dataClasses) shownBy(member declaredMember, expression ast.Expression) (storage.Type, goja.Value) {
	unknown := storage.Type{Kind: storage.Any}
	value := d.effectlessValue(member, expression)
	switch written := expression.(type) {
	case *ast.ArrayLiteral:
		elem := unknown
		if len(written.Value) > 0 && written.Value[0] != nil {
			elem, _ = d.shownBy(member, written.Value[0])
		}
		return storage.Type{Kind: storage.Array, Elem: &elem}, value
	case *ast.NewExpression:
		if callee, _ := d.effectlessValue(member, written.Callee).(*goja.Object); d.names[d.classes[callee]] != "" {
			return storage.Type{Kind: storage.Record, Class: d.names[d.classes[callee]], Inferred: true}, nil
		}
	case *ast.ObjectLiteral:
	default:
		if isAnObject(value) && d.b.Objects.As(value, seam.VectorObject) == nil {
			return unknown, nil
		}
	}
	if value == nil {
		return unknown, nil
	}
	return d.b.Values.TypeShownBy(value, d.options.ValueDepth), value
}

// effectlessValue works out a part of a member's initializer, or gives nil.
func (d *dataClasses) effectlessValue(member declaredMember, expression ast.Expression) goja.Value {
	v, class := member.owner.identity.version, member.owner.newest()
	if !member.static {
		return d.constantValue(v, class.Constructor.Body, expression)
	}
	if resolve.UsesThis(expression) || !v.file.Effectless(expression) {
		return nil
	}
	value, _ := v.bind(class.Scope, nil, goja.Undefined(), nil).run(v.valueFragment(class.Scope, expression)) // it then shows no type
	return value
}
