package input

import (
	"cmp"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// File is where a project keeps its Map. A project need not have one.
const File = "input.json"

const defaultDeadZone = 0.15

// Map says which controls drive each action.
type Map struct {
	actions  map[string][]binding
	deadZone float64 // a control nearer to rest than this is at rest
}

// binding is one control of an action. "-KeyA" is KeyA with a sign of -1.
type binding struct {
	control string
	sign    float64
}

// ParseMap reads the content of File, which is nil if there is no such file.
// If any of the problems is an error, the map should not be used.
func ParseMap(data []byte) (parsed Map, problems diag.List) {
	parsed = Map{actions: map[string][]binding{}, deadZone: defaultDeadZone}
	if data == nil {
		return parsed, nil
	}
	root, err := jsonc.Parse(File, data)
	if err != nil {
		return parsed, diag.From(err)
	}
	if root.Kind != jsonc.Object {
		return parsed, errorAt(root, `the file must be an object, as in { "actions": { "Jump": ["Space"] } }`)
	}
	for i, key := range root.Keys {
		problems = append(problems, parsed.parseKey(key, root.Items[i])...)
	}
	return parsed, problems
}

func errorAt(node *jsonc.Node, format string, args ...any) diag.List {
	return diag.List{diag.Errorf(node.Place(File), format, args...)}
}

func (m *Map) parseKey(key string, value *jsonc.Node) (problems diag.List) {
	number, isNumber := value.Float()
	switch key {
	case "$schema":
	case "version":
		if !isNumber {
			return errorAt(value, `"version" must be a number, as in "version": %d, not %s`, scenefile.Version, value)
		}
		if number > scenefile.Version {
			return errorAt(value, "the file has format version %s, and this Filbert reads up to %d", value, scenefile.Version)
		}
	case "deadZone":
		if !isNumber || number < 0 || number >= 1 {
			return errorAt(value, `"deadZone" must be a number from 0 to below 1`)
		}
		m.deadZone = number
	case "actions":
		if value.Kind != jsonc.Object {
			return errorAt(value, `"actions" must be an object, not %s`, value.Kind)
		}
		for i, action := range value.Keys {
			problems = append(problems, m.parseAction(action, value.Items[i])...)
		}
	default:
		warning := diag.Warnf(value.Place(File), `unknown key %q (actions go under "actions")`, key)
		return diag.List{warning.Suggest(key, []string{"actions", "deadZone", "version"})}
	}
	return problems
}

// parseAction takes a list of controls, or one alone.
func (m *Map) parseAction(action string, controls *jsonc.Node) (problems diag.List) {
	items, known := controls.Items, ControlNames()
	if controls.Kind != jsonc.Array {
		items = []*jsonc.Node{controls}
	}
	var bindings []binding
	for _, item := range items {
		if item.Kind != jsonc.String {
			problems = append(problems, errorAt(item, `an action takes a list of controls, as in ["KeyD", "-KeyA"], not %s`, item.Kind)...)
			continue
		}
		control, negative := strings.CutPrefix(item.Text, "-")
		if !slices.Contains(known, control) {
			// Only a warning, since a host may report controls of its own.
			warning := diag.Warnf(item.Place(File), "unknown control %q", control).Suggest(control, known)
			warning.Suggestion = cmp.Or(controlMeant(control, known), warning.Suggestion)
			problems = append(problems, warning)
		}
		sign := 1.0
		if negative {
			sign = -1
		}
		bindings = append(bindings, binding{control: control, sign: sign})
	}
	m.actions[action] = bindings
	return problems
}
