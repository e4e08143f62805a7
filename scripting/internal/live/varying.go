package live

import (
	"math/rand/v2"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file finds the @fields whose default is not one value:
//
//	@field hp = Random.int(1, 3);
//	@field id = nextId++;
//	@field speed = difficulty * 2; // once play has changed difficulty
//
// An instance's value is then play's, even where it happens to equal the probe's. An updating
// load has only the values to go by, and would otherwise roll one enemy in three again.

// draws is a random stream that notes which fields of a script draw from it.
type draws struct {
	rand.PCG
	count int
	// attributed is count as it was when the last field was defined.
	attributed int
	keys       []string
}

func (d *draws) Uint64() uint64 {
	d.count++
	return d.PCG.Uint64()
}

// fieldDefined is told of each field of every object. What a helper object draws counts for the script's field that holds it.
func (r *Runtime) fieldDefined(object *goja.Object, key goja.Value) {
	if d := r.probing; d != nil && d.count > d.attributed && r.b.Handles.ExtendsScript(object) {
		d.attributed, d.keys = d.count, append(d.keys, key.String())
	}
	r.restartProbeStream()
	if r.sampling != nil && r.b.Handles.ExtendsScript(object) {
		r.sampling.restart()
	}
}

// sampleStream is the random stream of one sample. It starts over for each of the script's fields,
// so that whether a rare draw shows in one field does not depend on edits to another.
type sampleStream struct {
	rand.PCG
	sample uint64
}

func (s *sampleStream) restart() { s.Seed(s.sample, s.sample*0x9e3779b97f4a7c15) }

const enoughSamples = 16

// describeInFull is describe, and then marks the fields that vary. old, which may be nil, is the type's predecessor.
func (t *reload) describeInFull(old, k *scriptType) {
	k.made = t.traced(k.module, func() { t.describe(k) })
	wrote := t.guard.undoWrites()
	for i := range k.schema.Fields {
		k.schema.Fields[i].Varies = slices.Contains(t.drawn.keys, k.fields[i].key)
		if old != nil && slices.Contains(old.readsPlay, k.fields[i].key) {
			k.schema.Fields[i].Varies, k.readsPlay = true, append(k.readsPlay, k.fields[i].key)
		}
	}
	// A value that is worked out from a drawn one, or from a counter, shows only as more instances are made.
	samples := 0
	switch {
	case t.drawn.count > 0: // fewer for a generated map, which is slow to make
		samples = min(enoughSamples, max(2, 4096/t.drawn.count))
	case wrote:
		samples = 2
	}
	if samples == 0 {
		return
	}
	stream := &sampleStream{}
	t.sampling = stream
	defer func() { t.sampling = nil }()
	t.sealed(rerunSeal(rand.New(stream)), func() {
		t.trial(k.module, func() {
			for range samples {
				stream.sample++
				stream.restart()
				sample, err := k.make(seam.Context{}, nil)
				if err != nil {
					return // a class may refuse a second instance, and then has no two that differ
				}
				for _, index := range k.unusualFields(sample) {
					k.schema.Fields[index].Varies = true
				}
				k.copySharedDefaults(sample)
				k.defaults.varyWhereUnlike(t.shapeOfProbe(sample))
			}
		})
	})
	t.guard.settle()
	if samples < enoughSamples {
		k.defaults.spreadOverRows()
	}
}

// noteReadsOfPlay takes a new probe of old code. Where that differs from the first, the default rests on a variable that play has changed.
func (t *reload) noteReadsOfPlay(k *scriptType, probe *goja.Object) {
	keys := slices.Clone(k.readsPlay)
	for _, index := range k.unusualFields(probe) {
		keys = append(keys, k.fields[index].key)
	}
	set(t, &k.readsPlay, keys)
}

// unusualFields lists the fields in which a new instance differs from the schema's defaults.
func (k *scriptType) unusualFields(object *goja.Object) (indexes []int) {
	for i, field := range k.schema.Fields {
		value := k.stored(i, object.Get(k.fields[i].key))
		misfit, isMisfit := value.(*jsonc.Node)
		if isMisfit && misfit.Kind == jsonc.Null {
			value = nil
		}
		if !storage.Equal(value, field.Default) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
