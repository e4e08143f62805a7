package debug

import "github.com/filbert/filbert/storage/diag"

// Options configures a Debugger. Its functions may be nil.
type Options struct {
	// Stopped is called at each stop. The Stop is of no use once it has returned.
	Stopped func(*Stop) Resume
	// Output receives the text of log points, and what the debugger itself has to say.
	Output func(Output)
	// Moved is told of a breakpoint whose line or Verified has changed since it was set, as by an edit.
	Moved func(Breakpoint)
}

// Resume says how to go on from a stop.
type Resume uint8

// The ways to go on. A step over an await or a yield ends in the same call, however much later.
const (
	Continue Resume = iota
	StepOver
	StepIn
	StepOut
	// StepBack and ReverseContinue play the run again. If [Stop.CanGoBack] says that they cannot, Stopped is called again.
	StepBack
	ReverseContinue
)

// Reason says why the game has stopped.
type Reason uint8

// The reasons.
const (
	AtBreakpoint Reason = iota
	AtDebuggerStatement
	Paused
	Stepped
	Threw   // an error that nothing will catch
	AtStart // of the run, with nothing earlier to go back to
)

// Position names one moment of a run. It is the same each time that the run is played.
type Position struct {
	// Step is the number of steps that the run had begun.
	Step int
	// Statement counts the statements that have begun since that number changed, with the one that is stopped at.
	Statement int
}

// Output is one line for the debugger's console.
type Output struct {
	Text  string
	Place diag.Place // may be zero
	// Problem is false for the text of a log point.
	Problem bool
}

// Request asks for a breakpoint.
type Request struct {
	// Line counts from 1, and so does Column. With no Column, it is the first statement of the line.
	Line, Column int
	// Condition is TypeScript. It may not change the game. One that fails stops, and says why.
	Condition string
	// Hits says at which of the times that Condition holds to stop: "5" or "==5", ">5", ">=5", "<5", "<=5" or "%5".
	Hits string
	// Log makes it a log point, which does not stop. Each {expression} in it is worked out as Condition is.
	Log string
}

// Breakpoint is what has become of a Request.
type Breakpoint struct {
	ID int
	// Place is that of its statement, or the one asked for if it is not Verified.
	diag.Place
	Verified bool
	// Message says why it is not Verified, or that it is on another line than was asked for.
	Message string
}

// Frame is one call on the stack. One with no Place only says that calls are left out.
type Frame struct {
	Name string
	// Place has a path as diagnostics have.
	diag.Place
	// Source is the text that Place is in, if the file has been saved since and this call still runs the old code.
	Source string
	// Awaiting is true for an async call that is not running, but awaits the frame before it.
	Awaiting bool
	// Opaque says why it has no variables, or is "".
	Opaque string
}

// Ref names something that has variables in it, until the stop ends. Zero names nothing.
type Ref int

// Scope is one group of a frame's variables.
type Scope struct {
	Name string // "Local", "Closure" or "Module"
	Ref  Ref
}

// Variable is a value, as it is shown.
type Variable struct {
	Name, Value, Type string
	// Expression is TypeScript that gives it in its frame, or "" if there is none.
	Expression string
	// Ref lists what is in it. Indexed counts its elements, which can be asked for in pages.
	Ref     Ref
	Indexed int
	// Getter is true if it has not been read, since that would run code. Asking for Ref's variables runs that, and gives one.
	Getter   bool
	ReadOnly bool
}

// Page chooses among the variables of a Ref. The zero Page is all of them.
type Page struct {
	// OnlyNamed leaves the elements out, and OnlyIndexed all else.
	OnlyNamed, OnlyIndexed bool
	// Start and Count choose among the elements. A Count of 0 is all the rest.
	Start, Count int
}

// Action is TypeScript to run at a stop. It is plain data, which means the same whenever the run is at that Position.
type Action struct {
	// Frame is an index into [Stop.Frames]. With -1, only the API and the globals are in scope.
	Frame int
	Code  string
	// Target is the variable that takes Code's value, if any: the name of a Scope, and then those of Variables.
	Target []string
	// Look is for a hover or a watch. Code that would change the game is undone, and fails.
	Look bool
}
