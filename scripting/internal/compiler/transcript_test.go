package compiler_test

import (
	"testing"

	"github.com/filbert/filbert/scripting/internal/transcript"
)

// These run the corners of the language through all the passes, before and after a save.
func TestTranscripts(t *testing.T) { transcript.Run(t, "testdata") }
