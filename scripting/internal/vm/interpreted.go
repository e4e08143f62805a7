package vm

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/scripting/internal/tier"
	"github.com/filbert/filbert/storage/diag"
)

// Interpreted says which hot functions were not compiled since ForgetInterpreted, and where the reason is. If none can be, it says that.
func (m *Machine) Interpreted() (notes diag.List) {
	if reason := m.whyNothingIsCompiled(); reason != "" {
		return diag.List{{Severity: diag.Info, Message: "all code is interpreted: " + reason}}
	}
	for _, refusal := range m.tier.Refusals() {
		note := m.located("", []goja.StackFrame{refusal.Frame})
		if len(note.Stack) == 0 {
			continue // it is the console's, or one of esbuild's helpers
		}
		name := cmp.Or(note.Stack[0].Function, "this code")
		note.Severity, note.Message, note.Stack = diag.Info, name+" is hot, and stays interpreted: "+refusal.Reason, nil
		notes = append(notes, note)
	}
	order := func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	}
	slices.SortFunc(notes, order)
	// A closure that has handed over is two functions to goja.
	return slices.CompactFunc(notes, func(a, b *diag.Diagnostic) bool { return order(a, b) == 0 })
}

// ForgetInterpreted must follow each load, which outdates the places, and whose own loops are not hot in play.
func (m *Machine) ForgetInterpreted() { m.tier.ForgetRefusals() }

func (m *Machine) whyNothingIsCompiled() string {
	switch {
	case m.limits.Interpret:
		return "compiling is turned off"
	case m.watchdog.slowed.Load():
		return "a debugger is attached"
	}
	return tier.Unavailable()
}
