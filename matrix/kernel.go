package matrix

// The inner loops of the products, arranged for speed.

// addProductGo sets c += a·b in portable Go: cᵢⱼ += Σₚ aᵢₚ bₚⱼ.
// It takes two rows and four terms at a time, so that each number that it
// loads is used more than once, and then finishes what is left over.
func addProductGo(c Dense, a strided, b Dense) {
	rows, terms := c.rows-c.rows%2, b.rows-b.rows%4
	n := c.cols // one length for all rows spares the inner loop its bounds checks
	for p := 0; p < terms; p += 4 {
		b0, b1, b2, b3 := b.Row(p)[:n], b.Row(p + 1)[:n], b.Row(p + 2)[:n], b.Row(p + 3)[:n]
		for i := 0; i < rows; i += 2 {
			c0, c1 := c.Row(i)[:n], c.Row(i + 1)[:n]
			s0, s1, s2, s3 := a.at(i, p), a.at(i, p+1), a.at(i, p+2), a.at(i, p+3)
			t0, t1, t2, t3 := a.at(i+1, p), a.at(i+1, p+1), a.at(i+1, p+2), a.at(i+1, p+3)
			for j := range c0 {
				v0, v1, v2, v3 := b0[j], b1[j], b2[j], b3[j]
				c0[j] += s0*v0 + s1*v1 + s2*v2 + s3*v3
				c1[j] += t0*v0 + t1*v1 + t2*v2 + t3*v3
			}
		}
	}
	for i := range c.rows {
		first := terms
		if i == rows {
			first = 0
		}
		for p := first; p < b.rows; p++ {
			row, s := c.Row(i), a.at(i, p)
			for j, v := range b.Row(p) {
				row[j] += s * v
			}
		}
	}
}

func (a *strided) at(i, p int) float64 { return a.data[i*a.down+p*a.across] }

// setRows makes every row of m a copy of row, or zero if row is nil.
func (m Dense) setRows(row []float64) {
	for i := range m.rows {
		clear(m.Row(i))
		copy(m.Row(i), row)
		if m.whole() { // rows may be very short, so double the finished part instead
			for done := m.cols; done < len(m.data); done *= 2 {
				copy(m.data[done:], m.data[:done])
			}
			return
		}
	}
}

// strided is a matrix with element (i, p) at data[i*down + p*across].
// Swapping the two steps transposes it, so one kernel serves every product.
type strided struct {
	data         []float64
	down, across int
}
