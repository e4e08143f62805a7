package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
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
	update := Update{State: state, Replies: p.replies}
	p.replies = nil
	update.Lines, update.Sounds = feed.since(&p.cursor)
	changed, err := p.dropUnchanged(&update.State)

	next := parcel{frame: p.encoder.encode(picture)}
	if changed || len(update.Lines)+len(update.Sounds)+len(update.Replies) > 0 {
		text, bad := json.Marshal(update)
		if bad != nil {
			err = fmt.Errorf("cannot update the page: %w", bad)
		}
		next.update = text
	} else if len(next.frame) == emptyFrameSize {
		return err
	}
	p.inFlight.Add(1)
	p.outbox <- next
	return err
}

// dropUnchanged clears the topics that the page has already, and reports whether any is left.
// It also clears one that JSON cannot hold, such as a NaN, and gives that error only the first time.
func (p *Page) dropUnchanged(state *State) (changed bool, err error) {
	for field, topic := range reflect.ValueOf(state).Elem().Fields() {
		if topic.IsZero() {
			continue
		}
		text, bad := json.Marshal(topic.Interface())
		if bad != nil {
			text = []byte(bad.Error())
		}
		known := bytes.Equal(text, p.topics[field.Name])
		p.topics[field.Name] = text
		switch {
		case known:
			topic.SetZero()
		case bad != nil:
			topic.SetZero()
			err = fmt.Errorf("cannot show the %s in the page: %w", strings.ToLower(field.Name), bad)
		default:
			changed = true
		}
	}
	return changed, err
}
