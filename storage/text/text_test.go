package text_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/filbert/filbert/storage/text"
)

func inUTF16(order binary.AppendByteOrder, s string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestDecode(t *testing.T) {
	const clean = "let café = \"€😀\";\nnext\n"
	for name, c := range map[string]struct{ data, want string }{
		"clean":             {clean, clean},
		"empty":             {"", ""},
		"BOM":               {"\uFEFF" + clean, clean},
		"two BOMs":          {"\uFEFF\uFEFF" + clean, clean},
		"line ends":         {"a\r\nb\rc\n", "a\nb\nc\n"},
		"UTF-16 LE":         {inUTF16(binary.LittleEndian, "\uFEFF"+clean), clean},
		"UTF-16 BE":         {inUTF16(binary.BigEndian, "\uFEFF"+clean), clean},
		"UTF-16 LE, no BOM": {inUTF16(binary.LittleEndian, clean), clean},
		"UTF-16 BE, no BOM": {inUTF16(binary.BigEndian, "a\r\nb"), "a\nb"},
		"Windows-1252":      {"caf\xE9 \x80 \x93x\x94", "café € “x”"},
		"a written U+FFFD":  {"\uFFFD", "\uFFFD"},
	} {
		if got, err := text.Decode("a.ts", []byte(c.data)); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for data, want := range map[string]string{
		"é\r\nçaf\xE9":                  "a.ts:2:4: the byte 0xE9 is not UTF-8",
		"\uFEFFcaf\xE9":                 "a.ts:1:4: the byte 0xE9 is not UTF-8",
		"a\n\x81":                       "a.ts:2:1: the byte 0x81 is neither",
		"some text\nwith\x00":           "a.ts:2:5: this is not a text file",
		"\x89PNG\r\n\x1A\n\x00\x00\x00": "a.ts:2:1: this is not a text file",
		"\x00\x00\x00\x00":              "a.ts:1:1: this is not a text file",
		"\xFF\xFEa\x00\n\x00b":          "a.ts:2:1: the UTF-16 text is cut off",
		"\xFF\xFEa\x00\x3D\xD8b\x00":    "a.ts:1:2: the UTF-16 text is damaged",
		"\xFF\xFE\x3D\xD8":              "a.ts:1:1: the UTF-16 text is damaged",
		"\xFF\xFE\x00\x00a\x00\x00\x00": "a.ts:1:1: the file is saved as UTF-32",
	} {
		if _, err := text.Decode("a.ts", []byte(data)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}
