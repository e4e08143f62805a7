// Package debug is the debugger of one world: breakpoints, stepping, and looking at a stopped game.
// It knows no protocol, and its API has none of goja's types.
//
// [Attach] puts instrumented code in the place of the world's own, with no other change to the game.
// A stop then blocks the world's goroutine inside [Options.Stopped], which looks at the game through
// the [Stop] and returns how to go on. Meanwhile the time budget and the game's clock stand still.
//
// [Debugger.Pause] and the methods that set breakpoints are safe from any goroutine.
// All else, and every callback, belongs to the world's.
package debug
