package jsonc

import (
	"fmt"

	"golang.org/x/text/encoding/charmap"

	"github.com/filbert/filbert/storage/text"
)

// Edit parses a file, lets change alter its tree, and gives the file with only that altered. All other bytes
// stay: comments, spacing, the spelling of numbers, line ends and the encoding. New text is laid out as its neighbours are.
//
// A value that replaces another is compared with it, so only the parts that differ are written. A value that is
// removed takes the comments inside it along, and leaves those around it. A Clone of a value is written as that value is.
func Edit(file string, data []byte, change func(root *Node) error) ([]byte, error) {
	root, err := Parse(file, data)
	if err != nil {
		return nil, err
	}
	content, encoding, err := text.DecodeExactly(file, data)
	if err != nil {
		return nil, err
	}
	doc, err := readDocument(content, root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if err := change(root); err != nil {
		return nil, err
	}
	w := writer{doc: doc, style: styleOf(doc), ascii: encoding == charmap.Windows1252}
	w.write(doc.before)
	w.value(root, doc.root, true)
	w.write(doc.after)
	edited, err := encoding.NewEncoder().Bytes(w.out)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// This is people's work, so a result that does not read back as was asked must never reach the disk.
	again, err := Parse(file, edited)
	if err != nil {
		return nil, fmt.Errorf("the edit would break the file: %w", err)
	}
	if !again.Equal(root) {
		return nil, fmt.Errorf("%s would not read back as it was edited", file)
	}
	return edited, nil
}
