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
// column's Values, so a text takes no more room however often it occurs.
type Table struct {
	Names   []string // from the header, or nil
	Columns []Column
	Cells   matrix.Dense

	lines     []int // each row's line in the file; nil for a matrix
	separator rune
	isDecimal [2]bool // some number proves that the point, or the comma, does not separate thousands
}

// A Column sums up the cells of one column.
type Column struct {
	Values      []Value // its different texts, or nil if it holds only plain numbers and gaps
	Filled      int     // how many cells are not gaps
	HasFraction bool    // some number is not whole

	keepsText bool           // its cells are indexes in Values
	index     map[string]int // 1 + each index in Values, once they are too many to search
	marked    [2]*cell       // its first number with a point, and its first with a comma
}

// A Value is one of the different texts in a column, as it was typed.
type Value struct {
	Text   string
	Number float64 // what it stands for, or NaN for a word
	Count  int
}

// IsWord reports whether the value stands for no number.
func (v Value) IsWord() bool { return math.IsNaN(v.Number) }

// IsFraction reports whether v is a number that is not whole. NaN is no number.
func IsFraction(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) }

// count adds a cell that is not a gap to the column's summary.
func (c *Column) count(number float64) {
	c.Filled++
	if IsFraction(number) {
		c.HasFraction = true
	}
}

// Number returns the number that one of the column's cells stands for, and NaN for a gap or a word.
func (c *Column) Number(cell float64) float64 {
	if c.Values == nil || math.IsNaN(cell) {
		return cell
	}
	return c.Values[int(cell)].Number
}

// FromMatrix returns a table that shares the numbers of x.
func FromMatrix(x matrix.Dense) *Table {
	columns := make([]Column, x.Cols())
	for i := range x.Rows() {
		for j, v := range x.Row(i) {
			if !math.IsNaN(v) {
				columns[j].count(v)
			}
		}
	}
	return &Table{Cells: x, Columns: columns}
}

// IsMatrix reports whether the table came from FromMatrix.
func (t *Table) IsMatrix() bool { return t.lines == nil }

// Rows returns the number of rows, without the header.
func (t *Table) Rows() int { return t.Cells.Rows() }

// Number returns the number in row i of column j, and NaN for a gap or a word.
func (t *Table) Number(i, j int) float64 { return t.Columns[j].Number(t.Cells.At(i, j)) }

// Categories returns the different values in column j, whether texts or
// numbers, and the index of each row's value among them, which is -1 for a gap.
func (t *Table) Categories(j int) (values []Value, index []int) {
	values, index = t.Columns[j].Values, make([]int, t.Rows())
	seen := map[float64]int{}
	for i := range index {
		switch v := t.Cells.At(i, j); {
		case math.IsNaN(v):
			index[i] = -1
		case t.Columns[j].keepsText:
			index[i] = int(v)
		default:
			k, ok := seen[v]
			if !ok {
				k, seen[v] = len(values), len(values)
				values = append(values, Value{Text: Decimal(v), Number: v})
			}
			index[i] = k
			values[k].Count++
		}
	}
	return values, index
}

// Place names row i for a message.
func (t *Table) Place(i int) string {
	if t.IsMatrix() {
		return fmt.Sprintf("example %d", i+1)
	}
	return fmt.Sprintf("line %d", t.lines[i])
}

// Title names some columns for a message.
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
