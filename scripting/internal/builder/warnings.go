package builder

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Warnings lists what the project asks for and does not get, in file order. None of it stops a build.
func (b *Builder) Warnings() diag.List {
	warnings := slices.Clone(b.configs.warnings)
	for _, file := range b.sources {
		warnings = append(warnings, file.warnings...)
	}
	for name, built := range b.resolver.packages {
		if len(built.warnings) > 0 && (b.code == nil || b.code.Units[b.shown(name)] != nil) {
			warnings = append(warnings, built.warnings...)
		}
	}
	slices.SortFunc(warnings, func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.CompactFunc(warnings, func(a, b *diag.Diagnostic) bool { return a.Place == b.Place && a.Message == b.Message })
}

// tsconfigs is what the tsconfig files of the project's TypeScript were found to say.
type tsconfigs struct {
	stale    bool            // the set of source files may have changed
	read     map[string]bool // by name, with the files that they extend
	warnings diag.List
}

// overridden gives the options that pinnedConfig sets: the value that is ignored, and what happens instead.
var overridden = map[string]struct{ ignored, instead string }{
	"experimentalDecorators":  {"true", "decorators always follow the standard, and get (value, context)"},
	"useDefineForClassFields": {"false", "class fields always follow the standard, so one with no initializer is set to undefined; write `declare` before a field that only gives a type"},
}

func (b *Builder) checkConfigs(hints []string) {
	c := &b.configs
	if !c.stale && !slices.ContainsFunc(hints, func(hint string) bool { return c.read[hint] }) {
		return
	}
	*c = tsconfigs{read: map[string]bool{}}
	dirs, nearest := map[string]bool{}, map[string]bool{}
	for name := range b.sources {
		if !isJavaScript(name) && path.Ext(name) != ".json" {
			dirs[path.Dir(name)] = true
		}
	}
	for dir := range dirs {
		nearest[b.findUp(dir, "tsconfig.json")] = true
	}
	delete(nearest, "")
	for name := range nearest {
		for warning := range maps.Values(b.readConfig(name, nil)) {
			if warning != nil {
				c.warnings = append(c.warnings, warning)
			}
		}
	}
}

// findUp gives the name of the first file that some paths lead to, from a folder or the closest one above it. It gives "" if there is none.
func (b *Builder) findUp(dir string, paths ...string) string {
	for {
		for _, each := range paths {
			if name := path.Join(dir, each); b.exists(name) {
				return name
			}
		}
		full := b.resolver.fullPath(dir)
		if filepath.Dir(full) == full {
			return ""
		}
		dir = path.Join(dir, "..")
	}
}

// readConfig gives the overridden options that a tsconfig sets or inherits. One that is set to the value in force has no warning.
func (b *Builder) readConfig(name string, extending []string) map[string]*diag.Diagnostic {
	b.configs.read[name] = true
	content, err := b.content(name)
	if os.IsNotExist(err) || err == nil && strings.TrimSpace(content) == "" || slices.Contains(extending, name) {
		return nil
	}
	var root *jsonc.Node
	if err == nil {
		root, err = jsonc.Parse(b.shown(name), []byte(content))
	}
	if err != nil {
		problem := diag.From(err)[0]
		at := cmp.Or(problem.Place, diag.Place{File: b.shown(name)})
		return map[string]*diag.Diagnostic{name: diag.Warnf(at, "its options cannot be checked: %s", problem.Message)}
	}
	options := map[string]*diag.Diagnostic{}
	if extends := root.Get("extends"); extends != nil {
		for _, base := range append([]*jsonc.Node{extends}, extends.Items...) {
			if base.Kind == jsonc.String {
				if found := b.findConfig(path.Dir(name), base.Text); found != "" { // tsc reports one that is missing
					maps.Copy(options, b.readConfig(found, append(extending, name)))
				}
			}
		}
	}
	for option, rule := range overridden {
		switch value := root.Get("compilerOptions").Get(option); {
		case value == nil:
		case value.Kind == jsonc.Bool && value.Text == rule.ignored:
			warning := diag.Warnf(value.Place(b.shown(name)), "%q: %s has no effect: %s", option, rule.ignored, rule.instead)
			warning.Source = diag.LineOf(content, warning.Line)
			options[option] = warning
		default:
			options[option] = nil
		}
	}
	return options
}

// findConfig gives the name of the file that an `extends` means, or "".
func (b *Builder) findConfig(dir, specifier string) string {
	if filepath.IsAbs(specifier) {
		dir, specifier = ".", "./"+b.resolver.relative(specifier)
	}
	if strings.HasPrefix(specifier, ".") {
		name := path.Join(dir, specifier)
		if !b.exists(name) {
			name += ".json"
		}
		return name
	}
	if name := b.resolver.ask(dir, specifier, forAnywhere); path.Ext(name) == ".json" { // it knows a package's exports
		return name
	}
	stem := path.Join("node_modules", specifier)
	if manifest := b.findUp(dir, stem+"/package.json"); manifest != "" {
		content, _ := b.content(manifest)
		root, _ := jsonc.Parse(manifest, []byte(content)) // one that cannot be read names no file
		if field := root.Get("tsconfig"); field != nil {
			return path.Join(path.Dir(manifest), field.Text)
		}
	}
	return b.findUp(dir, stem+".json", stem+"/tsconfig.json")
}
