// Package release tells whether the program was built with the tag filbert_release, which leaves out the builder and the watcher.
package release

import "errors"

// ErrNoCompiler is the cause of each refusal in such a program.
var ErrNoCompiler = errors.New("this program was built with -tags filbert_release, which leaves out the TypeScript compiler")
