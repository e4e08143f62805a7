package live

import "github.com/filbert/filbert/engine"

// ErrInjected is the failure that FailAt causes.
var ErrInjected = errInjected

// FailAt makes each reload of an instance's runtime fail on noting its nth change. 0 ends that.
func FailAt(instance *engine.Instance, nth int) {
	instance.Behavior().(*script).kind.runtime.failNext = nth
}
