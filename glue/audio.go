package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/gate"
)

// playingSound is the Go value behind a Sound object.
type playingSound struct {
	id    engine.SoundID
	sound engine.Sound
}

func playSound(c call, sound engine.Sound, chosen calls.Options) goja.Value {
	sound.Volume = c.AmountOr(chosen.Get("volume"), 1)
	sound.Pitch = c.AmountOr(chosen.Get("pitch"), 1)
	sound.Loop = c.OptionalFlag(chosen.Get("loop"))
	id, err := c.World.PlaySound(sound)
	c.Check(err)
	return c.Objects.WrapOpaque(&playingSound{id, sound}, "Sound")
}

func audioCalls() *category {
	a := &category{Name: "Audio", Exported: "Audio", Form: calls.NamespaceForm, Doc: "Sounds, which the host plays."}
	a.Method("play(asset: AssetPath, options?: SoundOptions): Sound", gate.Writes, "Plays a sound file of the project.",
		func(c call, asset, options arg) goja.Value {
			return playSound(c, engine.Sound{Asset: c.Text(asset)}, c.Options(options, "volume", "pitch", "loop"))
		})
	a.Method("tone(frequency: number, seconds: number, options?: ToneOptions): Sound", gate.Writes, "Plays a synthesised tone that fades out.",
		func(c call, frequency, seconds, options arg) goja.Value {
			chosen := c.Options(options, "volume", "pitch", "loop", "wave", "to")
			tone := engine.Tone{Frequency: c.Amount(frequency), Seconds: c.Amount(seconds)}
			tone.EndFrequency = c.AmountOr(chosen.Get("to"), tone.Frequency)
			tone.Wave = c.Choice(chosen.Get("wave"), "sine", "square", "sawtooth", "triangle", "noise")
			return playSound(c, engine.Sound{Tone: &tone}, chosen)
		})
	a.Method("stopAll(): void", gate.Writes, "Ends every sound.", func(c call) goja.Value {
		c.World.StopSounds()
		return goja.Undefined()
	})
	return a
}

func soundCalls() *category {
	s := &category{Name: "Sound", Exported: "Sound", Doc: "One playing of a sound."}
	this := func(c call) *playingSound {
		playing, ok := c.Objects.Unwrap(c.This).(*playingSound)
		if !ok {
			c.WrongThis("a Sound")
		}
		return playing
	}
	change := func(set func(c call, sound *engine.Sound, value arg)) calls.Setter {
		return func(c call, value arg) {
			playing := this(c)
			set(c, &playing.sound, value)
			c.World.UpdateSound(playing.id, playing.sound)
		}
	}
	s.Property("volume: number", "1 is as recorded.", func(c call) goja.Value { return c.Result(this(c).sound.Volume) },
		change(func(c call, sound *engine.Sound, value arg) { sound.Volume = c.AmountOr(value, 1) }))
	s.Property("pitch: number", "2 is an octave up.", func(c call) goja.Value { return c.Result(this(c).sound.Pitch) },
		change(func(c call, sound *engine.Sound, value arg) { sound.Pitch = c.AmountOr(value, 1) }))
	s.Property("loop: boolean", "Whether it repeats.", func(c call) goja.Value { return c.Result(this(c).sound.Loop) },
		change(func(c call, sound *engine.Sound, value arg) { sound.Loop = c.Flag(value) }))
	s.Method("stop(): void", gate.Writes, "Ends it.", func(c call) goja.Value {
		c.World.StopSound(this(c).id)
		return goja.Undefined()
	})
	return s
}
