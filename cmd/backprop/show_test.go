package main

import (
	"encoding/xml"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/network/model"
)

// shades returns the first tile of a PGM file that show has enlarged, as rows
// of "#" for white, "." for mid-grey and "?" for anything else.
func shades(t *testing.T, path string, height, width int) (tile string) {
	t.Helper()
	pixels := strings.SplitN(contents(t, path), "\n", 4)[3]
	zoom := int(math.Sqrt(float64(len(pixels) / (height + 2) / (width + 2))))
	for i := range height {
		for j := range width {
			shade, ok := map[byte]string{255: "#", 128: "."}[pixels[(i+1)*zoom*(width+2)*zoom+(j+1)*zoom]]
			if !ok {
				shade = "?"
			}
			tile += shade
		}
		tile += " "
	}
	return tile
}

func TestShowDrawsWeightsAndExamples(t *testing.T) {
	inScratch(t, "d.csv", "0,9,9"+strings.Repeat(",0", 22)+",cat\n")
	m := layer(t, []string{"0", "1"}, []float64{-9, 4, 1, 0, 4, 0, 0})
	m.Layout.Height, m.Layout.Width, m.Scale.Unit = 2, 3, []float64{1, 4, 1, 1, 1, 1}
	saveModel(t, m)
	replay(t, `
$ backprop show m.mat -o unit.pgm
unit.pgm shows 1 units of 2×3 pixels.
$ backprop show m.mat -o turned.pgm -transpose
turned.pgm shows 1 units of 3×2 pixels.
$ backprop show d.csv -o example.pgm -y 26
d.csv: the pixels are taken to run column by column; …
example.pgm shows 1 examples of 5×5 pixels.
$ backprop show testdata/format1.mat -o x.png
backprop: testdata/format1.mat: 4 features do not form a picture; …
exit 1
$ backprop show m.mat
backprop: name the picture to write, as in -o picture.svg
exit 2
`)
	got := shades(t, "unit.pgm", 2, 3) + "| " + shades(t, "turned.pgm", 3, 2) + "| " + shades(t, "example.pgm", 5, 5)
	if want := "#.. ##. | ## .# .. | ..... #.... #.... ..... ..... "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// textsIn returns the texts of an SVG file.
func textsIn(t *testing.T, path string) []string {
	t.Helper()
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(contents(t, path)), &svg); err != nil {
		t.Fatal(err)
	}
	return svg.Texts
}

func TestThePicturesPageIsTrue(t *testing.T) {
	transcript := shown(t, "../../docs/pictures.md")
	inScratch(t)
	replay(t, transcript)
}

// The model answers "yes" if the first feature is above 0, and takes a gap in it for 1.
func TestTwoFeaturesAreDrawnAsRegions(t *testing.T) {
	inScratch(t, "d.csv", "u,v,y\n-1,0,no\n2,1,yes\n-3,2,yes\n,3,yes\n")
	m := layer(t, []string{"no", "yes"}, []float64{0, 1, 0})
	m.Layout.Columns, m.Scale.Mean = []model.Column{{Name: "u"}, {Name: "v"}}, []float64{1, 0}
	saveModel(t, m)
	replay(t, `
$ backprop show m.mat d.csv -y y -o r.svg
d.csv: gaps …
r.svg shows the regions of the classes: 1 of 4 examples are wrong.
$ backprop show m.mat d.csv -y y -o c.svg -as confusion
d.csv: gaps …
c.svg shows the confusion matrix: 1 of 4 examples are wrong.
$ backprop show m.mat d.csv -o c.svg -as mistakes
backprop: -as mistakes does not fit a model of 2 features: …
exit 1
$ backprop show m.mat d.csv -o r.png
backprop: -o r.png: the name must end in .svg
exit 2
$ backprop show m.mat -o r.svg -as regions
backprop: -as chooses how to draw a model's answers; give MODEL and DATA
exit 2
`)
	if got := textsIn(t, "r.svg"); !strings.HasSuffix(strings.Join(got, " "), " u v no yes wrong") {
		t.Errorf("the regions have the texts %q", got)
	}
	// Each row's counts and then its label. A count of 0 is left blank.
	if got := strings.Join(textsIn(t, "c.svg")[2:], " "); got != "1 no 1 2 yes no yes predicted label true label" {
		t.Errorf("the heat map has the texts %s", got)
	}
}

// The model's z is the first pixel: g(1) = 0.73, and g(3) = 0.95.
func TestTheSurestMistakeComesFirst(t *testing.T) {
	rest := strings.Repeat(",0", 63)
	inScratch(t, "d.csv", "1"+rest+",cat\n5"+rest+",dog\n-3"+rest+",dog\n", "right.csv", "5"+rest+",dog\n")
	saveModel(t, layer(t, []string{"cat", "dog"}, append([]float64{0, 1}, make([]float64, 63)...)))
	if _, stderr, _ := backprop(t, "show", "m.mat", "d.csv", "-o", "w.svg"); !strings.Contains(stderr, "add -transpose") {
		t.Errorf("want a remark on the order of the pixels, got %q", stderr)
	}
	if got, want := textsIn(t, "w.svg")[2:], []string{"true: dog", "predicted: cat", "0.95, #3", "true: cat", "predicted: dog", "0.73, #1"}; !slices.Equal(got, want) {
		t.Errorf("captions %q, want %q", got, want)
	}
	succeed(t, "show", "m.mat", "right.csv", "-o", "w.svg")
	if got := textsIn(t, "w.svg"); len(got) != 2 || !strings.Contains(got[1], "no mistakes") {
		t.Errorf("with no mistakes, the texts are %q", got)
	}
}

// A picture whose pixels run row by row, with -transpose, is the same as one whose pixels run column by column.
func TestTransposeTurnsTheMistakesAndTheFilm(t *testing.T) {
	inScratch(t, "columns.csv", "1,7"+strings.Repeat(",0", 62)+",cat\n", "rows.csv", "1,0,0,0,0,0,0,0,7"+strings.Repeat(",0", 55)+",cat\n")
	m := layer(t, []string{"cat", "dog"}, append([]float64{0, 1}, make([]float64, 63)...))
	saveModel(t, m)
	succeed(t, "show", "m.mat", "columns.csv", "-o", "columns.svg")
	succeed(t, "show", "m.mat", "rows.csv", "-o", "rows.svg", "-transpose")
	succeed(t, "show", "m.mat", "rows.csv", "-o", "sideways.svg")
	if upright := contents(t, "columns.svg"); contents(t, "rows.svg") != upright || contents(t, "sideways.svg") == upright {
		t.Error("only -transpose should turn the mistakes upright")
	}

	frame := func(inked int, transpose plot.Transpose) *plot.Picture {
		theta := make([]float64, 1+64)
		theta[1+inked] = 1
		r := recorder{job: &training{transpose: transpose}}
		r.addFrame(layer(t, m.Labels, theta), "")
		return r.frames[0]
	}
	if upright := frame(1, false); !reflect.DeepEqual(frame(8, true), upright) || reflect.DeepEqual(frame(8, false), upright) {
		t.Error("only -transpose should turn the film upright")
	}
}

func TestMuchDataMakesASmallPicture(t *testing.T) {
	if testing.Short() {
		t.Skip("draws many examples")
	}
	// The model always answers c0. Class c999 has the most examples.
	var text strings.Builder
	labels, theta := make([]string, 1000), make([][]float64, 1000)
	for k := range labels {
		labels[k], theta[k] = fmt.Sprint("c", k), []float64{-float64(k), 0, 0}
	}
	for i := range 20_000 {
		fmt.Fprintf(&text, "%d.5,%d.5,c%d\n", i%131, i%137, min(i%1100, 999))
	}
	inScratch(t, "d.csv", text.String())
	saveModel(t, layer(t, labels, theta...))
	for view, want := range map[string][]string{"regions": {"and 972 more"}, "confusion": {"c0", "c999", "the other 970"}} {
		succeed(t, "show", "m.mat", "d.csv", "-as", view, "-o", "p.svg")
		for _, text := range append(want, "A 2-1000 network gets 19981 of 20000 examples wrong") {
			if size := len(contents(t, "p.svg")); size > 1e6 || !slices.Contains(textsIn(t, "p.svg"), text) {
				t.Errorf("%s: %d bytes, and want the text %q", view, size, text)
			}
		}
	}
}
