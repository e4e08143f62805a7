package unit

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/storage/diag"
)

// API is the specifier of the engine's own module.
const API = "filbert"

// Code is the linked set of units of one script root. It never changes.
type Code struct {
	Units map[string]*Unit
	// Order lists the project files so that each comes after what it imports. The
	// files of an import cycle form one group.
	Order     [][]string
	Importers map[string][]string
	// Behind lists the project files that a package file imports, itself or through other package files. Most have none.
	Behind map[string][]string

	packages       []string       // those that project files import, in the order that they run
	packagesBefore map[string]int // how many of them come before each project file
}

// Link checks that every imported name exists, and orders the units. api lists the
// engine's exports, and for those with fixed members, the members.
func Link(units map[string]*Unit, api map[string][]string) (*Code, error) {
	code := &Code{Units: units, Importers: map[string][]string{}, Behind: map[string][]string{}, packagesBefore: map[string]int{}}
	paths := slices.Sorted(maps.Keys(units))
	var problems diag.List
	for _, path := range paths {
		u := units[path]
		for _, required := range u.Requires {
			if problem := code.check(u, required, api); problem != nil {
				problems = append(problems, u.Explain(problem))
			} else if target := u.Imports[required.Specifier]; target != "" {
				code.Importers[target] = append(code.Importers[target], path)
			}
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	code.findBehind(paths)
	code.sort(paths)
	return code, nil
}

// Replace gives the code with some units edited, without linking it all again.
// It gives nil if an edit reaches beyond its own file, or has a mistake in it.
func (c *Code) Replace(edited []*Unit, api map[string][]string) *Code {
	replaced := *c
	replaced.Units = maps.Clone(c.Units)
	for _, u := range edited {
		old := c.Units[u.Path]
		if old == nil || !maps.Equal(old.Exports, u.Exports) || !maps.Equal(old.Imports, u.Imports) || !slices.EqualFunc(old.Requires, u.Requires, sameLink) {
			return nil
		}
		for _, required := range u.Requires {
			if c.check(u, required, api) != nil {
				return nil
			}
		}
		replaced.Units[u.Path] = u
	}
	return &replaced
}

func sameLink(a, b Require) bool {
	return a.Specifier == b.Specifier && a.Star == b.Star && a.Eager == b.Eager && passesOn(a) == passesOn(b)
}

// Restore compiles and links stored units.
func Restore(stored []Data, mode rewrite.Mode, api map[string][]string, known func(id string) *Unit) (*Code, error) {
	units := map[string]*Unit{}
	for _, data := range stored {
		if units[data.Path] = known(data.Digest()); units[data.Path] != nil {
			continue
		}
		if data.Dialect != 0 && data.Dialect != Dialect {
			return nil, diag.Errorf(diag.Place{File: data.Path}, "the file was built in dialect %d, which this Filbert does not know", data.Dialect)
		}
		compiled, err := Compile(&data, mode)
		if err != nil {
			return nil, err
		}
		units[data.Path] = New(data, compiled)
	}
	return Link(units, api)
}

// Digest identifies the whole code.
func (c *Code) Digest() string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(c.Units)) {
		sum.Write([]byte(c.Units[path].ID))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

func (c *Code) check(u *Unit, required Require, api map[string][]string) *diag.Diagnostic {
	if required.Specifier == API {
		for _, use := range required.Uses {
			if problem := checkAPI(use, api); problem != nil {
				return problem
			}
		}
		return nil
	}
	target := c.Units[u.Imports[required.Specifier]]
	if target == nil {
		return diag.Errorf(required.Place, "cannot find %q", required.Specifier)
	}
	for _, use := range required.Uses {
		if target.Package || target.Exports[use.Name] {
			continue
		}
		if names, complete := c.Exports(target); complete && !slices.Contains(names, use.Name) {
			return diag.Errorf(use.Place, "%s does not export %q", target.Path, use.Name).Suggest(use.Name, names)
		}
	}
	return nil
}

var objectMembers = []string{"", "constructor", "toString", "hasOwnProperty", "valueOf"}

func checkAPI(use Use, api map[string][]string) *diag.Diagnostic {
	members, exported := api[use.Name]
	switch {
	case !exported:
		return diag.Errorf(use.Place, "%q does not export %q", API, use.Name).Suggest(use.Name, slices.Sorted(maps.Keys(api)))
	case members == nil || slices.Contains(members, use.Member) || slices.Contains(objectMembers, use.Member):
		return nil
	}
	return diag.Errorf(use.Place, "%s has no %q", use.Name, use.Member).Suggest(use.Member, members)
}

// Exports lists a project file's exports, sorted, with those of `export *`.
// complete is false if some come from a package, and so are known only when it runs.
func (c *Code) Exports(u *Unit) (names []string, complete bool) {
	complete = true
	seen := map[*Unit]bool{}
	var gather func(from *Unit)
	gather = func(from *Unit) {
		if from == nil || from.Package {
			complete = false
			return
		}
		seen[from] = true
		for name := range from.Exports {
			if from == u || name != "default" {
				names = append(names, name)
			}
		}
		for _, required := range from.Requires {
			if next := c.Units[from.Imports[required.Specifier]]; required.Star && !seen[next] {
				gather(next)
			}
		}
	}
	gather(u)
	slices.Sort(names)
	return slices.Compact(names), complete
}
