package jsonc

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/filbert/filbert/storage/diag"
)

var (
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})( |$)`)
	leadingWord    = regexp.MustCompile(`^[\pL\pN_$+.-]{1,40}`)
	goodString     = regexp.MustCompile(`^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*`)
)

// syntaxError finds the first mistake in a file that has one, and says what a
// person should mend. hujson gives its place and its state only as text.
func (p *parser) syntaxError() *diag.Diagnostic {
	if marker := conflictMarker.FindStringIndex(p.content); marker != nil {
		return p.fail(marker[0], "the file holds a git conflict marker; finish the merge")
	}
	_, err := hujson.Parse(p.wholeFile())
	var line, column int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); scanErr != nil {
		return p.fail(0, "%v", err)
	}
	at := 0
	for range line - 1 {
		at += strings.IndexByte(p.content[at:], '\n') + 1
	}
	at += column - 1
	if line > p.lineAt(len(p.content)) || at >= len(p.content) {
		return p.explainEnd(err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return p.fail(at, "this comment is never closed with */")
	}
	return p.explainToken(at, errors.Unwrap(err).Error())
}

// explainEnd is for a file that stops too soon.
func (p *parser) explainEnd(err error) *diag.Diagnostic {
	if strings.Contains(err.Error(), "parsing string") {
		return p.explainString(lastOpeningQuote(p.content))
	}
	open := openBrackets(p.wholeFile(), 0)
	if len(open) == 0 {
		return p.fail(0, "the file is empty: it holds no JSON value")
	}
	last := open[len(open)-1]
	return p.fail(len(strings.TrimRight(p.content, " \t\n")),
		"the file ends before the %q on line %d is closed", p.content[last:last+1], p.lineAt(last))
}

func lastOpeningQuote(content string) int {
	for {
		at := strings.LastIndexByte(content, '"')
		content = strings.TrimRight(content[:max(at, 0)], `\`)
		if at <= 0 || (at-len(content))%2 == 0 {
			return max(at, 0)
		}
	}
}

func (p *parser) explainString(start int) *diag.Diagnostic {
	at := start + len(goodString.FindString(p.content[start:]))
	switch {
	case at == len(p.content) || p.content[at] == '\n':
		return p.fail(start, `this string has no closing " on its line`)
	case p.content[at] == '\\':
		return p.fail(at, `a backslash in a string starts an escape such as \n; for a path, write / or \\`)
	}
	return p.fail(at, "a string cannot hold the control character %+q; write it as an escape", p.content[at])
}

func (p *parser) explainToken(at int, cause string) *diag.Diagnostic {
	r, _ := utf8.DecodeRuneInString(p.content[at:])
	word := leadingWord.FindString(p.content[at:])
	badLiteral := strings.HasPrefix(cause, "invalid literal")
	switch {
	case badLiteral && r == '"':
		return p.explainString(at)
	case strings.ContainsRune("“”„‘’«»", r):
		return p.fail(at, `%c is a curly quote; JSON needs straight double quotes (")`, r)
	case strings.HasPrefix(p.content[at:], "```"):
		return p.fail(at, "this line is a Markdown code fence, not JSON; delete it")
	case r == '\'' || r == '`':
		return p.fail(at, `JSON needs double quotes ("), not single quotes (%c)`, r)
	case r == '#':
		return p.fail(at, "a comment starts with //, not #")
	case unicode.IsSpace(r) || !unicode.IsGraphic(r):
		return p.fail(at, "the invisible character %U is not allowed here; delete it", r)
	case badLiteral, word != "" && strings.Contains(cause, "at start of"):
		return p.explainWord(at, word, strings.HasSuffix(cause, "object name"))
	case strings.HasSuffix(cause, "top-level value"):
		return p.fail(at, "unexpected %q after the end of the document", string(r))
	case strings.HasSuffix(cause, "after object name"):
		return p.fail(at, "missing colon after the key")
	case strings.HasSuffix(cause, "object name"):
		return p.fail(at, "want a key in double quotes, got %q", string(r))
	case strings.Contains(cause, "at start of value"):
		return p.fail(at, "missing value or key before %q", string(r))
	case r == '}' || r == ']':
		open := openBrackets([]byte(p.content[:at]), 0)
		last := open[len(open)-1]
		return p.fail(at, "%q does not close the %q on line %d", string(r), p.content[last:last+1], p.lineAt(last))
	case word != "" || strings.ContainsRune(`"[{`, r):
		return p.fail(at, "missing comma before this")
	}
	return p.fail(at, "want a comma or a closing bracket, got %q", string(r))
}

func (p *parser) explainWord(at int, word string, isKey bool) *diag.Diagnostic {
	rest := strings.TrimLeft(p.content[at+len(word):], " \t")
	switch {
	case strings.HasPrefix(rest, ":"):
		return p.fail(at, "the key %s needs double quotes", word)
	case isKey:
		return p.fail(at, "want a key in double quotes, got %s", word)
	case word == "NaN" || word == "Infinity" || word == "-Infinity":
		return p.fail(at, "JSON has no number %s; write it as the string %q", word, word)
	case strings.ContainsAny(word[:1], "+-.0123456789"):
		return p.fail(at, "%s is not a JSON number; write one like 12, -0.5 or 1e3", word)
	}
	return p.fail(at, "%s is not a JSON value; text needs double quotes", word).Suggest(word, []string{"true", "false", "null"})
}
