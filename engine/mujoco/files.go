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
	assets  [][2]string
	content map[string][]byte
}

// gather reads a model, what it includes, and its meshes and textures. MuJoCo is
// handed them in memory, so that they can come from an embedded project or a recording.
func gather(name string, read func(string) ([]byte, error)) (map[string][]byte, error) {
	f := &modelFiles{read: read, main: name, content: map[string][]byte{}}
	data, err := read(name)
	if err == nil {
		err = f.scan(name, data)
	}
	for i := 0; err == nil && i < len(f.assets); i++ {
		var found string
		if found, data, err = f.find(f.assets[i][0], f.assets[i][1], f.folders); err == nil {
			f.content[found] = data
		}
	}
	return f.content, err
}

func (f *modelFiles) find(from, name string, folders []string) (found string, data []byte, err error) {
	for _, base := range slices.Compact([]string{path.Dir(f.main), path.Dir(from)}) {
		for _, folder := range append(slices.Clip(folders), ".") {
			found = path.Join(base, folder, name)
			if data, err = f.read(found); err == nil {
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
	decoder.Strict, decoder.CharsetReader = false, func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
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
				f.assets = append(f.assets, [2]string{name, attribute.Value})
			}
		}
	}
	return nil
}
