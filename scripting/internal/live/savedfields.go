package live

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file reads fields' values exactly: all together for a saved game, or one alone for an editor.

// fieldLabel names a script's field in a warning.
type fieldLabel struct {
	*script
	index int
}

// SaveFields fills in the Data of captured fields, so that an object which several share is stored once.
// A field with no Data is read from its instance. Any other is kept as written. The warnings name what will not come back as it is.
func (r *Runtime) SaveFields(instances []*engine.Instance, captured []*storage.ScriptFields, withStatics bool) (saved engine.SavedFields, err error) {
	var written []*jsonc.Node
	var losses []seam.Loss
	err = r.Unhurried(func() {
		saved.Objects, losses = r.b.Values.SaveGame(func(saver *seam.Saver) {
			written = written[:0]
			for i, stored := range captured {
				for index, field := range stored.Fields {
					written = append(written, r.saveField(saver, instances[i], index, field))
				}
			}
			if withStatics {
				saved.Statics = r.saveStatics(saver)
			}
		})
		saved.Aliases = r.heldAliases(scriptsOf(instances), withStatics)
	})
	if err != nil {
		return saved, err
	}
	for _, stored := range captured {
		for i := range stored.Fields {
			stored.Fields[i].Data, written = written[0], written[1:]
		}
	}
	saved.Warnings = r.warningsOf(losses)
	return saved, nil
}

// saveField relies on a capture having the schema's fields first, in order.
func (r *Runtime) saveField(saver *seam.Saver, instance *engine.Instance, index int, field storage.StoredField) *jsonc.Node {
	if field.Data != nil && field.Objects == nil {
		return field.Data
	}
	if field.Data != nil {
		return saver.Kept(fmt.Sprintf("entity %q: %s.%s", instance.Entity().Name(), instance.TypeName(), field.Name), field.Data, field.Objects)
	}
	s := instance.Behavior().(*script)
	return r.saveProperty(saver, fieldLabel{s, index}, &s.kind.schema.Fields[index], s.script.Object, s.kind.fields[index].key, s.kind.initial(index))
}

func (r *Runtime) saveProperty(saver *seam.Saver, label any, field *storage.Field, holder *goja.Object, key string, initial goja.Value) *jsonc.Node {
	var value goja.Value
	if thrown := r.VM.Try(func() { value = holder.Get(key) }); thrown != nil {
		saver.Unreadable(label, thrown)
		return nil
	}
	return saver.Field(label, field, value, initial)
}

// initial gives a field's default as a script's value, or nil.
func (k *scriptType) initial(index int) goja.Value {
	if shape := k.defaults.member(k.fields[index].key); shape != nil {
		return shape.value
	}
	return nil
}

// warningsOf names each loss, up to a limit. Past that, it names the first of each field and counts the rest.
func (r *Runtime) warningsOf(losses []seam.Loss) (warnings diag.List) {
	const listed = 100
	firstOf, more := map[string]*diag.Diagnostic{}, map[*diag.Diagnostic]int{}
	for _, loss := range losses {
		entity, field, at := "", fmt.Sprint(loss.Field), diag.Place{}
		switch label := loss.Field.(type) {
		case fieldLabel:
			entity = fmt.Sprintf("entity %q: ", label.script.script.Instance.Entity().Name())
			field, at = label.kind.schema.Name+"."+label.kind.schema.Fields[label.index].Name, label.kind.fieldPlace(label.kind.fields[label.index].key)
		case staticLabel:
			field, at = "static "+r.data.names[label.class]+"."+strings.TrimPrefix(label.name, inheritedMark), label.class.identity.place()
		}
		group := field
		if loss.Common {
			group += " " + loss.Why
		}
		if (len(warnings) >= listed || loss.Common) && firstOf[group] != nil {
			more[firstOf[group]]++
			continue
		}
		firstOf[group] = diag.Warnf(at, "%s%s%s %s", entity, field, loss.Path, loss.Why)
		warnings = append(warnings, firstOf[group])
	}
	for warning, count := range more {
		warning.Notes = []string{"this field has " + plural.Count(count, "more such value") + ", here or on other entities"}
	}
	return warnings
}

// exact reads a field's value with its classes and all their members, as JSON that stands alone.
// It gives nil if nothing of it can be stored.
func (k *scriptType) exact(index int, value goja.Value) (*jsonc.Node, []seam.Loss) {
	return k.runtime.b.Values.Save(&k.schema.Fields[index], value, k.initial(index))
}

// ExactField is exact for the engine.
func (s *script) ExactField(index int) (data *jsonc.Node, err error) {
	err = s.kind.runtime.Do(s.context(), func() { data, _ = s.kind.exact(index, s.script.Object.Get(s.kind.fields[index].key)) })
	return data, err
}

// reviveStored gives the code that a reload has brought in the stored values that were waiting for it.
func (t *reload) reviveStored() {
	t.options.World.Report(t.Unhurried(t.b.Values.ReviveStandIns))
	if len(t.waitingStatics) > 0 {
		t.loadStatics(t.waitingStatics)
	}
}
