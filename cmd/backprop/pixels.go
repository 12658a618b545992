package main

// How a picture of a digit becomes the features that a model expects.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/picture"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

// readsDigits reports whether m has the shape and the labels of a model of digits.
func readsDigits(m *model.Model) bool {
	height, width := m.Layout.Picture()
	labels := model.Numbers(m.Labels)
	return height == digits.Side && width == digits.Side && labels != nil && slices.Min(labels) >= 0 && slices.Max(labels) <= digits.Classes
}

// digitName returns the digit for a label: the course calls 0 "10".
func digitName(label string) string {
	if label == "10" {
		return "0"
	}
	return label
}

// digitNames returns the digit for each of m's labels.
func digitNames(m *model.Model) (names []string) {
	for _, label := range m.Labels {
		names = append(names, digitName(label))
	}
	return names
}

// A pictureReader reads pictures for one model.
type pictureReader struct {
	model  *model.Model
	format func() pixelFormat // is found when the first picture needs it
}

func newPictureReader(env cli.Env, m *model.Model) pictureReader {
	return pictureReader{m, sync.OnceValue(func() pixelFormat {
		format, reads := formatOf(m)
		if format != pixelFormats[0] {
			env.Remark(fmt.Sprintf("this model reads pixels %v, so pictures are converted to match", format))
		}
		if !reads {
			env.Remark("this model gets many of the built-in digits wrong, so it may misread your pictures too")
		}
		return format
	})}
}

// read returns a picture's pixels in the format of the built-in digits. It returns nil
// for a file that is no picture, or that cannot be opened: package dataset reports those.
func (r pictureReader) read(path string) (pixels []float64, err error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil
	}
	defer f.Close()
	head := make([]byte, 8)
	switch n, _ := f.Read(head); {
	case picture.Is(head[:n]) && readsDigits(r.model):
		pixels, err = picture.Digit(f)
	case picture.Is(head[:n]):
		err = errors.New("a picture needs a model of digits of 20×20 pixels, like the built-in ones; backprop train with no DATA makes one")
	case slices.Contains([]string{".gif", ".bmp", ".webp", ".tif", ".tiff", ".heic", ".pgm", ".svg"}, strings.ToLower(filepath.Ext(path))):
		err = errors.New("this kind of picture is not read; save it as PNG or JPEG")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pixels, nil
}

// features converts the pixels that read returned into the model's format.
func (r pictureReader) features(pixels []float64) []float64 { return r.format().convert(pixels) }

// A pixelFormat is a way to store the pixels of a digit.
type pixelFormat struct {
	order      string
	paper, ink float64
}

const byColumns, byRows = "column by column", "row by row"

// pixelFormats lists the usual ones. The first is that of the built-in digits.
var pixelFormats = []pixelFormat{{byColumns, 0, 1}, {byRows, 0, 1}, {byColumns, 1, 0}, {byRows, 1, 0}, {byColumns, -1, 1}, {byRows, -1, 1}}

func (f pixelFormat) String() string {
	return fmt.Sprintf("%s, with %v for paper and %v for ink", f.order, f.paper, f.ink)
}

// convert returns a built-in digit in the format f.
func (f pixelFormat) convert(pixels []float64) []float64 {
	converted := make([]float64, len(pixels))
	for j, v := range pixels {
		if f.order == byRows {
			j = j%digits.Side*digits.Side + j/digits.Side
		}
		converted[j] = f.paper + v*(f.ink-f.paper)
	}
	return converted
}

// formatOf returns the format of the digits that m was trained on, and whether m reads
// digits well in it. No file gives the format, so it tries m on built-in digits in each.
func formatOf(m *model.Model) (best pixelFormat, reads bool) {
	unit := 1.0
	if m.Scale.Pixels() {
		unit = slices.Max(m.Scale.Unit) // such as 255
	}
	known := digitNames(m)
	x, classes := digits.Sample()
	highest, toBeat := 0.0, 0.0
	for k := 0; k < len(pixelFormats) && toBeat < 1; k++ {
		f := pixelFormat{pixelFormats[k].order, unit * pixelFormats[k].paper, unit * pixelFormats[k].ink}
		asked, right := 0.0, 0.0
		for i, class := range classes {
			if digit := strconv.Itoa(digits.Digit(class)); slices.Contains(known, digit) {
				label, _, _ := m.Predict(f.convert(x.Row(i))) // a failure counts as wrong
				if asked++; digitName(label) == digit {
					right++
				}
			}
		}
		if accuracy := right / asked; k == 0 {
			best, highest, toBeat = f, accuracy, accuracy+0.1 // another format must do better by more than chance
		} else if accuracy > toBeat {
			best, highest, toBeat = f, accuracy, accuracy
		}
	}
	guessing := 1 / float64(len(known))
	return best, highest > (1+guessing)/2
}
