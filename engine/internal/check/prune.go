package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/filbert/filbert/engine/internal/authoring"
	"github.com/filbert/filbert/engine/internal/project"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// Prune removes from the files each value whose script has no field for it, and says what it removed.
func Prune(disk project.Disk, engine Engine, files []string) (removed diag.List, err error) {
	c := checkAll(disk, engine, files)
	if !c.complete {
		return nil, errors.New("nothing is pruned while the scripts have errors")
	}
	byFile := map[string][]storage.Orphan{}
	for _, orphan := range c.prunable {
		byFile[orphan.File] = append(byFile[orphan.File], orphan)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var notes diag.List
		_, _, err := authoring.Rewrite(disk, file, func(root *jsonc.Node) error {
			for _, orphan := range byFile[file] {
				if removeValue(root, orphan.Name, orphan.Data) {
					message := fmt.Sprintf("removed %q: %s", orphan.Name, orphan.Data)
					notes = append(notes, &diag.Diagnostic{Severity: diag.Info, Place: orphan.Problem.Place, Message: message})
				}
			}
			return nil
		})
		if err != nil {
			return removed, err
		}
		removed = append(removed, notes...)
	}
	return removed, nil
}

// removeValue finds a value by its place in the file, which tells it from its like on other entities.
func removeValue(node *jsonc.Node, key string, value *jsonc.Node) bool {
	if held := node.Get(key); held != nil && held.Place("") == value.Place("") && held.Equal(value) {
		node.DeleteLeavingComments(key)
		return true
	}
	for _, item := range node.Items {
		if removeValue(item, key, value) {
			return true
		}
	}
	return false
}
