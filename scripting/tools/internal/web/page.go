package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync/atomic"
)

const (
	// window is how many frames may be on their way to a page. With two, one
	// travels while the other is read.
	window = 2
	// maxReplies is how many answers a page may leave unread.
	maxReplies = 4096
)

// parcel is what one Send writes: an optional JSON update, then a binary frame.
type parcel struct{ update, frame []byte }

// Page is one connected tab. Its methods belong to the game's goroutine.
//
// Nothing queues up for a page. It is sent the difference between what it last
// got and the present, whenever it has room, so a slow one sees fewer frames.
type Page struct {
	outbox   chan parcel
	inFlight atomic.Int32
	hangUp   func()

	encoder frameEncoder
	topics  map[string][]byte // as last sent
	cursor  cursor
	replies []Reply
}

func newPage(hangUp func()) *Page {
	return &Page{outbox: make(chan parcel, window), hangUp: hangUp, topics: map[string][]byte{}}
}

// acknowledge runs on the socket's goroutine, the only one that lowers the count.
func (p *Page) acknowledge() {
	if p.inFlight.Load() > 0 {
		p.inFlight.Add(-1)
	}
}

// Ready reports whether Send would send.
func (p *Page) Ready() bool { return p.inFlight.Load() < window && len(p.outbox) < window }

// Answer adds a reply to the next update.
func (p *Page) Answer(reply Reply) {
	if len(p.replies) == maxReplies {
		p.hangUp()
		return
	}
	p.replies = append(p.replies, reply)
}

// Send brings a ready page up to date. A nil picture leaves the one it has.
func (p *Page) Send(state State, picture *Picture, feed *Feed) error {
	if !p.Ready() {
		return nil
	}
	update, err := p.changedTopics(state)
	lines, sounds := feed.since(&p.cursor)
	if len(lines) > 0 {
		update["lines"] = lines
	}
	if len(sounds) > 0 {
		update["sounds"] = sounds
	}
	if len(p.replies) > 0 {
		update["replies"], p.replies = p.replies, nil
	}
	next := parcel{frame: p.encoder.encode(picture)}
	if len(update) > 0 {
		var bad error
		if next.update, bad = json.Marshal(update); bad != nil {
			err = fmt.Errorf("cannot update the page: %w", bad)
		}
	} else if len(next.frame) == emptyFrameSize {
		return err
	}
	p.inFlight.Add(1)
	p.outbox <- next
	return err
}

// changedTopics leaves out a topic that JSON cannot hold, and reports it once.
func (p *Page) changedTopics(state State) (changed map[string]any, err error) {
	changed = map[string]any{}
	for name, value := range state.topics() {
		text, bad := json.Marshal(value)
		if bad != nil {
			text = []byte(bad.Error())
		}
		if string(text) == "null" || bytes.Equal(text, p.topics[name]) {
			continue
		}
		p.topics[name] = text
		if bad != nil {
			err = fmt.Errorf("cannot show the %s in the page: %w", name, bad)
		} else {
			changed[name] = json.RawMessage(text)
		}
	}
	return changed, err
}
