package network

// Backpropagation as explicit loops: one example at a time, one loop an
// equation. This is the file to read, and the one to port.

import (
	"fmt"
	"math"

	"github.com/backprop-go/backprop/matrix"
)

// Backprop returns the cost J on the examples x with targets y, and its
// gradient, laid out like Weights.
func (n *Network) Backprop(x, y matrix.Dense, lambda float64) (cost float64, grad []float64) {
	n.mustFit(x, y)
	m := x.Rows()
	grad = make([]float64, len(n.Weights))
	for i := range m {
		p := n.Forward(x.Row(i))
		cost += n.loss(p, y.Row(i))
		n.Backward(p, y.Row(i))
		n.Accumulate(grad, p)
	}
	n.Average(grad, m, lambda)
	return cost/float64(m) + n.Penalty(m, lambda), grad
}

// Cost returns J on the examples x with targets y.
func (n *Network) Cost(x, y matrix.Dense, lambda float64) float64 {
	return n.Objective(x, y, lambda)(n.Weights, make([]float64, len(n.Weights)))
}

// Sigmoid squashes any z into (0, 1).
func Sigmoid(z float64) float64 {
	// (1)  g(z) = 1 / (1 + e⁻ᶻ)
	return 1 / (1 + math.Exp(-z))
}

// SigmoidGradient is the slope of Sigmoid at z.
func SigmoidGradient(z float64) float64 {
	// (2)  g′(z) = g(z)(1 − g(z))
	g := Sigmoid(z)
	return g * (1 - g)
}

// A Pass holds what one example gave rise to, indexed [layer][unit].
// It has no entries for the bias units, and the input layer has only A.
type Pass struct {
	Z     [][]float64 // weighted sums
	A     [][]float64 // activations; the last layer's are the output h
	Delta [][]float64 // errors, ∂(the example's cost)/∂z; Backward fills them in
}

// Forward sends one example's features through the network.
func (n *Network) Forward(x []float64) Pass {
	if len(x) != n.Sizes[0] {
		panic(fmt.Sprintf("network: %d features for layers %v", len(x), n.Sizes))
	}
	theta, z, a := n.Theta(), n.perUnit(), n.perUnit()
	a[0] = x
	for l := range theta {
		// (3)  z⁽ˡ⁺¹⁾ᵢ = Σⱼ Θ⁽ˡ⁾ᵢⱼ a⁽ˡ⁾ⱼ
		// Column 0 of Θ is the bias, which multiplies a₀ = 1.
		// a does not store a₀, so a[l][j] meets column j+1.
		for i := range z[l+1] {
			sum := theta[l].At(i, 0)
			for j := range a[l] {
				sum += theta[l].At(i, j+1) * a[l][j]
			}
			z[l+1][i] = sum
		}

		// (4)  a⁽ˡ⁺¹⁾ᵢ = g(z⁽ˡ⁺¹⁾ᵢ)
		for i := range a[l+1] {
			a[l+1][i] = Sigmoid(z[l+1][i])
		}
	}
	return Pass{Z: z, A: a, Delta: n.perUnit()}
}

// perUnit returns a zero for each unit above the input layer.
func (n *Network) perUnit() [][]float64 {
	values := make([][]float64, len(n.Sizes))
	for l := 1; l < len(values); l++ {
		values[l] = make([]float64, n.Sizes[l])
	}
	return values
}

// loss returns one example's share of the sum in J₀.
func (n *Network) loss(p Pass, y []float64) float64 {
	last := len(n.Theta())
	z, h, sum := p.Z[last], p.A[last], 0.0
	switch n.Loss {
	case CrossEntropy:
		// (6)  J₀ = (1/m) ΣΣ −yₖ ln hₖ − (1 − yₖ) ln(1 − hₖ)
		// h rounds to 1 from z = 37 on, and ln 0 would ruin the sum. So
		// use the same term written in z: max(z, 0) − yz + ln(1 + e^−|z|).
		for k := range y {
			sum += max(z[k], 0) - y[k]*z[k] + math.Log1p(math.Exp(-math.Abs(z[k])))
		}
	case SquaredError:
		// (19)  J₀ = (1/2m) ΣΣ (hₖ − yₖ)²
		for k := range y {
			sum += (h[k] - y[k]) * (h[k] - y[k]) / 2
		}
	}
	return sum
}

// Penalty returns the price of large weights, which J adds to J₀ for m examples.
func (n *Network) Penalty(m int, lambda float64) float64 {
	// (7)  J = J₀ + (λ/2m) Σ Θᵢⱼ², j ≥ 1
	sum := 0.0
	for _, theta := range n.Theta() {
		for i := range theta.Rows() {
			for j := 1; j < theta.Cols(); j++ {
				sum += theta.At(i, j) * theta.At(i, j)
			}
		}
	}
	return lambda / (2 * float64(m)) * sum
}

// Backward fills in p.Delta, given the example's target y.
func (n *Network) Backward(p Pass, y []float64) {
	if len(y) != n.outputs() {
		panic(fmt.Sprintf("network: %d targets for layers %v", len(y), n.Sizes))
	}
	theta, z, a, delta := n.Theta(), p.Z, p.A, p.Delta
	last := len(theta)

	// (8)  δ⁽ᴸ⁾ₖ = a⁽ᴸ⁾ₖ − yₖ
	for k := range delta[last] {
		delta[last][k] = a[last][k] - y[k]
	}
	if n.Loss == SquaredError {
		// (20)  δ⁽ᴸ⁾ₖ = (a⁽ᴸ⁾ₖ − yₖ) · g′(z⁽ᴸ⁾ₖ)
		for k := range delta[last] {
			delta[last][k] *= SigmoidGradient(z[last][k])
		}
	}

	for l := last - 1; l > 0; l-- {
		// (9)  δ⁽ˡ⁾ⱼ = (Σᵢ Θ⁽ˡ⁾ᵢⱼ δ⁽ˡ⁺¹⁾ᵢ) · g′(z⁽ˡ⁾ⱼ), j ≥ 1
		// Nothing feeds the bias unit, so it needs no δ: skip column 0.
		for j := range delta[l] {
			sum := 0.0
			for i := range delta[l+1] {
				sum += theta[l].At(i, j+1) * delta[l+1][i]
			}
			delta[l][j] = sum * SigmoidGradient(z[l][j])
		}
	}
}

// Accumulate adds one example's gradient to the running total Δ, which is
// laid out like Weights.
func (n *Network) Accumulate(total []float64, p Pass) {
	a, delta := p.A, p.Delta
	for l, bigDelta := range n.Layers(total) {
		// (10)  Δ⁽ˡ⁾ᵢⱼ += δ⁽ˡ⁺¹⁾ᵢ a⁽ˡ⁾ⱼ
		for i := range delta[l+1] {
			row := bigDelta.Row(i)
			row[0] += delta[l+1][i] // a₀ = 1
			for j := range a[l] {
				row[j+1] += delta[l+1][i] * a[l][j]
			}
		}
	}
}

// Average turns the total Δ of m examples into the gradient of J, in place.
func (n *Network) Average(total []float64, m int, lambda float64) {
	theta := n.Theta()
	for l, grad := range n.Layers(total) {
		// (11)  ∂J/∂Θᵢⱼ = Δᵢⱼ/m, plus (λ/m)Θᵢⱼ for j ≥ 1
		for i := range grad.Rows() {
			row := grad.Row(i)
			row[0] /= float64(m)
			for j := 1; j < len(row); j++ {
				row[j] = (row[j] + lambda*theta[l].At(i, j)) / float64(m)
			}
		}
	}
}
