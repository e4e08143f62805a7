package console

// These commands work the pointer.

import (
	"errors"
	"fmt"
	"strings"
)

// point leaves the view the shape that it has.
func (c *Console) point(args string) error {
	words := strings.Fields(args)
	if len(words) != 2 {
		return ErrUsage
	}
	var place [2]float64
	for i, word := range words {
		number, err := finiteNumber(word)
		if err != nil {
			return err
		}
		if number < 0 || number > 1 {
			return fmt.Errorf("a place on the screen runs from 0 to 1, from the top left, so %v is outside it", number)
		}
		place[i] = number
	}
	input := c.World.Input()
	pointer := input.Pointer()
	pointer.X, pointer.Y = place[0], place[1]
	input.SetPointer(pointer)
	return nil
}

// click takes a place if there are two numbers, and otherwise a label.
func (c *Console) click(args string) (err error) {
	if args != "" {
		err = c.point(args)
	}
	if errors.Is(err, ErrUsage) {
		return c.World.ClickButton(args)
	}
	if err == nil {
		c.World.Input().Click()
	}
	return err
}
