//go:build filbert_release

package live

import (
	"github.com/filbert/filbert/scripting/internal/release"
	"github.com/filbert/filbert/scripting/internal/unit"
)

func buildLine(string) (*unit.Line, error) { return nil, release.ErrNoCompiler }
