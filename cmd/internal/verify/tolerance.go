package verify

// How far a right program's numbers may lie from ours.

import (
	"maps"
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
	name     string
	relative float64 // the error allowed, as a share of a matrix's largest entry
	roundoff float64 // of one operation
}

var (
	full    = precision{"full precision", 1e-9, 0x1p-53}
	rounded = precision{"float32 or six digits", 1e-5, 0x1p-24}
)

// saturated reports whether the output h would round to 0 or 1.
func (p precision) saturated(h float64) bool {
	if p == rounded {
		return h < 1/math.MaxFloat32 || 1-h <= p.roundoff
	}
	return h == 0 || h == 1
}

// precisions returns those to try, in order. Rounded inputs beside long
// values leave it open whether the program saw more digits than it saved.
func precisions(inputs, values []matrix.Dense) []precision {
	long := func(m matrix.Dense) bool { return digits(m) > 10 }
	switch {
	case slices.ContainsFunc(values, looksRounded) || !slices.ContainsFunc(values, long):
		return []precision{rounded}
	case slices.ContainsFunc(inputs, looksRounded):
		return []precision{full, rounded}
	}
	return []precision{full}
}

// looksRounded reports whether m was printed with six to ten digits, or held
// as float32. Shorter numbers, such as 0.5, are taken to be exact.
func looksRounded(m matrix.Dense) bool {
	d := digits(m)
	return d >= 6 && (d <= 10 || !slices.ContainsFunc(m.Flat(), func(v float64) bool {
		return trace.Finite(v) && float64(float32(v)) != v
	}))
}

// digits returns the most significant digits that a number in m has, up to 11.
func digits(m matrix.Dense) (most int) {
	for _, v := range m.Flat() {
		mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
		if most = max(most, len(mantissa)-1); most > 10 {
			return 11
		}
	}
	return most
}

// A tolerance is a precision, and what it means for each value of a trace.
type tolerance struct {
	precision
	noise map[trace.Step]float64 // the error that does not shrink with the value
	share float64                // of the whole tolerance that applies
}

func (t tolerance) of(p part) float64 { return t.share * (t.relative*p.largest + t.noise[p.step]) }

// forNaming returns the tolerance within which a mistake must give the values
// that have these gaps. Many a mistake would fit by chance if a value only just
// differs, or is very noisy. So it must come four times closer than we do, and
// within a hundred times the precision.
func (t tolerance) forNaming(gaps []gap) tolerance {
	strict := tolerance{t.precision, maps.Clone(t.noise), 0}
	for _, g := range gaps {
		strict.share = max(strict.share, min(1, g.size/4))
		strict.noise[g.part.step] = min(t.noise[g.part.step], 100*t.relative*g.part.largest+t.relative/10)
	}
	return strict
}

// newTolerance measures the noise. A value can be far smaller than what it was
// made from, as the gradient is at a minimum, and then its own size says
// nothing of its error. So shake the inputs, and see how far each value moves.
func newTolerance(t *trace.Trace, p precision) (tolerance, error) {
	tol := tolerance{p, map[trace.Step]float64{}, 1}
	random := rand.New(rand.NewPCG(1, 1))
	// In a small network one shake can cancel out, but many cost little.
	work := float64(t.X.Rows()) * float64(len(t.Net.Weights))
	for range int(min(2+1e7/work, 16)) {
		var thetas []matrix.Dense
		for _, theta := range t.Net.Theta() {
			thetas = append(thetas, p.shake(theta, random))
		}
		net, _ := network.FromThetas(thetas...) // the shapes are unchanged
		net.Loss = t.Net.Loss
		shaken, err := trace.Run(net, p.shake(t.X, random), t.Y, t.Lambda)
		if err != nil {
			return tol, err
		}
		for _, step := range t.Steps() {
			value := t.Value(step)
			moved := matrix.New(value.Rows(), value.Cols())
			moved.Sub(shaken.Value(step), value)
			tol.noise[step] = max(tol.noise[step], trace.Largest(moved))
		}
	}

	// a − y and 1 − a keep the error of a number near 1, however small they
	// are. (9) multiplies that error by Θ, and (10) by a.
	floor := p.relative / 10
	for _, step := range checkable(t) {
		tol.noise[step] += floor
	}
	for l := len(t.Net.Theta()) - 1; l >= 0; l-- {
		tol.noise[trace.Step{Kind: trace.Grad, Layer: l}] += floor * max(trace.Largest(t.A[l])-1, 0)
		tol.noise[trace.Step{Kind: trace.Delta, Layer: l}] += floor * max(trace.Largest(t.Net.Theta()[l])-1, 0)
	}
	tol.noise[trace.Step{Kind: trace.J}] += p.costNoise(t)
	return tol, nil
}

// shake returns m with each number moved by twice what rounding can do.
func (p precision) shake(m matrix.Dense, random *rand.Rand) matrix.Dense {
	shaken, least := matrix.New(m.Rows(), m.Cols()), 0.0
	shaken.Copy(m)
	values := shaken.Flat()
	if p == rounded && hasDecimals(values, 1e6) && !hasDecimals(values, 1e5) {
		least = 1e-6 // C's %f leaves a small number fewer than six digits
	}
	for i, v := range values {
		values[i] += float64(2*random.IntN(2)-1) * max(p.relative*math.Abs(v), least)
	}
	return shaken
}

// hasDecimals reports whether all the values are multiples of 1/scale.
func hasDecimals(values []float64, scale float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.Round(v*scale)/scale != v })
}

// costNoise returns what J loses when (6) is computed just as it is written:
// in a long sum, and in ln(1 − h), which magnifies the error of h by 1/(1 − h).
func (p precision) costNoise(t *trace.Trace) float64 {
	h, y := t.A[len(t.A)-1].Flat(), t.Y.Flat()
	noise := t.J0 * float64(len(h)) * p.roundoff / 4
	for i := range h {
		if t.Net.Loss == network.CrossEntropy && y[i] == 0 && 1-h[i] > p.roundoff/2 {
			noise += 2 * p.roundoff / (1 - h[i]) / float64(t.Y.Rows())
		}
	}
	return noise
}
