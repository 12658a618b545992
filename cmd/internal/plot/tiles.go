package plot

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network/model"
)

// ArePictures reports whether to draw examples as pictures. They are pictures if
// their file says so, or if their features fill a square of 8×8 or more. But named
// features that need standardising are measurements, whatever their number.
func ArePictures(layout model.Layout, scale model.Scale) bool {
	height, _ := layout.Picture()
	return layout.Height > 0 || height >= 8 && !(layout.Named() && scale.Changes() && !scale.Pixels())
}

// Transpose is the flag -transpose, which says that pixels run row by row.
type Transpose bool

// AddFlag adds the flag.
func (t *Transpose) AddFlag(flags cli.Flags) {
	flags.BoolVar((*bool)(t), "transpose", false, "swap each picture's rows and columns, for pixels that run row by row")
}

// Offer tells the user of the flag, if the first of files does not say how its pixels run.
func (t Transpose) Offer(env cli.Env, files []string, layout model.Layout) {
	if !t && len(files) > 0 && layout.Height == 0 {
		env.Remark(files[0] + ": the pixels are taken to run column by column; if the pictures lie on their side, add -transpose")
	}
}

// Apply transposes the picture in each row of x if the flag is set, and returns the pictures' shape.
func (t Transpose) Apply(x matrix.Dense, layout model.Layout) grid.Layout {
	height, width := layout.Picture()
	if !t {
		return grid.Layout{Height: height, Width: width}
	}
	for i := range x.Rows() {
		copy(x.Row(i), matrix.FromSlice(width, height, x.Row(i)).T().Flat())
	}
	return grid.Layout{Height: width, Width: height}
}

// A Tile is a small grey picture, from black at its lowest value to white at its highest.
type Tile struct {
	Values  []float64 // column by column
	Caption []string  // lines, of which the last is in small print
}

func (t Tile) image(height, width int) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, width, height))
	low, high := slices.Min(t.Values)/2, slices.Max(t.Values)/2 // halved, so that high − low cannot overflow
	for i, v := range t.Values {
		shade := 0.5
		if high > low {
			shade = (v/2 - low) / (high - low)
		}
		img.Pix[i%height*width+i/height] = uint8(math.Round(255 * shade))
	}
	return img
}

// Tiles draws tiles in reading order, each above its caption.
func Tiles(title, note string, tiles []Tile, layout grid.Layout) *Picture {
	const side, lineHeight = 100, 18
	longer := max(layout.Height, layout.Width)
	size := image.Pt(max(8, side*layout.Width/longer), max(8, side*layout.Height/longer))
	room, lines := float64(side), 0 // the width and the height of a caption
	for _, t := range tiles {
		lines = max(lines, len(t.Caption))
		for _, text := range t.Caption {
			room = max(room, min(1.7*side, textWidth(text, textSize)))
		}
	}
	p, cell := newPicture(title, note), image.Pt(int(room)+10, size.Y+(lines+1)*lineHeight)
	for k, t := range tiles {
		place := image.Rectangle{Max: size}.Add(image.Pt(margin+k%layout.Columns*cell.X, heading+k/layout.Columns*cell.Y))
		p.add(box{place.Inset(-1), black}, bitmap{place, resize(t.image(layout.Height, layout.Width), size)})
		for n, text := range t.Caption {
			l := label{at: Point{float64(place.Min.X), float64(place.Max.Y + 13 + n*lineHeight)}, text: shorten(text, room), fallback: fmt.Sprint("feature ", k+1)}
			if n == len(t.Caption)-1 {
				l.size, l.colour = 13, grey
			}
			p.add(l)
		}
	}
	return p
}

// gridSide is the size in pixels that suits a grid of tiles.
const gridSide = 480

// enlarge magnifies img by the largest whole factor that keeps it within gridSide.
func enlarge(img *image.Gray) *image.Gray {
	return resize(img, img.Rect.Max.Mul(max(1, gridSide/max(img.Rect.Dx(), img.Rect.Dy()))))
}

// Titled draws an image under a title, enlarged or reduced to about gridSide.
func Titled(title, note string, img *image.Gray) *Picture {
	if longer := max(img.Rect.Dx(), img.Rect.Dy()); longer > gridSide {
		img = resize(img, img.Rect.Max.Mul(gridSide).Div(longer).Add(image.Pt(1, 1)))
	}
	p, img := newPicture(title, note), enlarge(img)
	p.add(bitmap{img.Rect.Add(image.Pt(margin, heading)), img})
	return p
}

// HeatMap draws a confusion matrix: counts[i][j] examples of class i were taken for class j.
// There may be fewer rows than labels.
func HeatMap(title, note string, counts [][]int, labels []string) *Picture {
	names, nameWidth := make([]string, len(labels)), 0.0
	for k, name := range labels {
		names[k] = shorten(name, 180)
		nameWidth = max(nameWidth, textWidth(names[k], textSize))
	}
	// Right answers and mistakes each have a scale of their own, so that a few mistakes show.
	mostRight, mostWrong := 1, 1
	for i, row := range counts {
		mostRight, mostWrong = max(mostRight, row[i]), slices.Max(slices.Concat(row[:i], row[i+1:], []int{mostWrong}))
	}
	cell := max(480/len(labels), 6+int(textWidth(fmt.Sprint(max(mostRight, mostWrong)), textSize)), 24)
	area := image.Rect(0, 0, cell*len(labels), cell*len(counts)).Add(image.Pt(margin+34+int(nameWidth), heading))
	centre := func(i, j int) Point {
		return Point{float64(area.Min.X + j*cell + cell/2), float64(area.Min.Y + i*cell + cell/2)}
	}

	p := newPicture(title, note)
	for i, row := range counts {
		for j, count := range row {
			colour, most := colours[1], mostWrong
			if i == j {
				colour, most = colours[0], mostRight
			}
			depth := 0.6 * float64(count) / float64(most) // pale enough for black text
			p.add(box{image.Rect(1, 1, cell, cell).Add(area.Min.Add(image.Pt(j*cell, i*cell))), mix(mix(white, black, 0.04), colour, depth)})
			if count > 0 {
				p.add(label{at: centre(i, j), text: fmt.Sprint(count), size: float64(max(textSize, min(24, cell/5))), anchor: middle})
			}
		}
		p.add(label{at: Point{float64(area.Min.X - 8), centre(i, 0).Y}, text: names[i], anchor: end})
	}
	angle, anchor, drop := 0.0, middle, 0.0
	if nameWidth > float64(cell-4) { // the names must slant to fit
		angle, anchor, drop = -45, end, nameWidth/math.Sqrt2
	}
	for j, name := range names {
		p.add(label{at: Point{centre(0, j).X, float64(area.Max.Y + 14)}, text: name, anchor: anchor, angle: angle})
	}
	p.nameAxes(area, "predicted label", "true label", drop)
	return p
}
