package scenefile

import (
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// Touch is a script that has had an Enter hook when a game is saved, and is owed the Exit.
type Touch struct {
	Entity, Script string
	Nth            int // among the entity's scripts of that type
	Trigger        bool
	Ended          bool // the other has been inactive since, so a touch that is there now is a new one

	// Other is a key. The name and tags are for an Exit that finds the entity gone.
	Other, OtherName string
	OtherTags        []string
}

func touchesNode(touches []Touch) *jsonc.Node {
	list := jsonc.NewArray()
	for _, touch := range touches {
		node := jsonc.NewObject()
		setText(node, "entity", touch.Entity)
		setText(node, "script", touch.Script)
		if touch.Nth > 0 {
			node.Set("nth", jsonc.NewNumber(float64(touch.Nth)))
		}
		setText(node, "other", touch.Other)
		setText(node, "name", touch.OtherName)
		setFilled(node, "tags", textsNode(touch.OtherTags))
		if touch.Trigger {
			node.Set("trigger", jsonc.NewBool(true))
		}
		if touch.Ended {
			node.Set("ended", jsonc.NewBool(true))
		}
		list.Append(node)
	}
	return list
}

func (r *reader) touches(file string, saved *jsonc.Node) (touches []Touch) {
	for node := range r.items(file, saved, "touches", jsonc.Object, "a touch") {
		touch := Touch{
			Entity: r.text(file, node, "entity"), Script: r.text(file, node, "script"),
			Other: r.text(file, node, "other"), OtherName: r.text(file, node, "name"), OtherTags: r.texts(file, node, "tags", "a tag"),
		}
		r.wholeNumber(file, node, "nth", &touch.Nth)
		decode(r, file, node, "trigger", storage.Bool, &touch.Trigger)
		decode(r, file, node, "ended", storage.Bool, &touch.Ended)
		touches = append(touches, touch)
	}
	return touches
}
