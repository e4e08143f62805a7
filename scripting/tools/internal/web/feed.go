package web

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	keptLines    = 300
	keptSounds   = 256
	maxLineBytes = 8 << 10
)

// Feed holds the recent log lines and sounds, which each page reads at its own
// pace. The zero value is ready to use.
type Feed struct {
	lines  recent[Line]
	sounds recent[Sound]
	loops  map[uint64]Sound // still playing, for a page that joins late
}

// cursor is how much of a Feed a page has had.
type cursor struct {
	started       bool
	lines, sounds int
}

// Log adds a line to the console.
func (f *Feed) Log(level Level, text string) { f.add(Line{Level: level, Text: text}) }

// Alert adds a warning that also shows over the picture.
func (f *Feed) Alert(text string) { f.add(Line{Level: Warning, Text: text, Toast: true}) }

func (f *Feed) add(line Line) {
	if text := line.Text; len(text) > maxLineBytes {
		line.Text = fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(text[:maxLineBytes], ""), len(text)-maxLineBytes)
	}
	f.lines.add(line, keptLines)
}

// Hear passes a sound event on.
func (f *Feed) Hear(sound Sound) {
	f.sounds.add(sound, keptSounds)
	switch loop, looping := f.loops[sound.ID]; {
	case sound.Action == Silence:
		clear(f.loops)
	case sound.Action == StopSound, sound.Action == UpdateSound && !sound.Loop:
		delete(f.loops, sound.ID)
	case sound.Action == UpdateSound && looping:
		loop.Volume, loop.Pitch = sound.Volume, sound.Pitch
		f.loops[sound.ID] = loop
	case sound.Action == PlaySound && sound.Loop:
		if f.loops == nil {
			f.loops = map[uint64]Sound{}
		}
		f.loops[sound.ID] = sound
	}
}

func (f *Feed) since(at *cursor) ([]Line, []Sound) {
	lines, missed := f.lines.since(at.lines, keptLines)
	if missed > 0 {
		lines = append([]Line{{Level: Note, Text: fmt.Sprintf("… %d lines are left out here; the terminal has them", missed)}}, lines...)
	}
	sounds, missed := f.sounds.since(at.sounds, keptSounds)
	if missed > 0 || !at.started {
		// Old sounds are of no use, apart from those that still play.
		sounds = []Sound{{Action: Silence}}
		for _, id := range slices.Sorted(maps.Keys(f.loops)) {
			sounds = append(sounds, f.loops[id])
		}
	}
	*at = cursor{true, f.lines.total, f.sounds.total}
	return lines, sounds
}

// recent is the end of an endless list.
type recent[T any] struct {
	items []T
	total int
}

func (r *recent[T]) add(item T, keep int) {
	if len(r.items) == 2*keep {
		r.items = slices.Delete(r.items, 0, keep)
	}
	r.items = append(r.items, item)
	r.total++
}

// since gives at most keep of the items after the first seen, and how many it leaves out.
func (r *recent[T]) since(seen, keep int) (items []T, missed int) {
	count := min(r.total-seen, keep)
	return r.items[len(r.items)-count:], r.total - seen - count
}
