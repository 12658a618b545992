package verify

// Backpropagation in matrix form, equation by equation, with each known mistake
// beside the line that it spoils. With no mistake it equals network.Backprop.
// Read is(x, unless{w.slip, y}) as "x, unless the program slips, and then y".

import (
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A Pass is the values that a program with certain mistakes computes. Its
// methods put their results in new memory, so copies of a Pass are independent.
type Pass struct {
	trace.Trace
	wrong  []switches // for each layer, and the Θ that leads out of it
	made   []choice   // the mistakes that set those switches
	single bool       // the program computes in float32
}

// NewPass returns the pass that makes no mistake, and so has the values of t.
func NewPass(t trace.Trace) Pass { return Pass{Trace: t, wrong: make([]switches, len(t.Net.Sizes))} }

func (p *Pass) m() float64 { return float64(p.X.Rows()) }

// Sigmoid is the program's g.
func (p *Pass) Sigmoid(z float64) float64 {
	// (1)  g(z) = 1 / (1 + e⁻ᶻ)
	switch w := &p.wrong[0]; {
	case w.plusZ:
		return 1 / (1 + math.Exp(z))
	case w.minusInSigmoid:
		return 1 / (1 - math.Exp(-z))
	case w.noParentheses:
		return 1 + math.Exp(-z)
	}
	return network.Sigmoid(z)
}

// Slope is the program's g′ in hidden layer l.
func (p *Pass) Slope(l int, z float64) float64 {
	// (2)  g′(z) = g(z)(1 − g(z))
	w, g := &p.wrong[l], p.Sigmoid(z)
	if w.slopeOfA {
		return network.SigmoidGradient(g)
	}
	return is(g*(1-g), unless{w.noSlope, 1}, unless{w.slopeInZ, z * (1 - z)}, unless{w.gForSlope, g}, unless{w.slopeSign, g * (g - 1)})
}

func (p *Pass) forward() {
	p.Net, p.Z, p.A = p.Net.Clone(), slices.Clone(p.Z), slices.Clone(p.A)
	p.A[0] = p.X
	for l, theta := range p.Net.Theta() {
		w := p.wrong[l]
		switch {
		case w.filledByColumns:
			theta.Copy(matrix.FromSlice(theta.Cols(), theta.Rows(), theta.Flat()).T())
		case w.filledByRows:
			copy(theta.Flat(), theta.T().Flat())
		}

		// (3)  Z⁽ˡ⁺¹⁾ = [1 A⁽ˡ⁾] Θ⁽ˡ⁾ᵀ
		p.Z[l+1] = product(withBias(p.A[l], w.bias), theta.T())

		// (4)  A⁽ˡ⁺¹⁾ = g(Z⁽ˡ⁺¹⁾)
		p.A[l+1] = entries(p.Z[l+1], func(_, _ int, z float64) float64 { return is(p.Sigmoid(z), unless{w.noSigmoid, z}) })
	}
}

func (p *Pass) targets() {
	// (5)  yₖ = 1 for the example's class, else 0
	w, y, units := p.wrong[0], p.Y, p.Y.Cols()
	p.Y = entries(y, func(i, k int, yk float64) float64 {
		switch k -= w.labelShift; {
		case 0 <= k && k < units:
			return y.At(i, k)
		case units == 1 && w.labelWraps:
			return 1 - yk
		case units == 1: // the label itself is the target
			return yk + float64(w.labelShift)
		case w.labelWraps:
			return y.At(i, (k+units)%units)
		}
		return 0
	})
}

func (p *Pass) dataCost() {
	// (6)  J₀ = (1/m) Σᵢ Σₖ of the term below
	w, last, sum := p.wrong[0], len(p.A)-1, 0.0
	for i := range p.Y.Rows() {
		if w.costOfLast {
			sum = 0
		}
		for k, y := range p.Y.Row(i) {
			sum += p.costTerm(p.Z[last].At(i, k), p.A[last].At(i, k), y)
		}
	}
	sum = is(sum, unless{w.costSign, -sum})
	p.J0 = is(sum/p.m(),
		unless{w.costNoM, sum},
		unless{w.costOverMK, sum / (p.m() * float64(p.Y.Cols()))},
		unless{w.costOver2M, sum / (2 * p.m())},
		unless{w.costZero, 0})
}

// costTerm is what one output h = g(z) costs, when its target is y.
func (p *Pass) costTerm(z, h, y float64) float64 {
	w := &p.wrong[len(p.wrong)-2]
	if (p.Net.Loss == network.SquaredError) != w.otherCost {
		return (h - y) * (h - y) / 2 // (19)
	}

	// (6)  −y ln h − (1 − y) ln(1 − h)
	// Both logarithms come from z, as h may have rounded to 0 or 1.
	lnH := min(z, 0) - math.Log1p(math.Exp(-math.Abs(z)))
	lnRest := lnH - z
	switch {
	case w.plusZ, w.minusInSigmoid, w.noParentheses, w.noSigmoid, w.guard != 0:
		lnH, lnRest = math.Log(h+w.guard), math.Log(1-h+w.guard)
	case w.lnZero && (h == 0 || h == 1 || p.single && (h < 1/math.MaxFloat32 || float32(h) == 1)):
		return math.NaN()
	}
	term := is(-y*lnH-(1-y)*lnRest, unless{w.oneTerm, -y * lnH}, unless{w.termSign, -y*lnH + (1-y)*lnRest})
	return is(term, unless{w.log10, term / math.Ln10}, unless{w.log2, term / math.Ln2})
}

func (p *Pass) cost() {
	// (7)  J = J₀ + the penalty on each Θ
	p.J = p.J0
	for l, theta := range p.Net.Theta() {
		p.J += p.Penalty(l, theta)
	}
}

// Penalty is what the program adds to J₀ for theta, which is Θ number l.
func (p *Pass) Penalty(l int, theta matrix.Dense) float64 {
	// (7)  (λ/2m) Σ Θᵢⱼ², j ≥ 1
	w, sum := p.wrong[l], 0.0
	for i := range theta.Rows() {
		for j, weight := range theta.Row(i) {
			if w.penalised.include(i, j, theta.Cols()) {
				sum += is(weight*weight, unless{w.noSquare, weight})
			}
		}
	}
	return sum * is(p.Lambda/(2*p.m()),
		unless{w.noPenalty, 0},
		unless{w.penaltyNo2, p.Lambda / p.m()},
		unless{w.penaltyNoM, p.Lambda / 2},
		unless{w.penaltyTimesM, p.Lambda / 2 * p.m()})
}

func (p *Pass) backward() {
	theta, squared := p.Net.Theta(), p.Net.Loss == network.SquaredError
	last, w := len(theta), p.wrong[0]
	p.Delta = slices.Clone(p.Delta)

	// (8)  δ⁽ᴸ⁾ = A⁽ᴸ⁾ − Y, which (20) multiplies by g′(Z⁽ᴸ⁾) for the squared error
	p.Delta[last] = entries(p.A[last], func(i, k int, a float64) float64 {
		y := p.Y.At(i, k)
		delta := is(a-y, unless{w.yMinusA, y - a})
		switch {
		case squared && w.outputSlopeOfA, !squared && w.extraSlopeOfA:
			return delta * network.SigmoidGradient(a)
		case squared && !w.noOutputSlope, !squared && w.extraSlope:
			return delta * a * (1 - a)
		}
		return delta
	})

	// (9)  δ⁽ˡ⁾ = (δ⁽ˡ⁺¹⁾ Θ⁽ˡ⁾, without the first column) ∘ g′(Z⁽ˡ⁾)
	for l := last - 1; l > 0; l-- {
		w, units := p.wrong[l], p.Net.Sizes[l]
		kept := theta[l].ColRange(1, 1+units)
		if w.dropsLast {
			kept = theta[l].ColRange(0, units)
		}
		p.Delta[l] = entries(product(p.Delta[l+1], kept), func(i, j int, sum float64) float64 {
			// A program that mislays the bias unit gives each unit the slope of its neighbour.
			k := j + w.slopeShift
			if k < 0 || k == units {
				return sum * is(0, unless{w.biasHasSlope, network.SigmoidGradient(1)})
			}
			return is(sum*p.Slope(l, p.Z[l].At(i, k)), unless{w.firstZeroed && j == 0, 0})
		})
	}
}

func (p *Pass) accumulate() {
	// (10)  Δ⁽ˡ⁾ = δ⁽ˡ⁺¹⁾ᵀ [1 A⁽ˡ⁾], a sum over the examples
	p.Total = slices.Clone(p.Total)
	for l := range p.Total {
		w, delta := p.wrong[l], p.Delta[l+1].Clone()
		for i := range delta.Rows() {
			switch later := delta.Rows() - 1 - i; {
			case w.totalOfLast && later > 0:
				clear(delta.Row(i))
			case w.meanInLoop: // each later example divides this one by m again
				delta.RowRange(i, i+1).Scale(math.Pow(p.m(), -float64(later)))
			}
		}
		p.Total[l] = product(delta.T(), withBias(p.A[l], w.biasInTotal))
	}
}

func (p *Pass) average() {
	// (11)  ∂J/∂Θᵢⱼ = Δᵢⱼ/m, plus the weight decay (λ/m)Θᵢⱼ for j ≥ 1
	p.Grad = slices.Clone(p.Grad)
	for l, theta := range p.Net.Theta() {
		w, m := p.wrong[l], p.m()
		mean := is(1/m, unless{w.gradNoM, 1}, unless{w.gradZero, 0})
		decay := is(p.Lambda/m,
			unless{w.noDecay, 0},
			unless{w.halfDecay, p.Lambda / (2 * m)},
			unless{w.doubleDecay, 2 * p.Lambda / m},
			unless{w.decayNoM, p.Lambda},
			unless{w.decayOverMM, p.Lambda / (m * m)},
			unless{w.decaySign, -p.Lambda / m},
			unless{w.decayInLoop, p.Lambda * (1 - math.Pow(m, -m)) / (m - 1)}) // λ/m + λ/m² + …, to m terms
		p.Grad[l] = entries(p.Total[l], func(i, j int, total float64) float64 {
			grad := mean * total
			if w.decayed.include(i, j, theta.Cols()) {
				grad += decay * is(theta.At(i, j), unless{w.decayOfGrad, grad})
			} else if w.decayOfOnes {
				grad += decay
			}
			return is(grad, unless{w.gradSign, -grad})
		})
	}
}

// Descend returns Θ number l after the program's step of gradient descent.
func (p *Pass) Descend(l int, rate float64) matrix.Dense {
	// (21)  θ ← θ − α∇
	return entries(p.Net.Theta()[l], func(i, j int, weight float64) float64 {
		w, grad := &p.wrong[l], p.Grad[l].At(i, j)
		return is(weight-rate*grad,
			unless{w.uphill, weight + rate*grad},
			unless{w.noRate, weight - grad},
			unless{w.forgetsTheta, -rate * grad},
			unless{w.biasesStay && j == 0, weight})
	})
}
