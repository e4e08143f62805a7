//go:build !filbert_release

package live

import "github.com/filbert/filbert/scripting/internal/builder"

// These are all that this package needs of the builder, which a release build leaves out.
var (
	buildLine       = builder.Line
	parseExpression = builder.Expression
)
