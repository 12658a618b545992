package model

import (
	"slices"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/digits"
)

// ReadsDigits reports whether m has the shape and the labels of a model of digits.
func (m *Model) ReadsDigits() bool {
	height, width := m.Picture()
	labels := m.Numbers()
	return height == digits.Side && width == digits.Side && m.Deviations == nil &&
		labels != nil && slices.Min(labels) >= 0 && slices.Max(labels) <= digits.Classes
}

// A Form is a way in which people store the pixels of a digit.
type Form struct {
	ByRows     bool
	Paper, Ink float64
}

// BuiltIn is the form of the built-in digits.
var BuiltIn = Form{Paper: 0, Ink: 1}

// Convert returns built-in digits in the form f.
func (f Form) Convert(x matrix.Dense) matrix.Dense {
	converted := matrix.New(x.Rows(), x.Cols())
	for i := range x.Rows() {
		for j, v := range x.Row(i) {
			if f.ByRows {
				j = j%digits.Side*digits.Side + j/digits.Side
			}
			converted.Set(i, j, f.Paper+v*(f.Ink-f.Paper))
		}
	}
	return converted
}

// DigitForm returns the form in which a model that ReadsDigits was trained, and
// whether it reads most digits right in it. No file says which that was, so the
// model is tried on digits that we know.
func (m *Model) DigitForm() (best Form, reads bool) {
	var known []int // the digit of each class
	for _, label := range m.Numbers() {
		known = append(known, int(label)%digits.Classes)
	}
	x, classes := digits.Sample()
	accuracy := func(f Form) float64 {
		asked, right := 0.0, 0.0
		for i, class := range m.Predict(f.Convert(x)) {
			if digit := digits.Digit(classes[i]); slices.Contains(known, digit) {
				if asked++; known[class] == digit {
					right++
				}
			}
		}
		return right / asked
	}

	// Another form has to win clearly, which chance does not.
	const margin = 0.1
	best, highest := BuiltIn, accuracy(BuiltIn)
	toBeat := highest + margin
	for _, f := range []Form{{true, 0, 1}, {false, 1, 0}, {true, 1, 0}, {false, -1, 1}, {true, -1, 1}} {
		if toBeat >= 1 {
			break
		}
		if a := accuracy(f); a > toBeat {
			best, highest, toBeat = f, a, a
		}
	}
	guessing := 1 / float64(len(known))
	return best, highest > (1+guessing)/2
}
