package picture

// Telling ink from paper, whichever is the darker and however they are lit.

import (
	"image"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// faintest is the least contrast that counts as ink: 4 shades of 255.
const faintest = 0.015

// separate returns the digit in a grey picture, 0 for paper and 1 for ink,
// and the box around it, which is empty if there is no digit.
func separate(grey matrix.Dense) (matrix.Dense, image.Rectangle) {
	// Suppose that the ink is dark, then that it is light.
	ink, paper, gain := lift(grey)
	if lightInk, darkPaper, lightGain := lift(negative(grey)); lightGain > gain {
		ink, paper = lightInk, darkPaper
	} else {
		// A shadow dims ink and paper alike, so make up for it, but not
		// so far that the noise in a black one counts as ink.
		brightest := slices.Max(paper.Flat())
		for i, light := range paper.Flat() {
			ink.Flat()[i] *= min(2, (brightest+faintest)/(light+faintest))
		}
	}
	// The more uneven the light, the more of it is lifted with the ink.
	ink, box := digit(ink, faintest+contrast(paper)/7)

	// A stroke along the edge passes for a shadow. Suspect one if the digit
	// touches the edge, or is near it while the paper has parts as dark as ink.
	margin := 1
	if contrast(paper) > 0.99*contrast(grey) {
		margin += longer(box) / 5
	}
	if longer(box) >= leastSide && !box.Inset(-margin).In(bounds(grey)) {
		return digit(onEvenPaper(grey), faintest)
	}
	return ink, box
}

func contrast(m matrix.Dense) float64 { return slices.Max(m.Flat()) - slices.Min(m.Flat()) }

// lift takes the dark marks narrower than half the picture off it, and leaves
// the paper with its shadows and any table around it. The gain is high if
// those marks are like strokes: much outline for little area.
func lift(grey matrix.Dense) (ink, paper matrix.Dense, gain float64) {
	width := 2 + longer(bounds(grey))/2
	paper = bothWays(grey, func(line []float64) []float64 {
		// The light spreads, then the dark spreads back from where it is left.
		dark := spread(invert(spread(line, width)), width)
		return invert(dark[width-1:][:len(line)])
	})
	ink = matrix.New(grey.Rows(), grey.Cols())
	ink.Sub(paper, grey)
	before, _ := edges(grey)
	after, _ := edges(paper)
	// A stroke has 2/(its width) of outline for its area, so it gains up to a
	// width of 0.3 of the picture: a bold digit does, a sheet of paper does not.
	return ink, paper, before - after - 3.25*sum(ink.Flat())/float64(width)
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
