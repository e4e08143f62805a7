//go:build !filbert_release

package live

import "github.com/filbert/filbert/scripting/internal/builder"

// buildLine is all that this package needs of the builder, which a release build leaves out.
var buildLine = builder.Line
