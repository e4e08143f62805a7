package web

import (
	"bytes"
	"embed"
	"fmt"
	"net/http"
	"path"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed page
var sources embed.FS

var loaders = map[string]api.Loader{".ts": api.LoaderTS, ".css": api.LoaderCSS, ".glsl": api.LoaderText}

// The system's table is not used, because Windows machines often have a wrong one.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
}

// pageFile is one file of the bundled page.
type pageFile struct {
	name    string
	content []byte
}

func (f pageFile) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", contentTypes[path.Ext(f.name)])
	_, _ = w.Write(f.content) // the browser has gone
}

// bundle builds the page from its embedded sources, and gives its files by route.
func bundle(token string) (map[string]pageFile, error) {
	files := map[string]pageFile{}
	for route, name := range map[string]string{"/{$}": "index.html", "/logo.svg": "logo.svg"} {
		content, err := sources.ReadFile("page/" + name)
		if err != nil {
			return nil, err
		}
		files[route] = pageFile{name, bytes.ReplaceAll(content, []byte("TOKEN"), []byte(token))}
	}
	for name, entry := range map[string]string{"main.js": "page/main.ts", "main.css": "page/main.css"} {
		result := api.Build(api.BuildOptions{
			EntryPoints: []string{entry},
			Bundle:      true,
			Format:      api.FormatESModule,
			Target:      api.ES2022,
			TsconfigRaw: "{}",
			Plugins:     []api.Plugin{{Name: "embedded", Setup: readEmbedded}},
		})
		if len(result.Errors) > 0 {
			return nil, fmt.Errorf("cannot build the page: %s", api.FormatMessages(result.Errors, api.FormatMessagesOptions{})[0])
		}
		files["/"+name] = pageFile{name, result.OutputFiles[0].Contents}
	}
	return files, nil
}

func readEmbedded(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		file := path.Join(path.Dir(args.Importer), args.Path)
		if path.Ext(file) == "" {
			file += ".ts"
		}
		return api.OnResolveResult{Path: file, Namespace: "embedded"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		content, err := sources.ReadFile(args.Path)
		return api.OnLoadResult{Contents: new(string(content)), Loader: loaders[path.Ext(args.Path)]}, err
	})
}
