package network

// This file is the whole of backpropagation, as plain loops over one example
// at a time. To learn is to repeat two lines:
//
//	cost, grad := n.Backprop(x, y, lambda)
//	n.Descend(grad, rate)
//
// Each loop stands under the equation that it computes, and docs/equations.md
// derives each equation under the same number. The equations count layers
// from 1 and Go counts from 0, so Θ⁽¹⁾ is theta[0] and a⁽¹⁾ is a[0].
//
// Train does not call Backprop. For speed it runs a twin, in matrixform.go,
// which computes the same equations for many examples at once. The tests and
// the tour check that the two agree.

import (
	"math"

	"github.com/backprop-go/backprop/matrix"
)

// Backprop returns the cost J and its gradient: grad[i] is the slope of J with
// respect to Weights[i]. Each row of x holds one example's features, and the
// same row of y holds the outputs that we want for it.
func (n *Network) Backprop(x, y matrix.Dense, lambda float64) (cost float64, grad []float64) {
	n.mustFit(x, y)
	m := x.Rows()
	grad = make([]float64, len(n.Weights))
	for i := range m {
		p := n.Forward(x.Row(i))    // What does the network answer?
		cost += n.loss(p, y.Row(i)) // How wrong is that?
		n.Backward(p, y.Row(i))     // How much is each unit to blame?
		n.Accumulate(grad, p)       // How much is each weight to blame?
	}
	n.Average(grad, m, lambda)
	return cost/float64(m) + n.Penalty(m, lambda), grad
}

// Sigmoid squashes any z into the range from 0 to 1.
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

// A Pass holds the values of all the units for one example, indexed
// [layer][unit]. The input layer has only A. The bias units are not stored,
// because their activation a₀ is always 1.
type Pass struct {
	Z     [][]float64 // z: the weighted sum of the unit's inputs
	A     [][]float64 // a: the unit's activation; the last layer's are the answer h
	Delta [][]float64 // δ: the slope of the example's cost with respect to z
}

// Forward computes z and a for one example, from the first layer to the last.
func (n *Network) Forward(x []float64) Pass {
	p := n.newPass(x) // a[0] is x, and all else is zero
	theta, z, a := n.Theta(), p.Z, p.A

	for l := range theta {
		// (3)  z⁽ˡ⁺¹⁾ᵢ = Σⱼ Θ⁽ˡ⁾ᵢⱼ a⁽ˡ⁾ⱼ
		// Row i of Θ holds the weights into unit i. Its column 0 is the
		// bias, so the weight from a[l][j] is in column j+1.
		for i := range z[l+1] {
			sum := theta[l].At(i, 0) // times a₀ = 1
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
	return p
}

// Cost returns J without its gradient: the examples' mean cost J₀, plus the
// penalty. On many examples, Objective is much faster.
func (n *Network) Cost(x, y matrix.Dense, lambda float64) float64 {
	n.mustFit(x, y)
	m, sum := x.Rows(), 0.0
	for i := range m {
		sum += n.loss(n.Forward(x.Row(i)), y.Row(i))
	}
	return sum/float64(m) + n.Penalty(m, lambda)
}

// loss returns the cost of one example, which is the inner sum Σₖ of (6).
func (n *Network) loss(p Pass, y []float64) float64 {
	if n.Loss == SquaredError {
		return squaredError(p, y) // another cost; see squared.go
	}
	z, sum := p.Z[len(p.Z)-1], 0.0

	// (6)  J₀ = (1/m) Σₑ Σₖ [−yₑₖ ln hₑₖ − (1 − yₑₖ) ln(1 − hₑₖ)]
	// e counts examples and k output units. h is g(z), and 1 − h is g(−z).
	for k := range y {
		sum += -y[k]*logSigmoid(z[k]) - (1-y[k])*logSigmoid(-z[k])
	}
	return sum
}

// logSigmoid returns ln g(z). math.Log(Sigmoid(z)) would do for a modest z,
// but far below zero g(z) rounds to 0, and ln 0 is infinite.
func logSigmoid(z float64) float64 {
	return min(z, 0) - math.Log1p(math.Exp(-math.Abs(z))) // Log1p(v) is ln(1 + v)
}

// Penalty returns what J adds to J₀ to keep the weights small. m is the number
// of examples.
func (n *Network) Penalty(m int, lambda float64) float64 {
	// (7)  J = J₀ + (λ/2m) Σₗ Σᵢ Σⱼ (Θ⁽ˡ⁾ᵢⱼ)², j ≥ 1
	// j starts at 1, because the biases in column 0 are not penalised.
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

// Backward fills in p.Delta, from the last layer back to the first hidden one.
// y holds the outputs that we want for the example.
func (n *Network) Backward(p Pass, y []float64) {
	n.mustFitTarget(y)
	theta, z, a, delta := n.Theta(), p.Z, p.A, p.Delta
	last := len(a) - 1

	// (8)  δ⁽ᴸ⁾ₖ = a⁽ᴸ⁾ₖ − yₖ
	// An output unit's δ is what it answered, less what we wanted.
	for k := range delta[last] {
		delta[last][k] = a[last][k] - y[k]
	}
	if n.Loss == SquaredError {
		squaredErrorDelta(p) // another cost; see squared.go
	}

	for l := last - 1; l > 0; l-- {
		// (9)  δ⁽ˡ⁾ⱼ = (Σᵢ Θ⁽ˡ⁾ᵢⱼ δ⁽ˡ⁺¹⁾ᵢ) · g′(z⁽ˡ⁾ⱼ), j ≥ 1
		// A hidden unit collects δ from each unit that it feeds, through the
		// weight that joins them. (3) went along a row of Θ; this goes down a
		// column. The bias unit has no inputs, so it needs no δ.
		for j := range delta[l] {
			sum := 0.0
			for i := range delta[l+1] {
				sum += theta[l].At(i, j+1) * delta[l+1][i]
			}
			delta[l][j] = sum * SigmoidGradient(z[l][j])
		}
	}
}

// Accumulate adds one example's gradient to the running total Δ, which has one
// number for each weight.
func (n *Network) Accumulate(total []float64, p Pass) {
	a, delta := p.A, p.Delta

	// Layers copies nothing: its matrices share their memory with total, so
	// writing to a row changes total.
	for l, bigDelta := range n.Layers(total) {
		// (10)  Δ⁽ˡ⁾ᵢⱼ += δ⁽ˡ⁺¹⁾ᵢ a⁽ˡ⁾ⱼ
		// A weight's slope is the δ at its end times the a at its start.
		for i := range delta[l+1] {
			row := bigDelta.Row(i)
			row[0] += delta[l+1][i] // times a₀ = 1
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
		// The second term is the slope of the penalty, so the bias has none.
		for i := range grad.Rows() {
			row := grad.Row(i)
			row[0] /= float64(m)
			for j := 1; j < len(row); j++ {
				row[j] = (row[j] + lambda*theta[l].At(i, j)) / float64(m)
			}
		}
	}
}

// Descend takes one step of gradient descent, with the learning rate α.
func (n *Network) Descend(grad []float64, rate float64) {
	n.mustFitWeights(grad)

	// (21)  θ ← θ − α∇
	// The gradient ∇ points uphill, so a short step against it lowers J.
	for i := range n.Weights {
		n.Weights[i] -= rate * grad[i]
	}
}
