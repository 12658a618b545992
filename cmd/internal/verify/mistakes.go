package verify

// The known mistakes. To add one, give it a line here, a switch at its equation
// in pass.go, and an example from another program in the tests.

// A mistake is one wrong turn in a program. Where programs make it in several
// ways, its text stands several times, with the commonest way first.
type mistake struct {
	equation int
	scope    scope
	text     string
	set      func(*switches)
}

// A scope says in which layers a mistake can be made.
type scope int

const (
	everywhere scope = iota // in all layers at once
	anyTheta                // with every Θ, or with just one
	anyHidden               // in every hidden layer, or in just one
)

const (
	biasMissing = "the bias unit is missing: each layer needs a 1 in front of its inputs"
	biasLast    = "the bias unit is placed last: its 1 belongs in front, to meet the first column of Θ"
	labelsHigh  = "labels are off by one: in Y, each example's class is one too high"
	labelsLow   = "labels are off by one: in Y, each example's class is one too low"
	stableCost  = "write each term as max(z, 0) − yz + ln(1 + e^−|z|)"
	guardedLog  = "the cost adds a small number inside each ln, which shifts it: to avoid ln 0, " + stableCost
	costIsZero  = "the cost's sum is 0: it is not written yet, or 1/m divides whole numbers, which gives 0 in C and Go"
	wrongColumn = "the wrong column of Θ is dropped: leave out the first, the bias, not the last"
	noBiasTotal = "the bias unit is missing from Δ"
)

var mistakes = []mistake{
	{1, everywhere, "the sigmoid has eᶻ for e⁻ᶻ", func(w *switches) { w.plusZ = true }},
	{1, everywhere, "the sigmoid has 1 − e⁻ᶻ for 1 + e⁻ᶻ", func(w *switches) { w.minusInSigmoid = true }},
	{1, everywhere, "the sigmoid lacks the parentheses round 1 + e⁻ᶻ", func(w *switches) { w.noParentheses = true }},

	{3, anyTheta, biasMissing, func(w *switches) { w.bias = zeroFirst }},
	{3, anyTheta, biasMissing, func(w *switches) { w.bias, w.biasInTotal = zeroFirst, zeroFirst }},
	{3, anyTheta, biasMissing, func(w *switches) { w.bias = zeroLast }},
	{3, anyTheta, biasMissing, func(w *switches) { w.bias, w.biasInTotal = zeroLast, zeroFirst }},
	{3, anyTheta, biasMissing, func(w *switches) { w.bias, w.biasInTotal, w.dropsLast = zeroLast, zeroLast, true }},
	{3, anyTheta, biasLast, func(w *switches) { w.bias, w.biasInTotal = oneLast, oneLast }},
	{3, anyTheta, biasLast, func(w *switches) { w.bias, w.biasInTotal, w.slopeShift = oneLast, oneLast, 1 }},
	{3, anyTheta, biasLast, func(w *switches) { w.bias, w.biasInTotal, w.dropsLast = oneLast, oneLast, true }},
	{3, anyTheta, biasLast, func(w *switches) {
		w.bias, w.biasInTotal, w.dropsLast, w.penalised, w.decayed = oneLast, oneLast, true, notLastColumn, notLastColumn
	}},
	{3, anyTheta, biasLast, func(w *switches) { w.bias = oneLast }},
	{3, anyTheta, "a[j] meets column j of Θ: column 0 is the bias, so it must meet column j + 1", func(w *switches) { w.bias = overlap }},
	{3, everywhere, "Θ is unrolled by rows, but reshaped by columns", func(w *switches) { w.filledByColumns = true }},
	{3, everywhere, "Θ is unrolled by columns, but reshaped by rows", func(w *switches) { w.filledByRows = true }},
	{4, anyTheta, "the sigmoid is left out, so a is just z", func(w *switches) { w.noSigmoid = true }},

	{5, everywhere, labelsHigh, func(w *switches) { w.labelShift, w.labelWraps = 1, true }},
	{5, everywhere, labelsHigh, func(w *switches) { w.labelShift = 1 }},
	{5, everywhere, labelsLow, func(w *switches) { w.labelShift, w.labelWraps = -1, true }},
	{5, everywhere, labelsLow, func(w *switches) { w.labelShift = -1 }},

	{6, everywhere, "the cost has log₁₀ for ln", func(w *switches) { w.log10 = true }},
	{6, everywhere, "the cost has log₂ for ln", func(w *switches) { w.log2 = true }},
	{6, everywhere, "the sign of the cost's sum is wrong", func(w *switches) { w.costSign = true }},
	{6, everywhere, "the cost lacks the term −(1 − y) ln(1 − h)", func(w *switches) { w.oneTerm = true }},
	{6, everywhere, "the sign of the term −(1 − y) ln(1 − h) is wrong", func(w *switches) { w.termSign = true }},
	{6, everywhere, "the cost takes ln 0, as an output has rounded to 0 or 1: " + stableCost, func(w *switches) { w.lnZero = true }},
	{6, everywhere, guardedLog, func(w *switches) { w.guard = 1e-5 }},
	{6, everywhere, guardedLog, func(w *switches) { w.guard = 1e-6 }},
	{6, everywhere, guardedLog, func(w *switches) { w.guard = 1e-7 }},
	{6, everywhere, guardedLog, func(w *switches) { w.guard = 1e-8 }},
	{6, everywhere, guardedLog, func(w *switches) { w.guard = 1e-9 }},
	{6, everywhere, guardedLog, func(w *switches) { w.guard = 1e-10 }},
	{6, everywhere, `the cost is the other of cross-entropy (6) and squared error (19): verify accepts it if cost_kind is "cross-entropy" or "squared" to match`, func(w *switches) { w.otherCost = true }},
	{6, everywhere, "the cost holds the last example only: add to it, with += for =", func(w *switches) { w.costOfLast = true }},
	{6, everywhere, "1/m is missing from the cost", func(w *switches) { w.costNoM = true }},
	{6, everywhere, "1/m is missing from the cost, and from its penalty", func(w *switches) { w.costNoM, w.penaltyNoM = true, true }},
	{6, everywhere, "the cost is a mean over the outputs too: divide by m, not by mK", func(w *switches) { w.costOverMK = true }},
	{6, everywhere, "the cost's sum is divided by 2m, not by m", func(w *switches) { w.costOver2M = true }},
	{6, everywhere, costIsZero, func(w *switches) { w.costZero = true }},
	{6, everywhere, costIsZero, func(w *switches) { w.costZero, w.noPenalty = true, true }},

	{7, anyTheta, "the penalty is missing from the cost, or has a factor such as 1/2, which is 0 in C and Go", func(w *switches) { w.noPenalty = true }},
	{7, anyTheta, "the cost has λ/m for λ/2m", func(w *switches) { w.penaltyNo2 = true }},
	{7, everywhere, "1/m is missing from the cost's penalty", func(w *switches) { w.penaltyNoM = true }},
	{7, everywhere, "the cost has λ/2*m for λ/(2*m)", func(w *switches) { w.penaltyTimesM = true }},
	{7, everywhere, "the cost's penalty adds up the weights, not their squares", func(w *switches) { w.noSquare = true }},
	{7, anyTheta, "biases are penalised in the cost: leave out the first column of Θ", func(w *switches) { w.penalised = allWeights }},
	{7, anyTheta, "the cost's penalty drops the wrong column of Θ: leave out the first, not the last", func(w *switches) { w.penalised = notLastColumn }},
	{7, everywhere, "the cost's penalty leaves out the first row of Θ, not the first column", func(w *switches) { w.penalised = notFirstRow }},

	{8, everywhere, "the sign of δ is wrong: it is a − y, not y − a", func(w *switches) { w.yMinusA = true }},
	{8, everywhere, "the output layer's δ has an extra g′: with cross-entropy it is just a − y", func(w *switches) { w.extraSlope = true }},
	{8, everywhere, "the output layer's δ has an extra g′, applied to a: with cross-entropy it is just a − y", func(w *switches) { w.extraSlopeOfA = true }},
	{20, everywhere, "g′ is left out of the output layer's δ: the squared error needs it", func(w *switches) { w.noOutputSlope = true }},
	{20, everywhere, "g′ is applied to a, not z, in the output layer", func(w *switches) { w.outputSlopeOfA = true }},

	// The second and third of these find a δ for the bias unit too, whose slope
	// they take to be 0 or g′(1), and then drop the last δ.
	{9, anyHidden, wrongColumn, func(w *switches) { w.dropsLast = true }},
	{9, anyHidden, wrongColumn, func(w *switches) { w.dropsLast, w.slopeShift = true, -1 }},
	{9, anyHidden, wrongColumn, func(w *switches) { w.dropsLast, w.slopeShift, w.biasHasSlope = true, -1, true }},
	{9, anyHidden, "the first hidden unit's δ is set to 0: the bias unit was already dropped", func(w *switches) { w.firstZeroed = true }},
	{9, anyHidden, "g′ is applied to a, not z: use g′(z), which is a(1 − a)", func(w *switches) { w.slopeOfA = true }},
	{9, anyHidden, "g′ is left out of the hidden δ", func(w *switches) { w.noSlope = true }},
	{2, anyHidden, "g′ is z(1 − z), not g(z)(1 − g(z))", func(w *switches) { w.slopeInZ = true }},
	{9, anyHidden, "g is used for g′", func(w *switches) { w.gForSlope = true }},
	{9, anyHidden, "the sign of the hidden δ is wrong, or that of g′", func(w *switches) { w.slopeSign = true }},

	{10, anyTheta, noBiasTotal + ", so the biases get no gradient", func(w *switches) { w.biasInTotal = zeroFirst }},
	{10, anyTheta, noBiasTotal + ", so every column is one place too far left", func(w *switches) { w.biasInTotal = zeroLast }},
	{10, anyTheta, "the bias unit is placed last in Δ, but first in the forward pass", func(w *switches) { w.biasInTotal = oneLast }},
	{10, anyTheta, "a[j] is added to column j of Δ: column 0 is the bias, so it belongs in column j + 1", func(w *switches) { w.biasInTotal = overlap }},
	{10, anyTheta, "Δ holds the last example only: add to it, with += for =", func(w *switches) { w.totalOfLast = true }},
	{10, everywhere, "Δ is divided by m inside the loop over the examples: do it once, after the loop", func(w *switches) { w.meanInLoop = true }},
	{10, everywhere, "Δ is divided by m, and the penalty is added, inside the loop over the examples: do both once, after the loop", func(w *switches) { w.meanInLoop, w.decayInLoop = true, true }},

	{11, anyTheta, "the gradient is all zeros: it is not written yet, or it never reaches the result", func(w *switches) { w.gradZero, w.noDecay = true, true }},
	{11, everywhere, "the gradient holds only the penalty: Δ is not written yet, or 1/m divides whole numbers, which gives 0 in C and Go", func(w *switches) { w.gradZero = true }},
	{11, anyTheta, "1/m is missing from the gradient", func(w *switches) { w.gradNoM = true }},
	{11, anyTheta, "1/m is missing from the gradient, and from its penalty", func(w *switches) { w.gradNoM, w.decayNoM = true, true }},
	{11, everywhere, "the sign of the whole gradient is wrong", func(w *switches) { w.gradSign = true }},
	{11, anyTheta, "the penalty is missing from the gradient", func(w *switches) { w.noDecay = true }},
	{11, anyTheta, "the gradient has λ/2m for λ/m: the 2 goes when Θ² is differentiated", func(w *switches) { w.halfDecay = true }},
	{11, everywhere, "the gradient has 2λ/m for λ/m, as if the cost had λ/m for λ/2m", func(w *switches) { w.doubleDecay = true }},
	{11, everywhere, "1/m is missing from the gradient's penalty, or the penalty is added for every example", func(w *switches) { w.decayNoM = true }},
	{11, everywhere, "the gradient's penalty is divided by m twice", func(w *switches) { w.decayOverMM = true }},
	{11, everywhere, "the gradient's penalty is subtracted, not added", func(w *switches) { w.decaySign = true }},
	{11, anyTheta, "the gradient's penalty is λ/m times the gradient, not λ/m times Θ", func(w *switches) { w.decayOfGrad = true }},
	{11, anyTheta, "the gradient's penalty has 1s in its bias column, not 0s", func(w *switches) { w.decayOfOnes = true }},
	{11, anyTheta, "biases are penalised in the gradient: leave out the first column of Θ", func(w *switches) { w.decayed = allWeights }},
	{11, anyTheta, "the gradient's penalty drops the wrong column of Θ: leave out the first, not the last", func(w *switches) { w.decayed = notLastColumn }},
	{11, everywhere, "the gradient's penalty leaves out the first row of Θ, not the first column", func(w *switches) { w.decayed = notFirstRow }},

	{21, everywhere, "the step goes uphill: subtract α∇, do not add it", func(w *switches) { w.uphill = true }},
	{21, everywhere, "the rate α is left out of the step", func(w *switches) { w.noRate = true }},
	{21, everywhere, "the step replaces θ: subtract from it, with -= for =", func(w *switches) { w.forgetsTheta = true }},
	{21, everywhere, "the biases take no step: they escape the penalty, but they learn too", func(w *switches) { w.biasesStay = true }},
}
