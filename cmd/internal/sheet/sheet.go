// Package sheet saves the grid of tiles that hopfield and kohonen draw, large
// enough to look at.
package sheet

import (
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
)

// Folder is where a picture goes unless the user says otherwise.
const Folder = "out"

const side = 480 // pixels that a small grid is enlarged towards

var formats = map[string]func(io.Writer, *image.Gray) error{".png": grid.WritePNG, ".pgm": grid.WritePGM}

func format(path string) func(io.Writer, *image.Gray) error {
	return formats[strings.ToLower(filepath.Ext(path))]
}

// Prepare reports why Write could not save to path, or that it is one of the
// inputs. It makes Folder if path lies there.
func Prepare(path string, inputs ...string) error {
	if format(path) == nil {
		return cli.Usage("-o " + path + ": the name must end in .png or .pgm")
	}
	if filepath.Dir(path) == Folder {
		if err := os.MkdirAll(Folder, 0o777); err != nil {
			return err
		}
	}
	return cli.CheckOutput(path, inputs...)
}

// Write draws tiles, and saves them to a path that Prepare has accepted.
func Write(path string, tiles matrix.Dense, layout grid.Layout) error {
	small, err := grid.Draw(tiles, layout)
	if err != nil {
		return err
	}
	zoom := max(1, side/max(small.Rect.Dx(), small.Rect.Dy()))
	large := image.NewGray(image.Rectangle{Max: small.Rect.Max.Mul(zoom)})
	for i := range large.Pix {
		large.Pix[i] = small.GrayAt(i%large.Stride/zoom, i/large.Stride/zoom).Y
	}
	return cli.WriteFile(path, func(w io.Writer) error { return format(path)(w, large) })
}
