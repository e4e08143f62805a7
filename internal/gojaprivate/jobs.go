package gojaprivate

import (
	"reflect"

	"github.com/dop251/goja"
)

// Jobs is a runtime's queue of promise jobs.
//
// Left to itself, goja runs them as the outermost call returns, and drops them
// all if one is interrupted or overflows the stack: one script's fault would strand every other's await.
type Jobs struct {
	queue *[]func()
	calls reflect.Value
}

// TakeOverJobs leaves a fresh runtime's promise jobs to the caller. It puts an empty
// call at the bottom of the stack, so that goja never sees an outermost call return.
// That also stops goja freeing its stack after each one, which costs more than an empty hook does.
func TakeOverJobs(vm *goja.Runtime) *Jobs {
	calls := field(vm, "vm", "callStack")
	calls.Set(reflect.Append(calls, reflect.Zero(calls.Type().Elem())))
	return &Jobs{field(vm, "jobQueue").Addr().Interface().(*[]func()), calls}
}

// Due reports whether there are jobs, and no script code is running that they must wait for.
func (j *Jobs) Due() bool { return len(*j.queue) > 0 && j.calls.Len() == 1 }

// Next takes the first job off the queue.
func (j *Jobs) Next() (job func()) {
	queue := *j.queue
	job, queue[0] = queue[0], nil
	if len(queue) == 1 {
		*j.queue = queue[:0] // which keeps the room for the next
	} else {
		*j.queue = queue[1:]
	}
	return job
}

// Drop empties the queue.
func (j *Jobs) Drop() { *j.queue = nil }

// Len counts the jobs in the queue.
func (j *Jobs) Len() int { return len(*j.queue) }
