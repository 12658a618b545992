// Package trace runs the loops of package network and keeps every value that
// they produce. It prints those values, saves them, and reads such files back.
package trace

import (
	"fmt"
	"math"
	"slices"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A Trace holds the inputs of backpropagation, and all that it computes.
type Trace struct {
	Net    *network.Network
	X, Y   matrix.Dense // features and targets
	Lambda float64

	Z, A, Delta []matrix.Dense // one for each layer, with a row for each example
	J0, J       float64        // the cost, without and with the penalty
	Total, Grad []matrix.Dense // Δ and the gradient, one for each Θ
}

// Example returns a network with short numbers, and examples for it. Its
// sizes all differ, so that no transposed matrix fits, and no weight is small
// enough to hide a mistake.
func Example() (n *network.Network, x, y matrix.Dense, lambda float64) {
	n, _ = network.New(2, 4, 3)
	copy(n.Weights, []float64{
		0.5, -1.2, 0.8,
		-0.7, 0.4, 1.5,
		1.1, 0.9, -0.6,
		-0.3, -1.4, -1,

		0.6, 1.3, -0.9, 0.4, -1.1,
		-0.8, -0.5, 1.2, 0.7, 0.3,
		0.2, 1, -0.4, -1.5, 0.9,
	})
	x = matrix.FromSlice(6, 2, []float64{1, 2, -1, 0.5, 0.5, -1.5, 2, 1, -2, -0.5, 1.5, -2})
	return n, x, n.Targets([]int{0, 2, 1, 1, 2, 1}), 1.5
}

// Run traces the network on the examples x with targets y.
func Run(n *network.Network, x, y matrix.Dense, lambda float64) (Trace, error) {
	m := x.Rows()
	numbers := 3*float64(len(n.Weights)) + float64(m)*float64(1+x.Cols())
	for _, units := range n.Sizes[1:] {
		numbers += 3 * float64(m) * float64(units)
	}
	if numbers > mat5.MaxNumbers {
		return Trace{}, fmt.Errorf("%d examples through layers %v make %.0f numbers, over the limit of %d; use fewer examples",
			m, n.Sizes, numbers, mat5.MaxNumbers)
	}
	t := Trace{Net: n, X: x, Y: y, Lambda: lambda, Z: make([]matrix.Dense, 1), A: []matrix.Dense{x}, Delta: make([]matrix.Dense, 1)}
	for _, units := range n.Sizes[1:] {
		t.Z, t.A, t.Delta = append(t.Z, matrix.New(m, units)), append(t.A, matrix.New(m, units)), append(t.Delta, matrix.New(m, units))
	}
	total := make([]float64, len(n.Weights))
	for i := range m {
		p := n.Forward(x.Row(i))
		n.Backward(p, y.Row(i))
		n.Accumulate(total, p)
		for l := 1; l < len(n.Sizes); l++ {
			copy(t.Z[l].Row(i), p.Z[l])
			copy(t.A[l].Row(i), p.A[l])
			copy(t.Delta[l].Row(i), p.Delta[l])
		}
	}
	grad := slices.Clone(total)
	n.Average(grad, m, lambda)
	t.Total, t.Grad = n.Layers(total), n.Layers(grad)
	t.J0 = n.Cost(x, y, 0)
	t.J = t.J0 + n.Penalty(m, lambda)
	for _, step := range t.Steps() {
		if !matrix.Finite(Largest(t.Value(step))) {
			return Trace{}, fmt.Errorf("%s overflows; use smaller features, weights or λ", step.Name())
		}
	}
	return t, nil
}

// Largest returns the largest |mᵢⱼ|, or NaN if m holds one.
func Largest(m matrix.Dense) float64 {
	largest := 0.0
	for _, v := range m.Flat() {
		largest = max(largest, math.Abs(v))
	}
	return largest
}
