package plot

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strconv"
)

// An Axis has a label. It may be logarithmic, or count in whole numbers.
type Axis struct {
	Label      string
	Log, Whole bool
}

// shows reports whether v has a place on the axis. NaN and infinity have none.
func (a Axis) shows(v float64) bool { return math.Abs(v) < 1e305 && (v > 1e-305 || !a.Log) }

// A ruler places values on the page.
type ruler struct {
	Axis
	log       bool    // not for a narrow range, which has too few round numbers
	low, high float64 // the values at the ends, or their logarithms
	from, to  float64 // the ends, in pixels
	ticks     []float64
	digits    int // that tell the ticks apart
}

// fit returns a ruler that has room to spare around the values, and round ticks.
func (a Axis) fit(values []float64) ruler {
	if len(values) == 0 {
		return ruler{Axis: a}
	}
	low, high := slices.Min(values), slices.Max(values)
	if high-low <= 1e-12*math.Abs(high)+1e-305 { // a constant lies in the middle
		half := cmp.Or(math.Abs(high)/2, 1) + 1e-305
		low, high = low-half, high+half
	}
	r := ruler{Axis: a, log: a.Log && low > 0 && high > 8*low, digits: 6}
	if r.log {
		low, high, r.Label = math.Log10(low), math.Log10(high), a.Label+" (log scale)"
	}
	r.low, r.high = low-(high-low)/25, high+(high-low)/25

	const mostSteps = 8
	if r.log { // 1, 2, 5, 10, …, or powers of ten over a wide range
		stride := 1
		if high-low > 2.5 {
			stride = 3 * int(math.Ceil((high-low)/mostSteps))
		}
		for n := stride * int(math.Floor(3*r.low/float64(stride))); math.Log10(round(n)) <= r.high; n += stride {
			if math.Log10(round(n)) >= r.low {
				r.ticks = append(r.ticks, round(n))
			}
		}
		return r
	}
	least := (high - low) / mostSteps
	if a.Whole {
		least = max(least, 1)
	}
	step := 0.0
	for n := 3 * decade(least); step < least; n++ {
		step = round(n)
	}
	for k := int64(math.Ceil(r.low / step)); float64(k)*step <= r.high; k++ {
		r.ticks = append(r.ticks, float64(k)*step)
	}
	r.digits = max(r.digits, 1+decade(max(-low, high))-decade(step))
	return r
}

func decade(v float64) int { return int(math.Floor(math.Log10(v) + 1e-9)) }

// round returns member n of …, 0.5, 1, 2, 5, 10, …, where member 0 is 1.
func round(n int) float64 {
	place := (n%3 + 3) % 3
	return [3]float64{1, 2, 5}[place] * math.Pow10((n-place)/3)
}

func (r ruler) at(v float64) float64 {
	if r.log {
		v = math.Log10(v)
	}
	return r.from + (v-r.low)/(r.high-r.low)*(r.to-r.from)
}

func (r ruler) text(v float64) string { return strconv.FormatFloat(v, 'g', r.digits, 64) }

// widest returns the width of the longest number on the ruler.
func (r ruler) widest() (width float64) {
	for _, v := range r.ticks {
		width = max(width, textWidth(r.text(v), textSize))
	}
	return width
}

// A frame is the rectangle between two axes.
type frame struct {
	image.Rectangle
	x, y ruler
}

// newFrame returns a frame that holds the points. It leaves room on its left for the numbers.
func newFrame(x, y Axis, points []Point, top, width, height int) frame {
	var xs, ys []float64
	for _, p := range points {
		if x.shows(p.X) && y.shows(p.Y) {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	f := frame{x: x.fit(xs), y: y.fit(ys)}
	left := margin + 32 + int(f.y.widest())
	f.Rectangle = image.Rect(left, top, left+width, top+height)
	f.x.from, f.x.to, f.y.from, f.y.to = float64(left), float64(left+width), float64(top+height), float64(top)
	return f
}

// footing is the height of the numbers and the label under a frame.
const footing = 64

func (f frame) shows(p Point) bool { return f.x.shows(p.X) && f.y.shows(p.Y) }
func (f frame) at(p Point) Point   { return Point{f.x.at(p.X), f.y.at(p.Y)} }

// draw adds the border, the ticks and the labels.
func (f frame) draw(p *Picture) {
	left, right, bottom, top := f.x.from, f.x.to, f.y.from, f.y.to
	p.add(line(grey, 1, Point{left, top}, Point{left, bottom}, Point{right, bottom}, Point{right, top}, Point{left, top}))
	free := 0.0 // long numbers would run into each other
	for _, v := range f.x.ticks {
		x := f.x.at(v)
		p.add(line(grey, 1, Point{x, bottom}, Point{x, bottom + 5}))
		if x >= free {
			p.add(label{at: Point{x, bottom + 17}, text: f.x.text(v), size: textSize, colour: black, anchor: middle})
			free = x + f.x.widest() + 8
		}
	}
	for _, v := range f.y.ticks {
		y := f.y.at(v)
		p.add(line(grey, 1, Point{left - 5, y}, Point{left, y}), label{at: Point{left - 9, y}, text: f.y.text(v), size: textSize, colour: black, anchor: end})
	}
	const size = textSize + 1
	p.add(label{Point{(left + right) / 2, bottom + 42}, shorten(f.x.Label, size, right-left), "feature 1", size, black, middle, 0},
		label{Point{margin + 4, (top + bottom) / 2}, shorten(f.y.Label, size, bottom-top), "feature 2", size, black, middle, -90})
}
