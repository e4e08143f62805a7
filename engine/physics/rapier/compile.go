package rapier

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
)

// compile treats the cache as a mere saving: no trouble with it is an error.
func compile(wasm []byte, options Options) (*Library, error) {
	dir := cacheDir(options.CacheDir, wasm)
	cache := openCache(dir)
	if cache != nil && isFilled(dir) {
		if library, err := build(wasm, cache); err == nil {
			return library, nil
		}
		_ = os.RemoveAll(dir) // wazero would trip over the damaged entry for ever
		cache = openCache(dir)
	}
	if cache != nil && !isWritable(dir) {
		_ = cache.Close(context.Background())
		cache = nil
	}
	if options.Notify != nil {
		note := "later runs will use the cached result"
		if cache == nil {
			note = "there is no writable cache folder, so every run will"
		}
		options.Notify("Compiling Rapier, which takes a few seconds; " + note + ".")
	}
	library, err := build(wasm, cache)
	if err != nil && cache != nil {
		return build(wasm, nil) // the disk may be full
	}
	return library, err
}

// cacheDir gives this wasm a folder of its own, or "" if there is nowhere.
func cacheDir(root string, wasm []byte) string {
	if root == "" {
		userDir, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		root = filepath.Join(userDir, "filbert", "rapier")
	}
	digest := sha256.Sum256(wasm)
	return filepath.Join(root, fmt.Sprintf("%s-%x", packageVersion, digest[:8]))
}

func openCache(dir string) wazero.CompilationCache {
	if dir == "" {
		return nil
	}
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil
	}
	return cache
}

// isFilled says whether an opened cache has the code. Opening makes a subfolder
// for the running version of wazero, so an empty one means that it has not.
func isFilled(dir string) bool {
	versions, _ := os.ReadDir(dir)
	for _, version := range versions {
		entries, _ := os.ReadDir(filepath.Join(dir, version.Name()))
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".tmp") })
		if version.IsDir() && len(entries) == 0 {
			return false
		}
	}
	return len(versions) > 0
}

func isWritable(dir string) bool {
	probe, err := os.CreateTemp(dir, "*.tmp")
	return err == nil && errors.Join(probe.Close(), os.Remove(probe.Name())) == nil
}

// build takes over the cache, which may be nil.
func build(wasm []byte, cache wazero.CompilationCache) (*Library, error) {
	config := wazero.NewRuntimeConfig()
	if cache != nil {
		config = config.WithCompilationCache(cache)
	}
	ctx := context.Background()
	library := &Library{runtime: wazero.NewRuntimeWithConfig(ctx, config), cache: cache}
	var err error
	library.module, err = library.runtime.CompileModule(ctx, wasm)
	if err == nil {
		err = provideImports(ctx, library.runtime, library.module)
	}
	if err != nil {
		return nil, errors.Join(err, library.Close())
	}
	return library, nil
}
