package matrix

import (
	"fmt"
	"math"
)

// must panics unless the shapes of a and b fit the operation.
func must(fit bool, operation string, a, b *Dense) {
	if !fit {
		panic(fmt.Sprintf("matrix: %s: shapes %s and %s do not fit", operation, a.Shape(), b.Shape()))
	}
}

func mustMatch(operation string, a, b *Dense) {
	must(a.rows == b.rows && a.cols == b.cols, operation, a, b)
}

// Copy sets m = a.
func (m Dense) Copy(a Dense) {
	mustMatch("Copy", &m, &a)
	if m.whole() && a.whole() {
		copy(m.data, a.data)
		return
	}
	for i := range m.rows {
		copy(m.Row(i), a.Row(i))
	}
}

// Transpose sets m = aᵀ. The two must not share numbers.
func (m Dense) Transpose(a Dense) {
	must(m.rows == a.cols && m.cols == a.rows, "Transpose", &m, &a)
	for i := range m.rows {
		row := m.Row(i)
		for j := range row {
			row[j] = a.data[j*a.stride+i]
		}
	}
}

// T returns mᵀ as a new matrix.
func (m Dense) T() Dense {
	t := New(m.cols, m.rows)
	t.Transpose(m)
	return t
}

// Finite reports whether none of the values is NaN or infinite.
func Finite(values ...float64) bool {
	for _, v := range values {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// Sub sets m = a − b.
func (m Dense) Sub(a, b Dense) {
	mustMatch("Sub", &a, &b)
	mustMatch("Sub", &m, &a)
	for i := range m.rows {
		row, a, b := m.Row(i), a.Row(i), b.Row(i)
		for j := range row {
			row[j] = a[j] - b[j]
		}
	}
}

// AddScaled sets m += s·a.
func (m Dense) AddScaled(s float64, a Dense) {
	mustMatch("AddScaled", &m, &a)
	for i := range m.rows {
		row := m.Row(i)
		for j, v := range a.Row(i) {
			row[j] += s * v
		}
	}
}

// Scale sets m = s·m.
func (m Dense) Scale(s float64) {
	for i := range m.rows {
		row := m.Row(i)
		for j := range row {
			row[j] *= s
		}
	}
}

// SumSquares returns Σ mᵢⱼ².
func (m Dense) SumSquares() float64 {
	sum := 0.0
	for i := range m.rows {
		for _, v := range m.Row(i) {
			sum += v * v
		}
	}
	return sum
}

// ColMeans returns the mean of each column.
func (m Dense) ColMeans() []float64 {
	means := make([]float64, m.cols)
	for i := range m.rows {
		for j, v := range m.Row(i) {
			means[j] += v
		}
	}
	FromSlice(1, m.cols, means).Scale(1 / float64(m.rows))
	return means
}
