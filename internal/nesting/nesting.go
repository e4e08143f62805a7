// Package nesting bounds how deep a host's Go values may be. A walk through one that holds
// itself would overflow the stack, which ends the process.
package nesting

import (
	"fmt"
)

// Limit is the most levels that a value may have.
const Limit = 10_000

// ErrTooDeep is for a value with more levels than Limit.
var ErrTooDeep = fmt.Errorf("a value holds itself, or is nested deeper than the limit of %d", Limit)
