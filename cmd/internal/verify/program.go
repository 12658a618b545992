package verify

// A program that makes mistakes. Each stage runs the real loops, on changed
// inputs where that is enough, and spells out only what a mistake adds.

import (
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A program is a trace and the mistakes that were made in it.
type program struct {
	trace.Trace
	layers []layer // one for each Θ

	mirrored    bool    // g(−z) for g(z)
	dataCost    float64 // what stands for J₀
	lostJ       bool    // J is NaN or Inf
	otherLoss   bool    // δ⁽ᴸ⁾ is that of the other loss
	outputOnA   bool    // δ⁽ᴸ⁾ has the factor g′(a)
	negated     bool    // y − a for a − y
	lastExample bool    // Δ = for Δ +=

	used      *network.Network // the weights as the forward pass used them
	precision precision
	glance    bool // of Θ⁽¹⁾'s gradient, the costly one, only column 0 is right
}

// A layer holds the mistakes made with one Θ, and with the units that feed it.
type layer struct {
	biasLast, biasLastGrad bool // [a 1] for [1 a], in (3) and in (10)
	noBias, noBiasGrad     bool // a₀ = 0, in (3) and in (10)

	dropLast bool                       // (9) leaves out the last column of Θ, not the first
	slope    func(z, a float64) float64 // replaces g′(z) in (9)
	shift    int                        // unit j gets the slope of unit j + shift,
	edge     float64                    // or this one, where that is the bias unit

	cost, grad terms
}

// terms holds the mistakes in adding the penalty to the data's term, which
// both (7) and (11) do.
type terms struct {
	data, penalty float64                   // factors, which should be 1
	penalised     func(i, j, last int) bool // replaces j ≥ 1
}

// newProgram returns the program that makes no mistake.
func newProgram(t trace.Trace) *program {
	right := layer{cost: terms{data: 1, penalty: 1}, grad: terms{data: 1, penalty: 1}}
	return &program{Trace: t, layers: slices.Repeat([]layer{right}, len(t.Net.Theta())), used: t.Net}
}

func (p *program) m() float64 { return float64(p.X.Rows()) }

// forward runs (3) and (4), if there is a mistake in them. Each is the right
// pass with other weights, and many are tried, so it takes the matrix form.
func (p *program) forward() {
	used := copyOf(p.Net)
	for l, theta := range used.Theta() {
		for i := range theta.Rows() {
			if p.layers[l].biasLast {
				rotate(theta.Row(i), 1)
			}
			if p.layers[l].noBias {
				theta.Set(i, 0, 0)
			}
		}
		if p.mirrored {
			theta.Scale(-1)
		}
	}
	if slices.Equal(used.Weights, p.used.Weights) {
		return
	}
	p.used, p.Z, p.A = used, slices.Clone(p.Z), slices.Clone(p.A)
	for l, theta := range used.Theta() {
		alone, _ := network.FromThetas(theta) // part of a network is a network
		p.Z[l+1] = alone.Logits(p.A[l])
		p.A[l+1] = p.Z[l+1].Clone()
		for i, z := range p.Z[l+1].Flat() {
			p.A[l+1].Flat()[i] = network.Sigmoid(z)
		}
		if p.mirrored {
			p.Z[l+1].Scale(-1)
		}
	}
}

// cost runs (6) and (7).
func (p *program) cost() {
	t := p.Trace
	t.Net = p.used
	p.J0 = t.DataCost()
	p.J, p.dataCost = p.J0+p.Net.Penalty(p.X.Rows(), p.Lambda), p.J0
}

// spoilCost adds the mistakes in (6) and (7) to J.
func (p *program) spoilCost() {
	p.J += p.layers[0].cost.data*p.dataCost - p.J0
	for l, theta := range p.Net.Theta() {
		p.layers[l].cost.excess(theta, func(i, j int, times float64) {
			p.J += times * p.Lambda / (2 * p.m()) * theta.At(i, j) * theta.At(i, j)
		})
	}
}

// excess visits each weight with the number of times too many that it is
// penalised.
func (t terms) excess(theta matrix.Dense, visit func(i, j int, times float64)) {
	if t.penalty == 1 && t.penalised == nil {
		return
	}
	for i := range theta.Rows() {
		for j := range theta.Cols() {
			times := -float64(min(j, 1))
			if t.penalised == nil && j >= 1 || t.penalised != nil && t.penalised(i, j, theta.Cols()-1) {
				times += t.penalty
			}
			visit(i, j, times)
		}
	}
}

// backward runs (8) and (9).
func (p *program) backward() {
	t, last := p.Trace, len(p.layers)
	if p.otherLoss {
		t.Net = withOtherLoss(t.Net)
	}
	if p.outputOnA {
		t.Net, t.Z = copyOf(t.Net), slices.Clone(t.Z)
		t.Net.Loss, t.Z[last] = network.SquaredError, t.A[last]
	}
	t.Backward()
	p.Delta = t.Delta
	spoilt := false
	for l := last - 1; l > 0; l-- {
		if spoilt = spoilt || p.layers[l].dropLast || p.layers[l].slope != nil || p.layers[l].shift != 0; spoilt {
			p.spoilDelta(l)
		}
	}
	for _, delta := range p.Delta {
		if p.negated {
			delta.Scale(-1)
		}
	}
}

// spoilDelta is (9) with a mistake in it, or in a δ above it.
func (p *program) spoilDelta(l int) {
	wrong, units, first := p.layers[l], p.Net.Sizes[l], 1
	if wrong.dropLast {
		first = 0
	}
	p.Delta[l].Mul(p.Delta[l+1], p.Net.Theta()[l].ColRange(first, first+units))
	for i := range p.X.Rows() {
		delta, z, a := p.Delta[l].Row(i), p.Z[l].Row(i), p.A[l].Row(i)
		for j := range delta {
			switch k := j + wrong.shift; {
			case k < 0 || k >= units:
				delta[j] *= wrong.edge
			case wrong.slope != nil:
				delta[j] *= wrong.slope(z[k], a[k])
			default:
				delta[j] *= network.SigmoidGradient(z[k])
			}
		}
	}
}

// accumulate runs (10).
func (p *program) accumulate() {
	t := p.Trace
	if p.glance {
		t.A = slices.Clone(t.A)
		t.A[0] = t.X.ColRange(0, 1)
	}
	if p.lastExample {
		t.Z, t.A, t.Delta = lastRows(t.Z), lastRows(t.A), lastRows(t.Delta)
	}
	t.Accumulate()
	p.Total = t.Total
	for l, total := range p.Net.Layers(p.Total) {
		for i := range total.Rows() {
			if p.layers[l].noBiasGrad {
				total.Set(i, 0, 0)
			}
			if p.layers[l].biasLastGrad {
				rotate(total.Row(i), -1)
			}
		}
	}
}

// average runs (11).
func (p *program) average() {
	t := p.Trace
	t.Total = slices.Clone(t.Total)
	for l, total := range p.Net.Layers(t.Total) {
		total.Scale(p.layers[l].grad.data)
	}
	t.Average()
	p.Grad = t.Grad
	for l, grad := range p.Net.Layers(p.Grad) {
		theta := p.Net.Theta()[l]
		p.layers[l].grad.excess(theta, func(i, j int, times float64) {
			grad.Row(i)[j] += times * p.Lambda / p.m() * theta.At(i, j)
		})
	}
}

// withBias returns entry j of row, had the program kept a column for the bias
// unit. That unit has no z and no δ, so there any finite number will do.
func (p *program) withBias(of part, row []float64, j int, theirs float64) float64 {
	var wrong layer
	if of.step.Layer < len(p.layers) {
		wrong = p.layers[of.step.Layer]
	}
	if of.biasLast && (wrong.biasLast && !wrong.noBias || wrong.dropLast) {
		j = (j + 1) % (1 + len(row))
	}
	switch {
	case j > 0:
		return row[j-1]
	case of.step.Kind != trace.A && trace.Finite(theirs):
		return theirs
	case of.step.Kind != trace.A, wrong.noBias && wrong.noBiasGrad:
		return 0
	}
	return 1
}

// rotate moves each entry one place to the right (by = 1) or left (by = −1).
func rotate(row []float64, by int) {
	cut := (len(row) - by) % len(row)
	copy(row, slices.Concat(row[cut:], row[:cut]))
}

func lastRows(layers []matrix.Dense) (rows []matrix.Dense) {
	for _, m := range layers {
		rows = append(rows, m.RowRange(max(m.Rows()-1, 0), m.Rows()))
	}
	return rows
}

func copyOf(n *network.Network) *network.Network {
	c, _ := network.FromThetas(n.Theta()...) // the shapes fit already
	c.Loss = n.Loss
	return c
}

func withOtherLoss(n *network.Network) *network.Network {
	c := copyOf(n)
	c.Loss = network.CrossEntropy + network.SquaredError - n.Loss
	return c
}
