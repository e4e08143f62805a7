package live

import (
	"maps"
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// This file keeps the warnings that are about the code itself, and so hold until it is edited.

// warnOfCode reports a warning about one version of a file, once.
func (t *reload) warnOfCode(v *version, warning *diag.Diagnostic) {
	same := func(other *diag.Diagnostic) bool { return other.Error() == warning.Error() }
	if !slices.ContainsFunc(t.report.Warnings, same) {
		t.report.Warnings = append(t.report.Warnings, warning)
	}
	if !slices.ContainsFunc(t.codeWarnings[v], same) {
		t.codeWarnings[v] = append(t.codeWarnings[v], warning)
	}
}

// keepCodeWarnings follows a good reload, which has looked at the stale files and at no others.
func (t *reload) keepCodeWarnings() {
	for _, m := range t.stale {
		m.warnings = t.codeWarnings[m.version]
	}
}

// Warnings lists those about the code that is running, whichever reload found them, and what reloads have left behind.
func (r *Runtime) Warnings() (warnings diag.List) {
	for _, name := range slices.Sorted(maps.Keys(r.roots)) {
		var warned []string
		modules := r.roots[name].modules
		for path, m := range modules {
			if m.version != nil && len(m.warnings) > 0 {
				warned = append(warned, path)
			}
		}
		slices.Sort(warned)
		for _, path := range warned {
			warnings = append(warnings, modules[path].warnings...)
		}
	}
	return append(warnings, r.leftovers.warnings()...)
}

// UnitID identifies the content of a file as it now runs, for a warning to be tied to. It is "" if there is no such file.
func (r *Runtime) UnitID(path string) string {
	for _, in := range r.roots {
		if m := in.modules[path]; m != nil && m.unit != nil {
			return m.unit.ID
		}
	}
	return ""
}
