package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/backprop-go/backprop/matrix"
)

// A Layout says where a model's features come from, so that new data can be
// read in the same way as the training data.
type Layout struct {
	Columns       []Column // those that give the features, in order
	Height, Width int      // if each example is a picture, whose pixels run column by column

	// The rest describes the file that the backprop command read.
	LabelName   string // the name of the labels' column
	LabelColumn int    // its place among Columns, from 1; 0 if it came after them
	LeftOut     []int  // the places of the table's unused columns, from 1
	InColumns   bool   // each example was a column of its matrix
}

// A Column of numbers is one feature. A column of text is one 0/1 feature for
// each of its values: the one-hot encoding.
type Column struct {
	Name   string   // empty if the data had no names
	Values []string // as TextColumn sets them; nil for a column of numbers
}

// Gap is the value that stands for every gap in a column of text.
const Gap = "?"

// IsGap reports whether a cell is empty, or says that its value is unknown.
func IsGap(cell string) bool {
	switch cell {
	case "", Gap, "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null":
		return true
	}
	return false
}

// Number returns the feature that a cell gives in a column of numbers.
// True and False are 1 and 0, and a gap is NaN.
func Number(cell string) (v float64, ok bool) {
	switch {
	case IsGap(cell):
		return math.NaN(), true
	case strings.EqualFold(cell, "true"):
		return 1, true
	case strings.EqualFold(cell, "false"):
		return 0, true
	}
	v, err := strconv.ParseFloat(cell, 64)
	return v, err == nil && matrix.Finite(v)
}

// TextColumn returns the column whose values are the different ones among cells.
func TextColumn(name string, cells []string) Column {
	spelling := map[string]string{}
	for _, cell := range cells {
		if IsGap(cell) {
			cell = Gap
		}
		key := valueKey(cell)
		spelling[key] = cmp.Or(spelling[key], cell)
	}
	c := Column{Name: name}
	for _, key := range slices.Sorted(maps.Keys(spelling)) {
		c.Values = append(c.Values, spelling[key])
	}
	return c
}

// valueKey is the same for all spellings of a value: Loam, loam and "loam.", 2 and 2.0,
// and every gap. Single letters are codes, in which case may matter.
func valueKey(cell string) string {
	if v, ok := Number(cell); ok {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	if utf8.RuneCountInString(cell) > 1 {
		return strings.ToLower(strings.TrimSuffix(cell, "."))
	}
	return cell
}

// Index returns the place of a cell's value in c.Values, or -1.
func (c Column) Index(cell string) int {
	k, found := slices.BinarySearchFunc(c.Values, valueKey(cell), func(value, key string) int {
		return strings.Compare(valueKey(value), key)
	})
	if !found {
		return -1
	}
	return k
}

// Features returns the number of features that the column gives.
func (c Column) Features() int { return max(len(c.Values), 1) }

// Features returns the number of features that the columns give.
func (l Layout) Features() int {
	n := 0
	for _, c := range l.Columns {
		n += c.Features()
	}
	return n
}

// Named reports whether the columns have names.
func (l Layout) Named() bool {
	return slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Name != "" })
}

// FeatureNames returns a name for each feature, such as "height" or
// "soil=loam". If the columns have no names, they are called x1, x2 and so on.
func (l Layout) FeatureNames() (names []string) {
	named := l.Named()
	for j, c := range l.Columns {
		if !named {
			c.Name = "x" + strconv.Itoa(j+1)
		}
		if c.Values == nil {
			names = append(names, c.Name)
		}
		for _, value := range c.Values {
			names = append(names, c.Name+"="+value)
		}
	}
	return names
}

// Encode returns the features of an example that has one cell for each column.
// A text that is not among its column's values sets none of that column's features.
func (l Layout) Encode(cells ...string) ([]float64, error) {
	if len(cells) != len(l.Columns) {
		return nil, fmt.Errorf("there are %d cells for %d columns", len(cells), len(l.Columns))
	}
	features, at := make([]float64, l.Features()), 0
	for j, c := range l.Columns {
		cell := strings.TrimSpace(cells[j])
		if c.Values == nil {
			var ok bool
			if features[at], ok = Number(cell); !ok {
				return nil, fmt.Errorf("column %d takes numbers, not %q", j+1, cell)
			}
		} else if k := c.Index(cell); k >= 0 {
			features[at+k] = 1
		}
		at += c.Features()
	}
	return features, nil
}

// Picture returns the shape of the picture that the features form: the one
// that the data gave, or else a square of 5×5 or more. Both are 0 if they form none.
func (l Layout) Picture() (height, width int) {
	n := len(l.Columns)
	if side := int(math.Sqrt(float64(n))); l.Height == 0 && side >= 5 && side*side == n && n == l.Features() {
		return side, side
	}
	return l.Height, l.Width
}
