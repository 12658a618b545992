package digits

import (
	"math"

	"github.com/backprop-go/backprop/matrix"
)

// Shrink returns the features of a 28×28 image in which 0 is paper and 1 is ink.
func Shrink(image matrix.Dense) []float64 {
	features := make([]float64, Features)
	newShrinker().shrink(features, image)
	return features
}

// A shrinker computes A·image·Aᵀ, where each row of A is a weighted average
// of the source pixels around one target pixel.
type shrinker struct {
	a, aT       matrix.Dense // 20×28 and 28×20
	half, small matrix.Dense // 20×28 and 20×20
}

func newShrinker() shrinker {
	const scale = float64(Side) / RawSide
	a := matrix.New(Side, RawSide)
	for i := range Side {
		centre, sum := (float64(i)+0.5)/scale-0.5, 0.0
		for j := int(centre) - 4; j <= int(centre)+4; j++ {
			weight := cubic(scale * (centre - float64(j)))
			a.Row(i)[min(max(j, 0), RawSide-1)] += weight // a pixel beyond the edge repeats the one at the edge
			sum += weight
		}
		a.RowRange(i, i+1).Scale(1 / sum)
	}
	return shrinker{a, a.T(), matrix.New(Side, RawSide), matrix.New(Side, Side)}
}

func (s shrinker) shrink(features []float64, image matrix.Dense) {
	s.half.Mul(s.a, image)
	s.small.Mul(s.half, s.aT)
	matrix.FromSlice(Side, Side, features).Transpose(s.small) // column by column
}

// cubic is Keys' interpolation kernel with a = −½. It dips below zero, which
// is why features stray a little outside 0..1.
func cubic(x float64) float64 {
	switch x = math.Abs(x); {
	case x <= 1:
		return (1.5*x-2.5)*x*x + 1
	case x < 2:
		return ((-0.5*x+2.5)*x-4)*x + 2
	}
	return 0
}
