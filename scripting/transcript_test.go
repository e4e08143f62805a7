package scripting_test

import (
	"testing"

	"github.com/filbert/filbert/scripting/internal/transcript"
)

// TestTranscripts tests packages engine and glue as a script meets them. Those are lower layers, and cannot run one.
func TestTranscripts(t *testing.T) { transcript.Run(t, "testdata/transcripts") }
