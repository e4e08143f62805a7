package web

import (
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
)

var assetExtensions = []string{".png", ".wav", ".mp3", ".ogg", ".oga", ".opus", ".flac", ".m4a", ".aac", ".webm"}

// Serves reports whether a file is of a kind that the page can ask for.
func Serves(name string) bool {
	return slices.Contains(assetExtensions, strings.ToLower(path.Ext(name)))
}

// assetFiles serves a project's images and sounds, which are all that the page needs of it.
type assetFiles struct{ project fs.FS }

func (s assetFiles) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := path.Clean(r.URL.Query().Get("path"))
	if !fs.ValidPath(name) || strings.Contains(name, `\`) {
		http.Error(w, "the path leads out of the project", http.StatusForbidden)
		return
	}
	if !Serves(name) {
		http.Error(w, "the name of an image or a sound ends in one of "+strings.Join(assetExtensions, " "), http.StatusForbidden)
		return
	}
	// Opening comes second, because opening a named pipe would wait for ever.
	if info, err := fs.Stat(s.project, name); err != nil || !info.Mode().IsRegular() {
		http.Error(w, "the project has no such file", http.StatusNotFound)
		return
	}
	file, err := s.project.Open(name)
	if err != nil {
		http.Error(w, "the file cannot be read", http.StatusNotFound)
		return
	}
	defer func() { _ = file.Close() }()
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = io.Copy(w, file) // the page reports a file that is cut short
}
