package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine/internal/scenefile"
)

// This file carries the values that wait for Keep through a saved game, so that they do not pass for stored ones.

// waitingValues gives them in terms that outlast a run. Nth is -1 where the script is gone.
func (w *World) waitingValues() (values []scenefile.Tuned) {
	for _, value := range w.run.tuning.Waiting() {
		in := value.Owner
		namesakes := slices.DeleteFunc(slices.Clone(in.entity.instances), func(other *Instance) bool {
			return !other.Valid() || other.doomed || other.TypeName() != in.TypeName()
		})
		saved := scenefile.Tuned{
			Entity: in.entity.key, Script: in.TypeName(), Nth: slices.Index(namesakes, in),
			Field: value.Field, Data: value.Data, Orphan: value.Orphan,
		}
		values = append(values, saved)
	}
	return values
}

func (w *World) captureTuning() []scenefile.Tuned {
	return slices.DeleteFunc(w.waitingValues(), func(value scenefile.Tuned) bool { return value.Nth < 0 })
}

func (w *World) restoreTuning(values []scenefile.Tuned) {
	for _, value := range values {
		in := w.ownerOf(value)
		if in == nil {
			continue // an updating load has followed its removal from the scene
		}
		w.readOrigin(in.origin().File)
		if value.Orphan {
			w.run.tuning.DiscardOrphan(in, value.Field)
		} else {
			w.run.tuning.Set(in, in.fieldCalled(value.Field), value.Data)
		}
	}
	w.compareTuning()
}

func (w *World) ownerOf(value scenefile.Tuned) *Instance {
	e := w.ByKey(value.Entity)
	if e == nil {
		return nil
	}
	scripts := e.scriptsCalled(value.Script)
	if value.Nth < 0 || value.Nth >= len(scripts) {
		return nil
	}
	return scripts[value.Nth]
}

// reportLostTuning follows a load, and names the values that were waiting before it and are not now.
func (w *World) reportLostTuning(before []scenefile.Tuned) {
	var lost []string
	now := w.waitingValues()
	for _, was := range before {
		remains := func(is scenefile.Tuned) bool {
			return is.Entity == was.Entity && is.Script == was.Script && is.Nth == was.Nth && is.Field == was.Field && is.Data.Equal(was.Data)
		}
		if !slices.ContainsFunc(now, remains) {
			lost = append(lost, fmt.Sprintf("%s.%s on %s", was.Script, was.Field, was.Entity))
		}
	}
	if len(lost) > 0 {
		w.inform("", "the loaded game does not have these tuned values, so they can no longer be kept: "+strings.Join(lost, ", "))
	}
}

// recallPlaceInFile tells a loaded script which of its file's it is. A saved game lists only those that
// play has left, so a second Door would pass for the first, and one that play added for the scene's.
func (in *Instance) recallPlaceInFile() {
	from := in.entity.from
	if from.Source == nil {
		return
	}
	scripts := from.Source.Scripts.Scripts(from.Key)
	if in.from.Number < 1 || in.from.Number > len(scripts) {
		in.stored = in.stored.Without() // a copy
		in.stored.AttachedIn = ""
		return
	}
	in.nth = 0
	for _, earlier := range scripts[:in.from.Number-1] {
		if earlier.Type == scripts[in.from.Number-1].Type {
			in.nth++
		}
	}
}
