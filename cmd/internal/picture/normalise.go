package picture

// Redrawing a digit as MNIST holds it.

import (
	"math"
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
	return resample(ink, func(masses []float64) matrix.Dense {
		total, centre := sum(masses), 0.0
		for j, mass := range masses {
			centre += (float64(j) + 0.5) * mass / total
		}
		return cover(digits.RawSide, len(masses), massAt-scale*centre, scale)
	})
}

// resample returns A·m·Bᵀ. It gets A from weights, given the mean of each
// row of m, and B likewise for the columns.
func resample(m matrix.Dense, weights func(means []float64) matrix.Dense) matrix.Dense {
	a, b := weights(transposed(m).ColMeans()), weights(m.ColMeans())
	half, whole := matrix.New(a.Rows(), m.Cols()), matrix.New(a.Rows(), b.Rows())
	half.Mul(a, m)
	whole.Mul(half, transposed(b))
	return whole
}

// cover returns how much of new pixel i the old pixel j covers, when the old
// pixels are each scale wide and the first begins at start.
func cover(newPixels, oldPixels int, start, scale float64) matrix.Dense {
	shares := matrix.New(newPixels, oldPixels)
	for i := range newPixels {
		for j := range oldPixels {
			left := start + scale*float64(j)
			shares.Set(i, j, max(0, min(left+scale, float64(i+1))-max(left, float64(i))))
		}
	}
	return shares
}

// thicken widens the strokes of a fine pen, which would fade away on shrinking.
func thicken(ink matrix.Dense) matrix.Dense {
	outline, _ := edges(bothWays(ink, func(line []float64) []float64 {
		return slices.Concat([]float64{0}, line, []float64{0})
	}))
	width := 2 * sum(ink.Flat()) / outline // a long stroke has two sides

	// spread is a square pen, which on average draws 4/π times its side.
	missing := max(0, penWidth*float64(longer(bounds(ink)))-width)
	side := 1 + int(math.Round(missing*math.Pi/4))
	return bothWays(ink, func(line []float64) []float64 { return spread(line, side) })
}
