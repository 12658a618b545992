package verify

// The known mistakes. To add one, give it a line in its group.

import (
	"math"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A mistake is one wrong turn in a program. The same text stands more than
// once where a mistake comes in several forms; the commonest is first.
type mistake struct {
	equation int
	text     string
	reach    reach
	make     func(p *program, w *layer)
}

// reach says for which layers a mistake's make is called.
type reach int

const (
	once      reach = iota
	allThetas       // for every Θ
	anyTheta        // for every Θ, or for just one
	anyHidden       // for every hidden layer, or for just one
)

const (
	biasMissing  = "the bias unit is missing: each layer needs a 1 in front of its inputs"
	biasLast     = "the bias unit is placed last: its 1 belongs in front, to meet the first column of Θ"
	labelsHigh   = "labels are off by one: in Y, each example's class is one too high"
	labelsLow    = "labels are off by one: in Y, each example's class is one too low"
	wrongColumn  = "the wrong column of Θ is dropped: leave out the first, the bias, not the last"
	costWithoutM = "1/m is missing from the cost"
	gradWithoutM = "1/m is missing from the gradient"
	biasesInCost = "biases are penalised in the cost: leave out the first column of Θ"
	biasesInGrad = "biases are penalised in the gradient: leave out the first column of Θ"
)

// Forms with the same forward pass stand together, so that it runs once.
var inForward = []mistake{
	{3, biasMissing, anyTheta, func(_ *program, w *layer) { w.noBias = true }},
	{3, biasMissing, anyTheta, func(_ *program, w *layer) { w.noBias, w.noBiasGrad = true, true }},
	{3, biasMissing, anyTheta, func(_ *program, w *layer) { w.noBias, w.biasLast = true, true }},
	{3, biasMissing, anyTheta, func(_ *program, w *layer) { w.noBias, w.biasLast, w.noBiasGrad = true, true, true }},
	{3, biasMissing, anyTheta, func(_ *program, w *layer) { w.appendBias(); w.noBias, w.noBiasGrad, w.dropLast = true, true, true }},
	{3, biasLast, anyTheta, func(_ *program, w *layer) { w.appendBias() }},
	{3, biasLast, anyTheta, func(_ *program, w *layer) { w.appendBias(); w.shift = 1 }},
	{3, biasLast, anyTheta, func(_ *program, w *layer) { w.appendBias(); w.dropLast = true }},
	{3, biasLast, anyTheta, func(_ *program, w *layer) {
		w.appendBias()
		w.dropLast, w.cost.penalised, w.grad.penalised = true, allButLast, allButLast
	}},
	{3, biasLast, anyTheta, func(_ *program, w *layer) { w.biasLast = true }},
	{3, "Θ is unrolled by rows, but reshaped by columns", once, func(p *program, _ *layer) { p.reshape(true) }},
	{3, "Θ is unrolled by columns, but reshaped by rows", once, func(p *program, _ *layer) { p.reshape(false) }},
	{1, "the sigmoid has eᶻ for e⁻ᶻ", once, func(p *program, _ *layer) { p.mirrored = true }},
}

var inLabels = []mistake{
	{5, labelsHigh, once, func(p *program, _ *layer) { p.moveLabels(1, true) }},
	{5, labelsHigh, once, func(p *program, _ *layer) { p.moveLabels(1, false) }},
	{5, labelsLow, once, func(p *program, _ *layer) { p.moveLabels(-1, true) }},
	{5, labelsLow, once, func(p *program, _ *layer) { p.moveLabels(-1, false) }},
}

var inDataCost = []mistake{
	{6, "the cost has log₁₀ for ln", once, func(p *program, _ *layer) { p.scaleLogs(1 / math.Ln10) }},
	{6, "the cost has log₂ for ln", once, func(p *program, _ *layer) { p.scaleLogs(1 / math.Ln2) }},
	{6, "the sign of the cost's sum is wrong", once, func(p *program, _ *layer) { p.dataCost = -p.J0 }},
	{6, "the cost lacks the term −(1 − y) ln(1 − h)", once, func(p *program, _ *layer) {
		p.dataCost = 0
		for i, h := range p.A[len(p.layers)].Flat() {
			p.dataCost -= p.Y.Flat()[i] * math.Log(max(h, math.SmallestNonzeroFloat64)) / p.m()
		}
	}},
	{6, "the cost takes ln 0, as an output has rounded to 0 or 1: write each term as max(z, 0) − yz + ln(1 + e^−|z|)", once, func(p *program, _ *layer) {
		for _, h := range p.A[len(p.layers)].Flat() {
			p.lostJ = p.lostJ || p.Net.Loss == network.CrossEntropy && p.precision.saturated(h)
		}
	}},
	guardedLog(1e-5), guardedLog(1e-6), guardedLog(1e-7), guardedLog(1e-8), guardedLog(1e-9), guardedLog(1e-10),
	{6, `the cost is the other of cross-entropy (6) and squared error (19): if you mean it to be, set cost_kind to "cross-entropy" or "squared"`, once, func(p *program, _ *layer) {
		t := p.Trace
		t.Net = withOtherLoss(p.used)
		p.dataCost = t.DataCost()
	}},
}

func guardedLog(guard float64) mistake {
	return mistake{6, "the cost adds a small number inside each ln, which shifts it: to avoid ln 0, write each term as max(z, 0) − yz + ln(1 + e^−|z|)", once, func(p *program, _ *layer) {
		if p.Net.Loss != network.CrossEntropy {
			return
		}
		p.dataCost = 0
		for i, h := range p.A[len(p.layers)].Flat() {
			y := p.Y.Flat()[i]
			p.dataCost -= (y*math.Log(h+guard) + (1-y)*math.Log(1-h+guard)) / p.m()
		}
	}}
}

var inCostMean = []mistake{
	{6, costWithoutM, allThetas, func(p *program, w *layer) { w.cost.data *= p.m() }},
	{6, costWithoutM + ", and from its penalty", allThetas, func(p *program, w *layer) { w.cost.scale(p.m()) }},
	{6, "the cost is a mean over the outputs too: divide by m, not by mK", allThetas, func(p *program, w *layer) { w.cost.data /= float64(p.Y.Cols()) }},
}

var inCostPenalty = []mistake{
	{7, "the penalty is missing from the cost", anyTheta, func(_ *program, w *layer) { w.cost.penalty = 0 }},
	{7, "the cost has λ/m for λ/2m", anyTheta, func(_ *program, w *layer) { w.cost.penalty *= 2 }},
	{7, "1/m is missing from the cost's penalty", allThetas, func(p *program, w *layer) { w.cost.penalty *= p.m() }},
	{7, "the cost has λ/2*m for λ/(2*m)", allThetas, func(p *program, w *layer) { w.cost.penalty *= p.m() * p.m() }},
}

var inCostWeights = []mistake{
	{7, biasesInCost, anyTheta, func(_ *program, w *layer) { w.cost.penalised = all }},
	{7, "the cost's penalty drops the wrong column of Θ: leave out the first, not the last", anyTheta, func(_ *program, w *layer) { w.cost.penalised = allButLast }},
	{7, "the cost's penalty leaves out the first row of Θ, not the first column", allThetas, func(_ *program, w *layer) { w.cost.penalised = allButTop }},
}

var inSign = []mistake{
	{8, "the sign of δ is wrong: it is a − y, not y − a", once, func(p *program, _ *layer) { p.negated = true }},
}

var inOutputDelta = []mistake{
	{8, "the output layer's δ has an extra g′: with cross-entropy it is just a − y", once, func(p *program, _ *layer) { p.otherLoss = p.Net.Loss == network.CrossEntropy }},
	{8, "the output layer's δ has an extra g′, applied to a: with cross-entropy it is just a − y", once, func(p *program, _ *layer) { p.outputOnA = p.Net.Loss == network.CrossEntropy }},
	{20, "g′ is left out of the output layer's δ: the squared error needs it", once, func(p *program, _ *layer) { p.otherLoss = p.Net.Loss == network.SquaredError }},
	{20, "g′ is applied to a, not z, in the output layer", once, func(p *program, _ *layer) { p.outputOnA = p.Net.Loss == network.SquaredError }},
}

// The last two compute δ for the bias unit too, with 0 or g′(1) for its slope,
// and then drop the last δ.
var inColumn = []mistake{
	{9, wrongColumn, anyHidden, func(_ *program, w *layer) { w.dropLast = true }},
	{9, wrongColumn, anyHidden, func(_ *program, w *layer) { w.dropLast, w.shift = true, -1 }},
	{9, wrongColumn, anyHidden, func(_ *program, w *layer) { w.dropLast, w.shift, w.edge = true, -1, network.SigmoidGradient(1) }},
}

var inSlope = []mistake{
	{9, "g′ is applied to a, not z: use g′(z), which is a(1 − a)", anyHidden, slope(func(_, a float64) float64 { return network.SigmoidGradient(a) })},
	{9, "g′ is left out of the hidden δ", anyHidden, slope(func(_, _ float64) float64 { return 1 })},
	{2, "g′ is z(1 − z), not g(z)(1 − g(z))", anyHidden, slope(func(z, _ float64) float64 { return z * (1 - z) })},
	{9, "g is used for g′", anyHidden, slope(func(_, a float64) float64 { return a })},
	{9, "the sign of the hidden δ is wrong", anyHidden, slope(func(z, _ float64) float64 { return -network.SigmoidGradient(z) })},
}

var inTotal = []mistake{
	{10, "the bias unit is missing from Δ, so the biases get no gradient", anyTheta, func(_ *program, w *layer) { w.noBiasGrad = true }},
	{10, "the bias unit is placed last in Δ, but first in the forward pass", anyTheta, func(_ *program, w *layer) { w.biasLastGrad = true }},
	{10, "Δ holds the last example only: add to it, with += for =", once, func(p *program, _ *layer) { p.lastExample = true }},
}

var inGradMean = []mistake{
	{11, gradWithoutM, anyTheta, func(p *program, w *layer) { w.grad.data *= p.m() }},
	{11, gradWithoutM + ", and from its penalty", anyTheta, func(p *program, w *layer) { w.grad.scale(p.m()) }},
	{11, "the sign of the whole gradient is wrong", allThetas, func(_ *program, w *layer) { w.grad.scale(-1) }},
}

var inGradPenalty = []mistake{
	{11, "the penalty is missing from the gradient", anyTheta, func(_ *program, w *layer) { w.grad.penalty = 0 }},
	{11, "the gradient has λ/2m for λ/m: the 2 goes when Θ² is differentiated", anyTheta, func(_ *program, w *layer) { w.grad.penalty /= 2 }},
	{11, "the gradient has 2λ/m for λ/m, as if the cost had λ/m for λ/2m", allThetas, func(_ *program, w *layer) { w.grad.penalty *= 2 }},
	{11, "1/m is missing from the gradient's penalty", allThetas, func(p *program, w *layer) { w.grad.penalty *= p.m() }},
	{11, "the gradient's penalty is divided by m twice", allThetas, func(p *program, w *layer) { w.grad.penalty /= p.m() }},
}

var inGradWeights = []mistake{
	{11, biasesInGrad, anyTheta, func(_ *program, w *layer) { w.grad.penalised = all }},
	{11, "the gradient's penalty drops the wrong column of Θ: leave out the first, not the last", anyTheta, func(_ *program, w *layer) { w.grad.penalised = allButLast }},
	{11, "the gradient's penalty leaves out the first row of Θ, not the first column", allThetas, func(_ *program, w *layer) { w.grad.penalised = allButTop }},
}

func all(_, _, _ int) bool           { return true }
func allButLast(_, j, last int) bool { return j != last }
func allButTop(i, _, _ int) bool     { return i != 0 }

func slope(f func(z, a float64) float64) func(*program, *layer) {
	return func(_ *program, w *layer) { w.slope = f }
}

func (w *layer) appendBias() { w.biasLast, w.biasLastGrad = true, true }

func (t *terms) scale(by float64) { t.data, t.penalty = by*t.data, by*t.penalty }

// scaleLogs changes the base of the logarithms, if the cost has any.
func (p *program) scaleLogs(by float64) {
	if p.Net.Loss == network.CrossEntropy {
		p.dataCost *= by
	}
}

// reshape unrolls each Θ one way, and rolls it up the other.
func (p *program) reshape(byColumns bool) {
	p.Net = copyOf(p.Net)
	for _, theta := range p.Net.Theta() {
		if byColumns {
			theta.Copy(transposed(matrix.FromSlice(theta.Cols(), theta.Rows(), theta.Flat())))
		} else {
			copy(theta.Flat(), transposed(theta).Flat())
		}
	}
}

// moveLabels moves each example's class by one. A class that falls off the
// end wraps round, or else leaves its example without a 1.
func (p *program) moveLabels(by int, wrap bool) {
	p.Y = p.Y.Clone()
	for i := range p.Y.Rows() {
		row := p.Y.Row(i)
		rotate(row, by)
		switch {
		case len(row) == 1 && wrap:
			row[0] = 1 - row[0]
		case len(row) == 1:
			row[0] += float64(by)
		case !wrap && by > 0:
			row[0] = 0
		case !wrap:
			row[len(row)-1] = 0
		}
	}
}
