package storage

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/filbert/filbert/storage/diag"
)

const maxShownRunes = 60

// mismatch is a value that does not fit its type. The path to it grows as the
// failure returns, so values that fit never pay for one.
type mismatch struct {
	*diag.Diagnostic
	path string
}

func mismatchf(at diag.Place, format string, args ...any) *mismatch {
	return &mismatch{Diagnostic: diag.Errorf(at, format, args...)}
}

func (t Type) wrongValue(at diag.Place, got string) *mismatch {
	return mismatchf(at, "want %s, got %s", t.wanted(), shorten(got))
}

// unknownMember is for a name that an enum or a record does not have.
func (t Type) unknownMember(at diag.Place, name string) *mismatch {
	return noSuchMember(at, "the "+t.Kind.String(), name, t.names())
}

func noSuchMember(at diag.Place, owner, name string, names []string) *mismatch {
	m := mismatchf(at, "%s has no member %q (it has %s)", owner, shorten(name), cmp.Or(strings.Join(names, ", "), "none"))
	m.Suggest(name, names)
	return m
}

func shorten(s string) string {
	if short := fmt.Sprintf("%.*s", maxShownRunes, s); len(short) < len(s) {
		return short + "…"
	}
	return s
}

func (m *mismatch) atIndex(i int) *mismatch {
	m.path = fmt.Sprintf("[%d]%s", i, m.path)
	return m
}

func (m *mismatch) atMember(name string) *mismatch {
	m.path = "." + name + m.path
	return m
}

func (m *mismatch) atKey(in Type, key string) *mismatch {
	if in.Kind == Record {
		return m.atMember(key)
	}
	m.path = fmt.Sprintf("[%q]%s", shorten(key), m.path)
	return m
}

func (m *mismatch) err() error {
	if m == nil {
		return nil
	}
	if m.path != "" {
		m.Message = strings.TrimPrefix(m.path, ".") + ": " + m.Message
	}
	return m.Diagnostic
}
