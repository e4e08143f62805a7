package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

// File is a recording, read and checked. Its first event is a Play.
type File struct {
	Header
	Maker Maker
	// Version is that of the format it was written in.
	Version int
	Events  []*Event
	// Steps counts every step that it plays, those that a rewind undid included.
	Steps int
	// Whole is false if the run was cut short.
	Whole bool
}

const (
	// longestLine has room for the largest file that a world reads by default, in base64.
	longestLine = 384 << 20
	// longestGap is far more than a writer leaves between two lines. It keeps a damaged number from playing for ever.
	longestGap = 10_000
	// mostUses is far more than a step makes of one call. It keeps a damaged number from taking all the memory.
	mostUses = 1 << 24
)

type reader struct {
	File
	blobs   map[string]*Content
	units   map[string]*unit.Unit // not compiled
	codes   map[string]*Code
	step    int
	playing bool
}

// Is reports whether data begins as a recording does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(`{"format":"`+format+`"`)) }

// Read reads a recording. A last line that was cut short is left out. name is for errors.
func Read(name string, in io.Reader) (*File, error) {
	r := &reader{blobs: map[string]*Content{}, units: map[string]*unit.Unit{}, codes: map[string]*Code{}}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, longestLine)
	torn := false
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		torn = atEOF && bytes.IndexByte(data, '\n') < 0
		return bufio.ScanLines(data, atEOF)
	})
	lines.Scan() // with no first line, the header is found wanting
	if err := lines.Err(); err != nil {
		return nil, diag.Errorf(diag.Place{File: name}, "cannot read the recording: %v", err)
	}
	if err := r.header(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); err != nil {
		return nil, diag.Errorf(diag.Place{File: name}, "%v", err)
	}
	for number := 2; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 || torn && !json.Valid(line) {
			continue
		}
		if err := r.line(line); err != nil {
			return nil, diag.Errorf(diag.Place{File: name, Line: number}, "the recording is damaged: %v", err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, diag.Errorf(diag.Place{File: name}, "cannot read the recording: %v", err)
	}
	if len(r.Events) == 0 {
		return nil, diag.Errorf(diag.Place{File: name}, "the recording ends before play began")
	}
	return &r.File, nil
}

func (r *reader) header(line []byte) error {
	var first firstLine
	err := json.Unmarshal(line, &first) // it fills in what it can, so a newer header still gives its version
	switch {
	case first.Format != format:
		return errors.New("this is not a Filbert recording")
	case first.Version > Version:
		return fmt.Errorf("the recording has format version %d, and this Filbert reads up to %d", first.Version, Version)
	case err != nil || first.Version < 1 || first.StepRate <= 0:
		return errors.New("the recording's first line is damaged")
	}
	r.Header, r.Maker, r.Version = first.Header, first.Maker, first.Version
	return nil
}

func (r *reader) line(data []byte) (err error) {
	var line struct {
		partLine
		Event
		Code     []string `json:"code"`
		Fallback []string `json:"fallback"`
	}
	if err := json.Unmarshal(data, &line); err != nil {
		return err
	}
	if line.Part != "" {
		return r.part(line.partLine)
	}
	event := line.Event
	event.Code, err = lookUp(r.codes, line.Code, false)
	if err != nil {
		return err
	}
	event.Fallback, err = lookUp(r.codes, line.Fallback, true)
	if err != nil {
		return err
	}
	event.Data, err = r.content(event.Data)
	if err != nil {
		return err
	}
	event.Host, err = r.content(event.Host)
	if err != nil {
		return err
	}
	for name, content := range event.Files {
		event.Files[name], err = r.content(content)
		if err != nil {
			return err
		}
	}
	if err := r.check(&event); err != nil {
		return err
	}
	return r.add(&event)
}

func lookUp[T any](known map[string]*T, ids []string, optional bool) (found []*T, err error) {
	for _, id := range ids {
		if known[id] == nil && (id != "" || !optional) {
			return nil, fmt.Errorf("no earlier line holds the part %q", id)
		}
		found = append(found, known[id])
	}
	return found, nil
}

func (r *reader) content(c *Content) (*Content, error) {
	if c == nil || c.Blob == "" {
		return c, nil
	}
	found, err := lookUp(r.blobs, []string{c.Blob}, false)
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

func (r *reader) part(line partLine) error {
	if DigestOf(line.Value) != line.ID {
		return fmt.Errorf("the %s does not match its digest", line.Part)
	}
	switch line.Part {
	case "blob":
		r.blobs[line.ID] = &Content{Blob: line.ID}
		return json.Unmarshal(line.Value, &r.blobs[line.ID].blob)
	case "unit":
		var data unit.Data
		err := json.Unmarshal(line.Value, &data)
		r.units[line.ID] = unit.New(data, nil)
		return err
	case "code":
		var part codePart
		if err := json.Unmarshal(line.Value, &part); err != nil {
			return err
		}
		units, err := lookUp(r.units, part.Units, false)
		code, whole := &Code{Problem: part.Problem}, unit.Code{Units: map[string]*unit.Unit{}}
		for _, u := range units {
			code.Units, whole.Units[u.Path] = append(code.Units, &u.Data), u
		}
		code.Digest, r.codes[line.ID] = whole.Digest(), code
		return err
	}
	return fmt.Errorf("unknown part %q", line.Part)
}

// check makes sure that an event has all that playing it will read.
func (r *reader) check(e *Event) error {
	roots, whole := len(r.Mods)+1, true
	switch e.Kind {
	case Play:
		whole = len(e.Code) == roots && len(e.Fallback) == roots
		// A host may start from a scene outside the project, but then the recording holds it.
		for name := range e.Files {
			if name != e.Scene && !inProject(name) {
				return errOutside(name)
			}
		}
		if e.Scene != "" && !inProject(e.Scene) && (!filepath.IsAbs(e.Scene) && !strings.HasPrefix(e.Scene, "/") || e.Files[e.Scene] == nil) {
			return errOutside(e.Scene)
		}
	case Input:
		whole = e.Input != nil
	case Edit, JSONCall:
		whole = e.Edit != nil && (e.Kind == Edit || e.Edit.Value != nil)
		if whole && e.Edit.File != "" && (e.Edit.Op == engine.EditFile || e.Edit.Op == engine.EditKept) && !inProject(e.Edit.File) && !r.startsFrom(e.Edit.File) {
			return errOutside(e.Edit.File)
		}
	case Method, Function, HostEvent, Message, Assign, Callback:
		return CheckTold(e)
	case Outcome:
		whole = e.Value != nil
	case Reload:
		whole = len(e.Code) == 1 && e.Root >= 0 && e.Root < roots
	case Full:
		whole = len(e.Code) == roots
	case Rewind:
		whole = e.To >= 0 && e.To <= e.At
	case Result:
		whole = e.Nth >= 0 && e.Nth < mostUses
	case Debug:
		whole = e.Change != nil
	case Stop, Line, Answer, Runaway, Digest, Mark, End, Abandoned:
	default:
		return fmt.Errorf("unknown kind of event %q", e.Kind)
	}
	if !whole {
		return fmt.Errorf("the %s event is incomplete", e.Kind)
	}
	return nil
}

// CheckTold makes sure that an event is something that the host told scripts, with all that playing it will read.
func CheckTold(e *Event) error {
	whole := false
	switch {
	case e == nil:
		return errors.New("an event is empty")
	case e.Kind == Assign:
		whole = e.Edit != nil && e.Edit.Value != nil
	case e.Kind == Callback:
		whole = e.Value != nil
	case e.Call != nil && slices.Contains([]Kind{Method, Function, HostEvent, Message}, e.Kind):
		args, err := DecodeArguments(e.Call.Arguments, func(string) *engine.Entity { return nil })
		if err != nil {
			return err
		}
		whole = e.Kind != Message || len(args) == 2
	}
	if !whole {
		return fmt.Errorf("the %s event is incomplete", e.Kind)
	}
	return nil
}

func inProject(name string) bool { return fs.ValidPath(name) && !strings.Contains(name, `\`) }

func errOutside(name string) error { return fmt.Errorf("the file %q is outside the project", name) }

func (r *reader) startsFrom(scene string) bool {
	return slices.ContainsFunc(r.Events, func(e *Event) bool { return e.Kind == Play && e.Scene == scene })
}

// add makes sure that stepping will reach the event.
func (r *reader) add(e *Event) error {
	switch {
	case r.Whole:
		return errors.New("there is more after its end")
	case e.Kind == End && len(r.Events) == 0:
		return nil
	case len(r.Events) > 0 && r.Events[len(r.Events)-1].Kind == Abandoned && !e.Jumps():
		return fmt.Errorf("a %s event cannot follow an abandoned step", e.Kind)
	case len(r.Events) == 0 && e.Kind != Play:
		return fmt.Errorf("a %s event comes before play began", e.Kind)
	case e.At < r.step || e.At > r.step+longestGap || !r.playing && e.At != r.step || e.Kind == Input && e.At == r.step:
		return fmt.Errorf("step %d cannot follow step %d", e.At, r.step)
	}
	r.Events, r.Steps, r.step = append(r.Events, e), r.Steps+e.At-r.step, e.At
	switch e.Kind { //nolint:exhaustive // the rest leave the count alone
	case Play:
		r.step, r.playing = 0, true
	case Rewind:
		r.step = e.To
	case Abandoned:
		r.Steps-- // it is not played
	case Stop:
		r.playing = false
	case End:
		r.Whole = true
	}
	return nil
}
