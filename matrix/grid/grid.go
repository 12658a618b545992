// Package grid draws the rows of a matrix as a grid of small grey pictures.
//
// An example's features are its pixels, and a hidden unit has one weight for
// each pixel, so both can be looked at. A unit's picture shows what it responds
// to: ink on the light parts raises its activation, and ink on the dark parts
// lowers it.
package grid

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"math"

	"github.com/backprop-go/backprop/matrix"
)

// MaxPixels is the most pixels that a picture may have.
const MaxPixels = 1 << 26

// Layout is the shape of a grid.
type Layout struct {
	Height, Width int // of one tile, in pixels
	Columns       int // tiles side by side; 0 makes the grid about square
}

// Draw returns a picture with one tile for each row of tiles, in reading
// order, between black lines. A row holds its tile's pixels column by column,
// as MATLAB stores them. Each tile has its own scale: 0 is mid-grey, and the
// value furthest from 0 is white if positive and black if negative.
func Draw(tiles matrix.Dense, layout Layout) (*image.Gray, error) {
	h, w, columns := layout.Height, layout.Width, layout.Columns
	if h < 1 || w < 1 || tiles.Cols()/h != w || tiles.Cols()%h != 0 {
		return nil, fmt.Errorf("%d values do not form a picture of %d×%d pixels", tiles.Cols(), h, w)
	}
	if columns <= 0 {
		columns = max(1, int(math.Ceil(math.Sqrt(float64(tiles.Rows())))))
	}
	width := 1 + float64(columns)*float64(w+1)
	height := 1 + math.Ceil(float64(tiles.Rows())/float64(columns))*float64(h+1)
	if width*height > MaxPixels {
		return nil, fmt.Errorf("a picture of %.0f×%.0f pixels is over the limit of %d; draw fewer tiles", height, width, MaxPixels)
	}

	picture := image.NewGray(image.Rect(0, 0, int(width), int(height)))
	for t := range tiles.Rows() {
		largest := 0.0
		for _, v := range tiles.Row(t) {
			largest = max(largest, math.Abs(v))
		}
		if !matrix.Finite(largest) {
			return nil, fmt.Errorf("tile %d holds NaN or Inf, which has no shade", t+1)
		}
		if largest == 0 {
			largest = 1
		}
		left, top := 1+t%columns*(w+1), 1+t/columns*(h+1)
		for i, v := range tiles.Row(t) {
			picture.Pix[picture.PixOffset(left+i/h, top+i%h)] = uint8(math.Round(127.5 * (1 + v/largest)))
		}
	}
	return picture, nil
}

// WritePGM writes a picture as a binary PGM: a text header, then a byte a pixel.
func WritePGM(w io.Writer, picture *image.Gray) error {
	r := picture.Rect
	_, err := fmt.Fprintf(w, "P5\n%d %d\n255\n", r.Dx(), r.Dy())
	for y := r.Min.Y; y < r.Max.Y && err == nil; y++ {
		_, err = w.Write(picture.Pix[picture.PixOffset(r.Min.X, y):][:r.Dx()])
	}
	return err
}

// WritePNG writes a picture as an 8-bit grey PNG.
func WritePNG(w io.Writer, picture *image.Gray) error { return png.Encode(w, picture) }
