// Package export writes a model's forward pass as one file of C or Go, for a
// machine too small for the rest of this program.
//
// [New] rounds the weights to float32 or to eight bits. It then does in Go the
// arithmetic that the file will do, to count the examples on which the rounded
// network still agrees with the model. [Export.Write] fills in a template.
package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// An Export is a model in low precision. Its numbers are rounded already, and
// are held as float64, which represents each of them exactly.
type Export struct {
	Agreed int // the number of examples that get the model's answer

	model   *model.Model
	integer bool
	mean    []float64 // of each feature; a gap takes it
	offset  []float64 // is subtracted from each feature
	gain    []float64 // then multiplies it, if integer
	layers  []layer

	examples matrix.Dense // for the self-test
	answers  []float64
}

// A layer is one Θ, turned so that the weights from each input lie together.
// An input that is 0 can then be skipped, with all its weights.
type layer struct {
	theta matrix.Dense // inputs × units
	bias  []float64
	scale []float64 // if integer: what 1 in each unit's sum adds to its z, in 2⁻³²
}

// New returns m in float32, or with integer weights, and tries it on the
// examples x, whose gaps it fills. The scale need not be the model's own.
func New(m *model.Model, scale model.Scale, x matrix.Dense, integer bool) (*Export, error) {
	e := &Export{model: m, integer: integer, mean: rounded(scale.Mean), offset: rounded(scale.Offset)}
	net := m.Network()
	for _, theta := range net.Theta() {
		t := theta.T()
		e.layers = append(e.layers, layer{theta: t.RowRange(1, t.Rows()), bias: t.Row(0)})
	}
	for i := range x.Rows() {
		for j, v := range x.Row(i) {
			if math.IsNaN(v) {
				x.Set(i, j, scale.Mean[j])
			} else if !fits(v) {
				return nil, e.unfit(j)
			}
		}
	}

	// The saved Θ⁽¹⁾ takes raw features. If one lies far from 0, its product and
	// the bias are huge and nearly cancel, which low precision cannot follow.
	// So subtract the offsets μ first, as training did:
	//
	//	θ₀ + Σ θⱼxⱼ = (θ₀ + Σ θⱼμⱼ) + Σ θⱼ(xⱼ − μⱼ)
	first := e.layers[0]
	for j, mu := range e.offset {
		if !fits(mu, e.mean[j]) || !fits(first.theta.Row(j)...) { // a tiny feature has huge weights
			return nil, e.unfit(j)
		}
		for i, w := range first.theta.Row(j) {
			first.bias[i] += w * mu
		}
	}
	for l, layer := range e.layers {
		if !fits(layer.theta.Flat()...) || !fits(layer.bias...) {
			return nil, fmt.Errorf("%s is too large for float32; train again with a larger -lambda", model.ThetaName(l))
		}
	}

	if integer {
		return e.quantized(x, scale.Unit, net.Predict(x))
	}
	e.try(e.forwardFloat, x, net.Predict(x))
	return e, nil
}

// rounded returns the nearest float32 to each value.
func rounded(values []float64) []float64 {
	near := make([]float64, len(values))
	for i, v := range values {
		near[i] = float64(float32(v))
	}
	return near
}

// fits reports whether all the values lie in the range of float32.
func fits(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat32) })
}

// unfit returns the error for a feature that float32 cannot hold.
func (e *Export) unfit(j int) error {
	return fmt.Errorf("feature %s is too large or too small for float32, which reaches from 1e-38 to 3e38; give it in another unit, and train again",
		cli.Quote(e.model.Layout.FeatureNames()[j]))
}

// sums returns (3) for a layer whose input j is a(j), in the arithmetic of T.
func sums[T float32 | int32](l layer, a func(j int) T) []T {
	sum := make([]T, len(l.bias))
	for i, bias := range l.bias {
		sum[i] = T(bias)
	}
	for j := range l.theta.Rows() {
		if a := a(j); a != 0 {
			for i, w := range l.theta.Row(j) {
				sum[i] += T(w) * a
			}
		}
	}
	return sum
}

// forwardFloat returns the last layer's z, as an export in float32 computes it.
func (e *Export) forwardFloat(x []float64) (last []float64) {
	z := sums(e.layers[0], func(j int) float32 { return float32(x[j]) - float32(e.offset[j]) })
	for _, layer := range e.layers[1:] {
		z = sums(layer, func(j int) float32 { return 1 / (1 + float32(math.Exp(float64(-z[j])))) })
	}
	for _, v := range z {
		last = append(last, float64(v))
	}
	return last
}

// mostTests is the most examples that the self-test holds.
const mostTests = 4

// try counts the examples for which forward gives the wanted class, and chooses
// some of them, of different classes, for the self-test.
func (e *Export) try(forward func(x []float64) (z []float64), x matrix.Dense, wanted []int) {
	var agreed []int
	margins := make([]float64, x.Rows())
	for i, class := range wanted {
		if z := forward(x.Row(i)); class >= 0 && network.Class(z) == class {
			agreed, margins[i] = append(agreed, i), margin(z)
		}
	}
	e.Agreed = len(agreed)

	// Another compiler may round differently, and must not fail for that. So
	// pass over the closer half of the calls.
	slices.SortStableFunc(agreed, func(a, b int) int { return cmp.Compare(margins[a], margins[b]) })
	var chosen []int
	for _, i := range agreed[len(agreed)/2:] {
		if class := float64(wanted[i]); len(chosen) < mostTests && !slices.Contains(e.answers, class) {
			chosen, e.answers = append(chosen, i), append(e.answers, class)
		}
	}
	e.examples = x.Select(chosen)
}

// margin returns how far the last layer's z is from giving another class.
func margin(z []float64) float64 {
	if len(z) == 1 {
		return math.Abs(z[0])
	}
	slices.Sort(z)
	return z[len(z)-1] - z[len(z)-2]
}
