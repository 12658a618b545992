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

// resample returns A·m·Bᵀ. The function weights makes A from the means of the
// rows of m, and B from the means of its columns.
func resample(m matrix.Dense, weights func(means []float64) matrix.Dense) matrix.Dense {
	a, b := weights(m.T().ColMeans()), weights(m.ColMeans())
	half, whole := matrix.New(a.Rows(), m.Cols()), matrix.New(a.Rows(), b.Rows())
	half.Mul(a, m)
	whole.Mul(half, b.T())
	return whole
}

// cover returns the matrix whose element (i, j) is how much of new pixel i the
// old pixel j covers. Each old pixel is scale wide, and the first begins at start.
func cover(newPixels, oldPixels int, start, scale float64) matrix.Dense {
	overlap := matrix.New(newPixels, oldPixels)
	for i := range newPixels {
		for j := range oldPixels {
			left := start + scale*float64(j)
			overlap.Set(i, j, max(0, min(left+scale, float64(i+1))-max(left, float64(i))))
		}
	}
	return overlap
}

// thicken widens the strokes of a fine pen, which would fade away on shrinking.
func thicken(ink matrix.Dense) matrix.Dense {
	framed := bothWays(ink, func(line []float64) []float64 { return slices.Concat([]float64{0}, line, []float64{0}) })
	outline, _ := edges(framed)
	width := 2 * sum(ink.Flat()) / outline // area is width × length, and outline is 2 × length

	// Dilating by a square widens a stroke by 4/π times its side, on average over all slants.
	missing := max(0, penWidth*float64(longer(bounds(ink)))-width)
	side := 1 + int(math.Round(missing*math.Pi/4))
	return bothWays(ink, func(line []float64) []float64 { return dilate(line, side) })
}
