package web

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/coder/websocket"
)

// maxRequestBytes bounds one message from a page.
const maxRequestBytes = 1 << 20

// EventKind says what a page did.
type EventKind uint8

// A page joins, asks any number of times, and leaves.
const (
	Joined EventKind = iota
	Asked
	Left
)

// Event is something that a page did.
type Event struct {
	Kind    EventKind
	Page    *Page
	Request Request // if it asked
}

// socket accepts connections, and has Close wait for each.
func (s *Server) socket(serve func(*websocket.Conn)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		open := s.closing.Err() == nil
		if open {
			s.running.Add(1)
			defer s.running.Done()
		}
		s.mu.Unlock()
		if !open {
			return
		}
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // Accept has answered
		}
		defer func() { _ = conn.CloseNow() }()
		serve(conn)
	}
}

func (s *Server) servePage(conn *websocket.Conn) {
	conn.SetReadLimit(maxRequestBytes)

	ctx, hangUp := context.WithCancel(s.closing)
	defer hangUp()
	page := newPage(hangUp)
	s.running.Go(func() {
		defer hangUp()
		writeParcels(ctx, conn, page.outbox)
	})
	s.post(Event{Kind: Joined, Page: page})
	defer s.post(Event{Kind: Left, Page: page})
	for {
		_, text, err := conn.Read(ctx)
		if err != nil {
			return
		}
		var request Request
		if err := json.Unmarshal(text, &request); err != nil {
			_ = conn.Close(websocket.StatusUnsupportedData, "a request is a JSON object")
			return
		}
		if request.Do == "next" {
			page.acknowledge()
		} else {
			s.post(Event{Kind: Asked, Page: page, Request: request})
		}
	}
}

// post waits for room, so a page that floods is slowed to the game's pace.
func (s *Server) post(event Event) {
	select {
	case s.events <- event:
	case <-s.closing.Done():
	}
}

func writeParcels(ctx context.Context, conn *websocket.Conn, outbox <-chan parcel) {
	for {
		select {
		case <-ctx.Done():
			return
		case next := <-outbox:
			if next.update != nil && conn.Write(ctx, websocket.MessageText, next.update) != nil {
				return
			}
			if conn.Write(ctx, websocket.MessageBinary, next.frame) != nil {
				return
			}
		}
	}
}
