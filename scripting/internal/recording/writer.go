package recording

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/filbert/filbert/scripting/internal/unit"
)

// Version is the newest format that this package reads, and the one that it writes.
// Version 2 has units of dialect 2, and the events Method, HostEvent, Message and Result. The first
// line is written before any of them is known to come, so every new recording claims it.
const Version = 2

const format = "filbert recording"

type firstLine struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Header
	Maker
}

// eventLine is an event with its code given by id. The id of no code is "".
type eventLine struct {
	*Event
	CodeIDs     []string `json:"code,omitempty"`
	FallbackIDs []string `json:"fallback,omitempty"`
}

// partLine comes before the first line that uses its ID, which is the digest of Value as it is written.
type partLine struct {
	Part  string          `json:"part"` // blob, unit or code
	ID    string          `json:"id"`
	Value json.RawMessage `json:"value"`
}

type codePart struct {
	Units   []string `json:"units,omitempty"`
	Problem string   `json:"problem,omitempty"`
}

// Writer writes a recording, one line of JSON at a time. After an error it writes no more.
type Writer struct {
	out     *bufio.Writer
	written map[string]bool
	ids     map[string]string // the ids in the file, by the digests in memory
	err     error
}

// NewWriter begins a recording.
func NewWriter(out io.Writer, header Header) *Writer {
	w := &Writer{out: bufio.NewWriter(out), written: map[string]bool{}, ids: map[string]string{}}
	w.line(firstLine{format, Version, header, ThisMaker()})
	return w
}

// Write adds an event, after whatever it needs that the file lacks.
func (w *Writer) Write(event *Event) {
	stored := *event
	stored.Data, stored.Host, stored.Files = w.content(event.Data), w.content(event.Host), maps.Clone(event.Files)
	for _, name := range slices.Sorted(maps.Keys(event.Files)) {
		stored.Files[name] = w.content(event.Files[name])
	}
	w.line(eventLine{&stored, w.codes(event.Code), w.codes(event.Fallback)})
}

// Flush hands on what has been written, and gives the first error that there has been.
func (w *Writer) Flush() error {
	if w.err == nil {
		w.err = w.out.Flush()
	}
	return w.err
}

// ContinueIn sends the rest of the recording elsewhere. Call Flush first.
func (w *Writer) ContinueIn(out io.Writer) { w.out.Reset(out) }

func (w *Writer) line(value any) {
	data, err := json.Marshal(value)
	w.err = cmp.Or(w.err, err)
	if w.err == nil {
		_, w.err = w.out.Write(append(data, '\n'))
	}
}

func (w *Writer) part(name string, value any) (id string) {
	data, err := json.Marshal(value)
	w.err, id = cmp.Or(w.err, err), DigestOf(data)
	if !w.written[id] {
		w.written[id] = true
		w.line(partLine{name, id, data})
	}
	return id
}

func (w *Writer) content(c *Content) *Content {
	if c == nil || c.Blob == "" {
		return c
	}
	if w.ids[c.Blob] == "" {
		w.ids[c.Blob] = w.part("blob", c.blob)
	}
	return &Content{Blob: w.ids[c.Blob]}
}

func (w *Writer) codes(codes []*Code) (ids []string) {
	for _, code := range codes {
		if code == nil {
			ids = append(ids, "")
			continue
		}
		part := codePart{Problem: strings.ToValidUTF8(code.Problem, "?")}
		for _, data := range code.Units {
			part.Units = append(part.Units, w.unit(data))
		}
		ids = append(ids, w.part("code", part))
	}
	return ids
}

// unit spares a save in a large project from encoding every file again.
func (w *Writer) unit(data *unit.Data) string {
	key := "unit " + data.Digest()
	if w.ids[key] == "" {
		w.ids[key] = w.part("unit", data)
	}
	return w.ids[key]
}
