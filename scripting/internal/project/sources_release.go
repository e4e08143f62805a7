//go:build filbert_release

package project

import (
	"time"

	"github.com/filbert/filbert/scripting/internal/release"
)

// Open refuses every project that would need these.

func gameBuilder(Options) sourceBuilder { return nil }

func modBuilder(Options, string, string) sourceBuilder { return nil }

func (*Project) watch(*Root, time.Duration) error { return release.ErrNoCompiler }
