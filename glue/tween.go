package glue

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/gate"
	"github.com/filbert/filbert/glue/internal/objects"
	"github.com/filbert/filbert/glue/internal/tasks"
	"github.com/filbert/filbert/glue/internal/tweens"
	"github.com/filbert/filbert/glue/internal/vectors"
	"github.com/filbert/filbert/storage/diag"
)

// tweenCalls adds tweens to Script.
func tweenCalls(s *category) {
	s.Method("tween<T>(target: TweenTarget<T>, values: TweenValues<T>, seconds: number, options?: TweenOptions): AwaitableTimer<void>", gate.Writes,
		"Takes some of a target's numbers, vectors, rotations and colours to new values, over a time. It can be awaited or cancelled.",
		func(c call, target, values, seconds, options arg) goja.Value {
			owner, chosen := c.ThisScript(), c.Options(options, "ease", "unscaled")
			plan := tasks.Tween{Motion: readMotion(c, target, values), Seconds: c.Amount(seconds), Clock: clockOf(c, chosen)}
			plan.Unscaled = c.OptionalFlag(chosen.Get("unscaled"))
			ease := chosen.Get("ease")
			if objects.IsObject(ease.Value) {
				plan.Curve = c.Function(ease)
			} else {
				plan.Easing = readEasing(c, ease)
			}
			return c.Tasks.Object(c.Tasks.Tween(owner, plan))
		})
}

func readEasing(c call, ease arg) tweens.Easing {
	name := "linear"
	if ease.Given() {
		name = c.Text(ease)
	}
	easing := tweens.EasingNamed(name)
	if easing == nil {
		c.FailType(`no easing is called %q%s`, name, diag.Hint(name, tweens.EasingNames()))
	}
	return easing
}

func readObject(c call, value arg) *goja.Object {
	object, isObject := value.Value.(*goja.Object)
	if !isObject {
		c.Wrong(value, "an object")
	}
	return object
}

func readMotion(c call, target, values arg) tweens.Motion {
	motion := tweens.Motion{Target: readObject(c, target), Gone: c.Values.GoneTest(target.Value), Place: c.Locate(&diag.Diagnostic{}).Place}
	if vector, isVector := c.Objects.Unwrap(target.Value).(*vectors.Vector); isVector {
		motion.Tracks = []tweens.Track{readVectorTrack(c, vector, values)}
		return motion
	}
	for _, key := range readObject(c, values).Keys() {
		from, to := c.Member(target, key), c.Member(values, key)
		var track tweens.Track
		vector, isVector := c.Objects.Unwrap(from.Value).(*vectors.Vector)
		switch {
		case motion.Target.Get(key) == nil || key == "":
			names := motion.Target.Keys()
			if prototype := motion.Target.Prototype(); prototype != nil {
				names = append(names, prototype.GetOwnPropertyNames()...)
			}
			c.FailType("the target has no %q%s", key, diag.Hint(key, names))
		case isVector:
			track = readVectorTrack(c, vector, to)
		case goja.IsNumber(from.Value):
			track.From[0], track.To[0] = c.Finite(from), c.Finite(to)
		default:
			c.Wrong(from, "a number, a vector, a Quat or a Color")
		}
		track.Key = key
		motion.Tracks = append(motion.Tracks, track)
	}
	return motion
}

// readVectorTrack reads where a vector is to go: another of its kind, or an object with some of its parts.
func readVectorTrack(c call, from *vectors.Vector, to arg) tweens.Track {
	kind := from.Kind()
	track := tweens.Track{IsVector: true, Kind: kind, From: from.Load()}
	other, isVector := c.Objects.Unwrap(to.Value).(*vectors.Vector)
	if !objects.IsObject(to.Value) || isVector && other.Kind() != kind {
		c.Wrong(to, "a "+kind.String())
	}
	if kind == vectors.Quat {
		c.Quat(to) // a part of a rotation means nothing by itself
	}
	for _, key := range readObject(c, to).Keys() {
		index, part := slices.Index(kind.Keys(), key), c.Member(to, key)
		if index < 0 {
			c.FailType("a %s has no %q; it has %q", kind, key, kind.Keys())
		}
		track.To[index], track.Moves[index] = c.Finite(part), true
	}
	return track
}
