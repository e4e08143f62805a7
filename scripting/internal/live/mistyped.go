package live

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage/diag"
)

// otherEngines gives the hook for names that authors bring from elsewhere, in lower case and without "on".
var otherEngines = map[string]engine.Hook{
	"fixedupdate": engine.OnUpdate, "physicsupdate": engine.OnUpdate, "tick": engine.OnUpdate,
	"draw": engine.OnRender, "ready": engine.OnStart, "destroyed": engine.OnDestroy,
	"collision": engine.OnCollisionEnter, "trigger": engine.OnTriggerEnter,
	"collisionbegin": engine.OnCollisionEnter, "collisionend": engine.OnCollisionExit,
	"triggerbegin": engine.OnTriggerEnter, "triggerend": engine.OnTriggerExit,
}

// intendedHook gives the hook that a method's name looks like a slip for, or NoHook.
func intendedHook(name string) engine.Hook {
	stem, prefixed := strings.CutPrefix(strings.ToLower(name), "on")
	stem = strings.Trim(stem, "_")
	if !prefixed && !strings.Contains(stem, "update") && stem != "awake" && stem != "start" {
		return engine.NoHook // as for nearly every method, which the search below would be slow to say
	}
	var intended engine.Hook
	if prefixed || stem == "fixedupdate" {
		intended = otherEngines[stem]
	}
	for hook := engine.OnCreate; hook < engine.HookCount; hook++ {
		right := strings.ToLower(hook.String()[2:])
		switch distance := levenshtein.ComputeDistance(stem, right); {
		case name == hook.String():
			return engine.NoHook
		case !prefixed && distance == 0:
			intended = hook
		case prefixed && (distance <= 1 || distance == 2 && swapped(stem, right)):
			intended = hook
		}
	}
	return intended
}

func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[:i]+a[i+1:i+2]+a[i:i+1]+a[i+2:] == b {
			return true
		}
	}
	return false
}

func (t *reload) warnOfMistypedHooks(k *scriptType) {
	names := k.prototype.GetOwnPropertyNames()
	for _, field := range k.defaults.members {
		if field.kind == function {
			names = append(names, field.name)
		}
	}
	for _, name := range names {
		hook := intendedHook(name)
		// One that the file uses by name is there on purpose.
		if hook == engine.NoHook || k.module.unit.File.Members[name] > 0 {
			continue
		}
		at := k.fieldPlace(name)
		if method, ok := t.classes[k.class].method(name); ok {
			at = identityOf(method).place()
		}
		warning := diag.Warnf(at, "%s.%s is not a hook, so the engine never calls it", k.schema.Name, name)
		warning.Suggestion = hook.String()
		t.warnOfCode(k.module.version, k.module.unit.Explain(warning))
	}
}
