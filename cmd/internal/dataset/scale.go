package dataset

import (
	"math"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// A Scale standardises features: x′ = (x − μ)/σ. A constant feature has σ = 0
// and becomes 0. The zero Scale leaves features alone.
type Scale struct{ Mean, Deviation []float64 }

// NewScale returns the scale that x needs, which is none if its largest |x|
// lies between ½ and 2 and some feature spans 0.1 or more.
func NewScale(x matrix.Dense) Scale {
	m, n := x.Rows(), x.Cols()
	low, high := slices.Clone(x.Row(0)), slices.Clone(x.Row(0))
	for i := range m {
		for j, v := range x.Row(i) {
			low[j], high[j] = min(low[j], v), max(high[j], v)
		}
	}
	size, span := make([]float64, n), make([]float64, n)
	for j := range n {
		size[j], span[j] = max(-low[j], high[j]), high[j]-low[j]
	}
	if largest := slices.Max(size); 0.5 <= largest && largest <= 2 && slices.Max(span) >= 0.1 {
		return Scale{}
	}

	// The sums run over u = (x − low)/span, which lies in [0, 1], so that no
	// offset swamps them and no square overflows.
	s := Scale{make([]float64, n), make([]float64, n)}
	for i := range m {
		for j, v := range x.Row(i) {
			u := (v - low[j]) / span[j]
			s.Mean[j] += u
			s.Deviation[j] += u * u
		}
	}
	for j := range n {
		mean, square := s.Mean[j]/float64(m), s.Deviation[j]/float64(m)
		s.Mean[j], s.Deviation[j] = low[j]+mean*span[j], math.Sqrt(square-mean*mean)*span[j]
		if span[j] <= 1e-13*size[j] { // constant, or but for rounding
			s.Mean[j], s.Deviation[j] = low[j], 0
		}
	}
	return s
}

// Apply standardises x in place.
func (s Scale) Apply(x matrix.Dense) {
	for i := range x.Rows() {
		row := x.Row(i)
		for j, sigma := range s.Deviation {
			row[j] = over(row[j]-s.Mean[j], sigma)
		}
	}
}

// Mute zeroes the weights in Θ⁽¹⁾ of the constant features. Training leaves
// them so, since they have no gradient.
func (s Scale) Mute(theta matrix.Dense) {
	for i := range theta.Rows() {
		for j, sigma := range s.Deviation {
			if sigma == 0 {
				theta.Set(i, j+1, 0)
			}
		}
	}
}

// Fold turns a Θ⁽¹⁾ for standardised features into one for raw features:
//
//	θ₀ + Σ θⱼ(xⱼ − μⱼ)/σⱼ = (θ₀ − Σ μⱼθⱼ/σⱼ) + Σ (θⱼ/σⱼ)xⱼ
func (s Scale) Fold(theta matrix.Dense) {
	for i := range theta.Rows() {
		row := theta.Row(i)
		for j, sigma := range s.Deviation {
			row[j+1] = over(row[j+1], sigma)
			row[0] -= s.Mean[j] * row[j+1]
		}
	}
}

// over returns v/σ, or 0 for a constant feature.
func over(v, sigma float64) float64 {
	if sigma == 0 {
		return 0
	}
	return v / sigma
}
