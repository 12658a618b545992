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
// from the ending of path. If path lies in Folder, it creates that folder.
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
	page := image.NewGray(p.page())
	draw.Draw(page, page.Rect, p.paint(page.Rect), image.Point{}, draw.Src)
	return f.writeGrey(page)
}

// WriteGrid saves tiles as package grid draws them, large enough to look at.
func (f *File) WriteGrid(tiles matrix.Dense, layout grid.Layout) error {
	img, err := grid.Draw(tiles, layout)
	if err != nil {
		return err
	}
	return f.writeGrey(enlarge(img))
}

func (f *File) writeGrey(img *image.Gray) error {
	return f.output.Write(func(w io.Writer) error {
		switch f.ending {
		case ".pgm":
			return grid.WritePGM(w, img)
		case ".png":
			return grid.WritePNG(w, img)
		}
		return (&Picture{[]shape{bitmap{img.Rect.Add(image.Pt(margin, margin)), img}}}).WriteSVG(w)
	})
}

// WriteFilm saves pictures as a GIF that repeats, in at most 48 frames and less than 1 MB.
// It keeps the first picture, the last, and as many as fit at even steps between them.
func (f *File) WriteFilm(pictures []*Picture) error {
	const mostFrames, mostBytes = 48, 1_000_000
	for count := min(len(pictures), mostFrames); ; {
		frames := make([]*Picture, max(count, 2)) // two always fit
		for k := range frames {
			frames[k] = pictures[k*(len(pictures)-1)/(len(frames)-1)]
		}
		var file bytes.Buffer
		if err := gif.EncodeAll(&file, animate(frames)); err != nil {
			return err
		}
		if file.Len() < mostBytes {
			return f.output.Write(func(w io.Writer) error {
				_, err := w.Write(file.Bytes())
				return err
			})
		}
		count = count*mostBytes/file.Len() - 1
	}
}

// animate paints the frames. A pixel that has not changed is transparent, which compresses well.
func animate(frames []*Picture) *gif.GIF {
	var bounds image.Rectangle
	for _, p := range frames {
		bounds = bounds.Union(p.page())
	}
	film, before, width := &gif.GIF{}, image.NewRGBA(bounds), bounds.Dx()
	nearest := map[color.RGBA]uint8{} // remembers palette.Index, which is slow
	for _, p := range frames {
		page, frame := p.paint(bounds), image.NewPaletted(bounds, palette)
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
