package picture

// Telling ink from paper, whichever is the darker and however they are lit.

import (
	"image"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// separate returns the digit in a grey picture, 0 for paper and 1 for ink,
// and the box around it, which is empty if there is no digit.
func separate(grey matrix.Dense) (matrix.Dense, image.Rectangle) {
	ink, box := digit(onUnevenPaper(grey))
	if !box.In(bounds(grey).Inset(1)) {
		// The crop is tight, so strokes along the edge passed for shadows.
		return digit(onEvenPaper(grey))
	}
	return ink, box
}

// onUnevenPaper returns the ink in a picture that may have shadows, or a
// table around the paper. It wipes out the narrow dark marks, and again the
// narrow light ones. The smoother result has lost the digit, so is the paper.
func onUnevenPaper(grey matrix.Dense) matrix.Dense {
	paper, inverse := wipe(grey), negative(grey)
	if other := wipe(inverse); roughness(other) < roughness(paper) {
		grey, paper = inverse, other
	}
	ink := matrix.New(grey.Rows(), grey.Cols())
	ink.Sub(paper, grey)
	for i, light := range paper.Flat() {
		// A shadow dims ink and paper alike, so take their ratio. The ¼
		// keeps the noise in a black shadow from counting as ink.
		ink.Flat()[i] /= light + 0.25
	}
	return ink
}

// wipe fills in whatever is dark, and narrower than half the picture, with
// the shade beside it: the light spreads, then the dark spreads back.
func wipe(grey matrix.Dense) matrix.Dense {
	width := 1 + longer(bounds(grey))/2
	return bothWays(grey, func(line []float64) []float64 {
		light := spread(line, width)
		dark := spread(invert(light), width)
		return invert(dark[width-1:][:len(line)])
	})
}

// onEvenPaper returns the ink on paper of one shade: that of most of the edge.
func onEvenPaper(grey matrix.Dense) matrix.Dense {
	t := transposed(grey)
	paper := quantile(slices.Concat(grey.Row(0), grey.Row(grey.Rows()-1), t.Row(0), t.Row(t.Rows()-1)), 0.5)
	if slices.Max(grey.Flat())-paper > paper-slices.Min(grey.Flat()) {
		grey, paper = negative(grey), 1-paper
	}
	ink := matrix.New(grey.Rows(), grey.Cols())
	for i, v := range grey.Flat() {
		ink.Flat()[i] = max(paper-v, 0)
	}
	return ink
}
