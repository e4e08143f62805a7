package vm

import (
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/unit"
	"github.com/filbert/filbert/storage/diag"
)

func panicError(cause any) error {
	if _, isBug := cause.(runtime.Error); !isBug {
		if err, ok := cause.(error); ok {
			return err
		}
	}
	return fmt.Errorf("panic in Go code: %v", cause)
}

// runaway is a diagnostic that pauses every instance of its script.
type runaway struct{ *diag.Diagnostic }

func (r runaway) Unwrap() []error { return []error{r.Diagnostic, engine.ErrRunaway} }

// StackOverflow begins the message of one.
const StackOverflow = "stack overflow: calls are nested deeper than the limit"

// diagnose never calls a goja error's Error method, which runs script. It gives nil for Cancelled.
func (m *Machine) diagnose(err error) error {
	switch thrown := err.(type) { //nolint:errorlint // unwrapping a goja error runs script too
	case *goja.InterruptedError:
		return runaway{m.located(fmt.Sprint(thrown.Value()), thrown.Stack())}
	case *goja.StackOverflowError:
		return m.located(fmt.Sprintf("%s of %d", StackOverflow, m.limits.CallDepth), thrown.Stack())
	case *seam.TweenError:
		return m.diagnoseTween(thrown)
	case *goja.Exception:
		if m.Bindings.Tasks.IsCancelled(thrown.Value()) {
			return nil
		}
		message := m.Describe(thrown)
		if strings.HasPrefix(message, "RangeError: match timeout") {
			return runaway{m.located(slowRegExpMessage, thrown.Stack())}
		}
		if len(thrown.Stack()) == 0 && m.thrown.value != nil && m.thrown.value.SameAs(thrown.Value()) {
			return m.located(message, m.thrown.stack)
		}
		return m.located(message, thrown.Stack())
	}
	var known *diag.Diagnostic
	if errors.As(err, &known) {
		return err
	}
	return diag.From(err)
}

// valueOf gives what a script threw, or nil for any other failure.
func valueOf(failure error) goja.Value {
	switch thrown := failure.(type) { //nolint:errorlint // as in diagnose
	case *seam.TweenError:
		return valueOf(thrown.Thrown)
	case *goja.Exception:
		return thrown.Value()
	}
	return nil
}

// diagnoseTween leaves an error at its own place if it has one, as in a setter or an easing function.
func (m *Machine) diagnoseTween(failure *seam.TweenError) error {
	err := m.diagnose(failure.Thrown)
	var problem *diag.Diagnostic
	if !errors.As(err, &problem) {
		return err
	}
	problem.Message = "in a tween: " + problem.Message
	if problem.File == "" {
		problem.Place = failure.Place
		m.Explain(problem)
	} else if failure.Place.File != "" {
		problem.Notes = append(problem.Notes, fmt.Sprintf("the tween was started at %s", failure.Place))
	}
	return err
}

const (
	maxFrames       = 32
	maxMessageBytes = 4096
)

// Describe gives the message of what a script has thrown.
func (m *Machine) Describe(thrown *goja.Exception) string {
	message := "an error that cannot be shown"
	_ = m.VM.Try(func() { message = m.Bindings.Printer.Message(thrown.Value()) }) // a proxy can throw at any touch
	return message
}

// located makes a diagnostic at the innermost frame of the author's own code.
func (m *Machine) located(message string, stack []goja.StackFrame) *diag.Diagnostic {
	if len(message) > maxMessageBytes {
		message = strings.ToValidUTF8(message[:maxMessageBytes], "") + "…"
	}
	problem := &diag.Diagnostic{Severity: diag.Error, Message: message}
	for i := 0; i < len(stack) && len(problem.Stack) < maxFrames; i++ {
		frame, own := PlaceOfFrame(&stack[i])
		if last := len(problem.Stack) - 1; frame.File == "" || last >= 0 && problem.Stack[last] == frame {
			continue
		}
		if problem.Stack = append(problem.Stack, frame); own && problem.File == "" {
			problem.Place = frame.Place
		}
	}
	if problem.File == "" && len(problem.Stack) > 0 {
		problem.Place = problem.Stack[0].Place
	}
	m.Explain(problem)
	return problem
}

// Here gives a diagnostic with only the place and the stack of the code that is running.
func (m *Machine) Here() *diag.Diagnostic {
	return m.located("", m.VM.CaptureCallStack(maxFrames, nil))
}

// Locate gives a diagnostic at the innermost place of the author's own code that is running.
func (m *Machine) Locate(problem *diag.Diagnostic) *diag.Diagnostic {
	here := m.located(problem.Message, m.VM.CaptureCallStack(maxFrames, nil))
	here.Severity, here.Suggestion, here.Stack = problem.Severity, problem.Suggestion, nil
	return here
}

// PlaceOfFrame gives no place for native code, the console, or one of esbuild's helpers.
func PlaceOfFrame(frame *goja.StackFrame) (place diag.Frame, own bool) {
	name, function := frame.SrcName(), frame.FuncName()
	if strings.HasPrefix(name, "<") || name == seam.PreludeName || strings.HasPrefix(function, "__") {
		return diag.Frame{}, false
	}
	position := frame.Position()
	if place.Function = strings.TrimPrefix(function, "_"); function == "<anonymous>" {
		place.Function = ""
	}
	place.Place = unit.PlaceOf(name, position)
	// A package's map names its own files, which goja percent-encodes.
	if mapped, err := url.PathUnescape(position.Filename); err == nil && strings.Contains(mapped, "node_modules/") {
		place.File = mapped[strings.LastIndex(mapped, "node_modules/"):]
	}
	return place, !strings.Contains(place.File, "node_modules/")
}

type thrownValue struct {
	value goja.Value
	stack []goja.StackFrame
}

// NoteThrow remembers where a value is being thrown. One that is not an Error has no stack of its own to reject a promise with.
func (m *Machine) NoteThrow(value goja.Value) {
	m.thrown = thrownValue{value, m.VM.CaptureCallStack(maxFrames, nil)}
}
