package grid_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
)

func Example() {
	// One tile, 3 high and 2 wide, given column by column: the letter L.
	tiles := matrix.FromRows([]float64{1, 1, 1, 0, 0, 1})
	picture, _ := grid.Draw(tiles, grid.Layout{Height: 3, Width: 2})
	for y := range picture.Rect.Dy() {
		fmt.Printf("%3d\n", picture.Pix[y*picture.Stride:][:picture.Rect.Dx()])
	}
	// Output:
	// [  0   0   0   0]
	// [  0 255 128   0]
	// [  0 255 128   0]
	// [  0 255 255   0]
	// [  0   0   0   0]
}

func TestPGMAndPNGHoldTheExpectedPixels(t *testing.T) {
	tiles := matrix.FromRows(
		[]float64{2, 1},   // each tile has its own scale
		[]float64{0, 0},   // blank
		[]float64{-10, 5}, // the largest size is negative
	)
	cases := []struct {
		name   string
		tiles  matrix.Dense
		layout grid.Layout
		want   [][]byte
	}{
		{"a last row that is not full", tiles, grid.Layout{Height: 1, Width: 2}, [][]byte{
			{0, 0, 0, 0, 0, 0, 0},
			{0, 255, 191, 0, 128, 128, 0},
			{0, 0, 0, 0, 0, 0, 0},
			{0, 0, 191, 0, 0, 0, 0},
			{0, 0, 0, 0, 0, 0, 0},
		}},
		{"three columns of tall tiles", tiles, grid.Layout{Height: 2, Width: 1, Columns: 3}, [][]byte{
			{0, 0, 0, 0, 0, 0, 0},
			{0, 255, 0, 128, 0, 0, 0},
			{0, 191, 0, 128, 0, 191, 0},
			{0, 0, 0, 0, 0, 0, 0},
		}},
		{"no tiles", matrix.New(0, 1), grid.Layout{Height: 1, Width: 1}, [][]byte{{0, 0, 0}}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			picture, err := grid.Draw(c.tiles, c.layout)
			if err != nil {
				t.Fatal(err)
			}
			width, height, pixels := len(c.want[0]), len(c.want), bytes.Join(c.want, nil)

			var file bytes.Buffer
			want := fmt.Sprintf("P5\n%d %d\n255\n%s", width, height, pixels)
			if err := grid.WritePGM(&file, picture); err != nil || file.String() != want {
				t.Errorf("PGM is %q (%v), want %q", &file, err, want)
			}

			file.Reset()
			if err := grid.WritePNG(&file, picture); err != nil {
				t.Fatal(err)
			}
			decoded, err := png.Decode(&file)
			if grey, ok := decoded.(*image.Gray); !ok || grey.Stride != width || !bytes.Equal(grey.Pix, pixels) {
				t.Errorf("PNG is %v (%v), want %v", decoded, err, c.want)
			}
		})
	}
}

func TestWhatCannotBeDrawnIsAnError(t *testing.T) {
	cases := []struct {
		tile   []float64
		layout grid.Layout
		want   string
	}{
		{[]float64{1, 2, 3}, grid.Layout{Height: 2, Width: 1}, "3 values do not form a picture of 2×1"},
		{[]float64{1}, grid.Layout{}, "do not form a picture"},
		{[]float64{1, math.NaN()}, grid.Layout{Height: 2, Width: 1}, "NaN or Inf"},
		{[]float64{math.Inf(-1), 1}, grid.Layout{Height: 2, Width: 1}, "NaN or Inf"},
		{[]float64{1}, grid.Layout{Height: 1, Width: 1, Columns: 1 << 30}, "over the limit"},
	}
	for _, c := range cases {
		if _, err := grid.Draw(matrix.FromRows(c.tile), c.layout); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got error %v, want %q", c.tile, err, c.want)
		}
	}
}
