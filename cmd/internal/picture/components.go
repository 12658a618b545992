package picture

// Telling the digit from the grain of the paper and from stray specks.

import (
	"image"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// A component is a connected component: inked pixels that touch at a side or a corner.
type component struct {
	pixels []image.Point
	box    image.Rectangle
}

// isolate returns the part of ink that is the digit, scaled so that a full
// stroke is 1, and the box around it. Ink no stronger than faint does not count.
func isolate(ink matrix.Dense, faint float64) (matrix.Dense, image.Rectangle) {
	sorted := slices.Sorted(slices.Values(ink.Flat()))
	grain := sorted[len(sorted)/4]                                // the level of bare paper
	stroke := sorted[max(0, len(sorted)-1-longer(bounds(ink))/4)] // not the very highest, which may be a speck
	// The threshold lies above ruled lines, and above the peaks of the noise.
	parts := components(ink, max(grain+0.35*(stroke-grain), faint+5*grain))
	if len(parts) == 0 {
		return ink, image.Rectangle{}
	}

	digit := joinNearby(parts)
	shades := make([]float64, len(digit.pixels))
	for i, p := range digit.pixels {
		shades[i] = ink.At(p.Y, p.X) - grain
	}
	full, clean := quantile(shades, 0.7), matrix.New(ink.Rows(), ink.Cols())
	for i, p := range digit.pixels {
		clean.Set(p.Y, p.X, min(shades[i]/full, 1))
	}
	return clean, digit.box
}

// components finds those of the pixels above threshold, by flood fill.
func components(ink matrix.Dense, threshold float64) (all []component) {
	unvisited := ink.Clone()
	for i := range ink.Flat() {
		var c component
		visit := func(p image.Point) {
			if p.In(bounds(ink)) && unvisited.At(p.Y, p.X) > threshold {
				unvisited.Set(p.Y, p.X, 0)
				c = component{append(c.pixels, p), c.box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))}
			}
		}
		visit(image.Pt(i%ink.Cols(), i/ink.Cols()))
		for next := 0; next < len(c.pixels); next++ {
			for neighbour := range 9 {
				visit(c.pixels[next].Add(image.Pt(neighbour%3-1, neighbour/3-1)))
			}
		}
		if c.pixels != nil {
			all = append(all, c)
		}
	}
	return all
}

// joinNearby starts from the longest component, and adds each that lies within
// its own length of the result. That keeps the loose bar of a 5, but no speck.
func joinNearby(parts []component) component {
	slices.SortStableFunc(parts, func(a, b component) int { return longer(b.box) - longer(a.box) })
	whole, rest := parts[0], parts[1:]
	for before := -1; len(rest) != before; {
		before = len(rest)
		rest = slices.DeleteFunc(rest, func(c component) bool {
			near := c.box.Inset(-1 - longer(c.box)).Overlaps(whole.box)
			if near {
				whole = component{append(whole.pixels, c.pixels...), whole.box.Union(c.box)}
			}
			return near
		})
	}
	return whole
}
