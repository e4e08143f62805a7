package tweens

import "math"

// Easing turns the share of a tween's time that has passed into the share of its way. It gives 0 for 0, and 1 for 1.
type Easing func(t float64) float64

// curves holds the "In" form of each family, which starts slowly. The other two forms mirror it.
var curves = []struct {
	name string
	in   Easing
}{
	{"quad", func(t float64) float64 { return t * t }},
	{"cubic", func(t float64) float64 { return t * t * t }},
	{"sine", func(t float64) float64 { return 1 - math.Cos(t*math.Pi/2) }},
	{"expo", func(t float64) float64 { return (math.Exp2(10*t) - 1) / 1023 }},
	{"back", back},
	{"elastic", func(t float64) float64 { return math.Exp2(10*(t-1)) * math.Cos((1-t)*2*math.Pi/0.3) }},
	{"bounce", bounce},
}

func back(t float64) float64 {
	const pull = 1.70158 // it backs off by a tenth of the way
	return t * t * ((pull+1)*t - pull)
}

// bounce is a dropped ball, played backwards: a fall, and three hops that are each half as long as the last.
func bounce(t float64) float64 {
	const falls = 2.75 // the whole time, in units of the fall
	left, halfHop := (1-t)*falls, 1.0
	for left > halfHop && halfHop > 1.0/8 {
		left -= halfHop + halfHop/2 // now from the top of the next hop
		halfHop /= 2
	}
	return halfHop*halfHop - left*left
}

// EasingNames lists the easings. The first is the default.
func EasingNames() []string {
	names := []string{"linear"}
	for _, curve := range curves {
		names = append(names, curve.name+"In", curve.name+"Out", curve.name+"InOut")
	}
	return names
}

// EasingNamed gives the easing with one of the [EasingNames], or nil.
func EasingNamed(name string) Easing {
	if name == "linear" {
		return func(t float64) float64 { return t }
	}
	for _, curve := range curves {
		in := exactAtEnds(curve.in)
		switch name {
		case curve.name + "In":
			return in
		case curve.name + "Out":
			return func(t float64) float64 { return 1 - in(1-t) }
		case curve.name + "InOut":
			return func(t float64) float64 {
				if t < 0.5 {
					return in(2*t) / 2
				}
				return 1 - in(2-2*t)/2
			}
		}
	}
	return nil
}

func exactAtEnds(curve Easing) Easing {
	return func(t float64) float64 {
		if t == 0 || t == 1 {
			return t
		}
		return curve(t)
	}
}
