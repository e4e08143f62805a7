package web

import (
	"bytes"
	"embed"
	"net/http"
	"path"
)

//go:embed page
var sources embed.FS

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
		content, err := compile(entry)
		if err != nil {
			return nil, err
		}
		files["/"+name] = pageFile{name, content}
	}
	return files, nil
}
