// Package sheet saves a grid of tiles as a picture, large enough to look at.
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

// A Sheet is a picture file that a command will write when its work is done.
type Sheet struct {
	output *cli.Output
	encode func(io.Writer, *image.Gray) error
}

// New is cli.NewOutput for a picture, whose format follows from the ending of
// path. It makes Folder if path lies there.
func New(path string, others ...string) (s Sheet, err error) {
	var kind cli.Kind
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		kind, s.encode = cli.Starting("a PNG picture", "\x89PNG\r\n\x1a\n"), grid.WritePNG
	case ".pgm":
		kind, s.encode = cli.Starting("a PGM picture", "P5"), grid.WritePGM
	default:
		return s, cli.Usage("-o " + path + ": the name must end in .png or .pgm")
	}
	if filepath.Dir(path) == Folder {
		if err := os.MkdirAll(Folder, 0o777); err != nil {
			return s, err
		}
	}
	s.output, err = cli.NewOutput(path, kind, others...)
	return s, err
}

// Write draws tiles, and saves the picture.
func (s Sheet) Write(tiles matrix.Dense, layout grid.Layout) error {
	small, err := grid.Draw(tiles, layout)
	if err != nil {
		return err
	}
	zoom := max(1, side/max(small.Rect.Dx(), small.Rect.Dy()))
	large := image.NewGray(image.Rectangle{Max: small.Rect.Max.Mul(zoom)})
	for i := range large.Pix {
		large.Pix[i] = small.GrayAt(i%large.Stride/zoom, i/large.Stride/zoom).Y
	}
	return s.output.Write(func(w io.Writer) error { return s.encode(w, large) })
}
