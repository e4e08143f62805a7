// Package recording holds what enters a run from outside as data, and reads and writes it as a file.
package recording

import (
	"encoding/json"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage/diag"
)

// Kind says what an Event is.
type Kind string

// The kinds of event, with the parts of Event that each one reads.
const (
	Play    Kind = "play"    // Scene, Seed, Files; Code and Fallback, for each root; Data, if it begins with a saved game, and Exact; Host
	Stop    Kind = "stop"    // leaves Play
	Input   Kind = "input"   // Input, which holds from this step until the next such event
	Edit    Kind = "edit"    // Edit, with its data in Data
	Line    Kind = "line"    // Text, as typed in the console
	Assign  Kind = "assign"  // Edit: Entity, Script, Nth, Field, Value
	Reload  Kind = "reload"  // Root, one Code, All
	Full    Kind = "full"    // Code, for each root
	Answer  Kind = "answer"  // Text is what was asked of a file, a slot or the host; Data or Error came back
	Result  Kind = "result"  // as Answer, for the Nth use of a host's call in this step and those after it
	Runaway Kind = "runaway" // Text names a call that outran its budget; Stopped
	Rewind  Kind = "rewind"  // To
	Digest  Kind = "digest"  // Text, the world's hash, or Parts, or both; State, in a kept session
	Mark    Kind = "mark"    // says only that the run got this far
	End     Kind = "end"     // the world was closed

	Method    Kind = "method"   // Call: Entity, Script, Name, Arguments
	HostEvent Kind = "event"    // Call: Entity, Name, Arguments
	Message   Kind = "message"  // Call: Entity, or none for every listener; Name; Arguments: the payload and the sender
	Function  Kind = "function" // Call: Script for the file, Name, Arguments
	Callback  Kind = "callback" // Text names a script's function that the host holds; Value, its arguments
	Outcome   Kind = "outcome"  // Text names an asynchronous call; Value or Error came back

	Debug     Kind = "debug"     // Change
	Abandoned Kind = "abandoned" // a debugger left this step unfinished, and a Rewind or a Play follows
	// JSONCall is how version 1 stored a Method. Edit: Entity, Script, Field for the method, Value for the arguments
	JSONCall Kind = "call"
)

// Event is one thing that happened to a run.
type Event struct {
	// At counts the steps begun since Play.
	At   int  `json:"at"`
	Kind Kind `json:"kind"`

	Scene string              `json:"scene,omitempty"`
	Seed  uint64              `json:"seed,omitempty,string"`
	Files map[string]*Content `json:"files,omitempty"`
	Input *engine.InputSample `json:"input,omitempty"`
	Edit  *engine.Edit        `json:"edit,omitempty"`
	Call  *HostCall           `json:"call,omitempty"`
	Text  string              `json:"text,omitempty"`
	Data  *Content            `json:"data,omitempty"`
	Error string              `json:"error,omitempty"`
	Nth   int                 `json:"nth,omitempty"`
	Root  int                 `json:"root,omitempty"`
	All   bool                `json:"all,omitempty"`
	Exact bool                `json:"exact,omitempty"`
	To    int                 `json:"to,omitempty"`

	// Value is as package crossing encodes it.
	Value json.RawMessage `json:"tree,omitempty"`

	// Host is the host's own state. Parts holds a digest of that, and one of each system.
	Host  *Content          `json:"host,omitempty"`
	Parts map[string]string `json:"parts,omitempty"`

	Stopped *Stopped     `json:"stopped,omitempty"`
	State   *StateDigest `json:"state,omitempty"`
	Change  *Change      `json:"change,omitempty"`

	// Code is what was tried. Fallback is what runs if that does not load, and may hold nil.
	Code     []*Code `json:"-"`
	Fallback []*Code `json:"-"`
}

// Stopped says where a call that outran its budget was stopped.
type Stopped struct {
	// Call counts the calls into script since the step began or code was loaded. It is -1 in onRender.
	Call int `json:"call"`
	// Passed counts that call's checkpoints, which package vm describes.
	Passed int `json:"passed"`
}

// Change is TypeScript that was run while a debugger had the game stopped.
type Change struct {
	// Statement counts those that had begun since the step did, with the one that was stopped at.
	Statement int `json:"statement"`
	// Thrown is true if the stop was for an error, and so came after that statement began.
	Thrown bool `json:"thrown,omitempty"`
	// Place is where the stop was. A playback that is elsewhere by that count does not make the change.
	Place diag.Place `json:"place"`

	// Frame, Code and Target are as in an Action of package debug.
	Frame  int      `json:"frame"`
	Code   string   `json:"code"`
	Target []string `json:"target,omitempty"`
}

// StateDigest covers more than the world's hash does.
type StateDigest struct {
	// World adds tags, components and faults.
	World string `json:"world"`
	// Private is of what scripts hold outside their fields, or "" if that is not known.
	Private string `json:"private,omitempty"`
}

// Agrees compares what both digests know.
func (d *StateDigest) Agrees(other *StateDigest) bool {
	return d.World == other.World && (d.Private == other.Private || d.Private == "" || other.Private == "")
}

// HostCall is something that the host told scripts.
type HostCall struct {
	Entity string `json:"entity,omitempty"` // a key
	Script string `json:"script,omitempty"`
	Name   string `json:"name"`
	// Arguments is what [EncodeArguments] gave.
	Arguments json.RawMessage `json:"arguments"`
}

// MessageParts takes apart the arguments of a Message.
func MessageParts(args []any) (payload any, sender *engine.Entity) {
	sender, _ = args[1].(*engine.Entity)
	return args[0], sender
}

// Start gives what a Play event began from.
func (e *Event) Start() engine.Start {
	start := engine.Start{Scene: e.Scene, Seed: e.Seed, Files: map[string][]byte{}, Game: e.Data.Bytes(), Exact: e.Exact}
	for name, content := range e.Files {
		start.Files[name] = content.Bytes()
	}
	return start
}

// Answers reports whether the event is what the outside answered.
func (e *Event) Answers() bool { return e.Kind == Answer || e.Kind == Result }

// Jumps reports whether the steps after this event are counted afresh.
func (e *Event) Jumps() bool { return e.Kind == Play || e.Kind == Rewind }

// Until gives the leading events of one run that came before a later step than this one began.
func Until(run []*Event, step int) []*Event {
	if i := slices.IndexFunc(run, func(e *Event) bool { return e.At > step }); i >= 0 {
		return slices.Clone(run[:i])
	}
	return run
}

// Header says what a recording needs of the host that replays it.
type Header struct {
	StepRate float64  `json:"stepRate"`
	Physics  string   `json:"physics"`
	Mods     []string `json:"mods,omitempty"`
	// FaultLimit is that of a policy that goes on, and otherwise 0.
	FaultLimit int `json:"faultLimit,omitempty"`
}
