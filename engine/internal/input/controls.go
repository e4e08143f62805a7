package input

import (
	"fmt"
	"strings"
)

// ControlNames lists the keys, buttons and axes that a map can name without a warning.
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
		names = append(names, fmt.Sprint("F", n+1))
		if n < 10 {
			names = append(names, fmt.Sprint("Digit", n), fmt.Sprint("Numpad", n))
		}
	}
	return names
}

// controlMeant gives the key that a person means by its bare name, as KeyW for "w" and ArrowUp for "up", or "".
func controlMeant(name string, known []string) string {
	for _, prefix := range []string{"Key", "Digit", "Arrow"} {
		for _, control := range known {
			if strings.EqualFold(control, prefix+name) {
				return control
			}
		}
	}
	return ""
}
