package live

import (
	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// before is what a reload has to see while the old code is still in force.
type before struct {
	constants  map[*identity]goja.Value     // of helper classes' fields
	defaults   map[renamedField]*oldDefault // of the same, for each object
	variables  map[*identity]*shape         // the defaults of module variables
	delays     []pendingDelay
	methods    []heldMethod
	newGlobals []globalMention
	// unfollowed holds the timers and waits whose delay is not what its expression gives, as when that reads a parameter.
	unfollowed []seam.Started
}

func (t *reload) lookBefore() {
	if t.first {
		return
	}
	t.before.constants, t.before.variables = t.lookAtConstants(), t.variableDefaults()
	t.before.defaults = t.lookAtDefaults()
	t.lookAtTimers()
	t.before.newGlobals = t.newGlobals()
}

func (t *reload) variableDefaults() map[*identity]*shape {
	defaults := map[*identity]*shape{}
	for _, m := range t.stale {
		if m.version == nil {
			continue
		}
		for _, variable := range m.version.file.Variables {
			id := m.version.identity(variable)
			defaults[id] = id.defaults
		}
	}
	return defaults
}
