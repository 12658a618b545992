package plot

import (
	"fmt"
	"image"
	"image/color"
)

// Regions shows which class a network gives to each point of a plane, with examples on top.
type Regions struct {
	Title, Note string
	X, Y        string   // the features' names
	Labels      []string // of the classes
	Points      []Point
	Classes     []int // of the points
	Classify    func(features []float64) (class int, score float64)

	// Film is set for a frame of a film. It has fewer pixels, and no rings
	// around the wrong examples, since at first most examples are wrong.
	Film bool
}

// marks are the symbols for examples: a dot, a triangle, a square and a cross.
// With seven colours, four marks tell 28 classes apart.
var marks = []stroke{
	line(black, 7, Point{0, 0}),
	line(black, 2.6, Point{0, -3}, Point{3, 2.2}, Point{-3, 2.2}, Point{0, -3}, Point{0, 1}),
	line(black, 1.8, Point{-3, -3}, Point{3, -3}, Point{3, 3}, Point{-3, 3}, Point{-3, -3}),
	line(black, 2.2, Point{-3, -3}, Point{3, 3}, Point{0, 0}, Point{3, -3}, Point{-3, 3}),
}

func mark(class int, at Point, size float64) stroke {
	m := marks[class%len(marks)]
	var path []Point
	for _, p := range m.path {
		path = append(path, Point{at.X + size*p.X, at.Y + size*p.Y})
	}
	return line(colours[class%len(colours)], size*m.width, path...)
}

func ring(at Point, size float64) []shape {
	return []shape{line(black, 16*size, at), line(white, 13*size, at)}
}

// Picture draws the regions.
func (r Regions) Picture() *Picture {
	const side = 500
	p, f := newPicture(r.Title, r.Note), newFrame(Axis{Label: r.X}, Axis{Label: r.Y}, r.Points, side, side)
	pixels := 2 * side // stays sharp on a slide
	if r.Film {
		pixels = side
	}
	p.add(bitmap{f.Rectangle, r.shade(f, pixels)})
	f.draw(p)

	size := max(0.55, min(1.1, 1.2-float64(len(r.Points))/3000)) // smaller in a crowd
	var examples []shape
	for i, point := range r.Points {
		if !f.shows(point) {
			continue
		}
		if class, _ := r.Classify([]float64{point.X, point.Y}); class != r.Classes[i] && !r.Film {
			p.add(ring(f.at(point), size)...)
		}
		examples = append(examples, mark(r.Classes[i], f.at(point), size))
	}
	p.add(examples...) // over all the rings

	// The legend is a column on the right.
	listed := min(len(r.Labels), len(colours)*len(marks))
	key, lineHeight := Point{f.x.to + 24, f.y.to + 10}, min(26, (side+50)/float64(listed+2))
	addKey := func(text, fallback string, symbol ...shape) {
		p.add(append(symbol, label{at: Point{key.X + 16, key.Y}, text: shorten(text, 190), fallback: fallback})...)
		key.Y += lineHeight
	}
	for class, name := range r.Labels[:listed] {
		addKey(name, fmt.Sprint("class ", class+1), mark(class, key, 1.3))
	}
	if listed < len(r.Labels) {
		addKey(fmt.Sprintf("and %d more", len(r.Labels)-listed), "")
	}
	if !r.Film {
		addKey("wrong", "", ring(key, 1)...)
	}
	return p
}

const tints, greys = 24, 18

// palette has the tints of each colour from pale to full, then the greys, and last a transparent colour for films.
var palette = func() (p color.Palette) {
	for _, c := range colours {
		for k := range tints {
			p = append(p, mix(white, c, float64(k+1)/tints))
		}
	}
	for k := range greys {
		p = append(p, mix(white, black, float64(k)/(greys-1)))
	}
	return append(p, color.RGBA{})
}()

// shade returns a square image of the plane within f. Each class has its colour,
// which deepens at scores of 0.6, 0.7, 0.8 and 0.9, and a grey border.
func (r Regions) shade(f frame, pixels int) image.Image {
	const square = 8
	type answer struct{ class, depth int32 } // depth runs from 1 to 5, and is 0 until it is known
	stride := pixels + square + 1
	answers, features := make([]answer, stride*stride), make([]float64, 2)
	at := func(x, y int) answer {
		a := &answers[y*stride+x]
		if a.depth == 0 {
			features[0] = f.x.low + (f.x.high-f.x.low)*((float64(x)+0.5)/float64(pixels))
			features[1] = f.y.high - (f.y.high-f.y.low)*((float64(y)+0.5)/float64(pixels))
			*a = answer{0, 1}
			if class, score := r.Classify(features); class >= 0 {
				*a = answer{int32(class), int32(max(1, min(5, 10*score-4)))}
			}
		}
		return *a
	}

	// To ask the network less often, fill a small square at once if its four corners agree.
	for size := square; size > 1; size /= 2 {
		for y := 0; y < pixels; y += size {
			for x := 0; x < pixels; x += size {
				if a := at(x, y); a == at(x+size, y) && a == at(x, y+size) && a == at(x+size, y+size) {
					for i := range size * size {
						answers[(y+i/size)*stride+x+i%size] = a
					}
				}
			}
		}
	}

	img, border := image.NewPaletted(image.Rect(0, 0, pixels, pixels), palette), uint8(palette.Index(grey))
	for i := range img.Pix {
		x, y := i%pixels, i/pixels
		a := at(x, y)
		img.Pix[i] = uint8(int(a.class)%len(colours)*tints + 2*int(a.depth) - 1)
		if a.class != at(x+1, y).class || a.class != at(x, y+1).class {
			img.Pix[i] = border
		}
	}
	return img
}
