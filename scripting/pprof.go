package scripting

import (
	"bytes"
	"io"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/storage/diag"
)

// StartSampling samples every script in the process, a hundred times a second.
// stop writes a profile for `go tool pprof`, with TypeScript files and lines.
// For time and calls by script and hook, see [engine.BehaviorStore.SetProfiling].
func StartSampling() (stop func(to io.Writer) error, err error) {
	var samples bytes.Buffer // goja does not tell of a failed write
	if err := goja.StartProfile(&samples); err != nil {
		return nil, err
	}
	return func(to io.Writer) error {
		goja.StopProfile()
		_, err := samples.WriteTo(to)
		return err
	}, nil
}

// Interpreted gives a note for each hot function that has run in the interpreter since the last reload, at the line
// that keeps it from being compiled. If nothing is being compiled, it gives one note that says why.
func (w *World) Interpreted() diag.List { return w.loader.Interpreted() }
