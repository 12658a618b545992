package plot

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

type picture struct {
	Texts []string `xml:"text"`
	Lines []struct {
		Width  string `xml:"stroke-width,attr"`
		Points string `xml:"points,attr"`
	} `xml:"polyline"`
}

// draw returns the texts of a chart, and the points of its thick lines.
func draw(t *testing.T, c Chart) (texts, lines []string) {
	t.Helper()
	var svg strings.Builder
	var p picture
	if err := c.Write(&svg); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(svg.String()), &p); err != nil || strings.Contains(svg.String(), "NaN") || strings.Contains(svg.String(), "Inf") {
		t.Fatalf("%v in\n%s", err, svg.String())
	}
	for _, line := range p.Lines {
		if line.Width != "" {
			lines = append(lines, strings.TrimSpace(line.Points))
		}
	}
	return p.Texts, lines
}

func TestPointsLieWhereTheAxesSay(t *testing.T) {
	points := []Point{{0, 100}, {1, math.NaN()}, {2, 10}, {3, 0}, {4, 1}}
	texts, lines := draw(t, Chart{"<b>&\x1b", Axis{Label: "step"}, Axis{"cost", true}, []Series{{"</text>", points}}})
	// The frame runs from 80 to 612, and from 40 down to 344.
	if want := "80.0,40.0 346.0,192.0 612.0,344.0"; lines[0] != want {
		t.Errorf("line %s, want %s", lines[0], want)
	}
	if want := strings.Fields(`0 0.5 1 1.5 2 2.5 3 3.5 4  1 2 5 10 20 50 100  <b>&\x1b step cost </text>`); !slices.Equal(texts, want) {
		t.Errorf("texts %q, want %q", texts, want)
	}
}

func TestAnyValuesStayInsideTheFrame(t *testing.T) {
	for _, values := range [][]float64{{}, {0}, {3}, {-5, -5}, {0.693, 0.6931}, {1, 1 + 1e-15}, {0.3, 1.1}, {1e-9, 7}, {1e-150, 1e150}, {-1e9, 1e-9}} {
		for _, log := range []bool{false, true} {
			var points []Point
			for _, v := range values {
				points = append(points, Point{v, v})
			}
			texts, lines := draw(t, Chart{Y: Axis{Log: log}, Series: []Series{{Points: points}}})
			for _, pair := range strings.Fields(lines[0]) {
				var p Point
				if fmt.Sscanf(pair, "%f,%f", &p.X, &p.Y); !(left <= p.X && p.X <= right && top <= p.Y && p.Y <= bottom) || len(texts) > 30 {
					t.Errorf("%v, log %v: point %s among ticks %q", values, log, pair, texts)
				}
			}
		}
	}
}
