package storage

import (
	"fmt"
	"unicode/utf8"

	"github.com/filbert/filbert/storage/diag"
)

// Check returns a *diag.Diagnostic, with no place, unless v is a value of the
// type. A record may leave members out and give them in any order.
func (t Type) Check(v Value) error { return t.check(v).err() }

func (t Type) check(v Value) *mismatch {
	fits := false
	switch v := v.(type) {
	case bool:
		fits = t.Kind.isBool()
	case int64, uint64, float64:
		fits = t.Kind.holds(v)
	case string:
		if t.Kind == Enum && !t.hasMember(v) {
			return t.unknownMember(diag.Place{}, v)
		}
		if t.Kind.isText() {
			return checkText(v)
		}
	case Ref:
		if t.Kind.isRef() {
			return checkText(string(v))
		}
	case []Value:
		if t.Kind == Array {
			return t.checkArray(v)
		}
	case Entries:
		if t.Kind.isKeyed() {
			return t.checkEntries(v)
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

func (t Type) checkArray(items []Value) *mismatch {
	for i, item := range items {
		if m := t.elem().check(item); m != nil {
			return m.atIndex(i)
		}
	}
	return nil
}

func (t Type) checkEntries(entries Entries) *mismatch {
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
		if m := entryType.check(entry.Value); m != nil {
			return m.atKey(t, entry.Key)
		}
	}
	return nil
}
