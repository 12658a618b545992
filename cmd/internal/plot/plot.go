// Package plot draws the commands' pictures: line charts, the regions of the
// classes, captioned tiles and heat maps.
//
// Each of these becomes a Picture, which is a list of shapes. A shape can write
// itself as SVG (this file), and paint itself into pixels for a PNG or for the
// frame of a GIF (paint.go).
package plot

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// A Picture is shapes on a white page, which is as large as they need.
// Later shapes cover earlier ones.
type Picture struct{ shapes []shape }

type shape interface {
	Bounds() image.Rectangle // only its bottom right corner matters
	svg(*bytes.Buffer)
	paint(*image.RGBA)
}

// A Point is a position, either in the units of the data or in pixels from the top left of the page.
type Point struct{ X, Y float64 }

var (
	white, black = color.RGBA{255, 255, 255, 255}, color.RGBA{0, 0, 0, 255}
	grey, faint  = mix(white, black, 0.65), mix(white, black, 0.12)

	// colours are Okabe and Ito's, which people who are colour-blind can tell
	// apart. Their yellow is darkened, to show on white.
	colours = []color.RGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
		{230, 159, 0, 255}, {86, 180, 233, 255}, {130, 120, 0, 255},
	}
)

// mix returns the colour that lies the fraction t of the way from a to b.
func mix(a, b color.RGBA, t float64) color.RGBA {
	part := func(a, b uint8) uint8 { return uint8(float64(a) + t*(float64(b)-float64(a)) + 0.5) }
	return color.RGBA{part(a.R, b.R), part(a.G, b.G), part(a.B, b.B), 255}
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Sizes, in pixels.
const (
	margin   = 20
	heading  = 76 // the height of a title and its note
	textSize = 15
)

// newPicture returns a page with a title and a note at the top.
func newPicture(title, note string) *Picture {
	return &Picture{[]shape{
		label{at: Point{margin, 26}, text: title, size: 19},
		label{at: Point{margin, 52}, text: note, size: 14, colour: grey},
	}}
}

func (p *Picture) add(shapes ...shape) { p.shapes = append(p.shapes, shapes...) }

// page returns the rectangle that holds all the shapes and a margin.
func (p *Picture) page() (page image.Rectangle) {
	for _, s := range p.shapes {
		page = page.Union(s.Bounds())
	}
	return image.Rect(0, 0, page.Max.X+margin, page.Max.Y+margin)
}

// WriteSVG writes the picture as an SVG file.
func (p *Picture) WriteSVG(w io.Writer) error {
	var b bytes.Buffer
	page := p.page()
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`, page.Dx(), page.Dy())
	b.WriteString(` font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">` + "\n")
	box{page, white}.svg(&b)
	for _, s := range p.shapes {
		s.svg(&b)
	}
	b.WriteString("</svg>\n")
	_, err := b.WriteTo(w)
	return err
}

// A stroke is a path drawn with a round pen. A path of one point is a dot.
type stroke struct {
	colour color.RGBA
	width  float64
	dashes string // a stroke-dasharray, which only SVG shows
	path   []Point
}

func line(colour color.RGBA, width float64, path ...Point) stroke {
	return stroke{colour, width, "none", path}
}

func (s stroke) Bounds() (r image.Rectangle) {
	for _, p := range s.path {
		r = r.Union(image.Rect(0, 0, int(p.X), int(p.Y)))
	}
	return r
}

func (s stroke) svg(b *bytes.Buffer) {
	fmt.Fprintf(b, `<path fill="none" stroke="%s" stroke-width="%.3g" stroke-dasharray="%s" d="`, hex(s.colour), s.width, s.dashes)
	command := "M"
	for _, p := range s.path {
		fmt.Fprintf(b, "%s%.1f,%.1f", command, p.X, p.Y)
		command = " "
	}
	if len(s.path) == 1 {
		b.WriteString("h.01") // some viewers skip a path of no length
	}
	b.WriteString("\"/>\n")
}

// A box is a filled rectangle.
type box struct {
	image.Rectangle
	colour color.RGBA
}

func (r box) svg(b *bytes.Buffer) {
	fmt.Fprintf(b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", r.Min.X, r.Min.Y, r.Dx(), r.Dy(), hex(r.colour))
}

// A bitmap is an image that fills a rectangle. In SVG it may have more pixels than that.
type bitmap struct {
	image.Rectangle
	image image.Image
}

func (m bitmap) svg(b *bytes.Buffer) {
	var file bytes.Buffer
	png.Encode(&file, m.image) // fails only for an empty image
	fmt.Fprintf(b, `<image x="%d" y="%d" width="%d" height="%d" xlink:href="data:image/png;base64,%s"/>`+"\n",
		m.Min.X, m.Min.Y, m.Dx(), m.Dy(), base64.StdEncoding.EncodeToString(file.Bytes()))
}

// A label is one line of text.
type label struct {
	at       Point // halfway up the letters
	text     string
	fallback string     // replaces a text that the font in font.go cannot paint
	size     float64    // textSize by default
	colour   color.RGBA // black by default
	anchor   int        // which part of the text lies at the point
	angle    float64    // clockwise, in degrees
}

// The anchors, in halves of the text's width.
const (
	start = iota
	middle
	end
)

func (l label) height() float64 { return cmp.Or(l.size, textSize) }

func (l label) Bounds() image.Rectangle {
	width := max(textWidth(l.text, l.height()), textWidth(l.fallback, l.height())) * float64(end-l.anchor) / 2
	return image.Rect(0, 0, int(l.at.X+width*math.Cos(l.angle*math.Pi/180)), int(l.at.Y+l.height()/2))
}

func (l label) svg(b *bytes.Buffer) {
	fmt.Fprintf(b, `<text transform="translate(%.1f %.1f) rotate(%v)" y="%.1f" font-size="%v" fill="%s" text-anchor="%s">`,
		l.at.X, l.at.Y, l.angle, 0.35*l.height(), l.height(), hex(l.colour), []string{"start", "middle", "end"}[l.anchor])
	xml.EscapeText(b, []byte(l.text))
	b.WriteString("</text>\n")
}

// textWidth estimates the width of text, since the viewer of an SVG file chooses the font.
func textWidth(text string, size float64) (width float64) {
	for _, r := range text {
		switch {
		case r >= 0x2000, strings.ContainsRune("MWmw@%", r): // the ellipsis, Chinese and emoji lie above U+2000
			width += 1.05 * size
		case 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
			width += 0.7 * size
		default:
			width += 0.58 * size
		}
	}
	return width
}

// shorten makes a user's text safe, and cuts out its middle if it is wider than room.
// It keeps both ends, since long names often differ only at one.
func shorten(text string, room float64) string {
	text = cli.Safe(text)
	runes := []rune(text)
	for keep := min(len(runes)-1, int(room)); keep > 0 && textWidth(text, textSize) > room; keep-- {
		text = string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	return text
}
