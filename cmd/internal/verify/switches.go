package verify

// What pass.go is written with.

import "github.com/backprop-go/backprop/matrix"

// switches say what a program does wrong. The zero value does nothing wrong.
// The list in mistakes.go sets them, and says in words what each one means.
type switches struct {
	plusZ, minusInSigmoid, noParentheses                              bool    // (1)
	filledByColumns, filledByRows, noSigmoid                          bool    // (3), (4)
	bias, biasInTotal                                                 place   // (3), (10)
	labelShift                                                        int     // (5)
	labelWraps                                                        bool    // (5)
	guard                                                             float64 // (6)
	otherCost, oneTerm, termSign, log10, log2, lnZero, costOfLast     bool    // (6)
	costSign, costNoM, costOverMK, costOver2M, costZero               bool    // (6)
	noPenalty, penaltyNo2, penaltyNoM, penaltyTimesM, noSquare        bool    // (7)
	penalised, decayed                                                weights // (7), (11)
	yMinusA, extraSlope, extraSlopeOfA, noOutputSlope, outputSlopeOfA bool    // (8), (20)
	slopeOfA, noSlope, slopeInZ, gForSlope, slopeSign                 bool    // (2), (9)
	dropsLast, firstZeroed, biasHasSlope                              bool    // (9)
	slopeShift                                                        int     // (9)
	totalOfLast, meanInLoop, gradNoM, gradZero, gradSign              bool    // (10), (11)
	noDecay, halfDecay, doubleDecay, decayNoM, decayOverMM            bool    // (11)
	decaySign, decayInLoop, decayOfGrad, decayOfOnes                  bool    // (11)
	uphill, noRate, forgetsTheta, biasesStay                          bool    // (21)
}

// unless is a mistake, and the number that it gives in place of the right one.
type unless struct {
	made  bool
	wrong float64
}

// is returns right, unless one of the mistakes is made.
func is(right float64, mistakes ...unless) float64 {
	for _, m := range mistakes {
		if m.made {
			return m.wrong
		}
	}
	return right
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
