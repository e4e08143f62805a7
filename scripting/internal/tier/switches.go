package tier

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var everything, nothing atomic.Bool

// CompileEverything is for tests. It has every function in the process compiled when it is first called.
func CompileEverything(on bool) { everything.Store(on) }

// CompileNothing is for tests. It keeps the runtimes that are made from now on from running compiled code.
func CompileNothing(on bool) { nothing.Store(on) }

// gojaVersion is the one whose instructions the fast paths were written against. A test keeps it the same as in go.mod.
const gojaVersion = "v0.0.0-20261203221755-2444fb574d84"

// Unavailable says why this program can compile nothing, or gives "".
//
// A host's own go.mod may bring in a newer goja. That may have corrected a result that a fast path still gives.
var Unavailable = sync.OnceValue(func() string {
	build, _ := debug.ReadBuildInfo()
	return mismatch(build)
})

func mismatch(build *debug.BuildInfo) string {
	if build == nil {
		return ""
	}
	for _, module := range build.Deps {
		if module.Path == "github.com/dop251/goja" && (module.Version != gojaVersion || module.Replace != nil) {
			return "this program was built with another version of goja than " + gojaVersion
		}
	}
	return ""
}
