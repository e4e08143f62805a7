package storage

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/filbert/filbert/storage/diag"
)

// Check returns a *diag.Diagnostic, with no place, unless v is a value of the
// type. A record may leave members out and give them in any order.
func (t Type) Check(v Value) error { return t.check(v, t.Classes != nil).err() }

// needsClasses reports whether a value is of a kind that only a script's field holds.
func needsClasses(v Value) bool {
	switch v.(type) {
	case Object, Pairs, Tagged, Link:
		return true
	}
	return false
}

// check is told whether the value is in a script's field.
func (t Type) check(v Value, scripted bool) *mismatch {
	if needsClasses(v) && !scripted {
		return t.wrongValue(diag.Place{}, describe(v))
	}
	fits, untyped := false, t.Kind == Any
	switch v := v.(type) {
	case nil:
		fits = untyped || t.Class != ""
	case bool:
		fits = t.Kind.isBool() || untyped
	case float64:
		fits = t.Kind.holds(v) || untyped
	case int64, uint64:
		fits = t.Kind.holds(v)
	case Link:
		fits = v.Objects != nil && v.Index >= 0 && v.Index < len(v.Objects.Items)
	case Tagged:
		return v.check()
	case Pairs:
		if t.Kind == Map {
			return t.checkPairs(v)
		}
	case Object:
		if t.Kind == Record || untyped {
			return v.check()
		}
	case string:
		if t.Kind == Enum && !t.hasMember(v) {
			return t.unknownMember(diag.Place{}, v)
		}
		if t.Kind.isText() || untyped {
			return checkText(v)
		}
	case Ref:
		if t.Kind.isRef() {
			return checkText(string(v))
		}
	case []Value:
		if t.Kind.isList() || untyped {
			return t.checkArray(v, scripted)
		}
	case Entries:
		if t.Kind.isKeyed() || untyped {
			return t.checkEntries(v, scripted)
		}
	default:
		_, fits = t.Kind.split(v)
	}
	if fits {
		return nil
	}
	return t.wrongValue(diag.Place{}, describe(v))
}

// describe prints only scalars, since anything else may be cyclic.
func describe(v Value) string {
	switch v := v.(type) {
	case nil:
		return "nil"
	case string:
		return fmt.Sprintf("%q", v)
	case bool, int, int64, uint64, float32, float64, Ref:
		return fmt.Sprintf("%T(%v)", v, v)
	case []Value:
		return "an array"
	}
	return fmt.Sprintf("a Go %T", v)
}

func checkText(s string) *mismatch {
	if !utf8.ValidString(s) {
		return mismatchf(diag.Place{}, "the text %q is not valid UTF-8", shorten(s))
	}
	return nil
}

func (t Type) checkArray(items []Value, scripted bool) *mismatch {
	for i, item := range items {
		if m := t.elem().check(item, scripted); m != nil {
			return m.atIndex(i)
		}
	}
	return nil
}

func (t Type) checkEntries(entries Entries, scripted bool) *mismatch {
	seen := make(map[string]bool, len(entries))
	for _, entry := range entries {
		entryType, ok := t.entryType(entry.Key)
		switch {
		case !ok:
			return t.unknownMember(diag.Place{}, entry.Key)
		case seen[entry.Key]:
			return mismatchf(diag.Place{}, "duplicate key %q", shorten(entry.Key))
		}
		seen[entry.Key] = true
		if m := checkText(entry.Key); m != nil {
			return m
		}
		if m := entryType.check(entry.Value, scripted); m != nil {
			return m.atKey(t, entry.Key)
		}
	}
	return nil
}

func (t Type) checkPairs(pairs Pairs) *mismatch {
	for i, pair := range pairs {
		if m := cmp.Or(t.KeyType().check(pair[0], true), t.elem().check(pair[1], true)); m != nil {
			return m.atIndex(i)
		}
	}
	return nil
}

func (v Tagged) check() *mismatch {
	if m := v.Type().check(v.Value, true); m != nil {
		return m
	}
	if problem := v.malformed(); problem != "" {
		return mismatchf(diag.Place{}, "%s %s", v.Tag, problem)
	}
	return nil
}

func (v Object) check() *mismatch {
	for _, member := range v.Members {
		// A member whose default is null may be null, whatever its type.
		if m := member.Type.check(member.Value, true); m != nil && member.Value != nil {
			return m.atMember(member.Name)
		}
	}
	return nil
}
