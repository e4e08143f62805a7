package tools

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// template is the project that `new` makes. A leading underscore hides a file from this repository's own tools.
//
//go:embed all:template
var template embed.FS

type newCommand struct {
	Dir string `arg:"" help:"The folder to make the project in."`
}

func (c *newCommand) Run(t *terminal, h *host) error {
	entries, err := template.ReadDir("template")
	if err != nil {
		return err
	}
	names, taken := []string{typesFolder}, []string{}
	for _, entry := range entries {
		names = append(names, strings.TrimPrefix(entry.Name(), "_"))
	}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(c.Dir, name)); err == nil {
			taken = append(taken, name)
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s already has %s, so nothing was written; choose another folder", c.Dir, strings.Join(taken, ", "))
	}
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := copyTemplate(c.Dir, entry.Name()); err != nil {
			return err
		}
	}
	if _, err := (&projectFlags{Dir: c.Dir}).writeTypes(h); err != nil {
		return err
	}
	t.print(fmt.Sprintf("Made a project in %s. Play it with `%s play %s`, then edit player.ts and save.", c.Dir, h.Name, shellWord(c.Dir)))
	return nil
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

// shellWord writes a path so that it can be pasted into a shell as one argument.
func shellWord(path string) string {
	switch {
	case plainWord.MatchString(filepath.ToSlash(path)):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// copyTemplate fails rather than replace a file.
func copyTemplate(dir, name string) error {
	data, err := template.ReadFile("template/" + name)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, strings.TrimPrefix(name, "_")), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
