// Package registered tells from generated typings what the program that wrote them had registered.
package registered

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
)

var (
	// call is a member of InternalCalls, which the typings of every release have.
	call   = regexp.MustCompile(`(?m)^    ([A-Z][A-Za-z0-9]*_[A-Z][A-Za-z0-9]*)[(<]`)
	native = regexp.MustCompile(`(?m)^// Registered in Go: ([^\r\n]+)`)
)

// Comment gives the lines that end the typings. They name the behaviours and components, since a behaviour has no declaration.
func Comment(natives *engine.Registry) string {
	var lines strings.Builder
	for _, name := range natives.BehaviorNames() {
		fmt.Fprintf(&lines, "// Registered in Go: behaviour %q\n", name)
	}
	for _, schema := range natives.Components() {
		fmt.Fprintf(&lines, "// Registered in Go: component %q\n", schema.Name)
	}
	return lines.String()
}

// Lost lists what old typings have and fresh ones lack, as in `call Weather_Wind` and `behaviour "Spinner"`.
func Lost(old, fresh string) []string {
	kept := namesIn(fresh)
	return slices.DeleteFunc(namesIn(old), func(name string) bool { return slices.Contains(kept, name) })
}

func namesIn(typings string) (names []string) {
	for _, match := range call.FindAllStringSubmatch(typings, -1) {
		names = append(names, "call "+match[1])
	}
	for _, match := range native.FindAllStringSubmatch(typings, -1) {
		names = append(names, match[1])
	}
	return names
}
