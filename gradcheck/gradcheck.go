// Package gradcheck tests a gradient against the function that it comes from.
//
// A wrong gradient often still leads downhill, so training can hide a mistake.
// But a derivative is very nearly the slope between two nearby points. So we
// can nudge one input each way, and see how much the function changes. That is
// far too slow to train with, but it is hard to get wrong.
//
// Numbers in parentheses refer to docs/equations.md.
package gradcheck

import (
	"fmt"
	"math"
	"slices"
)

const epsilon = 1e-4 // ε in (13), the size of the nudge

// Tolerance is the largest relative error that passes. A right gradient gives
// about 10⁻¹⁰ to 10⁻⁸, and a wrong formula rarely less than 10⁻⁴.
//
// Check at random weights, with features of about size 1. Even a right gradient
// has a large relative error at a minimum, where it is nearly 0, or with large
// features, which make the function curve sharply.
const Tolerance = 1e-7

// Numerical estimates the gradient of f at theta. It calls f with nudged copies
// of theta. f may write its argument over theta, as happens when theta is a
// network's own weights: Numerical puts the original values back at the end.
func Numerical(f func(theta []float64) float64, theta []float64) []float64 {
	grad := make([]float64, len(theta))
	nudged := slices.Clone(theta)

	// (13)  ∂J/∂θᵢ ≈ (J(θ + εeᵢ) − J(θ − εeᵢ)) / 2ε
	for i, centre := range nudged {
		nudged[i] = centre + epsilon
		above := f(nudged)
		nudged[i] = centre - epsilon
		below := f(nudged)
		nudged[i] = centre
		grad[i] = (above - below) / (2 * epsilon)
	}
	copy(theta, nudged)
	return grad
}

// Result says how far apart two gradients a and b are.
type Result struct {
	Error float64 // ‖a − b‖ / ‖a + b‖; NaN if either holds a NaN or an Inf
	Worst int     // the index at which they differ most
}

// OK reports whether the error is within Tolerance. An error of NaN fails.
func (r Result) OK() bool { return r.Error <= Tolerance }

// Compare measures the difference between two gradients.
// It panics if their lengths differ.
func Compare(a, b []float64) Result {
	if len(a) != len(b) {
		panic(fmt.Sprintf("gradcheck: gradients of length %d and %d", len(a), len(b)))
	}
	var r Result
	var difference, sum, worst float64
	for i := range a {
		gap := math.Abs(a[i] - b[i])
		if math.IsNaN(gap) || math.IsInf(gap, 0) {
			return Result{math.NaN(), i}
		}
		if gap > worst {
			worst, r.Worst = gap, i
		}
		// Hypot adds squares without overflow or underflow.
		difference = math.Hypot(difference, gap)
		sum = math.Hypot(sum, a[i]+b[i])
	}
	if difference > 0 {
		r.Error = difference / sum
	}
	return r
}
