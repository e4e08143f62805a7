// Package adapter speaks the Debug Adapter Protocol, between an editor and package debug.
//
// It has two halves, since the game may be in another process:
//
//	editor ── standard streams ── [Serve] ── a pipe, or the page's server ── [Target] ── world
//
// Serve launches a game or attaches to one, sends it what the editor has said so far, and then passes
// messages both ways. The Target answers them on the world's goroutine, between steps or inside a stop.
// Between the halves, messages are plain JSON, since go-dap reads none of over 4 MiB and a game may log more.
package adapter
