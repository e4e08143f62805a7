package glue

import (
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/calls"
	"github.com/filbert/filbert/glue/internal/vectors"
)

// Each category of built-in calls has a file of this package, which uses these short names.
type (
	category = calls.Category
	call     = calls.Call
	arg      = calls.Arg
)

// builtInCategories lists the categories in the order of the reference.
var builtInCategories = sync.OnceValue(func() []*category {
	return []*category{
		scriptCalls(), timerCalls(), entityCalls(), transformCalls(), bodyCalls(), cameraCalls(), sceneCalls(), timeCalls(), inputCalls(), physicsCalls(),
		vectorCalls(vectors.Vec2), vectorCalls(vectors.Vec3), vectorCalls(vectors.Vec4), quatCalls(), colorCalls(), randomCalls(),
		assetCalls(), audioCalls(), soundCalls(), drawCalls(), uiCalls(), saveCalls(), moduleCalls(), globalCalls(), logCalls(), performanceCalls(),
	}
})

// Epoch is what Date shows when play begins.
var Epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func init() {
	calls.CategoriesOf = func(registry any) []*category { return registry.(*Registry).categories() }
	calls.Simulates = func(registry any) bool {
		r := registry.(*Registry)
		return r != nil && slices.ContainsFunc(r.calls, func(call *hostCall) bool { return call.Simulated })
	}
	calls.InstallRegistry = func(vm *goja.Runtime, world *engine.World, host calls.Host, registry any) *calls.Runtime {
		return calls.Install(vm, world, host, registry.(*Registry).categories(), Epoch)
	}
}
