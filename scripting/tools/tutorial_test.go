package tools

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var namedBlock = regexp.MustCompile("(?ms)^```(?:ts|json) *(\\S*)\r?\n(.*?)^```")

// TestFirstGameTutorial saves each code block under the name on its fence, as a reader would.
func TestFirstGameTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/first-game.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := newProject(t)
	for _, block := range namedBlock.FindAllStringSubmatch(string(page), -1) {
		name, content := block[1], block[2]
		if scene, err := os.ReadFile(filepath.Join(dir, name)); err == nil && name == "main.scene.json" {
			content = strings.Replace(string(scene), `"entities": [`, `"entities": [`+content+",", 1)
		}
		putFile(t, dir, name, content)
	}
	if output := sandbox(t, "test", dir); !strings.Contains(output, "2 passed") {
		t.Error(output)
	}
	sandbox(t, "check", dir)
	t.Run("types", func(t *testing.T) {
		installTSC(t, dir)
		if output := sandbox(t, "check", dir); output != "No problems.\n" {
			t.Error(output)
		}
	})
}
