// Package plot draws line charts as SVG.
package plot

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// A Chart is some lines over two axes.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// An Axis has a label, and may be logarithmic.
type Axis struct {
	Label string
	Log   bool
}

// A Series is one line. If it has a name, it appears in the legend.
type Series struct {
	Name   string
	Points []Point
}

// A Point that is not finite, or not positive on a Log axis, is left out.
type Point struct{ X, Y float64 }

// The size of the picture, and the edges of the frame within it.
const (
	width, height = 640, 400
	left, right   = 80, 612
	top, bottom   = 40, 344
)

// Lines differ in dashes as well as in colour, for readers who see no colour.
var styles = []string{
	`stroke="#0072b2"`,
	`stroke="#d55e00" stroke-dasharray="8 4"`,
	`stroke="#009e73" stroke-dasharray="2 3"`,
	`stroke="#cc79a7" stroke-dasharray="8 3 2 3"`,
}

// Write writes the chart as an SVG file.
func (c Chart) Write(w io.Writer) error {
	var xs, ys []float64
	lines := make([][]Point, len(c.Series))
	for k, series := range c.Series {
		for _, p := range series.Points {
			if c.X.shows(p.X) && c.Y.shows(p.Y) {
				lines[k], xs, ys = append(lines[k], p), append(xs, p.X), append(ys, p.Y)
			}
		}
	}
	x, y := c.X.fit(xs, left, right), c.Y.fit(ys, bottom, top)

	var svg drawing
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13">`+"\n", width, height)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	const faint = `stroke="#ddd"`
	for _, v := range x.ticks {
		svg.line(faint, Point{x.at(v), top}, Point{x.at(v), bottom})
		svg.text(x.at(v), bottom+18, `text-anchor="middle"`, tickLabel(v))
	}
	for _, v := range y.ticks {
		svg.line(faint, Point{left, y.at(v)}, Point{right, y.at(v)})
		svg.text(left-8, y.at(v)+4, `text-anchor="end"`, tickLabel(v))
	}
	svg.line(`stroke="#444"`, Point{left, top}, Point{left, bottom}, Point{right, bottom})
	svg.text((left+right)/2, top-16, `text-anchor="middle" font-size="15"`, c.Title)
	svg.text((left+right)/2, bottom+42, `text-anchor="middle"`, c.X.Label)
	svg.text(-(top+bottom)/2, 20, `text-anchor="middle" transform="rotate(-90)"`, c.Y.Label)

	for k, line := range lines {
		for i, p := range line {
			line[i] = Point{x.at(p.X), y.at(p.Y)}
		}
		style := styles[k%len(styles)] + ` stroke-width="2"`
		if len(line) == 1 { // a dot
			line, style = append(line, line[0]), style+` stroke-linecap="round"`
		}
		svg.line(style, line...)
		if name, row := c.Series[k].Name, float64(top+18+20*k); name != "" {
			svg.line(style, Point{right - 40, row}, Point{right - 8, row})
			svg.text(right-48, row+4, `text-anchor="end"`, name)
		}
	}
	svg.WriteString("</svg>\n")
	_, err := io.WriteString(w, svg.String())
	return err
}

func (a Axis) shows(v float64) bool { return math.Abs(v) < 1e200 && (v > 1e-200 || !a.Log) }

func tickLabel(v float64) string { return fmt.Sprintf("%.6g", v) }

type drawing struct{ strings.Builder }

func (d *drawing) line(style string, points ...Point) {
	fmt.Fprintf(d, `<polyline fill="none" %s points="`, style)
	for _, p := range points {
		fmt.Fprintf(d, "%.1f,%.1f ", p.X, p.Y)
	}
	d.WriteString("\"/>\n")
}

func (d *drawing) text(x, y float64, style, text string) {
	fmt.Fprintf(d, `<text x="%.1f" y="%.1f" %s>`, x, y, style)
	xml.EscapeText(d, []byte(cli.Safe(text)))
	d.WriteString("</text>\n")
}
