package adapter

import (
	"errors"
	"sync"
	"time"
)

// A pause is answered on the reader's goroutine, ahead of any requests that wait for the world's.
// That may be in an endless loop, or playing a long run again.

// pausing is the last pause that the editor has asked for.
type pausing struct {
	mu  sync.Mutex
	seq int
	// since is zero once the game has stopped, or the user has been told why it has not.
	since time.Time
}

func (s *session) pause(r request) (any, error) {
	if err := checkThread(r); err != nil {
		return nil, err
	}
	if s.NoDebug {
		return nil, errors.New("the game was started without debugging")
	}
	s.pausing.mu.Lock()
	defer s.pausing.mu.Unlock()
	s.editor.respond(r, nil, nil) // before the stopped event can be sent
	s.pausing.seq, s.pausing.since = r.Seq, time.Now()
	s.debugger.Pause()
	return nil, errAnswered
}

// forgetPauseBefore drops a pause that was asked for while stopped. One that has overtaken the request to go on still counts.
func (s *session) forgetPauseBefore(resume request) {
	s.pausing.mu.Lock()
	defer s.pausing.mu.Unlock()
	if s.pausing.seq <= resume.Seq {
		s.debugger.CancelPause()
		s.pausing.since = time.Time{}
	}
}

func (p *pausing) stopped() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.since = time.Time{}
}

// isOverdue reports true once, for a pause that has found no statement to stop at.
func (p *pausing) isOverdue() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	overdue := !p.since.IsZero() && time.Since(p.since) > hintDelay
	if overdue {
		p.since = time.Time{}
	}
	return overdue
}
