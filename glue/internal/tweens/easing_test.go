package tweens

import (
	"math"
	"strings"
	"testing"
)

func TestEachEasingRunsFromZeroToOneWithoutAJump(t *testing.T) {
	const samples = 10000
	for _, name := range EasingNames() {
		ease := EasingNamed(name)
		if ease(0) != 0 || ease(1) != 1 {
			t.Errorf("%s runs from %v to %v", name, ease(0), ease(1))
		}
		overshoots := strings.HasPrefix(name, "back") || strings.HasPrefix(name, "elastic")
		for i := range samples {
			before, after := ease(float64(i)/samples), ease(float64(i+1)/samples)
			if math.Abs(after-before) > 0.005 || !overshoots && (after < -1e-12 || after > 1+1e-12) {
				t.Fatalf("%s goes from %v to %v at %v", name, before, after, float64(i)/samples)
			}
		}
	}
}

func TestEasingsHaveTheirUsualShapes(t *testing.T) {
	for _, c := range []struct {
		name       string
		time, want float64
	}{
		{"linear", 0.3, 0.3}, {"quadIn", 0.5, 0.25}, {"quadOut", 0.5, 0.75}, {"cubicInOut", 0.25, 0.0625}, {"sineOut", 1.0 / 3, 0.5},
		{"expoIn", 0.9, 0.5}, {"backIn", 0.42, -0.1}, {"elasticOut", 0.15, 1.354}, {"bounceOut", 1 / 2.75, 1}, {"bounceOut", 1.5 / 2.75, 0.75},
	} {
		if got := EasingNamed(c.name)(c.time); math.Abs(got-c.want) > 0.001 {
			t.Errorf("%s(%v) = %v, want %v", c.name, c.time, got, c.want)
		}
	}
}
