// Package table turns the bytes of a text table into cells. It knows nothing
// of labels or models.
//
// Reading takes two steps. Open looks at the first rows, to find the separator
// and where the table begins. The caller decides from those rows whether the
// first is a header, and File.Read then reads all the cells.
package table

import (
	"fmt"
	"math"
	"strconv"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
)

// A Table holds each cell in one float64, and NaN for a gap. In a column of
// plain numbers that is the number. In any other column it is an index in the
// column's Values, so a text takes no more room however often it stands.
type Table struct {
	Names []string // from the header, or nil
	Cells matrix.Dense

	lines     []int    // each row's line in the file
	columns   []column // nil for a matrix
	separator rune
}

// A Value is one of the different texts in a column, as it was typed.
type Value struct {
	Text   string
	Number float64 // what it stands for, or NaN for a word
	Count  int
}

// IsWord reports whether the value stands for no number.
func (v Value) IsWord() bool { return math.IsNaN(v.Number) }

// FromMatrix returns a table that shares the numbers of x.
func FromMatrix(x matrix.Dense) *Table { return &Table{Cells: x} }

// IsText reports whether the table came from text, not from a matrix.
func (t *Table) IsText() bool { return t.columns != nil }

// Rows returns the number of rows, without the header.
func (t *Table) Rows() int { return t.Cells.Rows() }

// Cols returns the number of columns.
func (t *Table) Cols() int { return t.Cells.Cols() }

// Values returns the different texts in column j, or nil if it holds only plain numbers and gaps.
func (t *Table) Values(j int) []Value {
	if !t.IsText() {
		return nil
	}
	return t.columns[j].values
}

// Number returns the number in a cell, and NaN for a gap or a word.
func (t *Table) Number(i, j int) float64 {
	v := t.Cells.At(i, j)
	if values := t.Values(j); values != nil && !math.IsNaN(v) {
		return values[int(v)].Number
	}
	return v
}

// Categories returns the different values in column j, whether texts or
// numbers, and the index of each row's value among them, which is -1 for a gap.
func (t *Table) Categories(j int) (values []Value, index []int) {
	values, index = t.Values(j), make([]int, t.Rows())
	spelt, place := values != nil, map[float64]int{}
	for i := range index {
		switch v := t.Cells.At(i, j); {
		case math.IsNaN(v):
			index[i] = -1
		case spelt:
			index[i] = int(v)
		default:
			k, seen := place[v]
			if !seen {
				k, place[v] = len(values), len(values)
				values = append(values, Value{Text: Decimal(v), Number: v})
			}
			index[i] = k
			values[k].Count++
		}
	}
	return values, index
}

// Place words row i for a message.
func (t *Table) Place(i int) string {
	if t.IsText() {
		return fmt.Sprintf("line %d", t.lines[i])
	}
	return fmt.Sprintf("row %d", i+1)
}

// Title words some columns for a message.
func (t *Table) Title(columns ...int) string {
	titles := make([]string, len(columns))
	for k, j := range columns {
		titles[k] = strconv.Itoa(j + 1)
		if t.Names != nil && t.Names[j] != "" {
			titles[k] = cli.Quote(t.Names[j])
		}
	}
	if len(columns) == 1 {
		return "column " + titles[0]
	}
	return "columns " + cli.List(titles)
}

// A column is what reading has learnt of one column.
type column struct {
	spelt  bool // its cells are indexes in values
	late   bool // it became so after a plain number, whose spelling is lost
	number bool // it has held a plain number
	values []Value
	index  map[string]int // of values, once they are too many to search
	marks  *[2]mark       // the point and the comma
}
