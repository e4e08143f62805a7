package authoring_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/filbert/filbert/storage/jsonc"
)

func TestRewritesAtOnceLoseNothing(t *testing.T) {
	const writers = 12
	f := newFolder(t, sceneOf(""))
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			err := f.Rewrite(sceneFile, func(root *jsonc.Node) error {
				entity := jsonc.NewObject()
				entity.Set("id", jsonc.NewString(fmt.Sprint("e", i)))
				root.Get("entities").Append(entity)
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if scene := f.scene(); strings.Count(scene, `"id"`) != writers {
		t.Errorf("of %d entities, the scene has:\n%s", writers, scene)
	}
	if entries, _ := os.ReadDir(f.disk.Dir); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}
