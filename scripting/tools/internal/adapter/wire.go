package adapter

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/google/go-dap"
)

// request is any request, with its arguments left for its handler to read.
type request struct {
	dap.Request
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// readRequest fails only if the stream does. A message that is no request has a problem to answer it with.
func readRequest(in *bufio.Reader) (r request, problem, err error) {
	content, err := dap.ReadBaseMessage(in)
	if err != nil {
		return r, nil, err
	}
	if err := json.Unmarshal(content, &r); err != nil {
		return r, fmt.Errorf("the message is not a request: %w", explainJSON(err)), nil
	}
	if r.Type != "request" || r.Command == "" {
		return r, errors.New(`the message is not a request: it needs the type "request" and a command`), nil
	}
	return r, nil, nil
}

// decode reads the arguments over the defaults that into holds.
func (r request) decode(into any) error {
	if len(r.Arguments) == 0 {
		return nil
	}
	if err := json.Unmarshal(r.Arguments, into); err != nil {
		return fmt.Errorf("the arguments of %s are wrong: %w", r.Command, explainJSON(err))
	}
	return nil
}

// explainJSON leaves out the names of Go's types.
func explainJSON(err error) error {
	var mismatch *json.UnmarshalTypeError
	switch {
	case !errors.As(err, &mismatch):
		return err
	case mismatch.Field == "":
		return fmt.Errorf("expected an object, and got a JSON %s", mismatch.Value)
	}
	return fmt.Errorf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
}

// writer numbers and sends messages, from any goroutine. It ignores a broken stream, which its reader will meet too.
type writer struct {
	mu    sync.Mutex
	write func(message any) error
	seq   int
}

// newEditorWriter frames messages as the protocol does.
func newEditorWriter(out io.Writer) *writer {
	return &writer{write: func(message any) error {
		content, err := json.Marshal(message)
		if err != nil {
			return err
		}
		return dap.WriteBaseMessage(out, content)
	}}
}

func (w *writer) send(message func(seq int) any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seq++
	_ = w.write(message(w.seq))
}

func (w *writer) event(name string, body any) {
	w.send(func(seq int) any {
		return struct {
			dap.Event
			Body any `json:"body,omitempty"`
		}{dap.Event{ProtocolMessage: dap.ProtocolMessage{Seq: seq, Type: "event"}, Event: name}, body}
	})
}

// respond answers with the body, or else with the error.
func (w *writer) respond(to request, body any, err error) {
	response := dap.Response{RequestSeq: to.Seq, Command: to.Command, Success: err == nil}
	if err != nil {
		response.Message = err.Error()
		// An editor shows other errors where they arose, as beside a watch.
		popUp := to.Command == "launch" || to.Command == "attach" || to.Command == "stepBack" || to.Command == "reverseContinue"
		body = dap.ErrorResponseBody{Error: &dap.ErrorMessage{Id: 1, Format: response.Message, ShowUser: popUp}}
	}
	w.send(func(seq int) any {
		response.Seq, response.Type = seq, "response"
		return struct {
			dap.Response
			Body any `json:"body,omitempty"`
		}{response, body}
	})
}
