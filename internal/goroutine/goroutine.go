// Package goroutine tells goroutines apart, which Go does only in a stack trace.
package goroutine

import (
	"bytes"
	"runtime"
)

// ID gives the number of the calling goroutine, which is never 0. It takes some microseconds, and longer on a deep stack.
func ID() (id uint64) {
	var trace [64]byte
	for _, digit := range bytes.TrimPrefix(trace[:runtime.Stack(trace[:], false)], []byte("goroutine ")) {
		if digit < '0' || digit > '9' {
			break
		}
		id = id*10 + uint64(digit-'0')
	}
	return id
}
