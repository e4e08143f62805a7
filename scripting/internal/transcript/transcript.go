// Package transcript plays tests that are written as console sessions. Only tests import it.
//
// A transcript is a text archive: the session, and then the project's files.
//
//	cast A:Counter
//	open
//	> .step 2
//	swap counter.ts `+= 1` `+= 10`
//	> .reload
//	? counter.ts
//	> .step
//	> $("A").n
//	= 12
//	-- counter.ts --
//	export class Counter extends Script { n = 0; onUpdate() { this.n += 1; } }
//
// Each line of the session is a direction:
//
//	# TEXT                  a comment
//	cast A:Foo,Bar B        write main.scene.json with these entities and scripts
//	open [KEY=VALUE]...     start a fresh engine and Play; keys are scene, seed, budget and mod
//	> LINE                  type a line
//	= TEXT                  the next line of output; all output must be listed
//	= $name                 any line, but the same one wherever the name is used, and under no other name
//	? REGEXP                the reports since the last open or > match; an error must be matched so
//	?! REGEXP               they do not match
//	swap FILE `OLD` `NEW`   edit a file
//	move FROM TO            rename a file
//	drop FILE               delete a file
//	same FILE FILE          the files have the same bytes
//	has FILE `TEXT`         the file holds the text
//	lacks FILE `TEXT`       it does not
//
// A .ts file that does not mention "filbert" imports what it uses of it, on its first line.
//
// This package imports scripting, so a package that scripting imports calls [Run] from its external (_test) package.
package transcript

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Run plays every *.txtar file in and below dir, in parallel.
// Each is a subtest named by its path there, as in -run Transcripts/reload/enums.
func Run(t *testing.T, dir string) {
	t.Helper()
	found := false
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if name, isArchive := strings.CutSuffix(path, ".txtar"); isArchive {
			found = true
			for _, debugging := range debuggersFor(name) {
				t.Run(strings.TrimSpace(name+" "+debugging), func(t *testing.T) {
					t.Parallel()
					playFile(t, filepath.Join(dir, path), debugging)
				})
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if !found {
		t.Fatalf("there is no transcript in %s", dir)
	}
}

func playFile(t testing.TB, path, debugging string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := &player{t: t, dir: t.TempDir(), at: path, debugging: debugging, names: map[string]string{}}
	defer p.close()
	for _, file := range archive.Files {
		p.write(file.Name, withImports(file.Name, string(file.Data)))
	}
	for i, line := range strings.Split(string(archive.Comment), "\n") {
		p.at = fmt.Sprintf("%s:%d", path, i+1)
		p.play(line)
	}
	p.requireAllSeen()
}

var apiNames = regexp.MustCompile(`\b(Script|field|transient|Entity|Vec[234]|Quat|Color|Scene|Time|Input|Physics|Random|Save|Audio|Draw|Assets|Cancelled|onUnload)\b`)

// withImports adds no line, so that the positions in reports are those of the archive's file.
func withImports(name, source string) string {
	used := slices.Compact(slices.Sorted(slices.Values(apiNames.FindAllString(source, -1))))
	if !strings.HasSuffix(name, ".ts") || strings.Contains(source, `"filbert"`) || len(used) == 0 {
		return source
	}
	return fmt.Sprintf(`import { %s } from "filbert"; %s`, strings.Join(used, ", "), source)
}
