package picture

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func asPNG(t testing.TB, img image.Image) []byte {
	var file bytes.Buffer
	check(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, img))
	return file.Bytes()
}

func asJPEG(t testing.TB, img image.Image) []byte {
	var file bytes.Buffer
	check(t, jpeg.Encode(&file, img, nil))
	return file.Bytes()
}

func features(t *testing.T, file []byte) []float64 {
	t.Helper()
	x, err := Digit(bytes.NewReader(file))
	check(t, err)
	return x
}

func classify(t *testing.T, rows ...[]float64) []int {
	n, err := network.FromThetas(digits.Weights()...)
	check(t, err)
	return n.Predict(matrix.FromRows(rows...))
}

// A figure says where its ink is.
type figure func(x, y int) bool

// seven returns a 7 of the given height and pen, in a box that starts at (left, top).
func seven(left, top int, height, pen float64) figure {
	return func(px, py int) bool {
		x, y, width := float64(px-left)+0.5, float64(py-top)+0.5, 0.7*height
		inside := x > 0 && x < width && y > 0 && y < height
		return inside && (y < pen || math.Abs(x-(width-pen/2-0.4*y)) < pen/2)
	}
}

func paint(img draw.Image, f figure, ink, paper color.Color) draw.Image {
	draw.Draw(img, img.Bounds(), image.NewUniform(paper), image.Point{}, draw.Src)
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if f(x, y) {
				img.Set(x, y, ink)
			}
		}
	}
	return img
}

func plain(width, height int, f figure) image.Image {
	return paint(image.NewGray(image.Rect(0, 0, width, height)), f, color.Black, color.White)
}

var (
	canvas = image.Rect(0, 0, 120, 100)
	usual  = seven(40, 20, 60, 8)
)

// photo returns f in pencil, with noise, under a light that gives paper its shade.
func photo(f figure, light func(x, y int) float64) image.Image {
	img, random := image.NewGray(canvas), rand.New(rand.NewPCG(1, 2))
	for i := range img.Pix {
		x, y := i%img.Stride, i/img.Stride
		shade := light(x, y)
		if f(x, y) {
			shade *= 0.5
		}
		img.Pix[i] = uint8(shade + 3*random.NormFloat64())
	}
	return img
}

func slope(x, y int) float64 { return float64(100 + x + y/5) }

func cosine(a, b []float64) float64 {
	ab, aa, bb := 0.0, 0.0, 0.0
	for i := range a {
		ab, aa, bb = ab+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
	}
	return ab / math.Sqrt(aa*bb)
}

func TestFeaturesDependOnShapeAlone(t *testing.T) {
	coloured := func(ink, paper color.Color) []byte {
		return asPNG(t, paint(image.NewNRGBA(canvas), usual, ink, paper))
	}
	red, green := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 130, 0, 255} // equally bright
	cases := map[string][]byte{
		"light on dark":        coloured(color.White, color.Black),
		"yellow on white":      coloured(color.RGBA{255, 255, 0, 255}, color.White),
		"red on green":         coloured(red, green),
		"dark on transparent":  coloured(color.Black, color.Transparent),
		"light on transparent": coloured(color.White, color.NRGBA{255, 255, 255, 0}),
		"16 bits":              asPNG(t, paint(image.NewGray16(canvas), usual, color.Gray16{0x20ff}, color.Gray16{0xe000})),
		"palette":              asPNG(t, paint(image.NewPaletted(canvas, palette.WebSafe), usual, red, color.White)),
		"in a corner":          asPNG(t, plain(120, 100, seven(0, 0, 60, 8))),
		"tight crop":           asPNG(t, plain(42, 60, seven(0, 0, 60, 8))),
		"small and far":        asPNG(t, plain(1200, 100, seven(1100, 50, 30, 4))),
		"speck":                asPNG(t, plain(120, 100, func(x, y int) bool { return usual(x, y) || x/4 == 2 && y/4 == 22 })),
		"broken stroke":        asPNG(t, plain(120, 100, func(x, y int) bool { return usual(x, y) && y/2 != 30 })),
		"uneven light":         asJPEG(t, photo(usual, slope)),
		"shadow":               asJPEG(t, photo(usual, func(x, y int) float64 { return float64(220 - 90*min(1, (x+y)/110)) })),
		"table": asJPEG(t, photo(usual, func(x, y int) float64 {
			if image.Pt(x, y).In(canvas.Inset(6)) {
				return 220
			}
			return 60
		})),
	}
	want := features(t, asPNG(t, plain(120, 100, usual)))
	for name, file := range cases {
		t.Run(name, func(t *testing.T) {
			if c := cosine(features(t, file), want); !(c > 0.97) || !Is(file[:8]) {
				t.Errorf("cosine with the plain picture is %.3f, Is gives %v", c, Is(file[:8]))
			}
		})
	}
}

func TestAThinPenIsWidenedToMNISTsStroke(t *testing.T) {
	thin := features(t, asPNG(t, plain(600, 500, seven(100, 50, 400, 1))))
	thick := features(t, asPNG(t, plain(600, 500, seven(100, 50, 400, 44))))
	if ratio := sum(thin) / sum(thick); !(math.Abs(ratio-1) < 0.2) || digits.Digit(classify(t, thin)[0]) != 7 {
		t.Errorf("%.2f times the ink of a thick pen, read as class %d", ratio, classify(t, thin)[0])
	}
}

func TestInkFitsTwentyWithItsMassAtTheCentre(t *testing.T) {
	ink := matrix.New(60, 30) // an L, whose mass is far from the middle of its box
	for y := range 60 {
		for x := range 30 {
			if x < 9 || y >= 51 {
				ink.Set(y, x, 1)
			}
		}
	}
	mass, meanX, meanY := 0.0, 0.0, 0.0
	for i, v := range normalise(ink).Flat() {
		mass, meanX, meanY = mass+v, meanX+v*float64(i%28), meanY+v*float64(i/28)
	}
	const want = (60*9 + 21*9) / 9 // a third of the size is a ninth of the area
	if !(math.Abs(mass-want) < 1e-9 && math.Hypot(meanX/mass-14, meanY/mass-14) < 0.05) {
		t.Errorf("mass %v at (%v, %v), want %v at (14, 14)", mass, meanX/mass, meanY/mass, want)
	}
}

// mnist returns the first size bytes after the header of one of MNIST's files.
func mnist(t *testing.T, name string, header, size int) []byte {
	file, err := os.Open("../../../network/digits/data/" + name + ".gz")
	check(t, err)
	defer file.Close()
	r, err := gzip.NewReader(file)
	check(t, err)
	data := make([]byte, header+size)
	_, err = io.ReadFull(r, data)
	check(t, err)
	return data[header:]
}

func TestEnlargedInvertedShiftedMNISTScoresWithinThreePoints(t *testing.T) {
	count := 400
	if testing.Short() {
		count = 100
	}
	images, labels := mnist(t, "t10k-images", 16, count*28*28), mnist(t, "t10k-labels", 8, count)
	random := rand.New(rand.NewPCG(3, 4))
	var originals, changed [][]float64
	for raw := range slices.Chunk(images, 28*28) {
		original, img := matrix.New(28, 28), image.NewGray(image.Rect(0, 0, 100, 90))
		draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
		zoom := 2 + random.IntN(2)
		corner := image.Pt(random.IntN(100-28*zoom), random.IntN(90-28*zoom))
		for i, v := range raw {
			original.Flat()[i] = float64(v) / 255
			for k := range zoom * zoom {
				img.SetGray(corner.X+i%28*zoom+k%zoom, corner.Y+i/28*zoom+k/zoom, color.Gray{255 - v})
			}
		}
		originals, changed = append(originals, digits.Shrink(original)), append(changed, features(t, asPNG(t, img)))
	}
	classes := make([]int, count)
	for i, digit := range labels {
		classes[i] = (int(digit) + 9) % 10
	}
	before, after := network.Accuracy(classify(t, originals...), classes), network.Accuracy(classify(t, changed...), classes)
	if !(before > 0.9 && after > before-0.03) {
		t.Errorf("accuracy %.3f on the originals, %.3f on the pictures", before, after)
	}
}

func TestThePicturesInTestdataAreSevens(t *testing.T) {
	for _, name := range []string{"seven.png", "other/seven_exif.png", "other/seven_exif_fill.jpg"} {
		file, err := os.ReadFile("../../../testdata/" + name)
		check(t, err)
		if got := digits.Digit(classify(t, features(t, file))[0]); got != 7 {
			t.Errorf("%s is read as %d", name, got)
		}
	}
}

// exifData returns two tags, of which the second is the orientation.
func exifData(order binary.AppendByteOrder, orderName string, value int) []byte {
	exif := order.AppendUint32(order.AppendUint16([]byte(orderName), 42), 8)
	exif = order.AppendUint16(exif, 2)
	for _, tag := range [][2]uint16{{0x0100, 3}, {0x0112, uint16(value)}} {
		exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(exif, tag[0]), 3), 1)
		exif = append(order.AppendUint16(exif, tag[1]), 0, 0)
	}
	return exif
}

// withSegment puts a comment, the bytes of gap and an EXIF segment into a JPEG.
func withSegment(file []byte, at int, gap string, exif []byte) []byte {
	segments := append([]byte("\xff\xfe\x00\x04\xff\xda"+gap+"\xff\xe1\x00"), byte(8+len(exif)))
	return slices.Concat(file[:at], segments, []byte("Exif\x00\x00"), exif, file[at:])
}

// withChunk puts an EXIF chunk into a PNG.
func withChunk(file []byte, at int, exif []byte) []byte {
	be, chunk := binary.BigEndian, append([]byte("eXIf"), exif...)
	return slices.Concat(file[:at], be.AppendUint32(nil, uint32(len(exif))), be.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)), file[at:])
}

func TestTheOrientationIsFoundWhereverItStands(t *testing.T) {
	img, exif := plain(100, 100, func(x, y int) bool { return usual(99-y, x) }), exifData(binary.BigEndian, "MM", 6)
	jpg, png, want := asJPEG(t, img), asPNG(t, img), features(t, asPNG(t, plain(100, 100, usual)))
	for name, file := range map[string][]byte{
		"after fill bytes":      withSegment(jpg, 2, "\xff\xff\xff", exif),
		"after stray bytes":     withSegment(jpg, 2, "\x00?\xff\x00\xff\xd0", exif),
		"after XMP":             withSegment(jpg, 2, "\xff\xe1\x00\x09http://", exif),
		"just before the scan":  withSegment(jpg, bytes.Index(jpg, []byte("\xff\xda")), "", exif),
		"before a PNG's pixels": withChunk(png, 33, exif),
		"after a PNG's pixels":  withChunk(png, len(png)-12, exif),
		"with a JPEG's prefix":  withChunk(png, 33, append([]byte("Exif\x00\x00"), exif...)),
	} {
		if c := cosine(features(t, file), want); !(c > 0.99) {
			t.Errorf("%s: cosine %.3f", name, c)
		}
	}
}

func TestAllEightOrientationsComeUpright(t *testing.T) {
	// EXIF names the sides of the scene that row 0 and column 0 lie along.
	stored := map[int]figure{
		1: usual,
		2: func(x, y int) bool { return usual(99-x, y) },    // top, right
		3: func(x, y int) bool { return usual(99-x, 99-y) }, // bottom, right
		4: func(x, y int) bool { return usual(x, 99-y) },    // bottom, left
		5: func(x, y int) bool { return usual(y, x) },       // left, top
		6: func(x, y int) bool { return usual(99-y, x) },    // right, top
		7: func(x, y int) bool { return usual(99-y, 99-x) }, // right, bottom
		8: func(x, y int) bool { return usual(y, 99-x) },    // left, bottom
	}
	want := features(t, asPNG(t, plain(100, 100, usual)))
	for value, f := range stored {
		for name, order := range map[string]binary.AppendByteOrder{"II": binary.LittleEndian, "MM": binary.BigEndian} {
			file := withSegment(asJPEG(t, plain(100, 100, f)), 2, "", exifData(order, name, value))
			if c := cosine(features(t, file), want); !(c > 0.99) {
				t.Errorf("orientation %d, %s: cosine %.3f", value, name, c)
			}
		}
	}
}

func TestPatternKeepsEveryPixelAtAnyScale(t *testing.T) {
	random, want := rand.New(rand.NewPCG(5, 6)), make([]float64, 400)
	for range 150 {
		want[random.IntN(400)] = 1
	}
	for _, zoom := range []image.Point{{1, 1}, {3, 7}, {16, 16}} {
		img := plain(20*zoom.X, 20*zoom.Y, func(x, y int) bool { return want[x/zoom.X*20+y/zoom.Y] == 1 })
		if got, err := Pattern(bytes.NewReader(asPNG(t, img))); err != nil || !slices.Equal(got, want) {
			t.Errorf("enlarged by %v: %v, %v", zoom, got, err)
		}
	}
}

func TestBlankPicturesAreRefused(t *testing.T) {
	nothing := func(x, y int) bool { return false }
	for name, file := range map[string][]byte{
		"white":        asPNG(t, plain(50, 40, nothing)),
		"one pixel":    asPNG(t, plain(1, 1, nothing)),
		"transparent":  asPNG(t, image.NewNRGBA(canvas)),
		"only a speck": asPNG(t, plain(400, 300, func(x, y int) bool { return x/2 == 40 && y/2 == 40 })),
		"bare paper":   asJPEG(t, photo(nothing, slope)),
	} {
		if _, err := Digit(bytes.NewReader(file)); !errors.Is(err, errBlank) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := Pattern(bytes.NewReader(asPNG(t, plain(50, 40, nothing)))); !errors.Is(err, errBlank) {
		t.Errorf("Pattern: %v", err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	img := plain(16, 16, seven(3, 2, 12, 2))
	for _, file := range [][]byte{asPNG(t, img), withSegment(asJPEG(t, img), 2, "", exifData(binary.BigEndian, "MM", 6))} {
		for size := range len(file) {
			if _, err := Digit(bytes.NewReader(file[:size])); err == nil || errors.Is(err, errBlank) {
				t.Errorf("%d of %d bytes: %v", size, len(file), err)
			}
		}
	}
}

func TestTooManyPixelsAreRefusedFromTheHeader(t *testing.T) {
	head := asPNG(t, plain(1, 1, usual))[:33] // the signature and IHDR, with no pixels
	binary.BigEndian.PutUint32(head[16:], 8193)
	binary.BigEndian.PutUint32(head[20:], 8192)
	binary.BigEndian.PutUint32(head[29:], crc32.ChecksumIEEE(head[12:29]))
	if _, err := Digit(bytes.NewReader(head)); err == nil || !strings.Contains(err.Error(), "limit of 67108864") {
		t.Errorf("got %v", err)
	}
}

func TestOtherFilesAreNotPictures(t *testing.T) {
	for _, head := range []string{"", "\x89PN", "GIF89a..", "MATLAB 5", "1,2,3\n"} {
		if _, err := Digit(strings.NewReader(head)); Is([]byte(head)) || err == nil {
			t.Errorf("%q passes for a picture", head)
		}
	}
}

// FuzzDigit tries data both as the pixels of a picture and as a file with EXIF data.
func FuzzDigit(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x00\xff\xff\xff\xff\xff\x00\x00\x00\x00\x00\x00\x00"), uint8(0))
	f.Add([]byte("MM\x00*\xff\xff\xff\xff\x00\x09\x01\x12"), uint8(5))
	f.Fuzz(func(t *testing.T, data []byte, stride uint8) {
		orientationTag(data)
		orientation(bytes.NewReader(data), "png")
		orientation(bytes.NewReader(data), "jpeg")
		width := 1 + int(stride)
		img := image.NewGray(image.Rect(0, 0, width, 1+len(data)/width))
		copy(img.Pix, data)
		x, err := Digit(bytes.NewReader(asPNG(t, img)))
		if !errors.Is(err, errBlank) && !(err == nil && slices.Min(x) > -1 && slices.Max(x) < 2) {
			t.Errorf("features %v, error %v", x, err)
		}
	})
}
