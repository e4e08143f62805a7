package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/google/go-dap"
)

// endPatience is how long a game may take to end. One that is stuck in its host's Go is then left behind.
const endPatience = 10 * time.Second

var errGameEnded = errors.New("the debugger has no game any more")

// link is the front's connection to a game.
type link struct {
	conn net.Conn
	// hangUp asks for conn to end. exitCode is nil unless the game was launched.
	hangUp   func()
	exitCode func() int

	editor *writer
	over   chan struct{} // closed when the game has nothing more to say

	mu         sync.Mutex
	unanswered map[int]request

	// These say how the launch or attach went. They are relay's until over.
	started bool
	refusal error
}

func (l *link) open(editor *writer, asked *setup) {
	l.editor, l.over = editor, make(chan struct{})
	l.unanswered = map[int]request{asked.Start.Seq: asked.Start}
	go l.relay()
	_ = json.NewEncoder(l.conn).Encode(asked) // relay meets a broken connection too
}

func (l *link) forward(r request) {
	l.mu.Lock()
	l.unanswered[r.Seq] = r
	l.mu.Unlock()
	_ = json.NewEncoder(l.conn).Encode(r) // close answers it, if the game does not
}

// relay passes the game's messages on, numbered among the front's own.
func (l *link) relay() {
	defer close(l.over)
	defer func() { _ = l.conn.Close() }() // or forward might wait for a game that is waiting to be read
	for in := json.NewDecoder(l.conn); ; {
		var content json.RawMessage
		var message map[string]json.RawMessage
		var response dap.Response
		if in.Decode(&content) != nil || json.Unmarshal(content, &message) != nil || json.Unmarshal(content, &response) != nil || message == nil {
			return
		}
		if response.Command == "launch" || response.Command == "attach" {
			l.started = response.Success
			if !l.started { // close answers it, so that the editor hears only once it may try again
				l.refusal = errors.New(response.Message)
				return
			}
		}
		if response.Type == "response" {
			l.mu.Lock()
			delete(l.unanswered, response.RequestSeq)
			l.mu.Unlock()
		}
		l.editor.send(func(seq int) any {
			message["seq"] = json.RawMessage(strconv.Itoa(seq))
			return message
		})
	}
}

// close ends the link, leaves no request without an answer, and reports whether debugging had begun.
func (l *link) close() (started bool) {
	l.hangUp()
	select {
	case <-l.over:
	case <-time.After(endPatience):
	}
	_ = l.conn.Close() // nothing more is wanted of it
	<-l.over
	for _, seq := range slices.Sorted(maps.Keys(l.unanswered)) {
		l.editor.respond(l.unanswered[seq], nil, cmp.Or(l.refusal, errGameEnded))
	}
	return l.started
}
