package plot

import "math"

// A Chart is up to three lines over two axes.
type Chart struct {
	Title, Note string
	X, Y        Axis
	Series      []Series
	Mark        string  // if set, names a vertical line
	MarkAt      float64 // where that line crosses the X axis
}

// A Series is one line. If it has a name, it appears in the legend. A point
// that is not finite, or not positive on a Log axis, is left out.
type Series struct {
	Name   string
	Points []Point
}

// Picture draws the chart.
func (c Chart) Picture() *Picture {
	var all []Point
	for _, series := range c.Series {
		all = append(all, series.Points...)
	}
	p, f := newPicture(c.Title, c.Note), newFrame(c.X, c.Y, all, 640, 380)
	for _, v := range f.y.ticks {
		p.add(line(faint, 1, Point{f.x.from, f.y.at(v)}, Point{f.x.to, f.y.at(v)}))
	}
	f.draw(p)

	// The legend is a row under the frame, where it hides nothing.
	key := Point{f.x.from, f.y.from + 72}
	addLine := func(name string, s stroke) {
		if p.add(s); name != "" {
			p.add(stroke{s.colour, 2, s.dashes, []Point{key, {key.X + 36, key.Y}}}, label{at: Point{key.X + 44, key.Y}, text: name})
			key.X += 64 + textWidth(name, textSize)
		}
	}
	dashes := []string{"none", "8 6", "1 5"} // they tell the lines apart without colour
	for k, series := range c.Series {
		path := f.path(series.Points)
		if len(path) <= 12 { // few enough for a dot each
			for _, at := range path {
				p.add(line(colours[k], 8, at))
			}
		}
		addLine(series.Name, stroke{colours[k], 2.5, dashes[k], path})
	}
	if x := f.x.at(c.MarkAt); c.Mark != "" {
		addLine(c.Mark, stroke{black, 1.5, "1 4", []Point{{x, f.y.from}, {x, f.y.to}}})
	}
	return p
}

// path places points on the page. To keep the file small, it skips any that lie within a pixel of the last.
func (f frame) path(points []Point) (path []Point) {
	var last Point
	for _, point := range points {
		if at := f.at(point); f.shows(point) && math.Hypot(at.X-last.X, at.Y-last.Y) >= 1 {
			path, last = append(path, at), at
		}
	}
	return path
}
