package matrix

// Each product is the triple loop of its formula. For all but the smallest
// results, tuned (in tuned.go) gets the same numbers sooner, up to rounding.

// product names one of the three products.
type product int

const (
	mul product = iota
	mulBiased
	addTMulBiased
)

// Mul sets m = a·b.
// m must not share memory with a or b.
func (m Dense) Mul(a, b Dense) {
	must(a.cols == b.rows, "Mul", &a, &b)
	mustMatch("Mul", &m, &Dense{rows: a.rows, cols: b.cols})
	if tuned(mul, &m, &a, &b) {
		return
	}
	// mᵢⱼ = Σₚ aᵢₚ bₚⱼ
	for i := range m.rows {
		for j := range m.cols {
			sum := 0.0
			for p := range a.cols {
				sum += a.At(i, p) * b.At(p, j)
			}
			m.Set(i, j, sum)
		}
	}
}

// MulBiased sets m = [1 a]·b, where [1 a] is a with a column of ones in front.
// So row 0 of b is a bias, added to every row of the result.
// m must not share memory with a or b.
func (m Dense) MulBiased(a, b Dense) {
	must(1+a.cols == b.rows, "MulBiased", &a, &b)
	mustMatch("MulBiased", &m, &Dense{rows: a.rows, cols: b.cols})
	if tuned(mulBiased, &m, &a, &b) {
		return
	}
	// mᵢⱼ = b₀ⱼ + Σₚ aᵢₚ bₚ₊₁ⱼ
	for i := range m.rows {
		for j := range m.cols {
			sum := b.At(0, j)
			for p := range a.cols {
				sum += a.At(i, p) * b.At(p+1, j)
			}
			m.Set(i, j, sum)
		}
	}
}

// AddTMulBiased sets m += aᵀ·[1 b].
// m must not share memory with a or b.
func (m Dense) AddTMulBiased(a, b Dense) {
	must(a.rows == b.rows, "AddTMulBiased", &a, &b)
	mustMatch("AddTMulBiased", &m, &Dense{rows: a.cols, cols: 1 + b.cols})
	if tuned(addTMulBiased, &m, &a, &b) {
		return
	}
	// mᵢ₀ += Σₚ aₚᵢ, and mᵢⱼ₊₁ += Σₚ aₚᵢ bₚⱼ
	for i := range m.rows {
		for p := range a.rows {
			m.Row(i)[0] += a.At(p, i)
			for j := range b.cols {
				m.Row(i)[j+1] += a.At(p, i) * b.At(p, j)
			}
		}
	}
}
