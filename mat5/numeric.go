package mat5

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/backprop-go/backprop/matrix"
)

// NewMatrix returns a copy of m as an array of class Double.
func NewMatrix(m matrix.Dense) *Array {
	return newArray(Double, miDOUBLE, m.Rows(), m.Cols(), func(k int) uint64 {
		return math.Float64bits(m.At(k%m.Rows(), k/m.Rows()))
	})
}

// NewScalar returns v as a 1×1 array of class Double.
func NewScalar(v float64) *Array { return NewMatrix(matrix.FromRows([]float64{v})) }

// NewUint8 returns a rows×cols array of class Uint8 that holds a copy of
// data, read row by row. It panics if data has another length.
func NewUint8(rows, cols int, data []uint8) *Array {
	if rows < 0 || cols < 0 || len(data) != times(rows, cols) {
		panic(fmt.Sprintf("mat5: %d numbers do not fill %d×%d", len(data), rows, cols))
	}
	return newArray(Uint8, miUINT8, rows, cols, func(k int) uint64 { return uint64(data[k%rows*cols+k/rows]) })
}

func newArray(class Class, kind dataType, rows, cols int, word func(k int) uint64) *Array {
	return &Array{Class: class, Dims: []int{rows, cols}, parts: []numbers{newNumbers(kind, rows*cols, word)}}
}

// Real reports whether a holds numbers that are not complex.
func (a *Array) Real() bool { return a.Class.Numeric() && !a.Complex && len(a.parts) > 0 }

// values returns the numbers of a real array. Any other array has none.
func (a *Array) values() *numbers {
	if !a.Real() {
		return new(numbers)
	}
	return &a.parts[len(a.parts)-1]
}

// Parts returns the real and imaginary parts of a complex array.
func (a *Array) Parts() (re, im *Array, err error) {
	if !a.Complex {
		return nil, nil, a.isNot("complex numbers")
	}
	part := func(without int) *Array {
		parts := slices.Delete(slices.Clone(a.parts), without, without+1)
		return &Array{Class: a.Class, Dims: a.Dims, Sparse: a.Sparse, parts: parts}
	}
	return part(len(a.parts) - 1), part(len(a.parts) - 2), nil
}

// fitsDense returns an error unless a is real and small enough to store whole.
// A dimension of 0 counts as 1, since callers still loop over the others.
func (a *Array) fitsDense() error {
	if !a.Real() {
		return a.isNot("real numbers")
	}
	room := 1
	for _, d := range a.Dims {
		room = times(room, max(d, 1))
	}
	if room > MaxNumbers {
		return UnsupportedError(fmt.Sprintf("is a %s, past the limit of %d numbers in a dense matrix; save a part of it", a.Describe(), MaxNumbers))
	}
	return nil
}

// Floats returns the elements of a real array, column by column.
// The errors of Array's methods are worded to follow the variable's name.
func (a *Array) Floats() ([]float64, error) {
	if err := a.fitsDense(); err != nil {
		return nil, err
	}
	floats, values := make([]float64, a.Len()), a.values()
	if a.Sparse {
		a.addSparse(floats, 1, a.Dims[0])
		return floats, nil
	}
	for k := range floats {
		floats[k] = values.at(k)
	}
	return floats, nil
}

// Transposed returns a real array with one row for each index of its last
// dimension. R×C becomes C×R, and a stack of pictures H×W×N becomes N rows,
// each a picture column by column.
func (a *Array) Transposed() (matrix.Dense, error) {
	floats, err := a.Floats()
	if err != nil {
		return matrix.Dense{}, err
	}
	last := len(a.Dims) - 1
	return matrix.FromSlice(a.Dims[last], (&Array{Dims: a.Dims[:last]}).Len(), floats), nil
}

// Matrix returns a real array of two dimensions.
func (a *Array) Matrix() (matrix.Dense, error) {
	if err := a.fitsDense(); err != nil {
		return matrix.Dense{}, err
	}
	if len(a.Dims) != 2 {
		return matrix.Dense{}, a.isNot("a matrix")
	}
	rows, cols := a.Dims[0], a.Dims[1]
	m, values := matrix.New(rows, cols), a.values()
	if a.Sparse {
		a.addSparse(m.Flat(), cols, 1)
		return m, nil
	}
	// Columns become rows a narrow band at a time, so that both stay in cache.
	const band = 32
	for left := 0; left < cols; left += band {
		for i := range rows {
			row := m.Row(i)
			for j := left; j < min(left+band, cols); j++ {
				row[j] = values.at(i + j*rows)
			}
		}
	}
	return m, nil
}

// Stored yields the numbers of a real array, without the zeros that a sparse
// one leaves out. It works at any size. Other arrays yield nothing.
func (a *Array) Stored() iter.Seq[float64] {
	values := a.values()
	return func(yield func(float64) bool) {
		for k := range values.len {
			if !yield(values.at(k)) {
				return
			}
		}
	}
}

// First returns up to n leading elements of a real array, in decimal and
// exactly, even 64-bit integers. It works at any size. Other arrays have none.
func (a *Array) First(n int) []string {
	if !a.Real() {
		return nil
	}
	first, values := make([]string, min(n, a.Len())), *a.values()
	if a.Sparse {
		dense := make([]float64, len(first))
		a.addSparse(dense, 1, a.Dims[0])
		values = newNumbers(miDOUBLE, len(dense), func(k int) uint64 { return math.Float64bits(dense[k]) })
	}
	for k := range first {
		first[k] = values.decimal(k)
	}
	return first
}

// Rounds reports whether a holds a 64-bit integer that changes as a float64.
func (a *Array) Rounds() bool {
	values := a.values()
	for k := 0; k < values.len && values.is64BitInteger(); k++ {
		if v := values.at(k); math.Abs(v) >= 1<<53 && strconv.FormatFloat(v, 'f', 0, 64) != values.decimal(k) {
			return true
		}
	}
	return false
}
