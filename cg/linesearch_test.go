package cg

import (
	"math"
	"testing"
)

// cubic is the line φ(α) = uα + vα² + wα³.
func cubic(u, v, w float64) func(float64) trial {
	return func(a float64) trial { return trial{a, u*a + v*a*a + w*a*a*a, u + 2*v*a + 3*w*a*a} }
}

func TestCubicInterpolationIsExactOnACubic(t *testing.T) {
	cases := []struct {
		phi        func(float64) trial
		a, b, want float64
	}{
		{cubic(-12, 0, 1), 1, 5, 2},
		{cubic(-12, 0, 1), 5, 0.5, 2},
		{cubic(-12, 0, 1), 0.25, 1, 2},
		{cubic(-9, 6, -1), 0.5, 2, 1}, // its maximum is at 3
		{cubic(-6, 1, 0), 1, 8, 3},
	}
	for _, c := range cases {
		got := c.a + cubicMinimum(c.phi(c.a), c.phi(c.b))*(c.b-c.a)
		if !(math.Abs(got-c.want) < 1e-12) {
			t.Errorf("between %v and %v: got %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

func TestWhichStepsTheWolfeConditionsAccept(t *testing.T) {
	// The line starts at cost 10 with slope −4, and the step is 5. So (15) asks
	// for a cost of at most 9.998, and (16) with c₂ = ¼ for a slope within ±1.
	cases := []struct {
		cost, slope float64
		want        bool
	}{
		{9.9979, 0, true},
		{9.9981, 0, false},
		{1, 0.99, true},
		{1, -0.99, true},
		{1, 1.01, false},
		{1, -1.01, false},
	}
	for _, c := range cases {
		got, ok := lineSearch(func(step float64) trial {
			if step != 5 {
				return trial{step, 11, 1}
			}
			return trial{step, c.cost, c.slope}
		}, trial{0, 10, -4}, 5, 0.25)
		if ok != c.want || ok && got.step != 5 {
			t.Errorf("cost %v and slope %v: got %v, %v", c.cost, c.slope, got, ok)
		}
	}
}

func TestAParabolaTakesOneMoreTrialFromEitherSide(t *testing.T) {
	phi := cubic(-6, 1, 0) // lowest at 3
	// A step grows at most tenfold, so 0.1 needs one trial more.
	for first, want := range map[float64]int{0.1: 3, 0.7: 2, 2: 2, 4: 2, 7: 2, 25: 2} {
		trials := 0
		got, ok := lineSearch(func(step float64) trial { trials++; return phi(step) }, phi(0), first, 0.1)
		if !ok || trials != want || !(math.Abs(got.step-3) < 1e-12) {
			t.Errorf("from %v: got %v, %v after %d trials", first, got, ok, trials)
		}
	}
}

func TestHardLinesEndAtAWolfeStepNoHigherThanAnyFallenTrial(t *testing.T) {
	lines := map[string]func(a float64) trial{
		"a narrow dip and a long plain": func(a float64) trial {
			return trial{a, -a / (a*a + 2), (a*a - 2) / ((a*a + 2) * (a*a + 2))}
		},
		"a slope that first steepens": func(a float64) trial {
			b := a + 0.1
			return trial{a, math.Pow(b, 5) - 2*math.Pow(b, 4), 5*math.Pow(b, 4) - 8*math.Pow(b, 3)}
		},
		"ripples": func(a float64) trial {
			return trial{a, (a-5)*(a-5) - math.Sin(9*a), 2*(a-5) - 9*math.Cos(9*a)}
		},
		"a rounded crease": func(a float64) trial {
			return trial{a, math.Hypot(a-1, 1e-3), (a - 1) / math.Hypot(a-1, 1e-3)}
		},
		"a wall": func(a float64) trial { return trial{a, math.Exp(20*(a-2)) - a, 20*math.Exp(20*(a-2)) - 1} },
	}
	for name, phi := range lines {
		for first := 1e-5; first < 1e5; first *= 1.3 {
			start, lowest := phi(0), math.Inf(1)
			var last trial
			got, ok := lineSearch(func(step float64) trial {
				if last = phi(step); last.cost <= start.cost+1e-4*step*start.slope {
					lowest = min(lowest, last.cost)
				}
				return last
			}, start, first, 0.1)
			if !ok || got != last || got.cost != lowest || !(got.step > 0 && math.Abs(got.slope) <= 0.1*-start.slope) {
				t.Errorf("%s, from %v: got %v, %v; the lowest cost was %v", name, first, got, ok, lowest)
			}
		}
	}
}

func TestALineThatIsNotDownhillIsNotSearched(t *testing.T) {
	for _, slope := range []float64{0, 1, math.NaN()} {
		if _, ok := lineSearch(func(float64) trial { t.Errorf("slope %v: searched", slope); return trial{} }, trial{0, 1, slope}, 1, 0.1); ok {
			t.Errorf("slope %v: succeeded", slope)
		}
	}
}
