// Package speed holds the benchmark behind docs/performance.md. It has only tests, so that gopher-lua stays a test dependency.
//
//	go test ./scripting/internal/speed -run '^$' -bench . -benchtime 1x
package speed
