// Package e2e plays games in a real window, on a virtual display of Xvfb's, with keys and clicks from xdotool.
package e2e

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The size of the display, and of each game's window.
const width, height = 960, 600

// patience is long because software rendering on a busy machine is slow. Only a failure waits it out.
const patience = 90 * time.Second

// desktop is a display, and a copy of a project that a test may edit.
type desktop struct {
	t       *testing.T
	dir     string // holds the project as "game", the display's pixels, and what the game prints
	display string
	// speakers, if set, is a pipe that takes the game's sound. Otherwise the game finds no device.
	speakers *os.File
}

func newDesktop(t *testing.T, project string) *desktop {
	t.Helper()
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("FILBERT_REQUIRE_TOOLS") == "1" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	d := &desktop{t: t, dir: t.TempDir()}
	d.check(os.CopyFS(filepath.Join(d.dir, "game"), os.DirFS(project)))
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", d.dir, "-screen", "0", fmt.Sprintf("%dx%dx24", width, height))
	told, err := server.StdoutPipe()
	d.check(err)
	d.start(server)
	number, err := bufio.NewReader(told).ReadString('\n')
	d.check(err)
	d.display = "DISPLAY=:" + strings.TrimSpace(number)
	return d
}

func (d *desktop) check(err error) {
	if d.t.Helper(); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desktop) start(program *exec.Cmd) {
	d.t.Helper()
	d.check(program.Start())
	d.t.Cleanup(func() {
		_ = program.Process.Signal(os.Interrupt) // it may have ended
		_ = program.Wait()
	})
}

// play starts a game, which never reaches the machine's own speakers.
func (d *desktop) play(binary string, env ...string) {
	d.t.Helper()
	output, err := os.Create(filepath.Join(d.dir, "output"))
	d.check(err)
	defer func() { d.check(output.Close()) }()
	game := exec.Command(binary)
	d.write("alsa.conf", "")
	if d.speakers != nil {
		// Not a file, which would fill the disk: the null device takes sound as fast as it can be made.
		d.write("alsa.conf", `pcm.!default { type file; slave.pcm { type null }; file 3; format "raw" }`)
		game.ExtraFiles = []*os.File{d.speakers}
	}
	game.Dir, game.Stdout, game.Stderr = d.dir, output, output
	game.Env = append(os.Environ(), d.display, "PULSE_SERVER=unix:"+filepath.Join(d.dir, "no-server"), "ALSA_CONFIG_PATH="+filepath.Join(d.dir, "alsa.conf"))
	game.Env = append(game.Env, env...)
	d.start(game)
}

func (d *desktop) read(name string) string {
	d.t.Helper()
	content, err := os.ReadFile(filepath.Join(d.dir, name))
	d.check(err)
	return string(content)
}

func (d *desktop) write(name, content string) {
	d.t.Helper()
	d.check(os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o644))
}

func (d *desktop) replace(name, old, edited string) {
	d.t.Helper()
	content := d.read(name)
	if !strings.Contains(content, old) {
		d.t.Fatalf("%s has no %q", name, old)
	}
	d.write(name, strings.Replace(content, old, edited, 1))
}

// do runs xdotool, as in do("mousemove", 10, 20).
func (d *desktop) do(args ...any) {
	d.t.Helper()
	tool := exec.Command("xdotool", strings.Fields(fmt.Sprintln(args...))...)
	tool.Env = append(os.Environ(), d.display)
	if output, err := tool.CombinedOutput(); err != nil {
		d.t.Fatalf("%v: %s", err, output)
	}
}

// eventually polls, since what it waits for happens in other processes.
func (d *desktop) eventually(check func() error) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("%v; the game printed:\n%s", err, d.read("output"))
		}
	}
}

func (d *desktop) awaitOutput(text string) {
	d.t.Helper()
	d.eventually(func() error {
		if !strings.Contains(d.read("output"), text) {
			return fmt.Errorf("want %q", text)
		}
		return nil
	})
}

// spot is a colour, as 0xRRGGBB, that is wanted at a pixel.
type spot struct {
	what string
	x, y int
	want uint32
}

// see waits for one picture with all of some spots.
func (d *desktop) see(spots ...spot) {
	d.t.Helper()
	d.eventually(func() (err error) {
		// The file is in the XWD format, which ends with the pixels.
		file := d.read("Xvfb_screen0")
		pixels := []byte(file[len(file)-4*width*height:])
		for _, s := range spots {
			if got := binary.LittleEndian.Uint32(pixels[4*(s.y*width+s.x):]) & 0xffffff; !near(got, s.want) {
				err = errors.Join(err, fmt.Errorf("%s, at %d, %d, is %06x, want %06x", s.what, s.x, s.y, got, s.want))
			}
		}
		return err
	})
}

func near(a, b uint32) bool {
	for shift := 0; shift < 24; shift += 8 {
		if x, y := uint8(a>>shift), uint8(b>>shift); max(x, y)-min(x, y) > 16 {
			return false
		}
	}
	return true
}
