package picture

// Redrawing a digit as MNIST holds it.

import (
	"slices"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/digits"
)

const (
	fitSide  = 20   // MNIST fits the ink into a square of this side
	massAt   = 14.5 // and puts its centre of mass here: the middle of pixel 14
	penWidth = 0.11 // its usual stroke, as a fraction of the digit's size
)

// normalise returns the 28×28 image of ink, which is cropped to the digit.
func normalise(ink matrix.Dense) matrix.Dense {
	ink = thicken(ink)
	scale := fitSide / float64(longer(bounds(ink)))
	for range 2 { // the rows, then the columns
		placed := matrix.New(digits.RawSide, ink.Cols())
		ink = transposed(ink)
		placed.Mul(resampler(ink.ColMeans(), scale), transposed(ink))
		ink = transposed(placed)
	}
	return ink
}

// resampler returns the matrix that scales a line of pixels with the given
// masses and centres it among 28: element (i, j) is how much of pixel i the
// old pixel j covers.
func resampler(masses []float64, scale float64) matrix.Dense {
	total, centre := sum(masses), 0.0
	for j, mass := range masses {
		centre += (float64(j) + 0.5) * mass / total
	}
	cover := matrix.New(digits.RawSide, len(masses))
	for j := range masses {
		from := massAt + scale*(float64(j)-centre)
		for i := range digits.RawSide {
			cover.Set(i, j, max(0, min(from+scale, float64(i+1))-max(from, float64(i))))
		}
	}
	return cover
}

// thicken widens the strokes of a fine pen, which would fade away on shrinking.
func thicken(ink matrix.Dense) matrix.Dense {
	outline, _ := edges(bothWays(ink, func(line []float64) []float64 {
		return slices.Concat([]float64{0}, line, []float64{0})
	}))
	width := 2 * sum(ink.Flat()) / outline // a long stroke has two sides
	extra := max(0, int(penWidth*float64(longer(bounds(ink)))-width))
	return bothWays(ink, func(line []float64) []float64 { return spread(line, 1+extra) })
}
