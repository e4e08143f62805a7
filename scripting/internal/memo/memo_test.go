package memo

import (
	"errors"
	"strings"
	"testing"
)

func TestATableKeepsValuesUntilItIsFull(t *testing.T) {
	var table Table[int]
	calls := 0
	get := func(text string, err error) int {
		value, _ := table.Get(text, func() (int, error) {
			calls++
			return calls, err
		})
		return value
	}
	got := [...]int{get("a", errors.New("no")), get("a", nil), get("b", nil), get("a", nil), get(strings.Repeat("c", maxBytes), nil), get("a", nil)}
	if got != [...]int{1, 2, 3, 2, 4, 5} {
		t.Errorf("got %v", got)
	}
}
