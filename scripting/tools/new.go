package tools

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// templates holds the projects that `new` makes, and in "common" the files that all of them get.
// A leading underscore hides a file from this repository's own tools.
//
//go:embed all:templates
var templates embed.FS

// launchFile is the editor's, and a folder may well have one before it has a game.
const launchFile = ".vscode/launch.json"

type newCommand struct {
	Dir  string `arg:"" help:"The folder to make the project in."`
	Flat bool   `name:"2d" help:"Make a 2D game, with sprites and a title screen."`
}

func (c *newCommand) Run(t *terminal, h *host) error {
	kind := "3d"
	if c.Flat {
		kind = "2d"
	}
	files, err := templateFiles("common", kind)
	if err != nil {
		return err
	}
	if exists(filepath.Join(c.Dir, launchFile)) {
		delete(files, launchFile)
		t.note(fmt.Sprintf("%s is left as it is, so it has no configuration for the debugger", launchFile))
	}
	names := slices.Sorted(maps.Keys(files))
	var taken []string
	for _, name := range append([]string{typesFolder}, names...) {
		if _, err := os.Lstat(filepath.Join(c.Dir, name)); err == nil {
			taken = append(taken, name)
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s already has %s, so nothing was written; choose another folder", c.Dir, strings.Join(taken, ", "))
	}
	for _, name := range names {
		if err := writeNewFile(filepath.Join(c.Dir, name), files[name]); err != nil {
			return err
		}
	}
	if _, err := (&typesCommand{projectFlags: projectFlags{Dir: c.Dir}}).writeTypes(h); err != nil {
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

// templateFiles gives the files of some templates, by the names that they get in a project.
func templateFiles(kinds ...string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, kind := range kinds {
		folder := "templates/" + kind
		err = errors.Join(err, fs.WalkDir(templates, folder, func(source string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			name := strings.TrimPrefix(strings.TrimPrefix(source, folder+"/"), "_")
			data, err := templates.ReadFile(source)
			if stem, isImage := strings.CutSuffix(name, ".pixels"); isImage && err == nil {
				name = stem + ".png"
				data, err = pixelsToPNG(string(data))
			}
			files[name] = data
			return err
		}))
	}
	return files, err
}

// writeNewFile fails rather than replace a file.
func writeNewFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
