package engine

import (
	"io/fs"
	"slices"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
)

// Audio is where a host plays sounds.
type Audio interface {
	Handle(event AudioEvent)
}

// SoundID names one playing of a sound.
type SoundID uint64

// AudioOp says what an AudioEvent does.
type AudioOp string

// The audio operations.
const (
	AudioPlay    AudioOp = "play"
	AudioUpdate  AudioOp = "update" // a new volume, pitch or loop
	AudioStop    AudioOp = "stop"
	AudioStopAll AudioOp = "stopAll"
)

// AudioEvent is one instruction to the host.
type AudioEvent struct {
	Op AudioOp `json:"op"`
	ID SoundID `json:"id,omitempty"`
	Sound
}

// Sound is an asset or a tone, and how to play it.
type Sound struct {
	Asset  string  `json:"asset,omitempty"`
	Tone   *Tone   `json:"tone,omitempty"`
	Volume float64 `json:"volume"`
	Pitch  float64 `json:"pitch"`
	Loop   bool    `json:"loop,omitempty"`
}

// Tone is a sound for the host to synthesise: it glides between two frequencies and fades out.
type Tone struct {
	Wave         string  `json:"wave"` // sine, square, sawtooth, triangle or noise
	Frequency    float64 `json:"frequency"`
	EndFrequency float64 `json:"endFrequency"`
	Seconds      float64 `json:"seconds"`
}

// PlaySound starts a sound. An asset that is missing gets a warning, and play goes on.
func (w *World) PlaySound(sound Sound) (id SoundID, err error) {
	if sound.Tone == nil {
		sound.Asset, err = scenefile.CleanPath(sound.Asset)
		if err != nil {
			return 0, err
		}
		w.warnIfSoundMissing(sound.Asset)
	}
	w.run.lastSound++
	w.playAudio(AudioEvent{Op: AudioPlay, ID: w.run.lastSound, Sound: sound})
	return w.run.lastSound, nil
}

func (w *World) warnIfSoundMissing(asset string) {
	if w.options.Files == nil {
		return // the host finds its own sounds
	}
	missing := func() bool {
		_, err := fs.Stat(w.options.Files, asset)
		return err != nil
	}
	if !missing() {
		return
	}
	describe := func() *diag.Diagnostic {
		return diag.Warnf(diag.Place{}, "cannot play a sound: %v", w.disk.Missing(asset))
	}
	w.noteLack(lackKey{"sound", asset}, describe, missing)
	if w.run.store.faults.firstWarning("sound " + asset) {
		w.Report(describe())
	}
}

// UpdateSound changes a playing sound's volume, pitch and looping.
func (w *World) UpdateSound(id SoundID, sound Sound) {
	w.playAudio(AudioEvent{Op: AudioUpdate, ID: id, Sound: sound})
}

// StopSound ends a sound.
func (w *World) StopSound(id SoundID) { w.playAudio(AudioEvent{Op: AudioStop, ID: id}) }

// StopSounds ends every sound.
func (w *World) StopSounds() { w.playAudio(AudioEvent{Op: AudioStopAll}) }

// playAudio lets a muted world stop sounds, since those from before it was muted may still be playing.
// Those of a run that has been set aside are not this one's to stop.
func (w *World) playAudio(event AudioEvent) {
	if event.Op == AudioStopAll && !w.hasAside || event.Op != AudioStopAll && !w.muted {
		w.options.Audio.Handle(event)
	}
}

// AudioRecorder is the Audio of a headless world. It keeps the latest events for tests.
type AudioRecorder struct {
	Events []AudioEvent
}

const maxRecordedAudio = 4096

// Handle records an event.
func (r *AudioRecorder) Handle(event AudioEvent) {
	if len(r.Events) == maxRecordedAudio {
		r.Events = slices.Delete(r.Events, 0, maxRecordedAudio/2)
	}
	r.Events = append(r.Events, event)
}
