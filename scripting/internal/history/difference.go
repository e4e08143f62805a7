package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage"
)

// Difference is where a replay first left its recording. Package scripting describes the fields.
type Difference struct {
	Step                   int
	Entity, Field          string
	Recorded, Replayed     string
	Matched                int
	OlderVersion           bool
	OtherCPU, OtherFilbert string
}

// Error says what differs.
func (d *Difference) Error() string {
	text := d.describe()
	if d.OlderVersion {
		text += "; an older version of Filbert made the recording, and a result that has since been corrected may be the cause"
	}
	return text + otherMaker(recording.Maker{CPU: d.OtherCPU, Filbert: d.OtherFilbert})
}

// otherMaker gives a clause for each part of a recording's maker that is not this program's.
func otherMaker(other recording.Maker) (text string) {
	own := recording.ThisMaker()
	if other.CPU != "" {
		text += fmt.Sprintf("; it was recorded on %s and this CPU is %s, which may round differently", other.CPU, own.CPU)
	}
	if other.Filbert != "" {
		text += fmt.Sprintf("; it was recorded by Filbert %s and this is %s", other.Filbert, own.Filbert)
	}
	return text
}

func (d *Difference) describe() string {
	if d.Entity == "" && d.Field == "" {
		return fmt.Sprintf("the replay differs from the recording at step %d; its digest last matched at step %d", d.Step, d.Matched)
	}
	where := ""
	if d.Entity != "" {
		where = fmt.Sprintf("on entity %q, ", d.Entity)
	}
	return fmt.Sprintf("the replay first differs at step %d: %s%s was %s in the recording and is now %s", d.Step, where, d.Field, d.Recorded, d.Replayed)
}

// componentPrefix begins the name of the fact that an entity has a component.
const componentPrefix = "the component "

// facts gives what a world's digest covers, and then its tags, faults and components. They
// cannot join the digest, or no recording that has been made would match any more.
func facts(w *engine.World) []engine.Fact {
	all := slices.Collect(w.Facts())
	schemas := w.Options().Registry.Components()
	for _, entity := range w.Entities() {
		all = append(all, engine.Fact{Entity: entity.Key(), What: "tags", Value: fmt.Sprintf("%q", entity.Tags())})
		for _, instance := range w.Behaviors().On(entity) {
			fact := engine.Fact{Entity: entity.Key(), What: "the script " + instance.TypeName(), Value: "running"}
			if instance.Faulted() {
				fact.Value = "paused by a fault"
			}
			all = append(all, fact)
		}
		for _, schema := range schemas {
			if !entity.HasComponent(schema.Name) {
				continue
			}
			all = append(all, engine.Fact{Entity: entity.Key(), What: componentPrefix + schema.Name})
			for _, field := range schema.Fields {
				what := schema.Name + "." + field.Name
				all = append(all, engine.Fact{Entity: entity.Key(), What: what, Value: componentText(entity, schema.Name, field)})
			}
		}
	}
	return all
}

func componentText(entity *engine.Entity, component string, field storage.Field) string {
	value, err := entity.ComponentField(component, field.Name)
	if err != nil {
		return err.Error()
	}
	if data, err := field.Type.Encode(value); err == nil {
		return data.String()
	}
	return fmt.Sprint(value) // a host's code has put there what no file could hold
}

// firstDifference passes over a field that only one side has: adding one is an edit, not a difference in play.
func firstDifference(recorded, replayed []engine.Fact) *Difference {
	if slices.Equal(recorded, replayed) {
		return nil
	}
	// An entity may have two scripts of one type, so a name has a list of values.
	unmatched := map[[2]string][]string{}
	for _, fact := range replayed {
		key := [2]string{fact.Entity, fact.What}
		unmatched[key] = append(unmatched[key], fact.Value)
	}
	for _, fact := range recorded {
		key := [2]string{fact.Entity, fact.What}
		if values := unmatched[key]; len(values) > 0 {
			unmatched[key] = values[1:]
			if values[0] != fact.Value {
				return &Difference{Entity: fact.Entity, Field: fact.What, Recorded: fact.Value, Replayed: values[0]}
			}
		} else if owner := ownerOf(fact); owner != "" {
			return &Difference{Entity: fact.Entity, Field: owner, Recorded: "present", Replayed: "absent"}
		}
	}
	for _, fact := range replayed {
		if owner := ownerOf(fact); owner != "" && len(unmatched[[2]string{fact.Entity, fact.What}]) > 0 {
			return &Difference{Entity: fact.Entity, Field: owner, Recorded: "absent", Replayed: "present"}
		}
	}
	return nil
}

// ownerOf names the entity, script or component that always has this fact, if one does.
func ownerOf(fact engine.Fact) string {
	if fact.What == "name" {
		return "the entity itself"
	}
	if strings.HasPrefix(fact.What, componentPrefix) {
		return fact.What
	}
	if script, ok := strings.CutSuffix(fact.What, ".enabled"); ok {
		return "the script " + script
	}
	return ""
}
