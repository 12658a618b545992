package plot

import (
	"math"
	"slices"
)

// A ruler places values on the page. Its first and last ticks are its ends.
type ruler struct {
	log      bool
	ticks    []float64
	from, to float64 // in pixels
}

// fit returns a ruler between two pixels, with round ticks around the values.
func (a Axis) fit(values []float64, from, to float64) ruler {
	if len(values) == 0 {
		values = []float64{1}
	}
	low, high := slices.Min(values), slices.Max(values)
	if a.Log && high > 4*low {
		return ruler{true, logTicks(low, high), from, to}
	}
	if !a.Log && high-low <= 1e-5*math.Abs(high)+1e-300 {
		high += max(1, math.Abs(high)) // a flat line lies at the foot
	} else if high-low <= 1e-5*high {
		high *= 2
	}
	return ruler{a.Log, evenTicks(low, high), from, to}
}

func (r ruler) at(v float64) float64 {
	low, high := r.ticks[0], r.ticks[len(r.ticks)-1]
	if r.log {
		v, low, high = math.Log(v), math.Log(low), math.Log(high)
	}
	return r.from + (r.to-r.from)*(v-low)/(high-low)
}

// evenTicks covers low to high in steps of 1, 2 or 5 times a power of ten.
func evenTicks(low, high float64) []float64 {
	const mostSteps = 8
	step := 0.0
	for n := 3 * decade((high-low)/mostSteps); step < (high-low)/mostSteps; n++ {
		step = round(n)
	}
	var ticks []float64
	for k := math.Floor(low / step); k <= math.Ceil(high/step); k++ {
		ticks = append(ticks, k*step)
	}
	return ticks
}

// logTicks covers low to high with 1, 2, 5, 10, …, or over a wide range with
// powers of ten.
func logTicks(low, high float64) []float64 {
	stride := 1
	if decades := decade(high) - decade(low); decades > 3 {
		stride = 3 * (1 + decades/10)
	}
	n := 3 * decade(low)
	for round(n+stride) <= low {
		n += stride
	}
	ticks := []float64{round(n)}
	for ; round(n) < high; n += stride {
		ticks = append(ticks, round(n+stride))
	}
	return ticks
}

func decade(v float64) int { return int(math.Floor(math.Log10(v))) }

// round returns member n of …, 0.5, 1, 2, 5, 10, …, where member 0 is 1.
func round(n int) float64 {
	place := (n%3 + 3) % 3
	return [3]float64{1, 2, 5}[place] * math.Pow10((n-place)/3)
}
