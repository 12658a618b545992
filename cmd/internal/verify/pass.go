package verify

// Backpropagation in matrix form, equation by equation, with each known mistake
// beside the line that it spoils. With no mistake it equals network.Backprop.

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

// switches say what a program does wrong. The zero value does nothing wrong.
// The list in mistakes.go sets them, and says in words what each one means.
type switches struct {
	plusZ, minusInSigmoid, noParentheses bool    // (1)
	bias                                 place   // (3)
	filledByColumns, filledByRows        bool    // (3)
	noSigmoid                            bool    // (4)
	labelShift                           int     // (5)
	labelWraps                           bool    // (5)
	guard, logBase                       float64 // (6)

	otherCost, oneTerm, termSign, lnZero, costOfLast           bool    // (6)
	costSign, costNoM, costOverMK, costOver2M, costZero        bool    // (6)
	noPenalty, penaltyNo2, penaltyNoM, penaltyTimesM, noSquare bool    // (7)
	penalised, decayed                                         weights // (7), (11)

	yMinusA, extraSlope, extraSlopeOfA, noOutputSlope, outputSlopeOfA bool    // (8), (20)
	slopeOfA, noSlope, slopeInZ, gForSlope, slopeSign                 bool    // (2), (9)
	dropsLast, firstZeroed                                            bool    // (9)
	slopeShift                                                        int     // (9)
	biasSlope                                                         float64 // (9)

	biasInTotal                                            place // (10)
	totalOfLast, meanInLoop                                bool  // (10)
	gradNoM, gradZero, gradSign                            bool  // (11)
	noDecay, halfDecay, doubleDecay, decayNoM, decayOverMM bool  // (11)
	decaySign, decayInLoop, decayOfGrad, decayOfOnes       bool  // (11)
	uphill, noRate, forgetsTheta, biasesStay               bool  // (21)
}

// A place is where a program puts the bias unit among a layer's activations a.
type place int

const (
	oneFirst  place = iota // [1 a], which is right
	oneLast                // [a 1]
	zeroFirst              // [0 a]: column 0 of Θ goes unused
	zeroLast               // [a 0]: the last column goes unused
	overlap                // [a 0] + [1 0]: a[j] meets column j, and so does the bias for j = 0
)

// withBias returns a with a column for the bias unit.
func withBias(a matrix.Dense, where place) matrix.Dense {
	n := a.Cols()
	wide := matrix.New(a.Rows(), 1+n)
	for i := range a.Rows() {
		row := wide.Row(i)
		if where == oneFirst || where == zeroFirst {
			copy(row[1:], a.Row(i))
		} else {
			copy(row, a.Row(i))
		}
		switch where {
		case oneFirst, overlap:
			row[0]++
		case oneLast:
			row[n] = 1
		}
	}
	return wide
}

// weights says which entries of Θ a program penalises.
type weights int

const (
	notFirstColumn weights = iota // which is right
	allWeights
	notLastColumn
	notFirstRow
)

func (w weights) include(i, j, cols int) bool {
	return w == notFirstColumn && j > 0 || w == allWeights || w == notLastColumn && j < cols-1 || w == notFirstRow && i > 0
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
	switch w, g := &p.wrong[l], p.Sigmoid(z); {
	case w.slopeOfA:
		return network.SigmoidGradient(g)
	case w.noSlope:
		return 1
	case w.slopeInZ:
		return z * (1 - z)
	case w.gForSlope:
		return g
	case w.slopeSign:
		return g * (g - 1)
	default:
		return g * (1 - g)
	}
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
		p.A[l+1] = entries(p.Z[l+1], func(_, _ int, z float64) float64 {
			if w.noSigmoid {
				return z
			}
			return p.Sigmoid(z)
		})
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
	switch {
	case w.costNoM:
		p.J0 = sum
	case w.costOverMK:
		p.J0 = sum / (p.m() * float64(p.Y.Cols()))
	case w.costOver2M:
		p.J0 = sum / (2 * p.m())
	case w.costZero:
		p.J0 = 0
	default:
		p.J0 = sum / p.m()
	}
	if w.costSign {
		p.J0 = -p.J0
	}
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
	term := -y*lnH - (1-y)*lnRest
	switch {
	case w.oneTerm:
		term = -y * lnH
	case w.termSign:
		term = -y*lnH + (1-y)*lnRest
	}
	if w.logBase != 0 {
		term /= math.Log(w.logBase)
	}
	return term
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
			switch {
			case !w.penalised.include(i, j, theta.Cols()):
			case w.noSquare:
				sum += weight
			default:
				sum += weight * weight
			}
		}
	}
	switch {
	case w.noPenalty:
		return 0
	case w.penaltyNo2:
		return p.Lambda / p.m() * sum
	case w.penaltyNoM:
		return p.Lambda / 2 * sum
	case w.penaltyTimesM:
		return p.Lambda / 2 * p.m() * sum
	}
	return p.Lambda / (2 * p.m()) * sum
}

func (p *Pass) backward() {
	theta, squared := p.Net.Theta(), p.Net.Loss == network.SquaredError
	last, w := len(theta), p.wrong[0]
	p.Delta = slices.Clone(p.Delta)

	// (8)  δ⁽ᴸ⁾ = A⁽ᴸ⁾ − Y, which (20) multiplies by g′(Z⁽ᴸ⁾) for the squared error
	p.Delta[last] = entries(p.A[last], func(i, k int, a float64) float64 {
		delta := a - p.Y.At(i, k)
		if w.yMinusA {
			delta = -delta
		}
		switch {
		case squared && w.outputSlopeOfA, !squared && w.extraSlopeOfA:
			delta *= network.SigmoidGradient(a)
		case squared && !w.noOutputSlope, !squared && w.extraSlope:
			delta *= a * (1 - a)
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
			if w.firstZeroed && j == 0 {
				return 0
			}
			// A program that mislays the bias unit may take a neighbour's slope.
			if j += w.slopeShift; j < 0 || j == units {
				return sum * w.biasSlope
			}
			return sum * p.Slope(l, p.Z[l].At(i, j))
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
		mean, decay := 1/m, p.Lambda/m
		switch {
		case w.gradNoM:
			mean = 1
		case w.gradZero:
			mean = 0
		}
		switch {
		case w.noDecay:
			decay = 0
		case w.halfDecay:
			decay /= 2
		case w.doubleDecay:
			decay *= 2
		case w.decayNoM:
			decay *= m
		case w.decayOverMM:
			decay /= m
		case w.decaySign:
			decay = -decay
		case w.decayInLoop: // added m times, and divided by m after each but the last
			decay *= (1 - math.Pow(m, -m)) / (1 - 1/m)
		}
		p.Grad[l] = entries(p.Total[l], func(i, j int, total float64) float64 {
			grad := mean * total
			switch {
			case w.decayOfOnes && j == 0:
				grad += decay
			case !w.decayed.include(i, j, theta.Cols()):
			case w.decayOfGrad:
				grad += decay * grad
			default:
				grad += decay * theta.At(i, j)
			}
			if w.gradSign {
				return -grad
			}
			return grad
		})
	}
}

// Descend returns Θ number l after the program's step of gradient descent.
func (p *Pass) Descend(l int, rate float64) matrix.Dense {
	// (21)  θ ← θ − α∇
	return entries(p.Net.Theta()[l], func(i, j int, weight float64) float64 {
		switch w, grad := &p.wrong[l], p.Grad[l].At(i, j); {
		case w.uphill:
			return weight + rate*grad
		case w.noRate:
			return weight - grad
		case w.forgetsTheta:
			return -rate * grad
		case w.biasesStay && j == 0:
			return weight
		default:
			return weight - rate*grad
		}
	})
}

func product(a, b matrix.Dense) matrix.Dense {
	m := matrix.New(a.Rows(), b.Cols())
	m.Mul(a, b)
	return m
}

// entries returns a matrix shaped like m, with f(i, j, mᵢⱼ) in each place.
func entries(m matrix.Dense, f func(i, j int, v float64) float64) matrix.Dense {
	result := m.Clone()
	for i := range result.Rows() {
		row := result.Row(i)
		for j, v := range row {
			row[j] = f(i, j, v)
		}
	}
	return result
}
