package network

// The equations of backprop.go on many examples at once, one statement an
// equation. Each row of z, a and δ is an example, so the loops over examples
// and units become matrix products. [1 a] is a with a column of ones in front,
// and ∘ multiplies element by element.
//
// Objective, in schedule.go, calls forward and backward on each block of
// examples, and then average once.

import "github.com/backprop-go/backprop/matrix"

// A block is a Pass for several examples: layer l's matrices are
// examples × Sizes[l].
type block struct{ z, a, delta []matrix.Dense }

// forward fills in z and a from a[0]. thetaT holds each Θᵀ.
func (b block) forward(thetaT []matrix.Dense) {
	z, a := b.z, b.a
	for l := range thetaT {
		z[l+1].MulBiased(a[l], thetaT[l]) // (3)  z⁽ˡ⁺¹⁾ = [1 a⁽ˡ⁾] Θ⁽ˡ⁾ᵀ
		sigmoid(a[l+1], z[l+1])           // (4)  a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾)
	}
}

// backward fills in δ, adds the block's gradients to Δ, and returns its
// share of the sum in J₀.
func (b block) backward(theta, bigDelta []matrix.Dense, y matrix.Dense, loss Loss) (cost float64) {
	z, a, delta := b.z, b.a, b.delta
	last := len(theta)

	delta[last].Sub(a[last], y) // (8)  δ⁽ᴸ⁾ = a⁽ᴸ⁾ − y
	switch loss {
	case CrossEntropy:
		cost = crossEntropy(z[last], a[last], y) // (6)
	case SquaredError:
		cost = delta[last].SumSquares() / 2 // (19)  ΣΣ (h − y)² / 2
		timesSlope(delta[last], a[last])    // (20)  δ⁽ᴸ⁾ = (a⁽ᴸ⁾ − y) ∘ g′(z⁽ᴸ⁾)
	}

	for l := last - 1; l > 0; l-- {
		delta[l].Mul(delta[l+1], unbiased(theta[l])) // (9)  δ⁽ˡ⁾ = δ⁽ˡ⁺¹⁾ Θ⁽ˡ⁾ …
		timesSlope(delta[l], a[l])                   //      … ∘ g′(z⁽ˡ⁾)
	}
	for l := range theta {
		bigDelta[l].AddTMulBiased(delta[l+1], a[l]) // (10)  Δ⁽ˡ⁾ += δ⁽ˡ⁺¹⁾ᵀ [1 a⁽ˡ⁾]
	}
	return cost
}

// average turns the sums over m examples into J and, in place, its gradient.
func average(cost float64, theta, grad []matrix.Dense, m, lambda float64) float64 {
	for l := range theta {
		cost += lambda / 2 * unbiased(theta[l]).SumSquares()    // (7)  mJ = mJ₀ + (λ/2) Σ Θ²
		unbiased(grad[l]).AddScaled(lambda, unbiased(theta[l])) // (11)  ∂J/∂Θ = (Δ + λΘ) …
		grad[l].Scale(1 / m)                                    //       … / m
	}
	return cost / m
}

// unbiased returns Θ without its column 0.
func unbiased(theta matrix.Dense) matrix.Dense { return theta.ColRange(1, theta.Cols()) }

// timesSlope multiplies δ by g′(z), given a = g(z).
func timesSlope(delta, a matrix.Dense) {
	// (2)  g′(z) = a(1 − a)
	out := delta.Flat()
	for i, g := range a.Flat() {
		out[i] *= g * (1 - g)
	}
}
