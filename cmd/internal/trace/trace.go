// Package trace runs the loops of package network and keeps every value that
// they produce, to print, to save, or to compare with someone else's.
package trace

import (
	"fmt"
	"math"
	"slices"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A Trace is a network.Pass for every example, and the sums over them.
// Z, A and Delta are indexed by layer, from 0, with one row an example.
//
// Its methods are the stages of Run. Each stores its results in new memory,
// so a copy of a Trace can go its own way from any stage on.
type Trace struct {
	Net    *network.Network
	X, Y   matrix.Dense // features and targets
	Lambda float64

	Z, A, Delta []matrix.Dense
	J0, J       float64
	Total, Grad []float64 // Δ and the gradient, laid out like Net.Weights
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
	numbers := 3*float64(len(n.Weights)) + float64(x.Rows())*float64(1+x.Cols())
	for _, units := range n.Sizes[1:] {
		numbers += 3 * float64(x.Rows()) * float64(units)
	}
	if numbers > mat5.MaxNumbers {
		return Trace{}, fmt.Errorf("%d examples through layers %v make %.0f numbers, over the limit of %d; use fewer examples",
			x.Rows(), n.Sizes, numbers, mat5.MaxNumbers)
	}
	t := Trace{Net: n, X: x, Y: y, Lambda: lambda}
	t.Forward()
	t.J0 = t.DataCost()
	t.J = t.J0 + n.Penalty(x.Rows(), lambda)
	t.Backward()
	t.Accumulate()
	t.Average()
	for _, step := range t.Steps() {
		if v := t.Value(step); !Finite(Largest(v)) {
			return Trace{}, fmt.Errorf("%s overflows; use smaller features, weights or λ", step.Name())
		}
	}
	return t, nil
}

// Forward sets Z and A.
func (t *Trace) Forward() {
	t.Z, t.A = t.perUnit(), t.perUnit()
	t.A[0] = t.X
	for i := range t.X.Rows() {
		p := t.Net.Forward(t.X.Row(i))
		store(t.Z, i, p.Z)
		store(t.A, i, p.A)
	}
}

// DataCost returns J₀. Only the last layer has a part in it.
func (t *Trace) DataCost() float64 {
	last := len(t.Net.Theta()) - 1
	top, _ := network.FromThetas(t.Net.Theta()[last]) // part of a network is a network
	top.Loss = t.Net.Loss
	cost, _ := top.Backprop(t.A[last], t.Y, 0)
	return cost
}

// Backward sets Delta.
func (t *Trace) Backward() {
	t.Delta = t.perUnit()
	t.eachPass(func(i int, p network.Pass) { t.Net.Backward(p, t.Y.Row(i)) })
}

// Accumulate sets Total.
func (t *Trace) Accumulate() {
	t.Total = make([]float64, len(t.Net.Weights))
	t.eachPass(func(_ int, p network.Pass) { t.Net.Accumulate(t.Total, p) })
}

// Average sets Grad.
func (t *Trace) Average() {
	t.Grad = slices.Clone(t.Total)
	t.Net.Average(t.Grad, t.X.Rows(), t.Lambda)
}

// perUnit returns a zero for each example and each unit above the input layer.
func (t *Trace) perUnit() []matrix.Dense {
	layers := make([]matrix.Dense, len(t.Net.Sizes))
	for l := 1; l < len(layers); l++ {
		layers[l] = matrix.New(t.X.Rows(), t.Net.Sizes[l])
	}
	return layers
}

func store(layers []matrix.Dense, i int, values [][]float64) {
	for l := 1; l < len(layers); l++ {
		copy(layers[l].Row(i), values[l])
	}
}

// eachPass visits the examples. Each pass shares its numbers with the trace.
func (t *Trace) eachPass(visit func(i int, p network.Pass)) {
	layers := len(t.A)
	p := network.Pass{Z: make([][]float64, layers), A: make([][]float64, layers), Delta: make([][]float64, layers)}
	for i := range t.A[0].Rows() {
		p.A[0] = t.A[0].Row(i)
		for l := 1; l < layers; l++ {
			p.Z[l], p.A[l], p.Delta[l] = t.Z[l].Row(i), t.A[l].Row(i), t.Delta[l].Row(i)
		}
		visit(i, p)
	}
}

// Largest returns the largest |mᵢⱼ|, or NaN if m holds one.
func Largest(m matrix.Dense) float64 {
	largest := 0.0
	for i := range m.Rows() {
		for _, v := range m.Row(i) {
			largest = max(largest, math.Abs(v))
		}
	}
	return largest
}

// Finite reports whether v is neither NaN nor ±Inf.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
