package scenefile

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// CleanPath gives a path as people write it in its plain form, and refuses one outside the project.
func CleanPath(name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(clean) || clean == "." {
		return "", fmt.Errorf("%q is not a path inside the project", name)
	}
	return clean, nil
}
