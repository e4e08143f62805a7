package builder_test

import (
	"testing"

	"github.com/filbert/filbert/scripting/internal/transcript"
)

func TestTranscripts(t *testing.T) { transcript.Run(t, "testdata") }
