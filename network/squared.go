package network

// Squared error is the cost of classical backpropagation. It changes only the
// output layer: its cost and its δ. docs/classical.md compares the two costs.

// squaredError returns the cost of one example, which is Σₖ (hₖ − yₖ)²/2.
func squaredError(p Pass, y []float64) float64 {
	h, sum := p.A[len(p.A)-1], 0.0

	// (19)  J₀ = (1/2m) Σₑ Σₖ (hₑₖ − yₑₖ)²
	for k := range y {
		sum += (h[k] - y[k]) * (h[k] - y[k]) / 2
	}
	return sum
}

// squaredErrorDelta multiplies the output layer's δ, which holds a − y from
// (8), by the slope of the sigmoid.
func squaredErrorDelta(p Pass) {
	z, delta := p.Z[len(p.Z)-1], p.Delta[len(p.Z)-1]

	// (20)  δ⁽ᴸ⁾ₖ = (a⁽ᴸ⁾ₖ − yₖ) · g′(z⁽ᴸ⁾ₖ)
	for k := range delta {
		delta[k] *= SigmoidGradient(z[k])
	}
}
