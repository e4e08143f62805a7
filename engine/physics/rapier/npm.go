package rapier

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// The version is exact because the wasm's exports are not a stable interface.
const (
	packageName    = "@dimforge/rapier3d-deterministic-compat"
	packageVersion = "0.21.0"
	installCommand = "npm install " + packageName + "@" + packageVersion
)

// npmPackage is an installed copy of Rapier.
type npmPackage struct {
	root string // the folder that holds node_modules
	wasm []byte
}

func (p npmPackage) dir() string { return filepath.Join(p.root, "node_modules", packageName) }

// damaged asks for the folder to be deleted, since npm does not repair what is there.
func (p npmPackage) damaged(cause error) error {
	return fmt.Errorf("cannot load Rapier: %w\ndelete %s, then in %s run: %s", cause, p.dir(), p.root, installCommand)
}

// findPackage searches upwards as Node does, so the nearest copy is the one that counts.
func findPackage(projectDir string) (npmPackage, error) {
	start, err := filepath.Abs(projectDir)
	if err != nil {
		return npmPackage{}, fmt.Errorf("cannot look for Rapier in %s: %w", projectDir, err)
	}
	for p := (npmPackage{root: start}); ; p.root = filepath.Dir(p.root) {
		manifest, err := os.ReadFile(filepath.Join(p.dir(), "package.json"))
		switch {
		case err == nil:
			return p.read(manifest)
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR):
			return p, p.damaged(err)
		case p.root == filepath.Dir(p.root):
			return p, fmt.Errorf("the Rapier package is not installed; in %s run: %s", start, installCommand)
		}
	}
}

func (p npmPackage) read(manifest []byte) (npmPackage, error) {
	var found struct{ Version string }
	err := json.Unmarshal(bytes.TrimPrefix(manifest, []byte("\uFEFF")), &found)
	if err != nil {
		return p, p.damaged(fmt.Errorf("package.json: %w", err))
	}
	if found.Version != packageVersion {
		return p, fmt.Errorf("the Rapier package is version %q, but %s is needed; in %s run: %s",
			found.Version, packageVersion, p.root, installCommand)
	}
	p.wasm, err = os.ReadFile(filepath.Join(p.dir(), "dist", "rapier_wasm3d_bg.wasm"))
	if err != nil {
		return p, p.damaged(err)
	}
	return p, nil
}
