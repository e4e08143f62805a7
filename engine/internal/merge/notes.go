package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/storage/diag"
)

// topic is one kind of thing that a merge has to tell.
type topic int

const (
	added topic = iota
	deleted
	removed
	rescued
	parentGone
	parentInside
	noCode
	rowStays
	maybeReplaced
	maybeEdited
	maybeAdded
	maybeDeleted
	maybeRenamed
	// The rest are for a live edit.
	changed
	keptByPlay
	keptBySpawn
	spawnForgotten
	keptVarying
	keptInDoubt
	tuningInDoubt
	goneInPlay
	goneByHand
	stoodInFor
	topicCount
)

const unrecorded = "the saved game does not record how play began, so the update cannot tell "

var topics = [topicCount]struct {
	severity diag.Severity
	text     string
}{
	added:          {diag.Info, "the update adds these entities"},
	deleted:        {diag.Info, "the update deletes these entities, which their files no longer have"},
	removed:        {diag.Info, "the update removes these, which their files no longer have"},
	rescued:        {diag.Warning, "the parents of these entities are deleted, so they move up the hierarchy and stay where they are"},
	parentGone:     {diag.Warning, "these entities do not take their new parents, which play has destroyed"},
	parentInside:   {diag.Warning, "these entities do not take their new parents, which play has put inside them"},
	noCode:         {diag.Warning, "the update cannot tell whether the defaults of these scripts have changed, since no code defines them"},
	rowStays:       {diag.Warning, "these lists keep a row that the edit has deleted or replaced, since play has changed it or holds it"},
	maybeReplaced:  {diag.Warning, "an object in each of these may be another than the one that was edited, so it stays as saved; an id that never changes would tell"},
	maybeEdited:    {diag.Warning, unrecorded + "whether play or an edit made these differ; they stay as saved"},
	maybeAdded:     {diag.Warning, unrecorded + "whether play destroyed these or an edit added them; they are left out"},
	maybeDeleted:   {diag.Warning, unrecorded + "what an edit has made of these entities; they stay as saved"},
	maybeRenamed:   {diag.Warning, "it is not clear which entry each of these has become, so they count as deleted, and the new entries as added; an id would tell"},
	keptByPlay:     {diag.Info, "play has changed these, so they are kept"},
	keptBySpawn:    {diag.Info, "these keep the values that they were spawned with"},
	spawnForgotten: {diag.Warning, "these do not get the values that their entities were spawned with, which a saved game does not keep"},
	keptVarying:    {diag.Info, "these are kept, since their defaults vary and so play may have changed them"},
	keptInDoubt:    {diag.Warning, "an object in each of these may be another than the one that was edited, so it is kept; an id that never changes would tell"},
	tuningInDoubt:  {diag.Warning, "a part of what was tuned in these gives way to the file's edit"},
	goneInPlay:     {diag.Info, "the edit does not reach these, since play has destroyed them or their parents"},
	goneByHand:     {diag.Info, "the edit does not reach these, since you have deleted them in Play"},
	stoodInFor:     {diag.Info, "the edit does not reach these, since entities from another scene stand in for them"},
}

// notes gathers what a merge has to tell, so that a thousand like cases make one message.
type notes [topicCount][]string

func (n *notes) add(about topic, subject string) { n[about] = append(n[about], subject) }

func (n *notes) list(file string) (list diag.List) {
	for about, subjects := range n {
		if len(subjects) == 0 {
			continue
		}
		message := topics[about].text + ": " + some(subjects, 10)
		list = append(list, &diag.Diagnostic{Severity: topics[about].severity, Place: diag.Place{File: file}, Message: message})
	}
	return list
}

// NoteEncircled tells of those of Changes.Encircled that the world could not free.
func NoteEncircled(file string, keys []string) diag.List {
	return (&notes{parentInside: keys}).list(file)
}

// some lists the first few subjects, and counts the rest.
func some(subjects []string, shown int) string {
	subjects = slices.Compact(slices.Sorted(slices.Values(subjects)))
	if len(subjects) > shown {
		subjects = append(subjects[:shown], fmt.Sprintf("and %d more", len(subjects)-shown))
	}
	return strings.Join(subjects, ", ")
}

// noteDoubts names the parts, other than values, in which an entity with no source differs from its file.
func (m *merger) noteDoubts(e *entity) {
	doubt := func(part string, differs bool) {
		if differs {
			m.notes.add(maybeEdited, "the "+part+" of "+e.key)
		}
	}
	isSpawnedRoot := e.copy.key != "" && e.after.Parent < 0
	doubt("transform", placementOf(e.played) != placementOf(e.after))
	doubt("parent", !isSpawnedRoot && !e.hasAuthoredParent())
	doubt("name", e.played.Name != e.after.Name)
	doubt("tags", !slices.Equal(e.played.Tags, e.after.Tags))
	doubt("flags", e.played.Active != e.after.Active || e.played.Persistent != e.after.Persistent)
	for _, component := range e.played.Components {
		doubt(component.Name, componentOf(e.after, component.Name) == nil)
	}
	for _, component := range e.after.Components {
		if componentOf(e.played, component.Name) == nil {
			m.notes.add(maybeAdded, component.Name+" on "+e.key)
		}
	}
	authored := e.copy.after.Scripts.Scripts(e.after.Key)
	for i, script := range m.result.Game.Scripts.Scripts(e.key) {
		number := e.result.ScriptLinks[i].Number
		doubt("script "+script.Type, number == 0 || script.Enabled != authored[number-1].Enabled)
	}
}
