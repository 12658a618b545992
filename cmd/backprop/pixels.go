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

// A pictureReader reads pictures for one model.
type pictureReader struct {
	model      *model.Model
	convention func() convention
}

func newPictureReader(env cli.Env, m *model.Model) pictureReader {
	return pictureReader{m, sync.OnceValue(func() convention {
		c, reads := conventionOf(m)
		if c != conventions[0] {
			env.Remark(fmt.Sprintf("this model reads pixels %s, with %v for paper and %v for ink, so pictures are given to it so", c.order(), c.paper, c.ink))
		}
		if !reads {
			env.Remark("this model gets many of the built-in digits wrong, so expect the same of pictures")
		}
		return c
	})}
}

// read returns a picture's pixels as a built-in digit has them. For any other
// file it returns nil: package dataset says what is wrong with one that cannot be read.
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

// features returns the pixels of a built-in digit as the model takes them.
func (r pictureReader) features(pixels []float64) []float64 { return r.convention().convert(pixels) }

// A convention is a way in which people store the pixels of a digit.
type convention struct {
	byRows     bool
	paper, ink float64
}

// conventions lists the usual ones. The first is that of the built-in digits.
var conventions = []convention{{false, 0, 1}, {true, 0, 1}, {false, 1, 0}, {true, 1, 0}, {false, -1, 1}, {true, -1, 1}}

func (c convention) order() string {
	if c.byRows {
		return "row by row"
	}
	return "column by column"
}

// convert returns a built-in digit in the convention c.
func (c convention) convert(pixels []float64) []float64 {
	converted := make([]float64, len(pixels))
	for j, v := range pixels {
		if c.byRows {
			j = j%digits.Side*digits.Side + j/digits.Side
		}
		converted[j] = c.paper + v*(c.ink-c.paper)
	}
	return converted
}

// conventionOf returns the convention in which a model of digits was trained,
// and whether it reads most digits right in it. No file says which that was, so
// the model is tried on digits that we know.
func conventionOf(m *model.Model) (best convention, reads bool) {
	var known []string
	for _, label := range m.Labels {
		known = append(known, digitName(label))
	}
	unit := 1.0
	if m.Scale.Pixels() {
		unit = slices.Max(m.Scale.Unit) // such as 255
	}
	x, classes := digits.Sample()

	// A later convention has to win clearly, which chance does not.
	const margin = 0.1
	highest, toBeat := 0.0, -1.0
	for k, c := range conventions {
		if toBeat >= 1 {
			break
		}
		c.paper, c.ink = c.paper*unit, c.ink*unit
		asked, right := 0.0, 0.0
		for i, class := range classes {
			if digit := strconv.Itoa(digits.Digit(class)); slices.Contains(known, digit) {
				label, _, _ := m.Predict(c.convert(x.Row(i))) // a failure counts as wrong
				if asked++; digitName(label) == digit {
					right++
				}
			}
		}
		if accuracy := right / asked; k == 0 {
			best, highest, toBeat = c, accuracy, accuracy+margin
		} else if accuracy > toBeat {
			best, highest, toBeat = c, accuracy, accuracy
		}
	}
	guessing := 1 / float64(len(known))
	return best, highest > (1+guessing)/2
}
