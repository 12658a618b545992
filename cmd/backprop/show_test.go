package main

import (
	"math"
	"strings"
	"testing"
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
backprop: name the picture to write, as in -o units.png
exit 2
`)
	got := shades(t, "unit.pgm", 2, 3) + "| " + shades(t, "turned.pgm", 3, 2) + "| " + shades(t, "example.pgm", 5, 5)
	if want := "#.. ##. | ## .# .. | ..... #.... #.... ..... ..... "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
