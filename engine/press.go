package engine

import (
	"fmt"
	"slices"

	"github.com/filbert/filbert/storage/diag"
)

// press applies an EditPressButton. What the method throws is a fault of its script, as in any hook.
func (in *Instance) press(method string) error {
	if in.Type() == nil {
		return in.store().errUnknownType(in.stored.Type)
	}
	var methods []string
	for _, button := range in.Type().Schema().Buttons {
		methods = append(methods, button.Method)
	}
	if !slices.Contains(methods, method) {
		return fmt.Errorf("%s has no @button called %q%s", in.TypeName(), method, diag.Hint(method, methods))
	}
	if in.behavior == nil || !in.callable() {
		return fmt.Errorf("%s on entity %q is paused until the next good save", in.TypeName(), in.entity.name)
	}
	call := HookArgs{Name: method}
	in.store().call(in, OnEvent, &call)
	if !call.Handled {
		return fmt.Errorf("%s.%s on entity %q is no longer a method", in.TypeName(), method, in.entity.name)
	}
	return nil
}
