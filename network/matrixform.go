package network

// The equations of backprop.go on many examples at once, one statement an
// equation. Each row of z, a and δ is an example, so the loops over examples
// and units become matrix products. [1 a] is a with a column of ones in front,
// and ∘ multiplies element by element.
//
// schedule.go cuts the examples into blocks, and hands those to the cores.

import "github.com/backprop-go/backprop/matrix"

// Objective returns J as a function of the weights, for an optimiser or a
// gradient check. The function computes what Backprop does, in matrix form, and
// leaves n's own weights alone. Only one goroutine may call it at a time, and x
// must not change while it is in use.
func (n *Network) Objective(x, y matrix.Dense, lambda float64) func(weights, grad []float64) float64 {
	n.mustFit(x, y)
	sum, thetaT := n.summer(x, y), n.thetaT()
	return func(weights, grad []float64) float64 {
		theta, gradient := n.Layers(weights), n.Layers(grad)
		for l := range theta {
			thetaT[l].Transpose(theta[l])
		}
		cost := sum(grad, func(b *block, bigDelta []matrix.Dense) float64 {
			b.forward(thetaT)
			return b.backward(theta, bigDelta, n.Loss)
		})
		return average(cost, theta, gradient, float64(x.Rows()), lambda)
	}
}

// thetaT returns a copy of each Θᵀ.
func (n *Network) thetaT() []matrix.Dense {
	layers := n.Theta()
	for l := range layers {
		layers[l] = layers[l].T()
	}
	return layers
}

// Logits returns z of the last layer, one row an example. Sigmoid turns
// each into the output h.
func (n *Network) Logits(x matrix.Dense) matrix.Dense {
	z, thetaT := matrix.New(x.Rows(), n.outputs()), n.thetaT()
	n.eachBlock(x, func(b *block, from, to int) {
		b.forward(thetaT)
		z.RowRange(from, to).Copy(b.z[len(thetaT)])
	})
	return z
}

// A block is a Pass for several examples, with their targets y. Layer l's
// matrices are examples × Sizes[l].
type block struct {
	z, a, delta []matrix.Dense
	y           matrix.Dense
}

// forward fills in z and a from a[0]. thetaT holds each Θᵀ.
func (b *block) forward(thetaT []matrix.Dense) {
	z, a := b.z, b.a
	for l := range thetaT {
		z[l+1].MulBiased(a[l], thetaT[l]) // (3)  z⁽ˡ⁺¹⁾ = [1 a⁽ˡ⁾] Θ⁽ˡ⁾ᵀ
		a[l+1].Sigmoid(z[l+1])            // (4)  a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾)
	}
}

// backward fills in δ, adds the block's gradients to Δ, and returns the
// block's part of the sum in J₀.
func (b *block) backward(theta, bigDelta []matrix.Dense, loss Loss) (cost float64) {
	z, a, delta, y := b.z, b.a, b.delta, b.y
	last := len(theta)

	subtract(delta[last], a[last], y) // (8)  δ⁽ᴸ⁾ = a⁽ᴸ⁾ − y
	switch loss {
	case CrossEntropy:
		cost = crossEntropy(z[last], a[last], y) // (6)
	case SquaredError:
		cost = delta[last].SumSquares() / 2 // (19)  ΣΣ (h − y)² / 2
		delta[last].TimesSlope(a[last])     // (20)  δ⁽ᴸ⁾ = (a⁽ᴸ⁾ − y) ∘ g′(z⁽ᴸ⁾)
	}

	for l := last - 1; l > 0; l-- {
		delta[l].Mul(delta[l+1], unbiased(theta[l])) // (9)  δ⁽ˡ⁾ = δ⁽ˡ⁺¹⁾ Θ⁽ˡ⁾ …
		delta[l].TimesSlope(a[l])                    //      … ∘ g′(z⁽ˡ⁾)
	}
	for l := range theta {
		bigDelta[l].AddTMulBiased(delta[l+1], a[l]) // (10)  Δ⁽ˡ⁾ += δ⁽ˡ⁺¹⁾ᵀ [1 a⁽ˡ⁾]
	}
	return cost
}

// average turns the sums over m examples into J and, in place, its gradient.
func average(cost float64, theta, grad []matrix.Dense, m, lambda float64) float64 {
	for l := range theta {
		if lambda != 0 { // Σ Θ² may overflow, and 0·∞ is NaN
			cost += lambda / 2 * unbiased(theta[l]).SumSquares() // (7)  mJ = mJ₀ + (λ/2) Σ Θ²
		}
		unbiased(grad[l]).AddScaled(lambda, unbiased(theta[l])) // (11)  ∂J/∂Θ = (Δ + λΘ) …
		grad[l].Scale(1 / m)                                    //       … / m
	}
	return cost / m
}

// unbiased returns Θ without its column 0.
func unbiased(theta matrix.Dense) matrix.Dense { return theta.ColRange(1, theta.Cols()) }
