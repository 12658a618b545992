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

// Tolerance is the largest relative error that passes. For a function whose
// inputs and slopes are of moderate size, a right gradient gives about 10⁻¹⁰
// to 10⁻⁸, and a wrong formula rarely less than 10⁻⁴.
const Tolerance = 1e-7

// Numerical estimates the gradient of f at theta, which it leaves unchanged.
func Numerical(f func(theta []float64) float64, theta []float64) []float64 {
	grad := make([]float64, len(theta))
	nudged := slices.Clone(theta)

	// (13)  ∂J/∂θᵢ ≈ (J(θ + εeᵢ) − J(θ − εeᵢ)) / 2ε
	for i := range theta {
		nudged[i] = theta[i] + epsilon
		above := f(nudged)
		nudged[i] = theta[i] - epsilon
		below := f(nudged)
		nudged[i] = theta[i]
		grad[i] = (above - below) / (2 * epsilon)
	}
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
