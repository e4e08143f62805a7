// Package text reads a file as editors really save it and gives clean UTF-8.
package text

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/filbert/filbert/storage/diag"
)

const (
	byteOrderMark = "\uFEFF"
	notText       = "this is not a text file: it holds the control byte 0x%02X"
)

// Decode returns a file's text as UTF-8, with LF line ends and no byte order
// mark. It reads UTF-8, UTF-16 and Windows-1252. It never replaces a character:
// what it cannot read is a *diag.Diagnostic that names the line.
func Decode(file string, data []byte) (string, error) {
	content, _, err := DecodeExactly(file, data)
	return normalize(content), err
}

// DecodeExactly is Decode, but the text keeps its line ends and its byte order mark. The encoding turns it back into data.
func DecodeExactly(file string, data []byte) (content string, from encoding.Encoding, err error) {
	switch order := utf16Order(data); {
	case bytes.HasPrefix(data, []byte("\xFF\xFE\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xFE\xFF")):
		err = failAfter(file, "", "the file is saved as UTF-32; save it as UTF-8")
	case order != nil:
		content, err = fromUTF16(file, data, order)
		from = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
		if order == binary.BigEndian {
			from = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
		}
	case utf8.Valid(data):
		content, from = string(data), encoding.Nop
	default:
		content, err = fromWindows1252(file, data)
		from = charmap.Windows1252
	}
	if err != nil {
		return "", nil, err
	}
	if at := strings.IndexByte(content, 0); at >= 0 {
		return "", nil, failAfter(file, content[:at], notText, 0)
	}
	return content, from, nil
}

func normalize(content string) string {
	content = strings.TrimLeft(content, byteOrderMark)
	return strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
}

// utf16Order returns nil unless data looks like UTF-16. Without a byte order
// mark, the sign is ASCII: a zero in the same half of many pairs.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return binary.BigEndian
	case bytes.IndexByte(data, 0) < 0:
		return nil
	}
	var little, big int
	for i := 0; i+1 < len(data); i += 2 {
		switch first, second := data[i], data[i+1]; {
		case second == 0 && isPlainASCII(first):
			little++
		case first == 0 && isPlainASCII(second):
			big++
		}
	}
	switch pairs := len(data) / 2; {
	case max(little, big)*3 <= pairs:
		return nil
	case little > big:
		return binary.LittleEndian
	}
	return binary.BigEndian
}

func isPlainASCII(b byte) bool { return b < utf8.RuneSelf && !isControl(b) }

func isControl(b byte) bool { return b < ' ' && (b < '\t' || b > '\r') }

func fromUTF16(file string, data []byte, order binary.ByteOrder) (string, error) {
	var out strings.Builder
	out.Grow(len(data) / 2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			var low rune
			if len(data) >= 4 {
				data = data[2:]
				low = rune(order.Uint16(data))
			}
			r = utf16.DecodeRune(r, low)
			if r == utf8.RuneError {
				return "", failAfter(file, out.String(), "the UTF-16 text is damaged: half of a character is missing")
			}
		}
		out.WriteRune(r)
	}
	if len(data) > 0 {
		return "", failAfter(file, out.String(), "the UTF-16 text is cut off in the middle of a character")
	}
	return out.String(), nil
}

// fromWindows1252 reads data that is not valid UTF-8. If some of it is, the
// file is damaged or mixes encodings, and either reading would garble a part.
func fromWindows1252(file string, data []byte) (string, error) {
	firstInvalid, hasUTF8 := -1, false
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		switch {
		case isControl(data[i]):
			return "", failAfter(file, string(data[:i]), notText, data[i])
		case size > 1:
			hasUTF8 = true
		case r == utf8.RuneError && firstInvalid < 0:
			firstInvalid = i
		}
		i += size
	}
	if hasUTF8 {
		return "", failAfter(file, string(data[:firstInvalid]),
			"the byte 0x%02X is not UTF-8, though other text in the file is; retype this character and save as UTF-8",
			data[firstInvalid])
	}
	var out strings.Builder
	out.Grow(len(data))
	for _, b := range data {
		r := charmap.Windows1252.DecodeByte(b)
		if r == utf8.RuneError {
			return "", failAfter(file, out.String(), "the byte 0x%02X is neither UTF-8 nor Windows-1252; save the file as UTF-8", b)
		}
		out.WriteRune(r)
	}
	return out.String(), nil
}

// failAfter makes an error at the character that follows the text read so far.
func failAfter(file, read, format string, args ...any) error {
	read = normalize(read)
	return diag.Errorf(PlaceOf(file, read, len(read)), format, args...)
}

// PlaceOf returns the line and the column, in characters, of a byte offset in
// decoded text.
func PlaceOf(file, content string, offset int) diag.Place {
	before := content[:offset]
	return diag.Place{
		File:   file,
		Line:   1 + strings.Count(before, "\n"),
		Column: 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
	}
}
