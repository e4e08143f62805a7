package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/filbert/filbert/scripting"
)

// playFileDirection follows a direction that changes or looks at the project's files.
func (p *player) playFileDirection(direction, rest string) {
	switch direction {
	case "cast":
		p.cast(strings.Fields(rest))
	case "swap":
		file, texts := p.fileAndTexts(rest, 2)
		p.swap(file, texts[0], texts[1])
	case "move":
		from, to := p.twoFiles(rest)
		p.write(to, p.read(from))
		p.check(os.Remove(p.path(from)))
	case "drop":
		p.check(os.Remove(p.path(strings.TrimSpace(rest))))
	case "same":
		first, second := p.twoFiles(rest)
		if a, b := p.read(first), p.read(second); a != b {
			p.fail("the files differ:\n%s\n%s", a, b)
		}
	case "has", "lacks":
		file, texts := p.fileAndTexts(rest, 1)
		if content := p.read(file); strings.Contains(content, texts[0]) != (direction == "has") {
			p.fail("%s %s does not hold of:\n%s", direction, rest, content)
		}
	default:
		p.fail("unknown direction %q", direction)
	}
}

func (p *player) twoFiles(rest string) (first, second string) {
	names := strings.Fields(rest)
	if len(names) != 2 {
		p.fail("want two files, got %q", rest)
	}
	return names[0], names[1]
}

// fileAndTexts reads a file's name and then count texts, each between backquotes.
func (p *player) fileAndTexts(rest string, count int) (file string, texts []string) {
	pieces := strings.Split(rest, "`")
	if len(pieces) != 2*count+1 {
		p.fail("want a file and %d text(s) in backquotes, got %q", count, rest)
	}
	for i := 1; i < len(pieces); i += 2 {
		texts = append(texts, pieces[i])
	}
	return strings.TrimSpace(pieces[0]), texts
}

func (p *player) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *player) read(name string) string {
	content, err := os.ReadFile(p.path(name))
	p.check(err)
	return string(content)
}

func (p *player) write(name, content string) {
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *player) swap(file, old, edited string) {
	content := p.read(file)
	if !strings.Contains(content, old) {
		p.fail("%s has no %q", file, old)
	}
	p.write(file, strings.ReplaceAll(content, old, edited))
}

func (p *player) cast(members []string) {
	var entities []string
	for _, member := range members {
		name, types, _ := strings.Cut(member, ":")
		var scripts []string
		for script := range strings.FieldsFuncSeq(types, func(r rune) bool { return r == ',' }) {
			scripts = append(scripts, fmt.Sprintf(`{ "type": %q }`, script))
		}
		entities = append(entities, fmt.Sprintf(`{ "id": %q, "scripts": [%s] }`, name, strings.Join(scripts, ", ")))
	}
	p.write(scripting.DefaultScene, `{ "entities": [`+strings.Join(entities, ",\n")+"] }\n")
}
