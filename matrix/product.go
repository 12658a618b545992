package matrix

// Mul sets m = a·b, that is mᵢⱼ = Σₚ aᵢₚ bₚⱼ.
// m must not share numbers with a or b.
func (m Dense) Mul(a, b Dense) {
	must(a.cols == b.rows, "Mul", a, b)
	mustMatch("Mul", m, Dense{rows: a.rows, cols: b.cols})
	m.setRows(nil)
	addProduct(m, strided{a.data, a.stride, 1}, b)
}

// MulBiased sets m = [1 a]·b, where [1 a] is a with a column of ones in front.
// So row 0 of b is a bias, added to every row of the result.
// m must not share numbers with a or b.
func (m Dense) MulBiased(a, b Dense) {
	must(1+a.cols == b.rows, "MulBiased", a, b)
	mustMatch("MulBiased", m, Dense{rows: a.rows, cols: b.cols})
	m.setRows(b.Row(0))
	addProduct(m, strided{a.data, a.stride, 1}, b.RowRange(1, b.rows))
}

// AddTMulBiased sets m += aᵀ·[1 b], where [1 b] is b with a column of ones in front.
// m must not share numbers with a or b.
func (m Dense) AddTMulBiased(a, b Dense) {
	must(a.rows == b.rows, "AddTMulBiased", a, b)
	mustMatch("AddTMulBiased", m, Dense{rows: a.cols, cols: 1 + b.cols})
	aT := strided{a.data, 1, a.stride}
	ones := Dense{rows: b.rows, cols: 1, stride: 0, data: []float64{1}} // every row is the same 1
	addProduct(m.ColRange(0, 1), aT, ones)
	addProduct(m.ColRange(1, m.cols), aT, b)
}
