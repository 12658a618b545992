package plot

// A Chart is some lines over two axes.
type Chart struct {
	Title, Note string
	X, Y        Axis
	Series      []Series
	Mark        string  // if set, names an upright line
	MarkAt      float64 // where that line crosses the X axis
}

// A Series is one line. If it has a name, it appears in the legend. A point
// that is not finite, or not positive on a Log axis, is left out.
type Series struct {
	Name   string
	Points []Point
}

// Lines differ in their dashes as well as in colour, for print.
var dashes = []string{"", "8 6", "1 5"} // one for each series that a chart may have

// Picture draws the chart.
func (c Chart) Picture() *Picture {
	var all []Point
	for _, series := range c.Series {
		all = append(all, series.Points...)
	}
	f := newFrame(c.X, c.Y, all, heading+20, 680, 380)
	p := newPicture(f.Max.X+2*margin, f.Max.Y+footing, c.Title, c.Note)
	for _, v := range f.y.ticks {
		p.add(line(faint, 1, Point{f.x.from, f.y.at(v)}, Point{f.x.to, f.y.at(v)}))
	}
	f.draw(p)

	// The legend is a row above the frame, where it hides nothing.
	key := Point{f.x.from, f.y.to - 16}
	add := func(name string, s stroke) {
		if name != "" {
			s.paths = append(s.paths, []Point{key, {key.X + 36, key.Y}})
			p.add(label{at: Point{key.X + 44, key.Y}, text: name, size: textSize, colour: black})
			key.X += 64 + textWidth(name, textSize)
		}
		p.add(s)
	}
	for k, series := range c.Series {
		var path []Point
		for _, point := range series.Points {
			// A long line needs no more points than it has pixels.
			if at := f.at(point); f.shows(point) && (path == nil || !near(at, path[len(path)-1])) {
				path = append(path, at)
			}
		}
		for _, at := range path {
			if len(path) <= 12 {
				p.add(line(colours[k], 8, at))
			}
		}
		add(series.Name, stroke{colours[k], 2.5, dashes[k], [][]Point{path}})
	}
	if x := f.x.at(c.MarkAt); c.Mark != "" {
		add(c.Mark, stroke{black, 1.5, "1 4", [][]Point{{{x, f.y.from}, {x, f.y.to}}}})
	}
	return p
}

func near(a, b Point) bool { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) < 1 }
