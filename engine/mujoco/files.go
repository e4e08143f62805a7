package mujoco

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/filbert/filbert/storage/text"
)

// modelFiles is a model with the files that it names, by path.
type modelFiles struct {
	read    func(name string) ([]byte, error)
	main    string
	folders []string // where the model says that its assets are
	assets  []asset
	content map[string][]byte
}

// asset is a mesh or texture, with the file that names it.
type asset struct{ from, name string }

// gather reads a model, what it includes, and its meshes and textures. MuJoCo is
// handed them in memory, so that they can come from an embedded project or a recording.
func gather(name string, read func(string) ([]byte, error)) (map[string][]byte, error) {
	f := &modelFiles{read: read, main: name, content: map[string][]byte{}}
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	if err := f.scan(name, data); err != nil {
		return nil, err
	}
	// Assets come last, since any of the files may say which folders they are in.
	for _, asset := range f.assets {
		found, data, err := f.find(asset.from, asset.name, f.folders)
		if err != nil {
			return nil, err
		}
		f.content[found] = data
	}
	return f.content, nil
}

// find looks beside the main file and then beside the one that names it, in each of folders first.
func (f *modelFiles) find(from, name string, folders []string) (found string, data []byte, err error) {
	for _, base := range slices.Compact([]string{path.Dir(f.main), path.Dir(from)}) {
		for _, folder := range append(slices.Clip(folders), ".") {
			found = path.Join(base, folder, name)
			data, err = f.read(found)
			if err == nil {
				return found, data, nil
			}
		}
	}
	return "", nil, fmt.Errorf("%s names the file %q: %w", from, name, err)
}

// scan leaves mistakes in the XML for MuJoCo to explain.
func (f *modelFiles) scan(name string, data []byte) error {
	if f.content[name] != nil {
		return nil
	}
	source, err := text.Decode(name, data)
	if err != nil {
		return err
	}
	if strings.TrimSpace(source) == "" {
		return fmt.Errorf("%s is empty", name)
	}
	f.content[name] = []byte(source)
	decoder := xml.NewDecoder(bytes.NewReader(f.content[name]))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for token, _ := decoder.RawToken(); token != nil; token, _ = decoder.RawToken() {
		element, _ := token.(xml.StartElement)
		for _, attribute := range element.Attr {
			switch key, tag := attribute.Name.Local, element.Name.Local; {
			case tag == "compiler" && strings.HasSuffix(key, "dir"):
				f.folders = append(f.folders, attribute.Value)
			case key == "file" && (tag == "include" || tag == "model"):
				found, data, err := f.find(name, attribute.Value, nil)
				if err == nil {
					err = f.scan(found, data)
				}
				if err != nil {
					return err
				}
			case strings.HasPrefix(key, "file"):
				f.assets = append(f.assets, asset{from: name, name: attribute.Value})
			}
		}
	}
	return nil
}
