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

	// Frame is set for a frame of a film. It has fewer pixels, and no rings
	// around the wrong examples, which at first are half of all.
	Frame bool
}

// marks are the paths that stand for an example, and the widths of their pens.
// With seven colours, four marks tell 28 classes apart.
var marks = []struct {
	width float64
	path  []Point
}{
	{7, []Point{{0, 0}}},
	{2.6, []Point{{0, -3}, {3, 2.2}, {-3, 2.2}, {0, -3}, {0, 1}}},
	{1.8, []Point{{-3, -3}, {3, -3}, {3, 3}, {-3, 3}, {-3, -3}}},
	{2.2, []Point{{-3, -3}, {3, 3}, {0, 0}, {3, -3}, {-3, 3}}},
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
	const side, keyWidth, mostKeys = 500, 190, 28
	f := newFrame(Axis{Label: r.X}, Axis{Label: r.Y}, r.Points, heading, side, side)
	p := newPicture(f.Max.X, f.Max.Y+footing, r.Title, r.Note)
	pixels := 2 * side // stays sharp on a slide
	if r.Frame {
		pixels = side
	}
	p.add(bitmap{f.Rectangle, r.shade(f, pixels)})
	f.draw(p)

	size := max(0.55, min(1.1, 1.2-float64(len(r.Points))/3000))
	var examples []shape
	for i, point := range r.Points {
		if !f.shows(point) {
			continue
		}
		if class, _ := r.Classify([]float64{point.X, point.Y}); class != r.Classes[i] && !r.Frame {
			p.add(ring(f.at(point), size)...)
		}
		examples = append(examples, mark(r.Classes[i], f.at(point), size))
	}
	p.add(examples...)

	listed := min(len(r.Labels), mostKeys)
	row, pitch := Point{f.x.to + 24, f.y.to + 10}, min(26, (side+footing-10)/float64(listed+3))
	key := func(text, standIn string, shapes ...shape) {
		l := label{Point{row.X + 16, row.Y}, shorten(text, textSize, keyWidth), standIn, textSize, black, start, 0}
		p.add(append(shapes, l)...)
		p.width = max(p.width, margin+int(l.at.X+max(textWidth(l.text, textSize), textWidth(standIn, textSize))))
		row.Y += pitch
	}
	for class, name := range r.Labels[:listed] {
		key(name, fmt.Sprint("class ", class+1), mark(class, row, 1.3))
	}
	if listed < len(r.Labels) {
		key(fmt.Sprintf("and %d more", len(r.Labels)-listed), "")
	}
	if !r.Frame {
		key("wrong", "", ring(row, 1)...)
	}
	return p
}

// bands is the number of shades in a region. They change at scores of 0.6, 0.7, 0.8 and 0.9.
const bands = 5

// palette has 24 tints of each colour, then greys, and last a transparent colour for films.
var palette = func() (p color.Palette) {
	for _, c := range colours {
		for k := range tints {
			p = append(p, mix(white, c, float64(k+1)/tints))
		}
	}
	for k := range 18 {
		p = append(p, mix(white, black, float64(k)/17))
	}
	return append(p, color.RGBA{})
}()

const tints = 24

// shade returns an image of the frame's plane. To ask the network less often,
// it fills a small square at once if its four corners agree.
func (r Regions) shade(f frame, pixels int) image.Image {
	const square = 8
	type answer struct{ class, band int32 } // band 0 is not known yet
	stride := pixels + square + 1
	answers, features := make([]answer, stride*stride), make([]float64, 2)
	at := func(x, y int) answer {
		a := &answers[y*stride+x]
		if a.band == 0 {
			features[0] = f.x.low + (f.x.high-f.x.low)*((float64(x)+0.5)/float64(pixels))
			features[1] = f.y.high - (f.y.high-f.y.low)*((float64(y)+0.5)/float64(pixels))
			*a = answer{0, 1}
			if class, score := r.Classify(features); class >= 0 {
				*a = answer{int32(class), int32(max(1, min(bands, 10*score-4)))}
			}
		}
		return *a
	}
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
		img.Pix[i] = uint8(int(a.class)%len(colours)*tints + 2*int(a.band) - 1)
		if a.class != at(x+1, y).class || a.class != at(x, y+1).class {
			img.Pix[i] = border
		}
	}
	return img
}
