// Package picture turns a PNG or JPEG of one digit into the features that a
// network trained on the built-in digits expects.
//
// Such a network has only seen bright strokes of one size and weight, in the
// middle of a black square. So this package tells the ink from the paper
// (paper.go), picks out the digit (components.go), and redraws it as MNIST's
// makers did theirs (normalise.go).
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // for image.Decode
	_ "image/png"
	"io"
	"math"
	"slices"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network/digits"
)

const (
	workSide  = 192 // a picture is reduced to at most this many pixels a side
	leastSide = 5   // anything of fewer pixels a side is a speck
)

const pngSignature = "\x89PNG\r\n\x1a\n"

var errBlank = errors.New("the picture looks blank; draw one figure that stands out from its background, with a margin around it")

// Is reports whether a file that starts with head is a PNG or a JPEG.
// It needs the first 8 bytes.
func Is(head []byte) bool {
	return bytes.HasPrefix(head, []byte(pngSignature)) || bytes.HasPrefix(head, []byte("\xff\xd8\xff"))
}

// Digit returns the 400 features of the digit in a PNG or JPEG file, which it
// reads from the start. Its errors do not name the file.
func Digit(r io.ReadSeeker) ([]float64, error) {
	img, turn, err := decode(r)
	if err != nil {
		return nil, err
	}
	ink, err := find(img, img.Bounds())
	if err != nil {
		return nil, err
	}
	return digits.Shrink(normalise(upright(ink, turn))), nil
}

// Pattern is like Digit, but for a picture of anything. It squeezes all of it
// into 20×20 pixels, and makes each 1 for ink or 0 for paper.
func Pattern(r io.ReadSeeker) ([]float64, error) {
	img, turn, err := decode(r)
	if err != nil {
		return nil, err
	}
	grey, _ := reduce(img, img.Bounds())
	small := resample(upright(grey, turn), func(masses []float64) matrix.Dense {
		return cover(digits.Side, len(masses), 0, digits.Side/float64(len(masses)))
	})
	shades := small.T().Flat() // column by column

	// The ink is the shade furthest from the mean.
	mean, ink := sum(shades)/digits.Features, slices.Min(shades)
	if lightest := slices.Max(shades); lightest-mean > mean-ink {
		ink = lightest
	}
	if math.Abs(ink-mean) < faintest/4 {
		return nil, errBlank
	}
	pattern := make([]float64, digits.Features)
	for i, shade := range shades {
		if (shade-mean)/(ink-mean) > 0.25 {
			pattern[i] = 1
		}
	}
	return pattern, nil
}

// decode returns the picture in a file, and its EXIF orientation.
func decode(r io.ReadSeeker) (img image.Image, turn int, err error) {
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return nil, 0, err
	}
	config, format, err := image.DecodeConfig(r)
	if err != nil {
		return nil, 0, explain(err)
	}
	switch pixels := int64(config.Width) * int64(config.Height); {
	case pixels == 0:
		return nil, 0, errBlank
	case pixels > grid.MaxPixels:
		return nil, 0, fmt.Errorf("a picture of %d×%d pixels is over the limit of %d; crop it or scale it down", config.Width, config.Height, grid.MaxPixels)
	}
	r.Seek(0, io.SeekStart)
	if img, _, err = image.Decode(r); err != nil {
		return nil, 0, explain(err)
	}
	r.Seek(0, io.SeekStart)
	return img, orientation(r, format), nil
}

func explain(err error) error {
	if errors.Is(err, image.ErrFormat) {
		return errors.New("not a PNG or JPEG picture; save it as one")
	}
	return fmt.Errorf("the picture is cut short, damaged or of a rare kind (%w); save it again as PNG", err)
}

// find returns the ink of the digit within view, cropped to the digit.
func find(img image.Image, view image.Rectangle) (matrix.Dense, error) {
	grey, cell := reduce(img, view)
	ink, box := separate(grey)
	if longer(box)*cell < leastSide {
		return matrix.Dense{}, errBlank
	}
	if cell > 1 && longer(box) < workSide/6 {
		// The reduction has blurred so small a digit, so start again from the part around it.
		around := box.Inset(-1 - longer(box)/2)
		around = image.Rectangle{around.Min.Mul(cell), around.Max.Mul(cell)}
		return find(img, around.Add(view.Min).Intersect(view))
	}
	return ink.RowRange(box.Min.Y, box.Max.Y).ColRange(box.Min.X, box.Max.X).Clone(), nil
}

// reduce averages view over squares of cell×cell pixels. It returns one channel,
// from 0 to 1: whichever of red, green, blue and opacity has the sharpest edges.
// So it finds ink of any colour, on paper of any other or on a clear background.
func reduce(img image.Image, view image.Rectangle) (grey matrix.Dense, cell int) {
	cell = (longer(view) + workSide - 1) / workSide
	rows, cols := (view.Dy()+cell-1)/cell, (view.Dx()+cell-1)/cell
	var channels [4]matrix.Dense
	for c := range channels {
		channels[c] = matrix.New(rows, cols)
	}
	pixels := image.NewRGBA(image.Rect(0, 0, view.Dx(), min(cell, view.Dy())))
	for i := range rows {
		strip := image.Rect(0, 0, view.Dx(), min(cell, view.Dy()-i*cell))
		draw.Draw(pixels, strip, img, view.Min.Add(image.Pt(0, i*cell)), draw.Src)
		for j := range cols {
			for c, v := range meanColour(pixels, image.Rect(j*cell, 0, (j+1)*cell, cell).Intersect(strip)) {
				channels[c].Set(i, j, v)
			}
		}
	}
	best, most := channels[0], 0.0
	for _, channel := range channels {
		if _, energy := edges(channel); energy > most {
			best, most = channel, energy
		}
	}
	return best, cell
}

func meanColour(img *image.RGBA, box image.Rectangle) [4]float64 {
	var r, g, b, a uint64
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for p := img.Pix[img.PixOffset(box.Min.X, y):][:4*box.Dx()]; len(p) >= 4; p = p[4:] {
			r, g, b, a = r+uint64(p[0]), g+uint64(p[1]), b+uint64(p[2]), a+uint64(p[3])
		}
	}
	full := 255 * float64(box.Dx()*box.Dy())
	return [4]float64{float64(r) / full, float64(g) / full, float64(b) / full, float64(a) / full}
}
