package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

const (
	inputFile       = "input.json"
	defaultDeadZone = 0.15
)

type inputMap struct {
	actions  map[string][]binding
	deadZone float64
}

type binding struct {
	control string
	sign    float64
}

// ControlNames lists the keys, buttons and axes that input.json can name. Keys
// go by their place on a US keyboard, as a browser's KeyboardEvent.code does.
func ControlNames() []string {
	names := strings.Fields(`Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown CapsLock
		ArrowUp ArrowDown ArrowLeft ArrowRight ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight
		Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash
		NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter MouseLeft MouseMiddle MouseRight`)
	for _, part := range strings.Fields("A B X Y LeftBumper RightBumper LeftTrigger RightTrigger Back Start LeftStick RightStick Up Down Left Right LeftX LeftY RightX RightY") {
		names = append(names, "Gamepad"+part)
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		names = append(names, "Key"+string(letter))
	}
	for n := range 12 {
		if names = append(names, fmt.Sprint("F", n+1)); n < 10 {
			names = append(names, fmt.Sprint("Digit", n), fmt.Sprint("Numpad", n))
		}
	}
	return names
}

func (w *World) readInputMap() {
	if _, known := w.files.seen[inputFile]; known {
		w.input.bindings, _ = parseInputMap(w.files.good[inputFile]) // its problems have been reported
		w.input.updateAll()
		return
	}
	data, err := w.readDisk(inputFile)
	if !errors.Is(err, fs.ErrNotExist) { // it is optional
		w.Report(err)
	}
	w.files.seen[inputFile] = data
	w.Report(w.replaceInputMap(data))
}

func (w *World) replaceInputMap(data []byte) error {
	bindings, problems := parseInputMap(data)
	if err := problems.Err(); err != nil {
		return err
	}
	w.Report(problems)
	w.files.good[inputFile], w.input.bindings = data, bindings
	w.input.updateAll()
	return nil
}

func parseInputMap(data []byte) (parsed inputMap, problems diag.List) {
	parsed = inputMap{actions: map[string][]binding{}, deadZone: defaultDeadZone}
	if data == nil {
		return parsed, nil
	}
	root, err := jsonc.Parse(inputFile, data)
	if err != nil {
		return parsed, diag.From(err)
	}
	fail := func(node *jsonc.Node, format string, args ...any) {
		problems = append(problems, diag.Errorf(node.Place(inputFile), format, args...))
	}
	if root.Kind != jsonc.Object {
		fail(root, `the file must be an object, as in { "actions": { "Jump": ["Space"] } }`)
	}
	for i, key := range root.Keys {
		value := root.Items[i]
		switch number, isNumber := value.Float(); {
		case key == "version" && !isNumber:
			fail(value, `"version" must be a number, as in "version": %d, not %s`, scenefile.Version, value)
		case key == "version" && number > scenefile.Version:
			fail(value, "the file has format version %s, and this Filbert reads up to %d", value, scenefile.Version)
		case key == "deadZone" && (!isNumber || number < 0 || number >= 1):
			fail(value, `"deadZone" must be a number from 0 to below 1`)
		case key == "deadZone":
			parsed.deadZone = number
		case key == "actions" && value.Kind != jsonc.Object:
			fail(value, `"actions" must be an object, not %s`, value.Kind)
		case key == "actions":
			for j, action := range value.Keys {
				bound, slips := parseBindings(value.Items[j])
				parsed.actions[action], problems = bound, append(problems, slips...)
			}
		case key != "version" && key != "$schema":
			warning := diag.Warnf(value.Place(inputFile), `unknown key %q (actions go under "actions")`, key)
			problems = append(problems, warning.Suggest(key, []string{"actions", "deadZone", "version"}))
		}
	}
	return parsed, problems
}

func parseBindings(list *jsonc.Node) (bound []binding, problems diag.List) {
	items, known := list.Items, ControlNames()
	if list.Kind != jsonc.Array {
		items = []*jsonc.Node{list}
	}
	for _, item := range items {
		if item.Kind != jsonc.String {
			problems = append(problems, diag.Errorf(item.Place(inputFile), `an action takes a list of controls, as in ["KeyD", "-KeyA"], not %s`, item.Kind))
			continue
		}
		control, negative := strings.CutPrefix(item.Text, "-")
		if !slices.Contains(known, control) {
			// Only a warning, since a host may report controls of its own.
			problem := diag.Warnf(item.Place(inputFile), "unknown control %q", control).Suggest(control, known)
			problems = append(problems, problem)
			for _, prefix := range []string{"Key", "Digit", "Arrow"} {
				if i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, prefix+control) }); i >= 0 {
					problem.Suggestion = known[i]
				}
			}
		}
		if bound = append(bound, binding{control, 1}); negative {
			bound[len(bound)-1].sign = -1
		}
	}
	return bound, problems
}
