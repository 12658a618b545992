// Package gradcheck tests a gradient against the function that it comes from.
//
// A wrong gradient often still leads downhill, so training hides the mistake.
// But a derivative is only the slope between two nearby points: nudge one
// input each way, and see how the function moves. That is far too slow to
// train with, and almost impossible to get wrong.
//
// Numbers in parentheses refer to docs/equations.md.
package gradcheck

import (
	"fmt"
	"math"
	"slices"
)

const epsilon = 1e-4

// Tolerance is the largest relative error that passes. A right gradient gives
// about 10⁻¹⁰ to 10⁻⁸, and a wrong formula rarely less than 10⁻⁴.
//
// Check at random weights, with features near 1. At a minimum the gradient is
// nearly 0, and large features bend the function sharply: either way, even a
// right gradient has a large relative error.
const Tolerance = 1e-7

// Numerical estimates the gradient of f at theta. f gets a copy of theta, which
// it may copy into a network, even if theta is that network's own weights.
// On return, theta is as it was.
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
	Worst int     // the component in which they differ most
}

// OK reports whether the error is within Tolerance. NaN is not.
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
