package cg

import "math"

const (
	c1        = 1e-4 // in (15)
	maxTrials = 50
)

// A trial is the function seen along a line: φ(α) = f(x + αd).
type trial struct {
	step  float64 // α
	cost  float64 // φ(α)
	slope float64 // φ′(α) = ∇f·d
}

func (t trial) finite() bool { return math.Abs(t.cost)+math.Abs(t.slope) < math.Inf(1) }

// lineSearch looks for a step that meets the strong Wolfe conditions,
// starting with the given one. On success that step is the last one that it
// passed to phi. It fails at once on a line that does not start downhill.
//
// lo is the best trial so far, and hi is a trial that lies beyond a minimum,
// as seen from lo. Until there is a hi the steps grow; then they close in.
func lineSearch(phi func(step float64) trial, start trial, step, c2 float64) (trial, bool) {
	if !start.finite() || start.slope >= 0 {
		return start, false
	}
	lo, hi := start, trial{step: math.Inf(1)}
	for range maxTrials {
		t := phi(step)

		// (15)  φ(α) ≤ φ(0) + c₁αφ′(0): the cost has fallen enough
		fallen := t.cost <= start.cost+c1*t.step*start.slope
		// (16)  |φ′(α)| ≤ c₂|φ′(0)|: the ground is nearly level
		level := math.Abs(t.slope) <= c2*math.Abs(start.slope)

		previous := lo
		switch {
		case !t.finite() || !fallen || t.cost >= lo.cost: // much too far
			hi = t
		case level:
			return t, true
		case t.slope*(hi.step-lo.step) > 0: // lower, but rising towards hi
			// So a minimum lies back towards lo. hi may be on either side of lo.
			lo, hi = t, lo
		default: // lower, and still falling
			lo = t
		}

		if math.IsInf(hi.step, 1) {
			step = extrapolate(previous, lo)
		} else {
			step = interpolate(lo, hi)
		}
	}
	return start, false
}

// extrapolate picks a step beyond b, where the cost is still falling.
func extrapolate(a, b trial) float64 {
	s := cubicMinimum(a, b)
	if !(s > 1) { // the cubic falls for ever
		s = 4
	}
	return a.step + min(max(s, 1.1), 10)*(b.step-a.step)
}

// interpolate picks a step between lo and hi. It stays in the better half,
// and clear of lo, so that the interval shrinks whatever the function does.
func interpolate(lo, hi trial) float64 {
	s := cubicMinimum(lo, hi)
	if math.IsNaN(s) { // the function is not finite at hi: back well away
		s = 0.25
	}
	return lo.step + min(max(s, 0.1), 0.5)*(hi.step-lo.step)
}

// cubicMinimum fits a cubic to the costs and slopes at a and b, and returns
// the place of its minimum on a scale where a is 0 and b is 1, or NaN.
func cubicMinimum(a, b trial) float64 {
	// The cubic is a.cost + us + vs² + ws³.
	width, rise := b.step-a.step, b.cost-a.cost
	u := a.slope * width
	w := u + b.slope*width - 2*rise
	v := rise - u - w
	// The root of u + 2vs + 3ws² at which it turns upward, in a form that holds for w = 0 too.
	return -u / (v + math.Sqrt(v*v-3*u*w))
}
