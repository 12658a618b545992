package plot

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/draw"
	"image/gif"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix/grid"
)

// texts returns the texts of a picture, once it has checked that the SVG is well formed.
func texts(t *testing.T, p *Picture) []string {
	t.Helper()
	var file bytes.Buffer
	var svg struct {
		Texts []struct {
			Text      string `xml:",chardata"`
			Transform string `xml:"transform,attr"`
		} `xml:"text"`
		Paths []struct {
			D string `xml:"d,attr"`
		} `xml:"path"`
	}
	if err := p.WriteSVG(&file); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(file.Bytes(), &svg); err != nil {
		t.Fatal(err)
	}
	var all []string
	numbers := ""
	for _, text := range svg.Texts {
		all, numbers = append(all, text.Text), numbers+text.Transform
	}
	for _, path := range svg.Paths {
		numbers += path.D
	}
	if strings.Contains(numbers, "NaN") || strings.Contains(numbers, "Inf") {
		t.Errorf("a place is not finite in %s", numbers)
	}
	return all
}

func TestTicksAreRoundAndDiffer(t *testing.T) {
	for _, c := range []struct {
		axis   Axis
		values []float64
		want   string
	}{
		{Axis{}, []float64{-0.3, 1.1}, "-0.2 0 0.2 0.4 0.6 0.8 1"},
		{Axis{Whole: true}, []float64{0, 1}, "0 1"},
		{Axis{}, []float64{1e7, 1e7 + 2}, "10000000 10000000.5 10000001 10000001.5 10000002"},
		{Axis{Log: true}, []float64{1, 100}, "1 2 5 10 20 50 100"},
		{Axis{Log: true}, []float64{0.001, 10}, "0.001 0.01 0.1 1 10"},
		{Axis{Log: true}, []float64{2, 4}, "0 0.5 1 1.5 2 2.5 3 3.5 4"},
		{Axis{Log: true}, []float64{1, 1e300}, "1 1e+50 1e+100 1e+150 1e+200 1e+250 1e+300"},
	} {
		r, got := c.axis.fit(c.values), []string{}
		for _, v := range r.ticks {
			got = append(got, r.text(v))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%v: ticks %q, want %s", c.values, got, c.want)
		}
	}
}

func TestEqualRatiosTakeEqualStepsOnALogAxis(t *testing.T) {
	f := newFrame(Axis{}, Axis{Log: true}, []Point{{0, 100}, {4, 1}}, 300, 200)
	if p := f.at(Point{2, 10}); !(math.Hypot(p.X-float64(f.Min.X)-150, p.Y-float64(f.Min.Y)-100) < 1e-9) || !(f.y.at(100) < f.y.at(1)) {
		t.Errorf("(2, 10) lies at %v in the frame %v", p, f.Rectangle)
	}
}

func TestAnyValuesStayInsideTheFrame(t *testing.T) {
	for _, values := range [][]float64{
		{}, {0}, {3}, {-5, -5}, {0.693, 0.6931}, {1, 1 + 1e-15}, {1, 1 + 1e-11}, {1e-9, 7}, {1e-304, 1e304}, {-1e304, 1e304},
		{0, 5e-324}, {2e-305, 2e-305}, {-1e9, 1e-9}, {1, math.NaN(), math.Inf(1), math.MaxFloat64, 2},
	} {
		var points []Point
		for _, v := range values {
			points = append(points, Point{v, v})
		}
		for _, y := range []Axis{{}, {Log: true}} {
			f := newFrame(Axis{}, y, points, 300, 200)
			for _, point := range points {
				if p := f.at(point); f.shows(point) && !(f.x.from < p.X && p.X < f.x.to && f.y.to < p.Y && p.Y < f.y.from) {
					t.Errorf("%v on %+v: %v lies at %v", values, y, point, p)
				}
			}
			if got := texts(t, Chart{Y: y, Series: []Series{{Points: points}}}.Picture()); len(got) > 30 {
				t.Errorf("%v on %+v: too many ticks: %q", values, y, got)
			}
		}
	}
}

func TestNothingReachesTheEdgeOfThePage(t *testing.T) {
	long := strings.Repeat("long ", 30)
	for k, p := range []*Picture{
		Chart{Series: []Series{{Points: []Point{{0, 1}, {999, 2}}}}}.Picture(),
		Chart{Title: long, Series: []Series{{Name: long}}}.Picture(),
		HeatMap("", "", [][]int{{1, 0}, {2, 3}}, []string{long, "b"}),
		Tiles("", "", []Tile{{[]float64{1}, []string{long}}}, grid.Layout{Height: 1, Width: 1, Columns: 1}),
	} {
		inner := p.page().Inset(margin / 2)
		page := p.paint(p.page())
		box{inner, white}.paint(page)
		if slices.Min(page.Pix) != 255 {
			t.Errorf("picture %d has ink outside %v", k, inner)
		}
	}
}

// quarters has class 0 on the left, class 1 at the top right and class 2 below that. It is surer on the left.
func quarters(x []float64) (int, float64) {
	switch {
	case x[0] < 0:
		return 0, 0.95
	case x[1] > 0:
		return 1, 0.55
	}
	return 2, 0.55
}

func TestRegionsShowTheClassAndTheScoreOfEachPoint(t *testing.T) {
	r := Regions{Points: []Point{{-1, -3}, {2, 1}}, Classify: quarters}
	f := newFrame(Axis{}, Axis{}, r.Points, 200, 200)
	img := r.shade(f, 200)
	for _, c := range []struct {
		Point
		class int
		tint  float64
	}{{Point{-0.1, 0.9}, 0, 10}, {Point{0.1, 0.1}, 1, 2}, {Point{1.9, -0.1}, 2, 2}} {
		p := f.at(c.Point)
		if got, want := img.At(int(p.X)-f.Min.X, int(p.Y)-f.Min.Y), mix(white, colours[c.class], c.tint/tints); got != want {
			t.Errorf("%v is %v, want %v", c.Point, got, want)
		}
	}
}

func TestOnlyWrongExamplesAreRinged(t *testing.T) {
	r := Regions{Labels: []string{"a", "b", "c"}, Points: []Point{{-1, 0}, {1, 1}, {1, -1}}, Classify: quarters}
	for wrong, classes := range [][]int{{0, 1, 2}, {0, 1, 1}, {2, 1, 1}} {
		r.Classes = classes
		rings := 0
		for _, s := range r.Picture().shapes {
			if s, ok := s.(stroke); ok && s.colour == black {
				rings++
			}
		}
		if rings != wrong+1 { // one is in the legend
			t.Errorf("classes %v: %d rings", classes, rings)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	names := []string{"</text>&\x1b", "山鸢尾", "start" + strings.Repeat("-", 1e5) + "end"}
	var tiles []Tile
	for _, name := range names {
		tiles = append(tiles, Tile{[]float64{1}, []string{name}})
	}
	for _, p := range []*Picture{
		Regions{X: names[0], Y: names[2], Labels: names, Points: []Point{{0, 0}}, Classes: []int{0}, Classify: quarters}.Picture(),
		HeatMap("", "", [][]int{{1, 0, 0}, {0, 0, 0}, {2, 0, 3}}, names),
		Tiles("", "", tiles, grid.Layout{Height: 1, Width: 1, Columns: 3}),
	} {
		got := texts(t, p)
		shortened := func(text string) bool {
			return strings.HasPrefix(text, "start") && strings.Contains(text, "…") && strings.HasSuffix(text, "end")
		}
		if !slices.Contains(got, `</text>&\x1b`) || !slices.Contains(got, names[1]) || !slices.ContainsFunc(got, shortened) || p.page().Dx() > 1000 {
			t.Errorf("width %d, texts %.40q", p.page().Dx(), got)
		}
	}
}

func TestATileRunsColumnByColumnFromBlackToWhite(t *testing.T) {
	shapes := Tiles("", "", []Tile{{Values: []float64{5, 7, 6, 5, 5, 5}}}, grid.Layout{Height: 2, Width: 3, Columns: 1}).shapes
	img := resize(shapes[len(shapes)-1].(bitmap).image.(*image.Gray), image.Pt(6, 4))
	if got := []uint8{img.GrayAt(1, 1).Y, img.GrayAt(1, 3).Y, img.GrayAt(3, 1).Y}; !slices.Equal(got, []uint8{0, 255, 128}) {
		t.Errorf("shades %v", got)
	}
}

func TestEachCharacterOfASCIILooksDifferent(t *testing.T) {
	paint := func(text string) string {
		return string((&Picture{[]shape{label{at: Point{5, 15}, text: text, fallback: "other", size: 20}}}).paint(image.Rect(0, 0, 80, 30)).Pix)
	}
	seen := map[string]rune{paint("other"): '山'}
	for r := ' '; r <= '~'; r++ {
		pixels := paint(string(r))
		if twin, ok := seen[pixels]; ok {
			t.Errorf("%c looks like %c", r, twin)
		}
		seen[pixels] = r
	}
	if paint("a山") != paint("other") {
		t.Error("text that the font cannot write should give way to its fallback")
	}
}

func TestAFilmOfNoiseIsSmallAndEndsWithTheLastPicture(t *testing.T) {
	if testing.Short() {
		t.Skip("paints many frames")
	}
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(1, 0))
	var pictures []*Picture
	for range 12 {
		noise := image.NewGray(image.Rect(0, 0, gridSide, gridSide))
		for i := range noise.Pix {
			noise.Pix[i] = uint8(15 * random.IntN(18)) // the palette's greys
		}
		pictures = append(pictures, Titled("", "", noise))
	}
	file, err := NewFile("-film", "f.gif", GIF)
	if err != nil {
		t.Fatal(err)
	}
	if err := file.WriteFilm(pictures); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile("f.gif")
	film, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil || len(data) >= 1e6 || len(film.Image) < 4 {
		t.Fatalf("%d bytes, error %v", len(data), err)
	}
	screen := image.NewRGBA(film.Image[0].Rect)
	for _, frame := range film.Image {
		draw.Draw(screen, screen.Rect, frame, image.Point{}, draw.Over)
	}
	if !bytes.Equal(screen.Pix, pictures[len(pictures)-1].paint(screen.Rect).Pix) {
		t.Error("the frames do not add up to the last picture")
	}
}

func TestAPictureReplacesOnlyItsOwnFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	endings, written := slices.Concat(Still, GIF), map[string][]byte{}
	for _, ending := range endings {
		file, err := NewFile("-o", "a"+ending, endings)
		if p := newPicture("", ""); err == nil && ending == ".gif" {
			err = file.WriteFilm([]*Picture{p})
		} else if err == nil {
			err = file.Write(p)
		}
		if err != nil {
			t.Fatal(err)
		}
		written[ending], _ = os.ReadFile("a" + ending)
	}
	for format, data := range written {
		for _, ending := range endings {
			if err := os.WriteFile("b"+ending, data, 0o666); err != nil {
				t.Fatal(err)
			}
			if _, err := NewFile("-o", "b"+ending, endings); (err == nil) != (format == ending) {
				t.Errorf("%s in place of %s: %v", ending, format, err)
			}
		}
	}
}
