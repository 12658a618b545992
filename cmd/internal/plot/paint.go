package plot

// How the shapes become pixels.

import (
	"image"
	"image/draw"
	"math"
)

func (p *Picture) paint(bounds image.Rectangle) *image.RGBA {
	page := image.NewRGBA(bounds)
	box{bounds, white}.paint(page)
	for _, s := range p.shapes {
		s.paint(page)
	}
	return page
}

func (r box) paint(page *image.RGBA) {
	draw.Draw(page, r.Rectangle, image.NewUniform(r.colour), image.Point{}, draw.Src)
}

func (m bitmap) paint(page *image.RGBA) {
	draw.Draw(page, m.Rectangle, m.image, image.Point{}, draw.Src)
}

// resize stretches an image and keeps its pixels sharp. A viewer of SVG would blur them.
func resize(img *image.Gray, size image.Point) *image.Gray {
	resized := image.NewGray(image.Rectangle{Max: size})
	for i := range resized.Pix {
		resized.Pix[i] = img.GrayAt(i%size.X*img.Rect.Dx()/size.X, i/size.X*img.Rect.Dy()/size.Y).Y
	}
	return resized
}

// paint colours each pixel by the distance from its centre to the path, which smooths the edges.
func (s stroke) paint(page *image.RGBA) {
	reach := s.width/2 + 0.5 // the distance at which a pixel gets no ink
	for i, b := range s.path {
		a := s.path[max(0, i-1)]
		dx, dy := b.X-a.X, b.Y-a.Y
		for y := int(min(a.Y, b.Y) - reach); y <= int(max(a.Y, b.Y)+reach); y++ {
			for x := int(min(a.X, b.X) - reach); x <= int(max(a.X, b.X)+reach); x++ {
				// The point of the segment that is nearest to the pixel lies the fraction t of the way from a to b.
				u, v := float64(x)+0.5-a.X, float64(y)+0.5-a.Y
				t := max(0, min(1, (u*dx+v*dy)/max(dx*dx+dy*dy, 1e-9)))
				if ink := reach - math.Hypot(u-t*dx, v-t*dy); ink > 0 {
					page.SetRGBA(x, y, mix(page.RGBAAt(x, y), s.colour, min(ink, 1)))
				}
			}
		}
	}
}

func (l label) paint(page *image.RGBA) {
	paths, width, ok := lettering(l.text)
	if !ok {
		paths, width, _ = lettering(l.fallback)
	}
	sin, cos := math.Sincos(l.angle * math.Pi / 180)
	for _, path := range paths {
		for i, p := range path {
			x, y := (p.X-width*float64(l.anchor)/2)*l.height()*0.1, (p.Y-3)*l.height()*0.115
			path[i] = Point{l.at.X + x*cos - y*sin, l.at.Y + x*sin + y*cos}
		}
		line(l.colour, l.height()/11, path...).paint(page)
	}
}
