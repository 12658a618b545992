package plot

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/backprop-go/backprop/network/model"
)

// ArePictures reports whether to draw examples as pictures. Unless the file says
// that they are, the features must form a square from 8×8 up. That may be chance,
// so they must not be named measurements, which the scale would standardise.
func ArePictures(layout model.Layout, scale model.Scale) bool {
	height, _ := layout.Picture()
	return layout.Height > 0 || height >= 8 && !(layout.Named() && scale.Changes() && !scale.Pixels())
}

// A Tile is a small grey picture, from black at its lowest value to white at its highest.
type Tile struct {
	Values  []float64 // column by column
	Caption []string  // lines, of which the last is in small print
}

// Tiles draws tiles of height×width values in reading order, with the given number side by side.
func Tiles(title, note string, tiles []Tile, height, width, columns int) *Picture {
	const side, size, pitch = 100, 14, 18
	tile := image.Pt(max(8, side*width/max(height, width)), max(8, side*height/max(height, width)))
	room, lines := float64(side), 0
	for _, t := range tiles {
		lines = max(lines, len(t.Caption))
		for _, text := range t.Caption {
			room = max(room, min(1.6*side, textWidth(text, size)))
		}
	}
	cell := image.Pt(int(room)+14, tile.Y+lines*pitch+18)
	p := newPicture(2*margin+min(columns, len(tiles))*cell.X-14, heading+(len(tiles)+columns-1)/columns*cell.Y, title, note)
	for k, t := range tiles {
		img, low, high := image.NewGray(image.Rect(0, 0, width, height)), slices.Min(t.Values), slices.Max(t.Values)
		for i, v := range t.Values {
			shade := 0.5
			if high/2 > low/2 { // halves cannot overflow
				shade = (v/2 - low/2) / (high/2 - low/2)
			}
			img.Pix[i%height*width+i/height] = uint8(math.Round(255 * shade))
		}
		place := image.Rectangle{Max: tile}.Add(image.Pt(margin+k%columns*cell.X, heading+k/columns*cell.Y))
		p.add(box{place.Inset(-1), black}, bitmap{place, resize(img, tile)})
		for n, text := range t.Caption {
			l := label{Point{float64(place.Min.X), float64(place.Max.Y + 13 + n*pitch)}, shorten(text, size, room), fmt.Sprint("feature ", k+1), size, black, start, 0}
			if n == len(t.Caption)-1 {
				l.size, l.colour = size-1, grey
			}
			p.add(l)
		}
	}
	return p
}

// Framed draws an image under a title, enlarged or reduced to about 480 pixels.
func Framed(title, note string, img *image.Gray) *Picture {
	size := img.Bounds().Size()
	if longest := max(size.X, size.Y); longest <= side {
		size = size.Mul(side / longest)
	} else {
		size = size.Mul(side).Div(longest).Add(image.Pt(1, 1))
	}
	p := newPicture(2*margin+size.X, heading+size.Y+margin, title, note)
	p.add(bitmap{image.Rectangle{Max: size}.Add(image.Pt(margin, heading)), resize(img, size)})
	return p
}

// HeatMap draws a confusion matrix: counts[i][j] examples of class i were taken for class j.
// There may be fewer rows than labels.
func HeatMap(title, note string, counts [][]int, labels []string) *Picture {
	const size = 14
	names, nameWidth := make([]string, len(labels)), 0.0
	for k, name := range labels {
		names[k] = shorten(name, size, 170)
		nameWidth = max(nameWidth, textWidth(names[k], size))
	}
	cell := max(480/len(labels), 6+int(textWidth(fmt.Sprint(slices.Max(slices.Concat(counts...))), size)), 24)
	left, width, height := margin+34+int(nameWidth), cell*len(labels), cell*len(counts)
	angle, anchor, below := 0.0, middle, 0.0
	if nameWidth > float64(cell-4) {
		angle, anchor, below = -45, end, 0.71*nameWidth
	}
	p := newPicture(left+width+margin, heading+height+int(below)+footing, title, note)
	centre := func(k int) float64 { return (float64(k) + 0.5) * float64(cell) }
	for i, row := range counts {
		total := 0
		for _, count := range row {
			total += count
		}
		for j, count := range row {
			// The square root lets a few mistakes show beside many right answers.
			depth, fill, ink := math.Sqrt(float64(count)/float64(max(1, total))), colours[1], black
			if i == j {
				fill = colours[0]
			}
			if depth > 0.8 {
				ink = white
			}
			p.add(box{image.Rect(1, 1, cell, cell).Add(image.Pt(left+j*cell, heading+i*cell)), mix(mix(white, black, 0.04), fill, depth)})
			if count > 0 {
				p.add(label{at: Point{float64(left) + centre(j), heading + centre(i)}, text: fmt.Sprint(count), size: float64(max(size, min(24, cell/5))), colour: ink, anchor: middle})
			}
		}
		p.add(label{at: Point{float64(left - 8), heading + centre(i)}, text: names[i], size: size, colour: black, anchor: end})
	}
	for j, name := range names {
		p.add(label{Point{float64(left) + centre(j), float64(heading + height + 14)}, name, "", size, black, anchor, angle})
	}
	p.add(label{Point{float64(left + width/2), float64(p.height - 22)}, "predicted label", "", textSize + 1, black, middle, 0},
		label{Point{margin + 4, float64(heading + height/2)}, "true label", "", textSize + 1, black, middle, -90})
	return p
}
