package live

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
)

// RestartTasks begins each task of a method again, for the engine's EditRestart. It gives how many there were.
func (s *script) RestartTasks(method string) (count int, err error) {
	r := s.kind.runtime
	for _, started := range r.pending([]*script{s}) {
		if !started.IsTask() {
			continue
		}
		// A closure, as in `this.start(() => this.hand.work())`, is known by the call that it is waiting for.
		name := r.b.Objects.FunctionName(started.Functions[0])
		waitsIn := func(co *coroutine) bool { return started.Runs(co.context) && co.point().Function.OwnName == method }
		if name == method || name == "" && slices.ContainsFunc(r.suspended(), waitsIn) {
			if lacksArguments(started) {
				return count, fmt.Errorf("%s.%s now takes arguments that its running task was not given; `.restart %[1]s` starts the script over, keeping only its @fields", s.kind.schema.Name, method)
			}
			started.Restart()
			count++
		}
	}
	if count == 0 && s.startAgain(method) {
		return 1, nil
	}
	return count, nil
}

// lacksArguments reports whether a task's function has come to need more arguments than the task began with.
// Only the line that starts it can tell, since an optional parameter looks like any other once it is built.
func lacksArguments(task seam.Started) bool {
	line, _ := task.Site.(*identity)
	if int(task.Functions[0].Get("length").ToInteger()) <= len(task.Arguments()) || line == nil {
		return false
	}
	return line.gone || len(line.entry.Row().Node.(*ast.CallExpression).ArgumentList)-1 > len(task.Arguments())
}

// startAgain begins a task that has ended, if the script's class starts that method with no arguments.
func (s *script) startAgain(method string) bool {
	r, object := s.kind.runtime, s.script.Object
	starts := func(known *class) bool {
		file := known.identity.version.file
		return slices.ContainsFunc(file.Calls, func(call *resolve.Call) bool {
			return call.Function != nil && call.Function.Home() != nil && call.Function.Home().Class == known.newest() && methodStartedBy(file, call) == method
		})
	}
	constructor, _ := r.constructorOf(object).(*goja.Object)
	start, canStart := goja.AssertFunction(object.Get("start"))
	if !canStart || !hasMethod(constructor, method) || !slices.ContainsFunc(r.ancestry(constructor), starts) {
		return false
	}
	r.Run(s.context(), start, object, object.Get(method))
	return true
}
