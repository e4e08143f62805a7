package scripting

import (
	"context"

	"github.com/filbert/filbert/scripting/internal/live"
)

// ErrUnfinished is returned by [World.Call] and [Handle.Call] for an async function that is still waiting
// when the call returns. The function carries on. To get its result, have it pass that to one of the host's calls.
var ErrUnfinished = live.ErrUnfinished

// Call calls a function that a file of the project exports, such as "rules.ts", in a playing world.
// Arguments, the result and errors are as for [Handle.Call].
func (w *World) Call(file, function string, args ...any) (result any, err error) {
	return w.loader.CallExport(file, function, args)
}

// WaitForCalls waits until the asynchronous calls that scripts have made so far have returned, or ctx is done.
// The next step then has their results. A game need not wait; it is for tests, which must not depend on timing.
func (w *World) WaitForCalls(ctx context.Context) error {
	if !w.Playing() {
		return nil
	}
	return w.loader.Runtime().Bindings.Tasks.WaitForErrands(ctx, 0)
}
