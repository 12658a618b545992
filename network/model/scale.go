package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// A Scale brings features near 1 in size, where sigmoid units can learn from
// them: x′ = (x − Offset)/Unit. Each slice has a number for each feature. In a
// model that did not come from Fit or Train, any of them may be nil.
type Scale struct {
	Mean   []float64 // over the training examples; a gap takes it
	Offset []float64 // the mean if the feature is standardised, and otherwise 0
	Unit   []float64 // 0 for a constant feature, which becomes 0
}

// leastPixels is the fewest features that can pass for pixels by their values.
const leastPixels = 100

// NewScale returns the scale for the examples x:
//
//   - A 0/1 feature has no unit, and is left alone.
//   - Pixels share one unit, so that their zeros stay zeros. It is their largest
//     |x|, or 1 if that lies between ½ and 2.
//   - Every other feature is standardised: its Offset is its mean, and its Unit
//     is its standard deviation.
//
// The features are pixels if pictures is set, or if there are 100 or more
// besides the 0/1 ones, and half of them span half the largest |x|.
func NewScale(x matrix.Dense, pictures bool) Scale {
	features := summarise(x)
	measured, wide, largest := 0, 0, 0.0
	for _, f := range features {
		if pictures || !f.binary {
			measured, largest = measured+1, max(largest, -f.low, f.high)
		}
	}
	for _, f := range features {
		if !f.binary && f.high-f.low >= largest/2 {
			wide++
		}
	}
	pixels := pictures || measured >= leastPixels && 2*wide >= measured
	if largest == 0 || 0.5 <= largest && largest <= 2 {
		largest = 1
	}

	s := unscaled(features)
	for j, f := range features {
		constant := f.high-f.low <= 0x1p-51*max(-f.low, f.high) // or but for rounding
		switch {
		case pixels && (pictures || !f.binary || f.high == 0):
			s.Unit[j] = largest
		case constant:
			s.Offset[j], s.Unit[j] = f.mean, 0
		case !f.binary:
			s.Offset[j], s.Unit[j] = f.mean, f.deviation
		}
	}
	return s
}

// RawScale returns the scale that only fills the gaps in x.
func RawScale(x matrix.Dense) Scale { return unscaled(summarise(x)) }

func unscaled(features []summary) Scale {
	n := len(features)
	s := Scale{make([]float64, n), make([]float64, n), slices.Repeat([]float64{1}, n)}
	for j, f := range features {
		s.Mean[j] = f.mean
	}
	return s
}

// Changes reports whether the scale changes any feature.
func (s Scale) Changes() bool {
	return slices.ContainsFunc(s.Unit, func(unit float64) bool { return unit != 1 }) ||
		slices.ContainsFunc(s.Offset, func(offset float64) bool { return offset != 0 })
}

// Pixels reports whether the scale divides the features by one unit, and subtracts nothing.
func (s Scale) Pixels() bool {
	units := slices.DeleteFunc(slices.Clone(s.Unit), func(unit float64) bool { return unit == 1 || unit == 0 })
	return len(units) > 1 && slices.Min(units) == slices.Max(units) && s.Offset != nil &&
		!slices.ContainsFunc(s.Offset, func(offset float64) bool { return offset != 0 && offset != 1 })
}

// A summary describes one feature's values, without its gaps.
type summary struct {
	count, low, high, mean, deviation float64
	binary                            bool // all are 0 or 1
}

func summarise(x matrix.Dense) []summary {
	features := slices.Repeat([]summary{{low: math.Inf(1), high: math.Inf(-1), binary: true}}, x.Cols())
	for i := range x.Rows() {
		for j, v := range x.Row(i) {
			f := &features[j]
			if v < f.low {
				f.low = v
			}
			if v > f.high {
				f.high = v
			}
			if f.binary && math.Abs(v*(1-v)) > 0 {
				f.binary = false
			}
		}
	}

	// The sums run over u = (x − middle)/radius, which lies between −1 and 1,
	// so that no offset swamps them and no square overflows.
	middle, radius := make([]float64, len(features)), make([]float64, len(features))
	for j, f := range features {
		middle[j], radius[j] = f.low/2+f.high/2, cmp.Or(f.high/2-f.low/2, 1)
	}
	for i := range x.Rows() {
		for j, v := range x.Row(i) {
			if u, f := (v-middle[j])/radius[j], &features[j]; !math.IsNaN(u) {
				f.count, f.mean, f.deviation = f.count+1, f.mean+u, f.deviation+u*u
			}
		}
	}
	for j := range features {
		f := &features[j]
		mean, square := f.mean/f.count, f.deviation/f.count
		f.mean, f.deviation = middle[j]+mean*radius[j], math.Sqrt(max(square-mean*mean, 0))*radius[j]
		if f.count == 0 {
			*f = summary{binary: true}
		}
	}
	return features
}

// Apply fills the gaps in x and scales it, in place.
func (s Scale) Apply(x matrix.Dense) {
	for i := range x.Rows() {
		row := x.Row(i)
		for j, v := range row {
			if math.IsNaN(v) {
				v = s.Mean[j]
			}
			row[j] = over(v/2-s.Offset[j]/2, s.Unit[j]) * 2 // halves cannot overflow
		}
	}
}

// mute zeroes the weights in Θ⁽¹⁾ of the constant features. Training leaves
// them so, since they have no gradient.
func (s Scale) mute(theta matrix.Dense) {
	for i := range theta.Rows() {
		for j, unit := range s.Unit {
			if unit == 0 {
				theta.Set(i, j+1, 0)
			}
		}
	}
}

// fold turns a Θ⁽¹⁾ for scaled features into one for raw features. With μ for
// the offset and σ for the unit,
//
//	θ₀ + Σ θⱼ(xⱼ − μⱼ)/σⱼ = (θ₀ − Σ μⱼθⱼ/σⱼ) + Σ (θⱼ/σⱼ)xⱼ
func (s Scale) fold(theta matrix.Dense) {
	for i := range theta.Rows() {
		row := theta.Row(i)
		for j, unit := range s.Unit {
			row[j+1] = over(row[j+1], unit)
			row[0] -= s.Offset[j] * row[j+1]
		}
	}
}

// over returns v/unit, or 0 for a constant feature.
func over(v, unit float64) float64 {
	if unit == 0 {
		return 0
	}
	return v / unit
}
