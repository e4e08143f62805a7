package glue

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
)

type soundObject struct {
	opaque
	b     *Bindings
	id    engine.SoundID
	sound engine.Sound
}

func (s *soundObject) Get(key string) goja.Value {
	if key == selfKey {
		s.b.found = s
		return goja.Undefined()
	}
	return nil
}

func (c call) amount(i int, fallback float64) float64 {
	if !c.has(i) {
		return fallback
	}
	return min(c.finite(i), c.notNegative(i))
}

// play starts a sound. The options begin with volume, pitch and loop.
func (c call) play(sound engine.Sound, options call) goja.Value {
	sound.Volume, sound.Pitch, sound.Loop = options.amount(0, 1), options.amount(1, 1), options.has(2) && options.flag(2)
	id, err := c.world.PlaySound(sound)
	c.check(err)
	return c.wrap(&soundObject{b: c.Bindings, id: id, sound: sound}, c.prototypes["Sound"])
}

func audioCalls() *category {
	a := &category{name: "Audio", exported: "Audio", form: namespaceForm, doc: "Sounds, which the host plays."}
	a.method("play(asset: string, options?: SoundOptions): Sound", Writes, "Plays a sound file of the project.",
		func(c call) goja.Value {
			return c.play(engine.Sound{Asset: c.text(0)}, c.options(1, "volume", "pitch", "loop"))
		})
	a.method("tone(frequency: number, seconds: number, options?: ToneOptions): Sound", Writes, "Plays a synthesised tone that fades out.", func(c call) goja.Value {
		options := c.options(2, "volume", "pitch", "loop", "wave", "to")
		tone := engine.Tone{Wave: "sine", Frequency: min(c.finite(0), c.notNegative(0)), Seconds: min(c.finite(1), c.notNegative(1))}
		if tone.EndFrequency = options.amount(4, tone.Frequency); options.has(3) {
			tone.Wave = options.choice(3, "sine", "square", "sawtooth", "triangle", "noise")
		}
		return c.play(engine.Sound{Tone: &tone}, options)
	})
	a.method("stopAll(): void", Writes, "Ends every sound.", func(c call) goja.Value { c.world.StopSounds(); return goja.Undefined() })
	return a
}

func soundCalls() *category {
	s := &category{name: "Sound", exported: "Sound", doc: "One playing of a sound."}
	self := func(c call) *soundObject {
		sound, ok := c.unwrap(c.This).(*soundObject)
		if !ok {
			c.wrong(-1, "a Sound")
		}
		return sound
	}
	change := func(set func(c call, sound *engine.Sound)) native {
		return func(c call) goja.Value {
			playing := self(c)
			set(c, &playing.sound)
			c.world.UpdateSound(playing.id, playing.sound)
			return goja.Undefined()
		}
	}
	s.property("volume: number", "1 is as recorded.", func(c call) goja.Value { return c.value(self(c).sound.Volume) },
		change(func(c call, sound *engine.Sound) { sound.Volume = c.amount(0, 1) }))
	s.property("pitch: number", "2 is an octave up.", func(c call) goja.Value { return c.value(self(c).sound.Pitch) },
		change(func(c call, sound *engine.Sound) { sound.Pitch = c.amount(0, 1) }))
	s.property("loop: boolean", "Whether it repeats.", func(c call) goja.Value { return c.value(self(c).sound.Loop) },
		change(func(c call, sound *engine.Sound) { sound.Loop = c.flag(0) }))
	s.method("stop(): void", Writes, "Ends it.", func(c call) goja.Value { c.world.StopSound(self(c).id); return goja.Undefined() })
	return s
}
