package plot

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strconv"
)

// An Axis has a label. It may be logarithmic, or have ticks only at whole numbers.
type Axis struct {
	Label      string
	Log, Whole bool
}

// shows reports whether v has a place on the axis. NaN and infinity have none.
func (a Axis) shows(v float64) bool { return math.Abs(v) < 1e305 && (v > 1e-305 || !a.Log) }

// A ruler is an axis that has been fitted to some values.
type ruler struct {
	Axis
	log       bool    // whether it really is logarithmic
	low, high float64 // the values at its ends, or their logarithms
	from, to  float64 // its ends on the page
	ticks     []float64
	digits    int // enough to tell the ticks apart
}

// fit returns a ruler that reaches a little beyond the values, with ticks at round numbers.
//
// If the values of a Log axis lie within a factor of 8, the ruler is linear and
// starts at 0. So a cost that has hardly fallen looks flat.
func (a Axis) fit(values []float64) ruler {
	r := ruler{Axis: a}
	if len(values) == 0 {
		return r
	}
	low, high := slices.Min(values), slices.Max(values)
	switch {
	case a.Log && high > 8*low:
		low, high, r.log, r.Label = math.Log10(low), math.Log10(high), true, a.Label+" (log scale)"
	case a.Log:
		low = 0
	case high-low <= 1e-12*math.Abs(high)+1e-305: // a constant lies in the middle
		half := cmp.Or(math.Abs(high)/2, 1) + 1e-305
		low, high = low-half, high+half
	}
	r.low, r.high = low-(high-low)/25, high+(high-low)/25

	step := roundUp((high - low) / 8)
	if a.Whole || r.log {
		step = max(step, 1)
	}
	r.digits = max(6, 1+exponent(max(-low, high))-exponent(step))
	for k := int64(math.Floor(r.low / step)); float64(k)*step <= r.high; k++ {
		tick := float64(k) * step
		if r.log {
			tick = math.Pow10(int(tick))
		}
		r.ticks = append(r.ticks, tick)
		if r.log && high-low <= 2.5 { // the powers of ten are too few
			r.ticks = append(r.ticks, 2*tick, 5*tick)
		}
	}
	r.ticks = slices.DeleteFunc(r.ticks, func(v float64) bool { return r.fraction(v) < 0 || r.fraction(v) > 1 })
	return r
}

// exponent returns the n for which 10ⁿ ≤ v < 10ⁿ⁺¹.
func exponent(v float64) int { return int(math.Floor(math.Log10(v) + 1e-9)) }

// roundUp returns the first of …, 0.5, 1, 2, 5, 10, … that is at least v.
func roundUp(v float64) float64 {
	power := math.Pow10(exponent(v))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= v {
			return factor * power
		}
	}
	return 10 * power
}

// fraction returns how far along the ruler v lies, from 0 to 1.
func (r ruler) fraction(v float64) float64 {
	if r.log {
		v = math.Log10(v)
	}
	return (v - r.low) / (r.high - r.low)
}

func (r ruler) at(v float64) float64  { return r.from + r.fraction(v)*(r.to-r.from) }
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
func newFrame(x, y Axis, points []Point, width, height int) frame {
	var xs, ys []float64
	for _, p := range points {
		if x.shows(p.X) && y.shows(p.Y) {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	f := frame{x: x.fit(xs), y: y.fit(ys)}
	left := margin + 32 + int(f.y.widest())
	f.Rectangle = image.Rect(left, heading, left+width, heading+height)
	f.x.from, f.x.to, f.y.from, f.y.to = float64(f.Min.X), float64(f.Max.X), float64(f.Max.Y), float64(f.Min.Y)
	return f
}

func (f frame) shows(p Point) bool { return f.x.shows(p.X) && f.y.shows(p.Y) }
func (f frame) at(p Point) Point   { return Point{f.x.at(p.X), f.y.at(p.Y)} }

// draw adds the border, the ticks and the labels.
func (f frame) draw(p *Picture) {
	left, right, bottom, top := f.x.from, f.x.to, f.y.from, f.y.to
	p.add(line(grey, 1, Point{left, top}, Point{left, bottom}, Point{right, bottom}, Point{right, top}, Point{left, top}))
	free := 0.0 // a number to the left of this would overlap the one before
	for _, v := range f.x.ticks {
		x := f.x.at(v)
		p.add(line(grey, 1, Point{x, bottom}, Point{x, bottom + 5}))
		if x >= free {
			p.add(label{at: Point{x, bottom + 17}, text: f.x.text(v), anchor: middle})
			free = x + f.x.widest() + 8
		}
	}
	for _, v := range f.y.ticks {
		y := f.y.at(v)
		p.add(line(grey, 1, Point{left - 5, y}, Point{left, y}), label{at: Point{left - 9, y}, text: f.y.text(v), anchor: end})
	}
	p.nameAxes(f.Rectangle, f.x.Label, f.y.Label, 0)
}

// nameAxes writes x under the rectangle r, lower than usual by drop, and y at the left of the page.
func (p *Picture) nameAxes(r image.Rectangle, x, y string, drop float64) {
	centre := r.Min.Add(r.Max).Div(2)
	p.add(label{at: Point{float64(centre.X), float64(r.Max.Y) + 42 + drop}, text: shorten(x, float64(r.Dx())), fallback: "feature 1", anchor: middle},
		label{at: Point{margin + 4, float64(centre.Y)}, text: shorten(y, float64(r.Dy())), fallback: "feature 2", anchor: middle, angle: -90})
}
