package ebitengine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/mp3"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/ebitengine/internal/mixer"
	"github.com/filbert/filbert/storage/diag"
)

const (
	sampleRate = 48000
	// delay is how far the mixer runs ahead of what is heard.
	delay = 50 * time.Millisecond
)

// speaker is a world's Audio.
type speaker struct {
	world *scripting.World
	mixer *mixer.Mixer // nil until the first sound
	clips map[string]*mixer.Clip
}

func (s *speaker) Handle(event engine.AudioEvent) {
	if s.mixer == nil && event.Op != engine.AudioPlay {
		return
	}
	if s.mixer == nil {
		s.start()
	}
	var clip *mixer.Clip
	if event.Op == engine.AudioPlay && event.Tone == nil {
		clip = s.clip(event.Asset)
	}
	s.mixer.Handle(event, clip)
}

// start plays through the game's own audio context, if it has one. It does not
// make one, because Ebitengine ends the game if a context finds no device.
func (s *speaker) start() {
	context := audio.CurrentContext()
	if context == nil {
		s.mixer = mixer.New(sampleRate)
		go s.playOnDevice()
		return
	}
	s.mixer = mixer.New(context.SampleRate())
	player, err := context.NewPlayerF32(s.mixer)
	if err != nil {
		s.warn("there will be no sound: %v", err)
		return
	}
	player.SetBufferSize(delay)
	player.Play()
}

// device is opened once, since a process can have only one.
var device = sync.OnceValues(func() (*oto.Context, error) {
	context, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE})
	if err != nil {
		return nil, err
	}
	<-ready
	return context, context.Err()
})

func (s *speaker) playOnDevice() {
	context, err := device()
	if err != nil {
		s.warn("there will be no sound: %v", err)
		return
	}
	player := context.NewPlayer(s.mixer)
	player.SetBufferSize(int(delay.Seconds()*sampleRate) * mixer.FrameBytes)
	player.Play()
	<-s.mixer.Closed()
	player.Pause()
}

// warn may be called from any goroutine.
func (s *speaker) warn(format string, args ...any) {
	s.world.Post(func() { s.world.Report(diag.Warnf(diag.Place{}, format, args...)) })
}

// clip decodes on another goroutine, since a piece of music takes seconds.
func (s *speaker) clip(asset string) *mixer.Clip {
	if s.clips[asset] != nil {
		return s.clips[asset]
	}
	clip, files := &mixer.Clip{}, s.world.Options().Files
	s.clips[asset] = clip
	go func() {
		samples, rate, err := decode(files, asset)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // the world warns of a missing file
			s.warn("cannot play %s: %v", asset, err)
		}
		clip.Fill(samples, rate)
	}()
	return clip
}

func (s *speaker) forget(asset string) { delete(s.clips, asset) }

func (s *speaker) close() {
	if s.mixer != nil {
		s.mixer.Close()
	}
}

// decode gives a file's samples, left and right in turn.
func decode(files fs.FS, asset string) (samples []float32, rate int, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a decoder may panic on a damaged file
			samples, err = nil, fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	file, err := fs.ReadFile(files, asset)
	if err != nil {
		return nil, 0, err
	}
	var stream interface {
		io.Reader
		SampleRate() int
	}
	switch strings.ToLower(path.Ext(asset)) {
	case ".wav":
		stream, err = wav.DecodeF32(bytes.NewReader(file))
	case ".ogg", ".oga":
		stream, err = vorbis.DecodeF32(bytes.NewReader(file))
	case ".mp3":
		stream, err = mp3.DecodeF32(bytes.NewReader(file))
	default:
		err = errors.New("only .wav, .ogg and .mp3 files play in Ebitengine")
	}
	if err != nil {
		return nil, 0, err
	}
	data, err := io.ReadAll(stream)
	if err != nil {
		return nil, 0, err
	}
	samples = make([]float32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, samples)
	return samples, stream.SampleRate(), err
}
