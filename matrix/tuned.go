package matrix

// This is the only file that uses package kernel. To take matrix without the
// kernels, replace this file's imports and declarations with this one:
//
//	func tuned(product, *Dense, *Dense, *Dense) bool { return false }

import (
	"math"

	"github.com/backprop-go/backprop/matrix/internal/kernel"
)

// tuned computes a product with the kernels. It returns false, and does
// nothing, if a factor is empty, or if a is one row and b one column.
func tuned(op product, m, a, b *Dense) bool {
	if len(a.data) == 0 || len(b.data) == 0 || a.rows == 1 && b.cols == 1 {
		return false
	}
	if op == addTMulBiased {
		addTMulBiasedTuned(m, a, b)
		return true
	}
	p := kernel.Product{C: m.raw(), A: a.raw(), B: b.raw(), Rows: m.rows, Cols: m.cols, Terms: a.cols}
	if a.compressed != nil {
		p.Sparse = (*kernel.Sparse)(&a.compressed[0])
	}
	if op == mulBiased {
		p.Start.Data, p.B.Data = b.data, b.data[b.stride:] // every row starts as row 0 of b
	} else {
		p.Start.Data = m.Row(m.rows - 1) // every row starts as the one that is written last
		clear(p.Start.Data)
	}
	p.Run()
	return true
}

func addTMulBiasedTuned(m, a, b *Dense) {
	// Column 0 of m gains (1ᵀ·a)ᵀ.
	p := kernel.Product{C: m.raw(), A: kernel.Matrix{Data: []float64{1}}, B: a.raw(), Rows: 1, Cols: a.cols, Terms: a.rows}
	p.AddTransposed()

	// The rest gains aᵀ·b, which is also (bᵀ·a)ᵀ. The kernels want the right
	// factor to be the wider one, and only the left one may be sparse.
	p.C.Data = m.data[1:]
	if b.compressed == nil && b.cols >= a.cols {
		p.Start, p.A, p.B, p.Rows, p.Cols = p.C, a.rawT(), b.raw(), a.cols, b.cols
		p.Run()
		return
	}
	p.A, p.Rows = b.rawT(), b.cols
	if b.compressed != nil {
		p.Sparse = (*kernel.Sparse)(&b.compressed[1])
	}
	p.AddTransposed()
}

func (m *Dense) rawT() kernel.Matrix { return kernel.Matrix{Data: m.data, Down: 1, Across: m.stride} }
func (m *Dense) raw() kernel.Matrix  { return kernel.Matrix{Data: m.data, Down: m.stride, Across: 1} }

// NonZeros returns the number of elements that are not 0.
func (m Dense) NonZeros() (count int) {
	for i := range m.rows {
		count += kernel.NonZeros(m.Row(i))
	}
	return count
}

// Compress returns m with a list of its non-zero elements attached, if they are
// at most the given fraction of all. The list takes 24 bytes an element. With
// the result as a in Mul or MulBiased, or as b in AddTMulBiased, the product
// skips the zeros. So m's elements must not change while the result is in use.
func (m Dense) Compress(fraction float64) Dense {
	if count := m.NonZeros(); len(m.data) > 0 && float64(count) <= min(fraction*float64(m.rows*m.cols), math.MaxInt32-1) {
		rows, columns := kernel.Compress(m.raw(), m.rows, m.cols, count)
		m.compressed = &[2]sparse{sparse(rows), sparse(columns)}
	}
	return m
}

// Sigmoid sets each element of m to 1/(1 + e⁻ᶻ), with a relative error below
// 10⁻¹⁵. It takes z as ±700 beyond that range. Both must be Flat.
func (m Dense) Sigmoid(z Dense) {
	mustMatchFlat("Sigmoid", &m, &z)
	kernel.Sigmoid(m.data, z.data) // (1)  g(z) = 1 / (1 + e⁻ᶻ)
}

// TimesSlope multiplies each element of m by the sigmoid's slope at z, given
// a = Sigmoid(z). Both must be Flat.
func (m Dense) TimesSlope(a Dense) {
	mustMatchFlat("TimesSlope", &m, &a)
	kernel.TimesSlope(m.data, a.data) // (2)  g′(z) = a(1 − a)
}

func mustMatchFlat(operation string, a, b *Dense) {
	mustMatch(operation, a, b)
	if n := a.rows * a.cols; len(a.data) != n || len(b.data) != n {
		panic("matrix: " + operation + ": the rows do not lie end to end")
	}
}
