package tools

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage"
)

const bundleSuffix = ".filbert"

type buildCommand struct {
	Dir    string `arg:"" help:"The project's folder."`
	Output string `short:"o" placeholder:"FILE" help:"Where to write the bundle. The default is the folder's name and .filbert, here."`
}

func (c *buildCommand) Run(t *terminal, h *host) error {
	options, err := h.optionsFor(c.Dir, nil, "")
	if err != nil {
		return err
	}
	options.CacheDir = "off" // what is shipped is made from the sources alone
	scripts, err := scripting.New(options)
	if err != nil {
		return err
	}
	defer scripts.Close()
	for _, warning := range scripts.Warnings() {
		t.report(warning)
	}
	packed, err := scripts.Pack()
	if err != nil {
		return err
	}
	for _, warning := range scripts.Check() { // Pack has refused any error
		t.report(warning)
	}
	output := cmp.Or(c.Output, projectName(c.Dir)+bundleSuffix)
	if info, err := os.Stat(output); err == nil && info.Size() > 0 && !strings.HasSuffix(output, bundleSuffix) {
		if _, err := openBundle(output); err != nil {
			return fmt.Errorf("%s is not a bundle, so it is left alone; choose another name", output)
		}
	}
	if err := storage.WriteFile(output, packed); err != nil {
		return err
	}
	t.note(fmt.Sprintf("built %s (%d bytes)", output, len(packed)))
	return nil
}

func openBundle(path string) (*scripting.Bundle, error) {
	return scripting.OpenBundle(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// useBundle changes the options of a project whose "folder" is a file. Its saves go beside it.
func useBundle(options *scripting.Options, world *scripting.WorldOptions) (err error) {
	path := options.Dir
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // scripting.New says what is wrong with a folder
	}
	options.Dir, world.SaveDir = "", filepath.Join(filepath.Dir(path), ".saves", filepath.Base(path))
	options.Bundle, err = openBundle(path)
	return err
}
