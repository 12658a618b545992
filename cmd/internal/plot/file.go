package plot

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
)

// Folder is where a picture goes unless the user says otherwise.
const Folder = "out"

// The endings that a File may have.
var (
	SVG   = []string{".svg"}
	GIF   = []string{".gif"}
	Still = []string{".png", ".pgm", ".svg"}
)

var kinds = map[string]cli.Kind{
	".png": cli.Starting("a PNG picture", "\x89PNG\r\n\x1a\n"),
	".pgm": cli.Starting("a PGM picture", "P5"),
	".svg": cli.Starting("an SVG picture", "<svg"),
	".gif": cli.Starting("a GIF picture", "GIF8"),
}

// A File is a picture file that a command will write when its work is done.
type File struct {
	output *cli.Output
	ending string
}

// NewFile is cli.NewOutput for the picture that a flag names. The format follows
// from the ending of path. It makes Folder if path lies there.
func NewFile(flag, path string, endings []string, others ...string) (*File, error) {
	ending := strings.ToLower(filepath.Ext(path))
	if !slices.Contains(endings, ending) {
		return nil, cli.Usage(fmt.Sprintf("%s %s: the name must end in %s", flag, path, strings.Join(endings, " or ")))
	}
	if filepath.Dir(path) == Folder {
		if err := os.MkdirAll(Folder, 0o777); err != nil {
			return nil, err
		}
	}
	output, err := cli.NewOutput(path, kinds[ending], others...)
	return &File{output, ending}, err
}

// Write saves a picture in one of the Still formats. Only SVG keeps its colours.
func (f *File) Write(p *Picture) error {
	if f.ending == ".svg" {
		return f.output.Write(p.WriteSVG)
	}
	page := image.NewGray(image.Rect(0, 0, p.width, p.height))
	draw.Draw(page, page.Rect, p.paint(), image.Point{}, draw.Src)
	return f.writeGrey(page)
}

func (f *File) writeGrey(page *image.Gray) error {
	return f.output.Write(func(w io.Writer) error {
		if f.ending == ".pgm" {
			return grid.WritePGM(w, page)
		}
		return grid.WritePNG(w, page)
	})
}

const side = 480 // pixels that a small grid is enlarged towards

// WriteGrid saves tiles as package grid draws them, large enough to look at.
func (f *File) WriteGrid(tiles matrix.Dense, layout grid.Layout) error {
	img, err := grid.Draw(tiles, layout)
	if err != nil {
		return err
	}
	if zoom := side / max(img.Rect.Dx(), img.Rect.Dy()); zoom > 1 {
		img = resize(img, img.Rect.Max.Mul(zoom))
	}
	if f.ending == ".svg" {
		return f.Write(&Picture{img.Rect.Dx(), img.Rect.Dy(), []shape{bitmap{img.Rect, img}}})
	}
	return f.writeGrey(img)
}

// WriteFilm saves pictures as a GIF that repeats. It keeps the first and the last,
// and as many of the others, evenly spaced, as fit its limits.
func (f *File) WriteFilm(pictures []*Picture) error {
	const mostFrames, mostBytes = 48, 1_000_000
	var file bytes.Buffer
	for count := min(len(pictures), mostFrames); file.Len() == 0 || file.Len() >= mostBytes; count = count * mostBytes / (file.Len() + file.Len()/20) {
		frames := make([]*Picture, max(count, 2))
		for k := range frames {
			frames[k] = pictures[k*(len(pictures)-1)/(len(frames)-1)]
		}
		file.Reset()
		if err := gif.EncodeAll(&file, animate(frames)); err != nil {
			return err
		}
	}
	return f.output.Write(func(w io.Writer) error {
		_, err := w.Write(file.Bytes())
		return err
	})
}

// animate paints the frames. A pixel that has not changed is transparent, which compresses well.
func animate(frames []*Picture) *gif.GIF {
	film, nearest, width := &gif.GIF{}, map[color.RGBA]uint8{}, 0
	for _, p := range frames {
		width = max(width, p.width)
	}
	before := image.NewRGBA(image.Rect(0, 0, width, frames[0].height))
	for _, p := range frames {
		page, frame := (&Picture{width, p.height, p.shapes}).paint(), image.NewPaletted(before.Rect, palette)
		for i := range frame.Pix {
			frame.Pix[i] = uint8(len(palette) - 1)
			if c := page.RGBAAt(i%width, i/width); c != before.RGBAAt(i%width, i/width) {
				if _, known := nearest[c]; !known {
					nearest[c] = uint8(palette.Index(c))
				}
				frame.Pix[i] = nearest[c]
			}
		}
		film.Image, film.Delay, before = append(film.Image, frame), append(film.Delay, 20), page
	}
	film.Delay[0], film.Delay[len(frames)-1] = 60, 300 // in hundredths of a second
	return film
}
