package properties_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/filbert/filbert/scripting/internal/memgame"
	"github.com/filbert/filbert/scripting/internal/properties"
	"github.com/filbert/filbert/scripting/internal/seeded"
)

// verdict is how a session fared against a property.
type verdict struct {
	problem string // "" if the property holds
	got     run
	want    []string // nil if the property does not say what is logged
}

// failure gives nil if a session passes. judge must pass any session that its property does not cover.
func failure(session properties.Session, judge func(properties.Session) verdict) *seeded.Failure {
	first := judge(session)
	if first.problem == "" {
		return nil
	}
	return &seeded.Failure{Summary: first.problem, Explain: func() string {
		if !seeded.Shrinking() {
			return explain(session, first)
		}
		return explain(shrunk(session, first, judge))
	}}
}

// shrunk leaves out each save at the end, and each statement, without which the session still fails.
func shrunk(session properties.Session, failed verdict, judge func(properties.Session) verdict) (properties.Session, verdict) {
	try := func(smaller properties.Session) bool {
		v := judge(smaller)
		if v.problem != "" {
			session, failed = smaller, v
		}
		return v.problem != ""
	}
	for len(session.Saves) > 1 {
		if !try(properties.Session{First: session.First, Saves: session.Saves[:len(session.Saves)-1]}) {
			break
		}
	}
	// Most statements have nothing to do with it, so many are tried at once, and then half as many.
	var leaveOut func(statements []int)
	leaveOut = func(statements []int) {
		smaller := session
		for _, statement := range statements {
			smaller = smaller.Without(statement)
		}
		if !try(smaller) && len(statements) > 1 {
			leaveOut(statements[:len(statements)/2])
			leaveOut(statements[len(statements)/2:])
		}
	}
	leaveOut(session.First.Removable())
	return session, failed
}

func explain(session properties.Session, v verdict) string {
	var text strings.Builder
	files := memgame.Files(session.First.Files())
	shown := maps.Clone(files)
	delete(shown, "kit.ts") // it never varies
	fmt.Fprintf(&text, "%s\n%s", v.problem, shown)
	for i, save := range session.Saves {
		fmt.Fprintf(&text, "\n== save after step %d ==\n", save.Step)
		for _, edit := range save.Edits {
			fmt.Fprintln(&text, edit.Kind, edit.File)
		}
		edited := save.Project.Files()
		for _, name := range slices.Sorted(maps.Keys(edited)) {
			text.Write(diff.Diff(name, []byte(files[name]), name, []byte(edited[name])))
		}
		if i < len(v.got.saves) {
			fmt.Fprintf(&text, "the report's remarks: %q\n", v.got.saves[i].report)
		}
		files = edited
	}
	if v.got.err != nil {
		fmt.Fprintf(&text, "\n== error ==\n%v\n", v.got.err)
	}
	if v.want != nil {
		fmt.Fprintf(&text, "\n== got ==\n%s\n== want ==\n%s", seeded.Excerpt(v.got.lines, v.want), seeded.Excerpt(v.want, v.got.lines))
	}
	return text.String()
}
