package picture

// Telling the digit from the grain of the paper and from stray marks.

import (
	"image"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// A mark is a set of inked pixels that touch each other.
type mark struct {
	pixels []image.Point
	box    image.Rectangle
}

// digit returns the marks in ink that make up the digit, scaled so that a
// full stroke is 1, and the box around them. Ink up to faint does not count.
func digit(ink matrix.Dense, faint float64) (matrix.Dense, image.Rectangle) {
	sorted := slices.Clone(ink.Flat())
	slices.Sort(sorted)
	grain := sorted[len(sorted)/4]                                // what bare paper shows
	stroke := sorted[max(0, len(sorted)-1-longer(bounds(ink))/4)] // not the largest, which may be a speck's
	// Ink must outdo both ruled lines and the peaks of the noise.
	marks := findMarks(ink, max(grain+0.35*(stroke-grain), faint+5*grain))
	if len(marks) == 0 {
		return ink, image.Rectangle{}
	}

	whole := gather(marks)
	shades := make([]float64, len(whole.pixels))
	for i, p := range whole.pixels {
		shades[i] = ink.At(p.Y, p.X) - grain
	}
	full, clean := quantile(shades, 0.7), matrix.New(ink.Rows(), ink.Cols())
	for i, p := range whole.pixels {
		clean.Set(p.Y, p.X, min(shades[i]/full, 1))
	}
	return clean, whole.box
}

// findMarks returns the marks formed by the pixels above level.
func findMarks(ink matrix.Dense, level float64) []mark {
	var marks []mark
	left := crop(ink, bounds(ink)) // the ink that is in no mark yet
	for i, v := range left.Flat() {
		if v <= level {
			continue
		}
		var m mark
		take := func(p image.Point) {
			if p.In(bounds(left)) && left.At(p.Y, p.X) > level {
				left.Set(p.Y, p.X, 0)
				m.pixels, m.box = append(m.pixels, p), m.box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
			}
		}
		take(image.Pt(i%left.Cols(), i/left.Cols()))
		for next := 0; next < len(m.pixels); next++ {
			for around := range 9 {
				take(m.pixels[next].Add(image.Pt(around%3-1, around/3-1)))
			}
		}
		marks = append(marks, m)
	}
	return marks
}

// gather joins the longest mark with those that belong to it, such as the
// loose bar of a 5. The shorter a mark is, the nearer it has to lie.
func gather(marks []mark) mark {
	slices.SortStableFunc(marks, func(a, b mark) int { return longer(b.box) - longer(a.box) })
	whole, rest := marks[0], marks[1:]
	for before := -1; len(rest) != before; {
		before = len(rest)
		rest = slices.DeleteFunc(rest, func(m mark) bool {
			near := m.box.Inset(-1 - longer(m.box)).Overlaps(whole.box)
			if near {
				whole = mark{append(whole.pixels, m.pixels...), whole.box.Union(m.box)}
			}
			return near
		})
	}
	return whole
}
