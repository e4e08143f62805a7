package builder

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/filbert/filbert/scripting/internal/buildcache"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// beyondGoja is the syntax that goja lacks.
var beyondGoja = map[string]bool{
	"async-generator": false, "for-await": false, "dynamic-import": false, "import-meta": false,
	"regexp-match-indices": false, "regexp-set-notation": false, "hashbang": false,
}

// projectSyntax also lowers every class member, so that all classes reach package unit in one form.
var projectSyntax = func() map[string]bool {
	supported := maps.Clone(beyondGoja)
	for _, feature := range strings.Fields(`field static-field static-blocks private-field private-method private-accessor
		private-static-field private-static-method private-static-accessor private-brand-check`) {
		supported["class-"+feature] = false
	}
	return supported
}()

// bigIntSyntax also lowers **, which no interrupt can stop on BigInts, to a call that checks their size.
var bigIntSyntax = func() map[string]bool {
	supported := maps.Clone(projectSyntax)
	supported["exponent-operator"] = false
	return supported
}()

const (
	plainPower   = "var __pow = Math.pow;"
	checkedPower = `var __pow = BigInt[Symbol.for("filbert.power")];`
)

var defines = map[string]string{"process.env.NODE_ENV": `"production"`}

// pinnedConfig stands in for any tsconfig, which would change how fields and decorators work.
const pinnedConfig = `{"compilerOptions":{"useDefineForClassFields":true,"experimentalDecorators":false}}`

var (
	abstractClasses = regexp.MustCompile(`\babstract\s+class\s+([\pL_$][\pL\pN_$]*)`)
	bigInts         = regexp.MustCompile(`\b(?:\d\w*n|BigInt|bigint)\b`)
	words           = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
)

// Transform builds one project file, with its imports left as they are written.
func Transform(name, content string) (unit.Data, diag.List) { return transform(name, content, nil) }

func transform(name, content string, cache *buildcache.Cache) (unit.Data, diag.List) {
	data := unit.Data{Path: name, Dialect: unit.Dialect, Source: content}
	if strings.HasSuffix(name, ".json") {
		var err error
		if content, err = jsonModule(name, content); err != nil {
			return data, diag.From(err)
		}
	}
	if problem := checkNesting(name, content); problem != nil {
		return data, diag.List{problem}
	}
	key := projectKey(name, content)
	result, found := cache.Get(key)
	if !found {
		var problem *diag.Diagnostic
		if result, problem = toCommonJS(name, content); problem != nil {
			return data, diag.List{problem}
		}
		cache.Put(key, result)
	}
	data.Code, data.Map = result.Code, result.Map
	if strings.Contains(content, "abstract") { // the search is slow
		for _, match := range abstractClasses.FindAllStringSubmatch(content, -1) {
			data.Own = append(data.Own, unit.AbstractPrefix+match[1])
		}
	}
	slices.Sort(data.Own)
	data.Own = slices.Compact(data.Own)
	return data, nil
}

// toCommonJS reads nothing but its arguments, not even a tsconfig. The cache relies on that.
func toCommonJS(name, content string) (buildcache.Result, *diag.Diagnostic) {
	syntax := projectSyntax
	if strings.Contains(content, "**") && bigInts.MatchString(content) {
		syntax = bigIntSyntax
	}
	result := api.Transform(content, api.TransformOptions{
		Sourcefile: path.Base(name), Loader: loaderFor(name), Format: api.FormatCommonJS, Target: api.ES2022,
		Supported: syntax, KeepNames: true, Define: defines, TsconfigRaw: pinnedConfig,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, LegalComments: api.LegalCommentsNone,
		LogOverride: map[string]api.LogLevel{"assign-to-constant": api.LogLevelError, "assign-to-import": api.LogLevelError},
	})
	if len(result.Errors) > 0 {
		problem := fromMessage(result.Errors[0]) // the later ones mostly follow from it
		problem.File = name
		return buildcache.Result{}, problem
	}
	return buildcache.Result{Code: strings.Replace(string(result.Code), plainPower, checkedPower, 1), Map: string(result.Map)}, nil
}

// maxNesting is far beyond real code. The parsers recurse, and millions of open brackets would end the process.
const maxNesting = 5000

func checkNesting(name, content string) *diag.Diagnostic {
	depth, line := 0, 1
	for i := range len(content) {
		switch content[i] {
		case '\n':
			line++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		case '(', '[', '{':
			if depth++; depth > maxNesting {
				return diag.Errorf(diag.Place{File: name, Line: line}, "brackets are nested deeper than the limit of %d", maxNesting)
			}
		}
	}
	return nil
}

// jsonModule makes a module of a JSON file, so that an edit to it merges like any other default.
func jsonModule(name, content string) (string, error) {
	root, err := jsonc.Parse(name, []byte(content))
	if err != nil {
		return "", err
	}
	var module strings.Builder
	fmt.Fprintf(&module, "const data = JSON.parse(%s);\nexport default data;\n", jsonc.NewString(root.String()))
	for _, key := range root.Keys {
		if key != "default" && key != "" && words.FindString(key) == key && len(root.Keys) < 1000 {
			fmt.Fprintf(&module, "const member_%s = data[%s];\nexport { member_%[1]s as %[1]s };\n", key, strconv.Quote(key))
		}
	}
	return module.String(), nil
}

const awaitOutsideAsync = "await works only inside an async function; use an async hook or this.start"

func fromMessage(message api.Message) *diag.Diagnostic {
	problem := &diag.Diagnostic{Severity: diag.Error, Message: message.Text}
	if at := message.Location; at != nil {
		column := utf8.RuneCountInString(at.LineText[:min(at.Column, len(at.LineText))]) + 1
		problem.Place, problem.Source = diag.Place{File: at.File, Line: at.Line, Column: column}, at.LineText
	}
	for _, note := range message.Notes {
		if note.Location != nil {
			problem.Notes = append(problem.Notes, fmt.Sprintf("%s line %d", strings.TrimSuffix(note.Text, ":"), note.Location.Line))
		}
	}
	if strings.HasPrefix(message.Text, "Top-level await") {
		problem.Message = awaitOutsideAsync
	}
	return problem
}
