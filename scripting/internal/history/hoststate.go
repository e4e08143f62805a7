package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file covers what the host keeps beside the entities: its own state, and its systems.

// HostState is described by package scripting.
type HostState interface {
	SaveState() ([]byte, error)
	LoadState(state []byte) error
}

// Recordings store digests under these names, so they must not change.
const (
	hostStateName = "the host's state"
	systemName    = "the system %q"
)

// saveHostState gives nil if the host has none, or cannot save it.
func (h *History) saveHostState() []byte {
	if h.options.HostState == nil {
		return nil
	}
	return h.savePart(hostStateName, h.options.HostState.SaveState)
}

// savePart gives nil only for a failure, which it reports.
func (h *History) savePart(name string, save func() ([]byte, error)) []byte {
	var state []byte
	if err := recovering(func() (err error) { state, err = save(); return err }); err != nil {
		h.warn(fmt.Sprintf("%s cannot be saved, so a rewind or a replay may get it wrong: %v", name, err))
		return nil
	}
	return append([]byte{}, state...)
}

// recovering turns a panic in the host's code into an error.
func recovering(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in Go code: %v", cause)
		}
	}()
	return do()
}

// loadHostState takes what saveHostState gave.
func (h *History) loadHostState(state []byte) error {
	if h.options.HostState == nil || state == nil {
		return nil
	}
	if err := recovering(func() error { return h.options.HostState.LoadState(state) }); err != nil {
		return fmt.Errorf("the host's state cannot be loaded: %w", err)
	}
	return nil
}

// hostDigests gives one for each part that can be saved, or nil if none can.
func (h *History) hostDigests() (digests map[string]string) {
	add := func(name string, state []byte) {
		if state == nil {
			return
		}
		if digests == nil {
			digests = map[string]string{}
		}
		digests[name] = recording.DigestOf(state)
	}
	add(hostStateName, h.saveHostState())
	for _, name := range h.world.Options().Registry.SystemNames() {
		system, isSaved := h.world.System(name).(engine.SavedSystem)
		if !isSaved {
			continue
		}
		part := fmt.Sprintf(systemName, name)
		add(part, h.savePart(part, func() ([]byte, error) {
			return []byte(cmp.Or(system.SaveState(), jsonc.NewNull()).String()), nil
		}))
	}
	return digests
}

// digest gives the event for this moment. Without entities, it has only the host's parts.
func (h *History) digest(entities bool) recording.Event {
	event := recording.Event{At: h.steps, Kind: recording.Digest, Parts: h.hostDigests()}
	if entities {
		event.Text = h.world.Hash()
	}
	return event
}

// digestLike gives a digest of this moment that covers what an earlier one does.
func (h *History) digestLike(earlier *recording.Event) recording.Event {
	return h.digest(earlier.Text != "")
}

// differing names the first part in which two digests differ, or gives "". It passes over a part that only one has.
func differing(was, is *recording.Event) string {
	for _, name := range slices.Sorted(maps.Keys(was.Parts)) {
		if now, has := is.Parts[name]; has && now != was.Parts[name] {
			return name
		}
	}
	if was.Text != is.Text {
		return "the world"
	}
	return ""
}

// warnOfUncheckedSystems covers what no digest can: a rewind makes each system anew, and
// then skips the host's calls. If one of those changed a system, nothing else would tell.
func (h *History) warnOfUncheckedSystems() {
	if h.options.HostState != nil || h.options.Rewound != nil {
		return // the host looks after its own
	}
	unchecked := slices.DeleteFunc(h.world.Options().Registry.SystemNames(), func(name string) bool {
		_, isSaved := h.world.System(name).(engine.SavedSystem)
		return isSaved
	})
	if len(unchecked) == 0 {
		return
	}
	skipped := map[string]bool{}
	for _, event := range h.events {
		if call, isCall := callOf(event.Text); isCall && event.Answers() {
			skipped[call] = true
		}
	}
	writing := slices.DeleteFunc(slices.Sorted(maps.Keys(skipped)), func(call string) bool { return !h.options.Writes(call) })
	if len(writing) > 0 {
		h.warn(fmt.Sprintf("a rewind starts the systems %q anew, and does not repeat the host's calls %s, so what those did to a system is lost; "+
			"set Call.Simulated on a call that changes one, or make each a SavedSystem so that it is checked", unchecked, strings.Join(writing, ", ")))
	}
}

// warn says each thing once.
func (h *History) warn(text string) {
	if !h.warned[text] && !h.world.Muted() {
		h.warned[text] = true
		h.world.Report(diag.Warnf(diag.Place{}, "%s", text))
	}
}
