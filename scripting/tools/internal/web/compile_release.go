//go:build filbert_release

package web

import (
	"fmt"

	"github.com/filbert/filbert/scripting/internal/release"
)

func compile(string) ([]byte, error) {
	return nil, fmt.Errorf("cannot serve the page: %w", release.ErrNoCompiler)
}
