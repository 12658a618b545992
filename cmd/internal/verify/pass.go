package verify

// Backpropagation in matrix form, equation by equation, with every known mistake.
// Each call of pick gives the right formula first. Under it stand the formulas
// that programs have in its place, each with the words that verify says for it.
// To add a mistake, add a line here, and an example from another program to the tests.

import (
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A Pass holds the values of a program that makes certain mistakes. With no
// mistake they equal those of network.Backprop. Each method puts its results in
// new memory, so running it on a copy of a Pass leaves the original alone.
type Pass struct {
	trace.Trace
	made    []mistake
	offered *[]mistake // if not nil, pick lists here the mistakes that it could make

	g      function   // the program's sigmoid
	bias   []biasUnit // how it treats the bias unit of each layer
	single bool       // it computes in float32
}

type function = func(float64) float64

// NewPass returns the pass that makes no mistake, and so has the values of t.
func NewPass(t trace.Trace) Pass {
	return Pass{Trace: t, g: network.Sigmoid, bias: make([]biasUnit, len(t.Net.Sizes))}
}

func (p *Pass) m() float64 { return float64(p.X.Rows()) }

// These texts are needed more than once, mostly for mistakes that take several forms.
const (
	biasMissing = "the bias unit is missing: each layer needs a 1 in front of its inputs"
	biasLast    = "the bias unit is placed last: its 1 belongs in front, as the first column of Θ holds the biases"
	labelsHigh  = "labels are off by one: in Y, each example's class is one too high"
	labelsLow   = "labels are off by one: in Y, each example's class is one too low"
	stableCost  = "write each term as max(z, 0) − yz + ln(1 + e^−|z|)"
	lnZero      = "the cost takes ln 0, as an output has rounded to 0 or 1: " + stableCost
	guardedLog  = "the cost adds a small number inside each ln, which shifts it: to avoid ln 0, " + stableCost
	costIsZero  = "the cost's sum is 0: it is not written yet, or 1/m divides whole numbers, which gives 0 in C and Go"
	wrongColumn = "the wrong column of Θ is dropped: skip the first column, which holds the biases, and keep the last"
	allInLoop   = "Δ is divided by m, and the penalty is added, inside the loop over the examples: do both once, after the loop"
)

// Sigmoid returns the program's g.
func (p *Pass) Sigmoid() function {
	// (1)  g(z) = 1 / (1 + e⁻ᶻ)
	return pick(p, 1, everywhere, network.Sigmoid, wrong[function]{
		{func(z float64) float64 { return 1 / (1 + math.Exp(z)) }, "the sigmoid has eᶻ for e⁻ᶻ"},
		{func(z float64) float64 { return 1 / (1 - math.Exp(-z)) }, "the sigmoid has 1 − e⁻ᶻ for 1 + e⁻ᶻ"},
		{func(z float64) float64 { return 1 + math.Exp(-z) }, "the sigmoid lacks the parentheses round 1 + e⁻ᶻ"},
	})
}

// Forward computes Z and A.
func (p *Pass) Forward() {
	p.Net, p.Z, p.A, p.bias = p.Net.Clone(), slices.Clone(p.Z), slices.Clone(p.A), slices.Clone(p.bias)
	p.A[0], p.g = p.X, p.Sigmoid()
	for l, theta := range p.Net.Theta() {
		rows, cols := theta.Rows(), theta.Cols()
		theta.Copy(pick(p, 3, everywhere, theta, wrong[matrix.Dense]{
			{matrix.FromSlice(cols, rows, theta.Flat()).T(), "Θ is unrolled by rows, but reshaped by columns"},
			{matrix.FromSlice(rows, cols, theta.T().Flat()), "Θ is unrolled by columns, but reshaped by rows"},
		}))

		// (3)  Z⁽ˡ⁺¹⁾ = [1 A⁽ˡ⁾] Θ⁽ˡ⁾ᵀ
		// A program that mislays the bias unit here often does so in later equations too.
		p.bias[l] = pick(p, 3, p.inTheta(l), biasUnit{}, wrong[biasUnit]{
			{biasUnit{inZ: zeroFirst}, biasMissing},
			{biasUnit{inZ: zeroFirst, inTotal: zeroFirst}, biasMissing},
			{biasUnit{inZ: zeroLast}, biasMissing},
			{biasUnit{inZ: zeroLast, inTotal: zeroFirst}, biasMissing},
			{biasUnit{inZ: zeroLast, inTotal: zeroLast, inDelta: drop{last: true}}, biasMissing},
			{biasUnit{inZ: oneLast, inTotal: oneLast}, biasLast},
			{biasUnit{inZ: oneLast, inTotal: oneLast, inDelta: drop{shift: 1}}, biasLast},
			{biasUnit{inZ: oneLast, inTotal: oneLast, inDelta: drop{last: true}}, biasLast},
			{biasUnit{inZ: oneLast, inTotal: oneLast, inDelta: drop{last: true}, spared: lastColumn}, biasLast},
			{biasUnit{inZ: oneLast}, biasLast},
			{biasUnit{inZ: overlap}, "a[j] is multiplied by column j of Θ: column 0 is the bias, so use column j + 1"},
		})
		p.Z[l+1] = product(join(one, p.A[l], p.bias[l].inZ), theta.T())

		// (4)  A⁽ˡ⁺¹⁾ = g(Z⁽ˡ⁺¹⁾)
		g := pick(p, 4, p.inTheta(l), p.g, wrong[function]{{func(z float64) float64 { return z }, "the sigmoid is left out, so a is just z"}})
		p.A[l+1] = entries(p.Z[l+1], func(_, _ int, z float64) float64 { return g(z) })
	}
}

func (p *Pass) targets() {
	// (5)  yₖ = 1 for the example's class, else 0
	type shift struct {
		by    int
		wraps bool // the last class and the first are neighbours
	}
	s := pick(p, 5, everywhere, shift{}, wrong[shift]{
		{shift{+1, true}, labelsHigh}, {shift{+1, false}, labelsHigh},
		{shift{-1, true}, labelsLow}, {shift{-1, false}, labelsLow},
	})
	y, units := p.Y, p.Y.Cols()
	p.Y = entries(y, func(i, k int, yk float64) float64 {
		switch k -= s.by; {
		case 0 <= k && k < units, s.wraps && units > 1:
			return y.At(i, (k+units)%units)
		case units > 1:
			return 0
		case s.wraps: // with one output unit, the label itself is the target
			return 1 - yk
		}
		return yk + float64(s.by)
	})
}

// DataCost computes J₀.
func (p *Pass) DataCost() {
	// (6)  J₀ = (1/m) Σₑ Σₖ of a term for each output, which (19) replaces for the squared error
	term, other := p.crossEntropy(), func(_, h, y float64) float64 { return (h - y) * (h - y) / 2 }
	if p.Net.Loss == network.SquaredError {
		term, other = other, term
	}
	term = pick(p, 6, everywhere, term, wrong[func(z, h, y float64) float64]{
		{other, `the cost mixes up cross-entropy (6) and squared error (19): if you meant the other, save cost_kind as "cross-entropy" or "squared"`},
	})
	m, last, sum := p.m(), len(p.A)-1, 0.0
	first := pick(p, 6, everywhere, 0, wrong[int]{{p.Y.Rows() - 1, "the cost holds the last example only: add each one with +=, not ="}})
	for e := first; e < p.Y.Rows(); e++ {
		z, h := p.Z[last].Row(e), p.A[last].Row(e)
		for k, y := range p.Y.Row(e) {
			sum += term(z[k], h[k], y)
		}
	}
	sum = pick(p, 6, everywhere, sum, wrong[float64]{{-sum, "the sign of the cost's sum is wrong"}})
	p.J0 = pick(p, 6, everywhere, sum/m, wrong[float64]{
		{sum, "1/m is missing from the cost"},
		{sum / (m * float64(p.Y.Cols())), "the cost is a mean over the outputs too: divide by m, not by mK"},
		{sum / (2 * m), "the cost's sum is divided by 2m, not by m"},
		{0, costIsZero},
	})
}

// crossEntropy returns what one output h = g(z) costs, when its target is y.
func (p *Pass) crossEntropy() func(z, h, y float64) float64 {
	// (6)  −y ln h − (1 − y) ln(1 − h)
	lnBase := pick(p, 6, everywhere, 1, wrong[float64]{{math.Ln10, "the cost has log₁₀ for ln"}, {math.Ln2, "the cost has log₂ for ln"}})
	sign := pick(p, 6, everywhere, -1, wrong[float64]{
		{0, "the cost lacks the term −(1 − y) ln(1 − h)"},
		{+1, "the sign of the term −(1 − y) ln(1 − h) is wrong"},
	})
	guard := pick(p, 6, everywhere, 0, wrong[float64]{
		{1e-5, guardedLog}, {1e-6, guardedLog}, {1e-7, guardedLog}, {1e-8, guardedLog}, {1e-9, guardedLog}, {1e-10, guardedLog},
	})
	unguarded := pick(p, 6, everywhere, false, wrong[bool]{{true, lnZero}})
	return func(z, h, y float64) float64 {
		lnH, lnRest := math.Log(h+guard), math.Log(1-h+guard)
		// Near 0 and 1, h has lost digits, so a right program takes both logarithms from z.
		if guard == 0 && min(h, 1-h) < 1e-3 && h == network.Sigmoid(z) {
			if unguarded && (h == 0 || h == 1 || p.single && (h < 1/math.MaxFloat32 || float32(h) == 1)) {
				return math.NaN()
			}
			lnH = min(z, 0) - math.Log1p(math.Exp(-math.Abs(z)))
			lnRest = lnH - z
		}
		return (-y*lnH + sign*(1-y)*lnRest) / lnBase
	}
}

func (p *Pass) cost() {
	// (7)  J = J₀ + the penalty on each Θ
	j := p.J0
	for l := range p.Total {
		j += p.Penalty(l)
	}
	p.J = pick(p, 6, everywhere, j, wrong[float64]{{j * p.m(), "1/m is missing from the cost, and from its penalty"}, {0, costIsZero}})
}

// Penalty returns what the program adds to J₀ for Θ number l.
func (p *Pass) Penalty(l int) float64 {
	// (7)  (λ/2m) Σ Θᵢⱼ², j ≥ 1
	theta, m, sum := p.Net.Theta()[l], p.m(), 0.0
	factor := pick(p, 7, p.inTheta(l), p.Lambda/(2*m), wrong[float64]{
		{0, "the penalty is missing from the cost, or has a factor such as 1/2, which is 0 in C and Go"},
		{p.Lambda / m, "the cost has λ/m for λ/2m"},
		{p.Lambda / 2, "1/m is missing from the cost's penalty"},
		{p.Lambda / 2 * m, "the cost has λ/2*m for λ/(2*m)"},
	})
	power := pick(p, 7, everywhere, 2, wrong[float64]{{1, "the cost's penalty adds up the weights, not their squares"}})
	spared := pick(p, 7, p.inTheta(l), p.bias[l].spared, wrong[part]{
		{nothing, "biases are penalised in the cost: leave out the first column of Θ"},
		{lastColumn, "the cost's penalty drops the wrong column of Θ: leave out the first, not the last"},
		{firstRow, "the cost's penalty leaves out the first row of Θ, not the first column"},
	})
	for i := range theta.Rows() {
		for j, weight := range theta.Row(i) {
			if !spared.holds(i, j, theta.Cols()) {
				sum += math.Pow(weight, power)
			}
		}
	}
	return factor * sum
}

// Slope returns the program's g′ in hidden layer l.
func (p *Pass) Slope(l int) function {
	// (2)  g′(z) = g(z)(1 − g(z))
	g := p.g
	slope := pick(p, 2, p.inHidden(l), func(z float64) float64 { a := g(z); return a * (1 - a) }, wrong[function]{
		{func(z float64) float64 { return z * (1 - z) }, "g′ is z(1 − z), not g(z)(1 − g(z))"},
	})
	return pick(p, 9, p.inHidden(l), slope, wrong[function]{
		{func(z float64) float64 { return network.SigmoidGradient(g(z)) }, "g′ is applied to a, not z: use g′(z), which is a(1 − a)"},
		{func(float64) float64 { return 1 }, "g′ is left out of the hidden δ"},
		{g, "g is used for g′"},
		{func(z float64) float64 { return -slope(z) }, "the sign of the hidden δ is wrong, or that of g′"},
	})
}

// Backward computes δ.
func (p *Pass) Backward() {
	theta, last := p.Net.Theta(), len(p.A)-1
	p.Delta, p.bias = slices.Clone(p.Delta), slices.Clone(p.bias)

	// (8)  δ⁽ᴸ⁾ = A⁽ᴸ⁾ − Y, which (20) multiplies by g′(Z⁽ᴸ⁾) for the squared error
	sign := pick(p, 8, everywhere, 1, wrong[float64]{{-1, "the sign of δ is wrong: it is a − y, not y − a"}})
	factor, slope := func(float64) float64 { return 1 }, func(a float64) float64 { return a * (1 - a) }
	if p.Net.Loss == network.CrossEntropy {
		factor = pick(p, 8, everywhere, factor, wrong[function]{
			{slope, "the output layer's δ has an extra g′: with cross-entropy it is just a − y"},
			{network.SigmoidGradient, "the output layer's δ has an extra g′, applied to a: with cross-entropy it is just a − y"},
		})
	} else {
		factor = pick(p, 20, everywhere, slope, wrong[function]{
			{factor, "g′ is left out of the output layer's δ: the squared error needs it"},
			{network.SigmoidGradient, "g′ is applied to a, not z, in the output layer"},
		})
	}
	y, outputs := p.Y.Flat(), p.Y.Cols()
	p.Delta[last] = entries(p.A[last], func(e, k int, a float64) float64 { return sign * (a - y[e*outputs+k]) * factor(a) })

	// (9)  δ⁽ˡ⁾ = (δ⁽ˡ⁺¹⁾ Θ⁽ˡ⁾, without the first column) ∘ g′(Z⁽ˡ⁾)
	for l := last - 1; l > 0; l-- {
		d := pick(p, 9, p.inHidden(l), p.bias[l].inDelta, wrong[drop]{
			{drop{last: true}, wrongColumn},
			{drop{last: true, shift: -1}, wrongColumn},
			{drop{last: true, shift: -1, biasSlope: network.SigmoidGradient(1)}, wrongColumn},
		})
		first := pick(p, 9, p.inHidden(l), 1, wrong[float64]{{0, "the first hidden unit's δ is set to 0, though the bias unit was already dropped"}})
		units, slope := p.Net.Sizes[l], p.Slope(l)
		kept := theta[l].ColRange(1, 1+units)
		if p.bias[l].inDelta = d; d.last {
			kept = theta[l].ColRange(0, units)
		}
		p.Delta[l] = product(p.Delta[l+1], kept)
		for e := range p.Y.Rows() {
			delta, z := p.Delta[l].Row(e), p.Z[l].Row(e)
			for j := range delta {
				if k := j + d.shift; 0 <= k && k < units {
					delta[j] *= slope(z[k])
				} else {
					delta[j] *= d.biasSlope
				}
			}
			delta[0] *= first
		}
	}
}

// Gradient computes Δ and the gradient. The search runs its three steps apart,
// so that it repeats the first, which is slow, as seldom as it can.
func (p *Pass) Gradient() {
	p.accumulate()
	p.placeBias()
	p.average()
}

func (p *Pass) accumulate() {
	// (10)  Δ⁽ˡ⁾ = δ⁽ˡ⁺¹⁾ᵀ [1 A⁽ˡ⁾], a sum over the examples
	p.Total = p.Net.Layers(make([]float64, len(p.Net.Weights)))
	for l, total := range p.Total {
		// kept is how much of the sum so far remains when the next example is added.
		kept := pick(p, 10, p.inTheta(l), 1, wrong[float64]{{0, "Δ holds the last example only: add each one with +=, not ="}})
		kept = pick(p, 10, everywhere, kept, wrong[float64]{
			{1 / p.m(), "Δ is divided by m inside the loop over the examples: do it once, after the loop"},
			{1 / p.m(), allInLoop},
		})
		delta, a := p.Delta[l+1], p.A[l]
		if kept < 1 { // then next to nothing remains of all but the last 100 examples
			from, to := max(0, a.Rows()-100), a.Rows()
			a, delta = a.RowRange(from, to), entries(delta.RowRange(from, to), func(e, _ int, d float64) float64 {
				return d * math.Pow(kept, float64(to-from-1-e))
			})
		}
		total.AddTMulBiased(delta, a)
	}
}

func (p *Pass) placeBias() {
	// (10)  Δ has its columns in the order of [1 A⁽ˡ⁾]
	p.Total = slices.Clone(p.Total)
	for l, total := range p.Total {
		where := pick(p, 10, p.inTheta(l), p.bias[l].inTotal, wrong[place]{
			{zeroFirst, "the bias unit is missing from Δ, so the biases get no gradient"},
			{zeroLast, "the bias unit is missing from Δ, so every column is one place too far left"},
			{oneLast, "the bias unit is placed last in Δ, but first in the forward pass"},
			{overlap, "a[j] is added to column j of Δ: column 0 is the bias, so it belongs in column j + 1"},
		})
		p.Total[l] = join(func(i int) float64 { return total.At(i, 0) }, total.ColRange(1, total.Cols()), where)
	}
}

func (p *Pass) average() {
	// (11)  ∂J/∂Θᵢⱼ = Δᵢⱼ/m, plus the weight decay (λ/m)Θᵢⱼ for j ≥ 1
	p.Grad = slices.Clone(p.Grad)
	for l, theta := range p.Net.Theta() {
		m, lambda, here := p.m(), p.Lambda, p.inTheta(l)
		whole := pick(p, 11, here, 1, wrong[float64]{
			{0, "the gradient is all zeros: it is not written yet, or it never reaches the result"},
			{m, "1/m is missing from the gradient, and from its penalty"},
			{-1, "the sign of the whole gradient is wrong"},
		})
		mean := pick(p, 11, here, 1/m, wrong[float64]{
			{0, "the gradient holds only the penalty: Δ is not written yet, or 1/m divides whole numbers, which gives 0 in C and Go"},
			{1, "1/m is missing from the gradient"},
		})
		decay := pick(p, 11, here, lambda/m, wrong[float64]{
			{0, "the penalty is missing from the gradient"},
			{lambda / (2 * m), "the gradient has λ/2m for λ/m: the 2 cancels when Θ² is differentiated"},
			{2 * lambda / m, "the gradient has 2λ/m for λ/m, as if the cost had λ/m for λ/2m"},
			{lambda, "1/m is missing from the gradient's penalty, or the penalty is added for every example"},
			{lambda / (m * m), "the gradient's penalty is divided by m twice"},
			{-lambda / m, "the gradient's penalty is subtracted, not added"},
		})
		if p.makes(allInLoop) {
			decay *= m * (1 - math.Pow(m, -m)) / (m - 1) // 1 + 1/m + 1/m² + …, to m terms
		}
		ofGradient := pick(p, 11, here, false, wrong[bool]{{true, "the gradient's penalty is λ/m times the gradient, not λ/m times Θ"}})
		forBias := pick(p, 11, here, 0, wrong[float64]{{1, "the gradient's penalty has 1s in its bias column, not 0s"}})
		spared := pick(p, 11, here, p.bias[l].spared, wrong[part]{
			{nothing, "biases are penalised in the gradient: leave out the first column of Θ"},
			{lastColumn, "the gradient's penalty drops the wrong column of Θ: leave out the first, not the last"},
			{firstRow, "the gradient's penalty leaves out the first row of Θ, not the first column"},
		})
		weights, cols := theta.Flat(), theta.Cols()
		p.Grad[l] = entries(p.Total[l], func(i, j int, total float64) float64 {
			weight := weights[i*cols+j]
			if spared.holds(i, j, cols) {
				weight = forBias
			} else if ofGradient {
				weight = mean * total
			}
			return whole * (mean*total + decay*weight)
		})
	}
}

// Descend returns Θ number l after the program's step of gradient descent.
func (p *Pass) Descend(l int, rate float64) matrix.Dense {
	// (21)  θ ← θ − α∇
	kept := pick(p, 21, everywhere, 1, wrong[float64]{{0, "the step replaces θ: subtract from it with -=, not ="}})
	step := pick(p, 21, everywhere, -rate, wrong[float64]{
		{+rate, "the step goes uphill: subtract α∇, do not add it"},
		{-1, "the rate α is left out of the step"},
	})
	fixed := pick(p, 21, everywhere, nothing, wrong[part]{{firstColumn, "the biases take no step: they are not penalised, but they must learn too"}})
	theta := p.Net.Theta()[l]
	return entries(theta, func(i, j int, weight float64) float64 {
		if fixed.holds(i, j, theta.Cols()) {
			return weight
		}
		return kept*weight + step*p.Grad[l].At(i, j)
	})
}
