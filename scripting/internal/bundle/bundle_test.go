package bundle

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/filbert/filbert/scripting/internal/compiler/rewrite"
	"github.com/filbert/filbert/scripting/internal/unit"
)

const goodManifest = `{"format":"filbert bundle","version":1,"units":[{"path":"a.ts","entry":true,"code":"var a = require('b');","imports":{"b":"a.ts"}}]}`

// zipped takes names and contents in turn.
func zipped(tb testing.TB, method uint16, entries ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: entries[i], Method: method})
		if err == nil {
			_, err = entry.Write([]byte(entries[i+1]))
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

func TestBadBundles(t *testing.T) {
	with := func(entries ...string) []byte {
		return zipped(t, zip.Store, append([]string{manifestName, goodManifest}, entries...)...)
	}
	good := with("files/a.txt", "hello")
	if _, err := Open(good); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		want string
		data []byte
	}{
		{"not a Filbert bundle", nil},
		{"not a Filbert bundle", []byte("export class A {}")},
		{"has no filbert.json", zipped(t, zip.Store, "a.txt", "")},
		{"does not give the format", zipped(t, zip.Store, manifestName, "{}")},
		{"damaged: filbert.json", zipped(t, zip.Store, manifestName, "{")},
		{"format version 3", zipped(t, zip.Store, manifestName, `{"units":7,"format":"filbert bundle","version":3}`)},
		{"cut short", good[:len(good)-30]},
		{"damaged: files/a.txt", bytes.Replace(good, []byte("hello"), []byte("jello"), 1)},
		{"leads outside", with("files/../../a", "")},
		{"leads outside", with("/a", "")},
		{"leads outside", with(`files\..\a`, "")},
		{"twice", with("files/a", "", "files/a", "")},
		{"would unpack to more", zipped(t, zip.Deflate, manifestName, goodManifest, "files/a", strings.Repeat("0", 40<<20))},
	} {
		if _, err := Open(test.data); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("want %q, got %v", test.want, err)
		}
	}
}

func TestAnHonestBlankAssetIsNoBomb(t *testing.T) {
	packed, err := Pack(nil, map[string][]byte{"silence.wav": make([]byte, 40<<20)})
	if err == nil {
		_, err = Open(packed)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// FuzzOpen tries the bytes as a manifest too, since few changes to an archive get past its checksums.
func FuzzOpen(f *testing.F) {
	f.Add([]byte(goodManifest))
	f.Add(zipped(f, zip.Deflate, manifestName, goodManifest, "files/a/b.txt", "hello"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, archive := range [][]byte{data, zipped(t, zip.Store, manifestName, string(data))} {
			opened, err := Open(archive)
			if err != nil {
				continue
			}
			_, _ = unit.Restore(opened.Units, rewrite.Shipped, nil, func(string) *unit.Unit { return nil })
			_ = fs.WalkDir(opened.Files, ".", func(name string, _ fs.DirEntry, err error) error {
				if !fs.ValidPath(name) {
					t.Errorf("it holds %q", name)
				}
				return err
			})
		}
	})
}
