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
	// Try dark ink on light paper, then the reverse, and keep the likelier.
	ink, paper, score := darkInk(grey)
	if lightInk, darkPaper, lightScore := darkInk(negative(grey)); lightScore > score {
		ink, paper = lightInk, darkPaper
	} else {
		// A shadow dims ink and paper alike, so strengthen the ink in it. At most
		// double it, or the noise in a black shadow would count as ink.
		brightest := slices.Max(paper.Flat())
		for i, light := range paper.Flat() {
			ink.Flat()[i] *= min(2, (brightest+faintest)/(light+faintest))
		}
	}
	// Some uneven light is always mistaken for ink, so it raises the threshold.
	ink, box := isolate(ink, faintest+contrast(paper)/7)

	// darkInk takes a stroke along the picture's edge for a shadow. That may have
	// happened if the digit touches the edge, or if it is near the edge and the
	// paper has parts as dark as ink. Then assume that there are no shadows.
	margin := 1
	if contrast(paper) > 0.99*contrast(grey) {
		margin += longer(box) / 5
	}
	if longer(box) >= leastSide && !box.Inset(-margin).In(bounds(grey)) {
		return isolate(onEvenPaper(grey), faintest)
	}
	return ink, box
}

func contrast(m matrix.Dense) float64 { return slices.Max(m.Flat()) - slices.Min(m.Flat()) }

// darkInk parts a picture into ink, which is whatever is dark and narrower than
// half the picture, and paper, with its shadows and any table around it. The
// score is high if the ink looks like strokes: much outline for little area.
func darkInk(grey matrix.Dense) (ink, paper matrix.Dense, score float64) {
	width := 2 + longer(bounds(grey))/2
	paper = bothWays(grey, func(line []float64) []float64 {
		// A morphological closing: dilate the light parts, then the dark ones.
		dark := dilate(invert(dilate(line, width)), width)
		return invert(dark[width-1:][:len(line)])
	})
	ink = matrix.New(grey.Rows(), grey.Cols())
	ink.Sub(paper, grey)
	before, _ := edges(grey)
	after, _ := edges(paper)
	// A stroke w wide has an outline of 2/w times its area. So it scores above 0
	// if w is under 0.3 of the picture, as in a bold digit but not a sheet of paper.
	return ink, paper, before - after - 3.25*sum(ink.Flat())/float64(width)
}

// onEvenPaper returns the ink, supposing that all the paper has the median shade
// of the picture's edge.
func onEvenPaper(grey matrix.Dense) matrix.Dense {
	t := grey.T()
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
