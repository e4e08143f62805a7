package project

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/filbert/filbert/storage/text"
)

// Saved reads a script as it is now, whether or not that has been built. Its path is as diagnostics have it.
func (p *Project) Saved(path string) (content string, ok bool) {
	for _, r := range slices.Backward(p.Roots) {
		name, isUnder := strings.CutPrefix(path, r.Name+"/")
		if r.files == nil || !isUnder && r.Name != "" {
			continue
		}
		if data, err := fs.ReadFile(r.files, name); err == nil {
			content, err = text.Decode(path, data)
			return content, err == nil
		}
	}
	return "", false
}
