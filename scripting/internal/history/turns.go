package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/filbert/filbert/scripting/internal/recording"
)

// A playback answers for a host's call without making it. But the call may have run script code, through a callback or
// an event. So what it told scripts is stored with its result, and the playback tells them again before it gives that:
//
//	Tiles.each((x, y) => { this.sum += x; }); // the answer holds each x and y

// hostsTurn is a host's call that a playback will answer without making it.
type hostsTurn struct {
	call string // "" outside one
	// depth counts the calls into script that it is inside. Any deeper, a script is running again.
	depth int
	// level counts the turns that are under way, this one included.
	level int
	told  []*recording.Event
}

// insideMark sets a call that is made within another apart. The inner one ends first, and so is noted
// first, while a playback meets the outer one first. Under one key, each would get the other's answer.
const insideMark = " inside "

// callOf gives the name of the host's call that an exchange is, if it is one.
func callOf(key string) (name string, isCall bool) {
	key, _, _ = strings.Cut(key, insideMark)
	return strings.CutPrefix(key, "call ")
}

// toldAnswer is the answer of a call that told scripts something. It is stored after toldMark, which no JSON begins with.
type toldAnswer struct {
	Told   []*recording.Event `json:"told"`
	Result *string            `json:"result,omitempty"`
	Error  string             `json:"error,omitempty"`
}

const toldMark = "told "

// takeTurn is Exchange for a host's call.
func (h *History) takeTurn(key, call string, do func() ([]byte, error)) ([]byte, error) {
	outer := h.turn
	if outer.level > 0 {
		key += insideMark + strconv.Itoa(outer.level)
	}
	h.turn = hostsTurn{call: call, depth: h.scripts.Depth(), level: outer.level + 1}
	defer func() { h.turn = outer }()

	var data []byte
	var err error
	if h.playback != nil {
		data, err = h.playback.answer(h.steps, key, do)
	} else {
		data, err = do()
		data, err = withTold(h.turn.told, data, err)
		h.recorder.countUse(key)
	}
	answer, damage := readToldAnswer(data)
	if answer != nil && h.playback != nil {
		for _, event := range answer.Told {
			h.repeatTold(event)
		}
	}
	h.noteAnswer(key, data, err)
	switch {
	case damage != nil:
		return nil, damage
	case answer == nil:
		return data, err
	case answer.Error != "":
		return nil, errors.New(answer.Error)
	case answer.Result != nil:
		return []byte(*answer.Result), nil
	}
	return nil, nil
}

func withTold(told []*recording.Event, data []byte, err error) ([]byte, error) {
	if len(told) == 0 {
		return data, err
	}
	answer := toldAnswer{Told: told, Error: failureText(err)}
	if data != nil {
		answer.Result = new(string(data))
	}
	data, err = json.Marshal(answer)
	return append([]byte(toldMark), data...), err
}

// readToldAnswer gives nil for the answer of a call that told scripts nothing.
func readToldAnswer(data []byte) (answer *toldAnswer, err error) {
	data, hasTold := bytes.CutPrefix(data, []byte(toldMark))
	if !hasTold {
		return nil, nil
	}
	answer = &toldAnswer{}
	err = json.Unmarshal(data, answer)
	for i := 0; err == nil && i < len(answer.Told); i++ {
		err = recording.CheckTold(answer.Told[i])
	}
	if err != nil {
		return nil, fmt.Errorf("the recording is damaged: %w", err)
	}
	return answer, nil
}

// noteTold notes something that the host tells scripts, between steps or in its turn.
func (h *History) noteTold(event recording.Event) {
	switch {
	case h.turn.level == 0:
		h.note(event)
	case h.playback == nil: // or the answer that is being played holds it already
		h.turn.told = append(h.turn.told, &event)
	}
}

// repeatTold takes an event that [recording.CheckTold] accepts.
func (h *History) repeatTold(event *recording.Event) {
	switch event.Kind { //nolint:exhaustive // see above
	case recording.Assign:
		h.repeatAssign(event.Edit)
	case recording.Callback:
		h.repeatCallback(event)
	default:
		h.repeatHostCall(event.Kind, event.Call)
	}
}
