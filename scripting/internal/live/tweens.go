package live

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/seam"
)

// followTweens points each running tween at the new name of a member that it moves, and reports one that has lost its member.
func (t *reload) followTweens() {
	for _, started := range t.pending(t.scripts(nil)) {
		motion := started.Motion()
		if motion == nil || motion.Gone() || !t.isEditable(motion.Target) {
			continue
		}
		tracks := motion.Tracks[:0:0]
		for _, track := range motion.Tracks {
			key := t.presentKey(motion.Target, track.Key)
			if key == "" {
				t.note("a running tween of %s no longer moves `%s`, which its target has lost", started.Owner.Instance.TypeName(), track.Key)
				continue
			}
			track.Key = key
			tracks = append(tracks, track)
		}
		set(t, &motion.Tracks, tracks)
	}
}

// isEditable reports whether an edit can change which members an object has.
func (t *reload) isEditable(object *goja.Object) bool {
	kind := t.b.Objects.Kind(object)
	return kind == seam.PlainObject || kind == seam.ClassInstance || kind == seam.FunctionObject || t.b.Objects.IsScript(object)
}

// presentKey gives the name that a member of an object has after this edit, or "" if it is gone.
func (t *reload) presentKey(object *goja.Object, key string) string {
	if t.hasMember(object, key) {
		return key
	}
	renames := slices.Clone(t.pairs.Renames)
	for _, record := range t.pairs.Records {
		renames = append(renames, record.Renames...)
	}
	for _, rename := range renames {
		if rename.From == key && t.hasMember(object, rename.To) {
			return rename.To
		}
	}
	return ""
}

// hasMember is the `in` operator, but runs no script code. It takes a proxy to have everything.
func (t *reload) hasMember(object *goja.Object, key string) bool {
	for ; object != nil; object = object.Prototype() {
		if object.ExportType() == proxyType {
			return true
		}
		if _, found := t.b.Objects.Property(object, key); found {
			return true
		}
	}
	return false
}
