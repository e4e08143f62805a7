package history

import (
	"slices"

	"github.com/filbert/filbert/scripting/internal/project"
	"github.com/filbert/filbert/storage/diag"
)

// Problems lists how the present run departs from what was recorded, and the saves in inbox that wait for a replay.
func (h *History) Problems(inbox *project.Inbox) (problems diag.List) {
	if h == nil {
		return nil
	}
	problems = slices.Clone(h.recorder.failures)
	if !h.world.Playing() {
		return problems
	}
	if h.inexact != nil {
		problems = append(problems, h.inexact)
	}
	if r := h.replay; r != nil && r.difference != nil && !r.superseded {
		problems = append(problems, diag.Warnf(diag.Place{}, "%v", r.difference))
	}
	if h.mode == replaying && h.replay.holdsBackSave(inbox) {
		problems = append(problems, diag.Warnf(diag.Place{}, "a save is waiting for the replay to end; `.reload` ends it now"))
	}
	return problems
}

// holdsBackSave passes over the files that no world takes up, such as an editor's backups.
func (r *replay) holdsBackSave(inbox *project.Inbox) bool {
	return !slices.Equal(r.builds, r.history.options.Project.Newest()) || inbox.Names(project.IsJSON)
}
