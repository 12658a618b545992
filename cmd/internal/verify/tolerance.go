package verify

// How far a right program's numbers may lie from ours.

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A precision is how well a file's numbers were computed and written.
type precision struct {
	name             string
	relative         float64 // the error allowed, as a fraction of a matrix's largest entry
	roundoff         float64 // the error of one operation
	digits, decimals int     // of the longest number, in a file of short numbers; else 0
}

var (
	full    = precision{name: "full precision (tolerance 1e-09)", relative: 1e-9, roundoff: 0x1p-53}
	rounded = precision{name: "float32 or six digits (tolerance 1e-05)", relative: 1e-5, roundoff: 0x1p-24}
)

// precisions returns the precisions to try, in order.
func precisions(inputs trace.Inputs, values []*value) []precision {
	digits, decimals, anyRounded := 0, 0, false
	for _, v := range values {
		n, places := length(v.saved)
		digits, decimals, anyRounded = max(digits, n), max(decimals, places), anyRounded || looksRounded(v.saved)
	}
	if 3 <= digits && digits <= 5 {
		return []precision{{"short numbers (tolerance 2 in the last digit)", rounded.relative, rounded.roundoff, digits, decimals}}
	}
	if digits <= 10 || anyRounded {
		return []precision{rounded}
	}
	for _, input := range inputs.Vars {
		if looksRounded(input.Dense) { // the program may have used more digits than it saved
			return []precision{full, rounded}
		}
	}
	return []precision{full}
}

// looksRounded reports whether m was printed with six to ten digits, or held as
// float32. Shorter numbers, such as 0.5, are taken to be exact.
func looksRounded(m matrix.Dense) bool {
	digits, _ := length(m)
	return digits >= 6 && (digits <= 10 || !slices.ContainsFunc(m.Flat(), func(v float64) bool {
		return matrix.Finite(v) && float64(float32(v)) != v
	}))
}

// length returns the most significant digits, and the most decimal places, that
// any of the numbers has. It stops counting at a number of over ten digits.
func length(m matrix.Dense) (digits, decimals int) {
	for _, v := range m.Flat() {
		mantissa, exponent, finite := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
		if power, _ := strconv.Atoi(exponent); finite {
			n := max(1, len(mantissa)-1) // without the point
			digits, decimals = max(digits, n), max(decimals, n-1-power)
		}
		if digits > 10 {
			break
		}
	}
	return digits, decimals
}

// A tolerance is a precision, applied to the steps of one trace.
type tolerance struct {
	precision
	noise map[trace.Step]float64 // the error that does not shrink with the value
}

// allowed returns how far a saved number may lie from the pass's, in one step.
func (t tolerance) allowed(p *Pass, step trace.Step) float64 {
	size := trace.Largest(p.Value(step))
	allowed := t.relative*size + t.noise[step]
	if t.digits > 0 {
		lastDigit := max(-float64(t.decimals), math.Floor(math.Log10(size))+1-float64(t.digits))
		allowed += 2 * math.Pow(10, lastDigit)
	}
	return allowed
}

// newTolerance measures the noise. A value can be far smaller than the numbers
// that it was made from, as the gradient is at a minimum, and then its own size
// says nothing of its error. So this perturbs the inputs at random, as rounding
// would, and sees how far each value moves.
func newTolerance(t trace.Trace, p precision) tolerance {
	noise, steps, random := map[trace.Step]float64{}, checkable(t), rand.New(rand.NewPCG(1, 1))
	// In a small network the changes can cancel by chance, so try it more often.
	for range int(min(2+1e7/work(t), 16)) {
		perturbed := NewPass(t)
		perturbed.Net, perturbed.X = t.Net.Clone(), p.perturb(t.X, random)
		for _, theta := range perturbed.Net.Theta() {
			theta.Copy(p.perturb(theta, random))
		}
		perturbed.run()
		for _, step := range steps {
			moved := perturbed.Value(step).Clone()
			moved.AddScaled(-1, t.Value(step))
			noise[step] = max(noise[step], trace.Largest(moved))
		}
	}

	// However small a − y or 1 − a is, its rounding error is that of a number near 1.
	// (9) multiplies that error by Θ, and (10) by a and the number of examples.
	theta := t.Net.Theta()
	for _, step := range steps {
		factor := 1.0
		switch l := step.Layer; {
		case step.Kind == trace.J:
			noise[step] += p.costNoise(t)
		case step.Kind == trace.Delta && l < len(theta):
			factor = trace.Largest(theta[l])
		case step.Kind == trace.Total:
			factor = max(trace.Largest(t.A[l]), 1) * float64(t.X.Rows())
		case step.Kind == trace.Grad, step.Kind == trace.Unrolled:
			factor = trace.Largest(t.A[l])
		}
		noise[step] += p.relative / 10 * max(factor, 1)
	}
	return tolerance{p, noise}
}

// perturb returns m with each number moved by twice what rounding can do to it.
func (p precision) perturb(m matrix.Dense, random *rand.Rand) matrix.Dense {
	least := 0.0
	if _, decimals := length(m); p != full && decimals == 6 {
		least = 1e-6 // C's %f leaves a small number fewer than six digits
	}
	return entries(m, func(_, _ int, v float64) float64 {
		return v + float64(2*random.IntN(2)-1)*max(p.relative*math.Abs(v), least)
	})
}

// costNoise returns what J loses when (6) is computed just as it is written: in a
// long sum, and in ln(1 − h), which magnifies the error of h by 1/(1 − h).
func (p precision) costNoise(t trace.Trace) float64 {
	z, y := t.Z[len(t.Z)-1].Flat(), t.Y.Flat()
	noise := t.J0 * float64(len(z)) * p.roundoff / 4
	for i := range z {
		rest, roundoff := network.Sigmoid(-z[i]), p.roundoff // rest is 1 − h
		if rest < roundoff/2 {
			roundoff = full.roundoff // float32 would give ln 0, so a finite J comes from float64
		}
		if t.Net.Loss == network.CrossEntropy && y[i] == 0 && rest >= roundoff/2 {
			noise += min(2*roundoff/rest, 1) / float64(t.Y.Rows())
		}
	}
	return noise
}
