package web

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/filbert/filbert/storage/diag"
)

// exchange sends to a page that reads at once, and gives nil if nothing was sent.
func exchange(t *testing.T, p *Page, state State, feed *Feed) (*Update, error) {
	t.Helper()
	err := p.Send(state, nil, feed)
	if len(p.outbox) == 0 {
		return nil, err
	}
	p.acknowledge()
	var got Update
	if err := json.Unmarshal((<-p.outbox).update, &got); err != nil {
		t.Fatal(err)
	}
	return &got, err
}

func TestIdlePageIsSentNothing(t *testing.T) {
	page, state := newPage(nil), State{Status: &Status{Step: 1}}
	if got, _ := exchange(t, page, state, &Feed{}); got == nil || got.Status.Step != 1 {
		t.Fatalf("first update: %+v", got)
	}
	if got, _ := exchange(t, page, state, &Feed{}); got != nil {
		t.Errorf("second update: %+v", got)
	}
}

func TestMendedProblemsAreSentAsAnEmptyList(t *testing.T) {
	page := newPage(nil)
	for _, problems := range []diag.List{{{Message: "broken"}}, {}} {
		if got, _ := exchange(t, page, State{Problems: problems}, &Feed{}); got == nil || got.Problems == nil || len(got.Problems) != len(problems) {
			t.Errorf("for %v, got %+v", problems, got)
		}
	}
}

func TestBadTopicIsReportedOnceAndTheRestArrives(t *testing.T) {
	page, state := newPage(nil), State{Status: &Status{Step: 1}, Stage: &Stage{Camera: &Camera{Fov: math.NaN()}}}
	if got, err := exchange(t, page, state, &Feed{}); err == nil || got.Status == nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := exchange(t, page, state, &Feed{}); err != nil {
		t.Errorf("reported again: %v", err)
	}
}

func TestLogFloodKeepsTheNewestLines(t *testing.T) {
	var feed Feed
	for i := range 5000 {
		feed.Log(Plain, fmt.Sprint(i))
	}
	feed.Log(Plain, strings.Repeat("€", maxLineBytes))
	got, _ := exchange(t, newPage(nil), State{}, &feed)
	lines := got.Lines
	if len(lines) != keptLines+1 || !strings.Contains(lines[0].Text, fmt.Sprint(5001-keptLines)) || lines[keptLines-1].Text != "4999" {
		t.Fatalf("got %d lines, from %v to %v", len(lines), lines[0], lines[len(lines)-2])
	}
	if long := lines[keptLines].Text; len(long) > maxLineBytes+40 || !strings.Contains(long, "€… (") {
		t.Errorf("the long line has %d bytes and ends %q", len(long), long[len(long)-40:])
	}
}

func TestLatePageHearsOnlyTheLoops(t *testing.T) {
	var feed Feed
	for _, sound := range []Sound{
		{Action: PlaySound, ID: 1, Asset: "hit.wav"},
		{Action: PlaySound, ID: 2, Asset: "music.wav", Loop: true, Volume: 1},
		{Action: PlaySound, ID: 3, Asset: "motor.wav", Loop: true},
		{Action: UpdateSound, ID: 2, Volume: 0.5, Loop: true},
		{Action: StopSound, ID: 3},
	} {
		feed.Hear(sound)
	}
	got, _ := exchange(t, newPage(nil), State{}, &feed)
	want := []Sound{{Action: Silence}, {Action: PlaySound, ID: 2, Asset: "music.wav", Loop: true, Volume: 0.5}}
	if diff := cmp.Diff(want, got.Sounds); diff != "" {
		t.Error(diff)
	}
}

func TestPageThatReadsNoRepliesIsDropped(t *testing.T) {
	dropped := false
	page := newPage(func() { dropped = true })
	for range maxReplies {
		page.Answer(Reply{})
	}
	if dropped {
		t.Fatal("dropped at the limit")
	}
	page.Answer(Reply{})
	if !dropped {
		t.Error("kept past the limit")
	}
}
