package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
)

// A table is a CSV file or one matrix, with features and labels side by side.
type table struct {
	cells matrix.Dense   // NaN where a CSV cell is no number
	names []string       // from the header, or nil
	index map[string]int // of names, once it is needed

	// Only a CSV file has these.
	lines     []int // each row's line
	columns   []column
	separator rune
}

// A column is what the numbers in cells do not tell of a CSV column.
type column struct {
	texts        []cell // those that are no number, True and False included, or are a code such as 007
	point, comma mark
}

type cell struct {
	row  int
	text string
}

// A mark is the use of a point or a comma in a column's numbers.
type mark struct {
	first   cell
	decimal bool // some number shows that it does not separate thousands
}

func (t *table) isCSV() bool { return t.lines != nil }

// place words row i for a message.
func (t *table) place(i int) string {
	if t.isCSV() {
		return fmt.Sprintf("line %d", t.lines[i])
	}
	return numbered("row")(i)
}

// title words some columns for a message.
func (t *table) title(columns ...int) string {
	titles := make([]string, len(columns))
	for k, j := range columns {
		titles[k] = strconv.Itoa(j + 1)
		if t.names != nil && t.names[j] != "" {
			titles[k] = quote(t.names[j])
		}
	}
	if len(columns) == 1 {
		return "column " + titles[0]
	}
	return "columns " + cli.List(titles)
}

// text returns the cell in row i of column j.
func (t *table) text(i, j int) string {
	if t.isCSV() {
		texts := t.columns[j].texts
		if k, ok := slices.BinarySearchFunc(texts, i, func(c cell, i int) int { return c.row - i }); ok {
			return texts[k].text
		}
	}
	return decimal(t.cells.At(i, j))
}

// values returns a copy of column j.
func (t *table) values(j int) []float64 {
	values := make([]float64, t.cells.Rows())
	for i := range values {
		values[i] = t.cells.At(i, j)
	}
	return values
}

// hasText reports whether column j holds anything but numbers.
func (t *table) hasText(j int) bool { return slices.ContainsFunc(t.values(j), math.IsNaN) }

// isOneHot reports whether every row has a single 1 in the given columns.
func (t *table) isOneHot(columns []int) bool { return len(hot(t.cells, columns)) == t.cells.Rows() }

// labels reads one column of labels, or a block that isOneHot.
func (t *table) labels(columns ...int) (labelling, error) {
	where := t.title(columns...)
	if len(columns) == 1 {
		return classify(t.cells.Rows(), func(i int) string { return t.text(i, columns[0]) }, where, t.place)
	}
	places := hot(t.cells, columns)
	if t.names == nil || t.countsOn(columns[0]) {
		return fromHot(places, len(columns), where, t.place)
	}
	return classify(len(places), func(i int) string { return t.names[columns[places[i]]] }, where, t.place)
}

// countsOn reports whether column j's name is only the number after its neighbour's.
func (t *table) countsOn(j int) bool {
	name, ok := number(t.names[j])
	return ok && j > 0 && t.names[j-1] == decimal(name-1)
}

// checkNumbers returns an error for the first cell of the given columns that
// is not a finite number.
func (t *table) checkNumbers(columns []int) error {
	for i := range t.cells.Rows() {
		row := t.cells.Row(i)
		for _, j := range columns {
			if !isFinite(row[j]) {
				return fmt.Errorf("%s, %s: %s", t.place(i), t.title(j), notNumber(t.text(i, j)))
			}
		}
	}
	return nil
}

// notNumber says why text cannot be a feature, and what to do.
func notNumber(text string) string {
	v, _ := strconv.ParseFloat(text, 64)
	switch {
	case text == "":
		return "empty cell; fill it in or delete the row"
	case isMissing(text) || !isFinite(v):
		return quote(text) + " is not a finite number; replace it or delete the example"
	case strings.ContainsAny(text, "0123456789"):
		return quote(text) + " is not a plain number; write it like -1234.5, with no unit or thousands separator, or delete the column"
	}
	return quote(text) + " is text among the features; turn it into a number, or delete its row or column"
}

// checkMarks returns an error if a point or a comma in the given columns may
// separate thousands. The decimal mark that goes with the separator is
// trusted, and the other one needs proof.
func (t *table) checkMarks(columns []int) error {
	if !t.isCSV() {
		return nil
	}
	var usual, other string // the first number with each mark, and its place
	proved := false
	for _, j := range columns {
		marks := [2]mark{t.columns[j].point, t.columns[j].comma}
		if t.separator == ';' {
			slices.Reverse(marks[:])
		}
		for k, first := range []*string{&usual, &other} {
			if c := marks[k].first; *first == "" && c.text != "" {
				*first = fmt.Sprintf("%s (%s, %s)", c.text, t.place(c.row), t.title(j))
			}
		}
		proved = proved || marks[1].decimal
	}
	switch {
	case other != "" && usual != "":
		return fmt.Errorf("%s and %s use different marks; write all numbers with one decimal mark and no thousands separator", usual, other)
	case other != "" && !proved:
		return fmt.Errorf("%s may have decimals or thousands; save the file with commas between cells, decimal points and no thousands separator", other)
	}
	return nil
}

// keep returns the given columns as a matrix. It packs them into the table's
// own memory, which is the end of the table.
func (t *table) keep(columns []int) matrix.Dense {
	m, n := t.cells.Rows(), len(columns)
	x, old := matrix.FromSlice(m, n, t.cells.Flat()[:m*n]), make([]float64, t.cells.Cols())
	for i := range m {
		copy(old, t.cells.Row(i))
		row := x.Row(i)
		for k, j := range columns {
			row[k] = old[j]
		}
	}
	return x
}
