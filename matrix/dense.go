// Package matrix is a dense matrix of float64 with the few operations that
// backpropagation needs.
//
// A Dense is a window on a flat slice: element (i, j) lies at i·stride + j.
// Like a slice, it is cheap to pass around, and a copy shares its numbers
// with the original. That is how a network's weights can be matrices to the
// equations and one long vector to the optimiser at the same time.
//
// Arithmetic stores its result in the receiver and allocates nothing. A
// wrong shape is a mistake in the program, so it panics with both shapes.
package matrix

import (
	"fmt"
	"math"
	"strings"
)

// Dense is a matrix stored row by row. The zero value is 0×0.
type Dense struct {
	rows, cols int
	stride     int // distance in data from one row to the next
	data       []float64
	compressed *[2]sparse // the matrix and its transpose; nil unless Compress made them
}

// sparse lists a matrix's non-zero elements, row by row.
type sparse struct {
	Starts, Columns []int32
	Values          []float64
}

// New returns a rows×cols matrix of zeros.
func New(rows, cols int) Dense {
	return FromSlice(rows, cols, make([]float64, size(rows, cols)))
}

// FromSlice returns data, read row by row, as a rows×cols matrix.
// The two share their numbers.
func FromSlice(rows, cols int, data []float64) Dense {
	if len(data) != size(rows, cols) {
		panic(fmt.Sprintf("matrix: %d numbers do not fill %d×%d", len(data), rows, cols))
	}
	return Dense{rows: rows, cols: cols, stride: cols, data: data}
}

// FromRows returns a matrix that holds a copy of the given rows.
func FromRows(rows ...[]float64) Dense {
	if len(rows) == 0 {
		return Dense{}
	}
	m := New(len(rows), len(rows[0]))
	for i, row := range rows {
		if len(row) != m.cols {
			panic(fmt.Sprintf("matrix: FromRows: row %d has length %d, but row 0 has %d", i, len(row), m.cols))
		}
		copy(m.Row(i), row)
	}
	return m
}

func size(rows, cols int) int {
	if rows < 0 || cols < 0 || cols > 0 && rows > math.MaxInt/cols {
		panic(fmt.Sprintf("matrix: no matrix is %d×%d", rows, cols))
	}
	return rows * cols
}

// Rows returns the number of rows.
func (m Dense) Rows() int { return m.rows }

// Cols returns the number of columns.
func (m Dense) Cols() int { return m.cols }

// Shape returns the size as text, such as "25×401".
func (m Dense) Shape() string { return fmt.Sprintf("%d×%d", m.rows, m.cols) }

// String returns the elements, one row a line.
func (m Dense) String() string {
	lines := make([]string, m.rows)
	for i := range lines {
		lines[i] = fmt.Sprint(m.Row(i))
	}
	return strings.Join(lines, "\n")
}

// At returns element (i, j). Rows and columns count from 0.
func (m Dense) At(i, j int) float64 {
	// m.Row(i)[j] would copy m once more, which triples the time of the loops.
	if uint(i) >= uint(m.rows) {
		panic(rowError{i, m.rows, m.cols})
	}
	return m.data[i*m.stride:][:m.cols][j]
}

// Set stores v as element (i, j).
func (m Dense) Set(i, j int, v float64) { m.Row(i)[j] = v }

// Row returns row i, sharing m's numbers.
func (m Dense) Row(i int) []float64 {
	if uint(i) >= uint(m.rows) {
		panic(rowError{i, m.rows, m.cols})
	}
	return m.data[i*m.stride:][:m.cols:m.cols]
}

// rowError builds its message late, which keeps Row small enough to inline.
type rowError struct{ i, rows, cols int }

func (e rowError) Error() string {
	return fmt.Sprintf("matrix: no row %d in %d×%d", e.i, e.rows, e.cols)
}

// Flat returns all the elements, row by row, sharing m's numbers.
// It panics on a ColRange whose rows do not lie end to end.
func (m Dense) Flat() []float64 {
	if !m.whole() {
		panic(fmt.Sprintf("matrix: Flat: %s is only part of %d×%d", m.Shape(), m.rows, m.stride))
	}
	return m.data
}

// whole reports whether m's rows lie end to end.
func (m Dense) whole() bool { return len(m.data) == m.rows*m.cols }

// RowRange returns rows from..to-1, sharing m's numbers.
func (m Dense) RowRange(from, to int) Dense { return m.window(from, to, 0, m.cols) }

// ColRange returns columns from..to-1, sharing m's numbers.
func (m Dense) ColRange(from, to int) Dense { return m.window(0, m.rows, from, to) }

func (m Dense) window(top, bottom, left, right int) Dense {
	if top < 0 || top > bottom || bottom > m.rows || left < 0 || left > right || right > m.cols {
		panic(fmt.Sprintf("matrix: no part [%d:%d, %d:%d] in %s", top, bottom, left, right, m.Shape()))
	}
	if top == bottom || left == right {
		return Dense{rows: bottom - top, cols: right - left}
	}
	return Dense{rows: bottom - top, cols: right - left, stride: m.stride, data: m.data[top*m.stride+left : (bottom-1)*m.stride+right]}
}

// Clone returns a copy of m that shares nothing with it.
func (m Dense) Clone() Dense {
	clone := New(m.rows, m.cols)
	clone.Copy(m)
	return clone
}

// Select returns a new matrix of the given rows, in the given order.
func (m Dense) Select(rows []int) Dense {
	picked := New(len(rows), m.cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(row))
	}
	return picked
}
