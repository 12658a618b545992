// Package kernel holds the tuned loops of package matrix. Each loop is written
// in Go, and again in assembly for amd64 processors with AVX2 or AVX-512.
//
// The caller sees to it that the shapes fit and are not empty. No loop touches
// memory outside its operands.
package kernel

// A Matrix has element (i, j) at Data[i*Down + j*Across]. Swapping the two
// steps transposes it, and a step of 0 repeats a row.
type Matrix struct {
	Data         []float64
	Down, Across int
}

// A Product is the task C = Start + A·B. C and Start are Rows×Cols, and may be
// the same matrix. Each sum has Terms terms. Only A may have Across ≠ 1.
type Product struct {
	C, Start, A, B    Matrix
	Rows, Cols, Terms int
	Sparse            *Sparse // if set, this is A
}

// termsAtOnce is how many rows of B stay in the fastest cache.
const termsAtOnce = 128

// Run computes the product.
func (p *Product) Run() {
	if p.Sparse != nil || p.Terms <= termsAtOnce {
		p.run()
		return
	}
	q := *p
	for done := 0; done < p.Terms; done += termsAtOnce {
		q.A.Data, q.B.Data, q.Terms = p.A.Data[done*p.A.Across:], p.B.Data[done*p.B.Down:], min(termsAtOnce, p.Terms-done)
		q.run()
		q.Start = q.C
	}
}

// AddTransposed sets C += (A·B)ᵀ, for a C that is Cols×Rows. It computes the
// product in small tiles, and turns each one over as it adds it.
func (p *Product) AddTransposed() {
	const rows, cols = 40, 32
	var tile [rows * cols]float64
	var zeros [cols]float64
	var sparse Sparse
	q := *p
	q.C, q.Start = Matrix{tile[:], cols, 1}, Matrix{Data: zeros[:]}
	for j := 0; j < p.Cols; j += cols {
		for i := 0; i < p.Rows; i += rows {
			q.Rows, q.Cols = min(rows, p.Rows-i), min(cols, p.Cols-j)
			q.A.Data, q.B.Data = p.A.Data[i*p.A.Down:], p.B.Data[j:]
			if s := p.Sparse; s != nil {
				sparse, q.Sparse = Sparse{s.Starts[i:], s.Columns, s.Values}, &sparse
			}
			q.Run()
			for col := range q.Cols {
				c := p.C.Data[(j+col)*p.C.Down+i:][:q.Rows]
				for row := range c {
					c[row] += tile[row*cols+col]
				}
			}
		}
	}
}

// runGo computes the product in strips of eight columns, and then the columns
// that are left over one by one.
func (p *Product) runGo() {
	for j, width := 0, 8; j < p.Cols; j += width {
		if p.Cols-j < 8 {
			width = 1
		}
		b := p.B.Data[j:]
		for i := range p.Rows {
			c, start := p.C.Data[i*p.C.Down+j:][:width], p.Start.Data[i*p.Start.Down+j:]
			if s := p.Sparse; s != nil {
				from, to := s.Starts[i], s.Starts[i+1]
				sparseRow(c, start, s.Values[from:to], s.Columns[from:to], b, p.B.Down)
			} else {
				denseRow(c, start, p.A.Data[i*p.A.Down:], b, p.A.Across, p.B.Down, p.Terms)
			}
		}
	}
}

// denseRow sets c = start + Σₜ a[t·across] · (row t of b), for a c of length 1
// or 8. The eight sums stay in registers. The bounds check between the two
// halves of a row keeps the compiler from holding eight products there too.
func denseRow(c, start, a, b []float64, across, down, terms int) {
	c0, end := start[0], terms*down
	if len(c) == 1 {
		for t := range terms {
			c0 += a[t*across] * b[t*down]
		}
		c[0] = c0
		return
	}
	c7, c6, c5, c4, c3, c2, c1 := start[7], start[6], start[5], start[4], start[3], start[2], start[1]
	for at, t := 0, 0; at < end; at, t = at+down, t+across {
		v, r := a[t], b[at:at+4:at+4]
		c0, c1, c2, c3 = c0+v*r[0], c1+v*r[1], c2+v*r[2], c3+v*r[3]
		r = b[at : at+8 : at+8]
		c4, c5, c6, c7 = c4+v*r[4], c5+v*r[5], c6+v*r[6], c7+v*r[7]
	}
	c[7], c[6], c[5], c[4], c[3], c[2], c[1], c[0] = c7, c6, c5, c4, c3, c2, c1, c0
}

// sparseRow sets c = start + Σₜ values[t] · (row rows[t] of b) in the same way.
func sparseRow(c, start, values []float64, rows []int32, b []float64, down int) {
	c0, rows := start[0], rows[:len(values)]
	if len(c) == 1 {
		for t, v := range values {
			c0 += v * b[int(rows[t])*down]
		}
		c[0] = c0
		return
	}
	c7, c6, c5, c4, c3, c2, c1 := start[7], start[6], start[5], start[4], start[3], start[2], start[1]
	for t, v := range values {
		at := int(rows[t]) * down
		r := b[at : at+4 : at+4]
		c0, c1, c2, c3 = c0+v*r[0], c1+v*r[1], c2+v*r[2], c3+v*r[3]
		r = b[at : at+8 : at+8]
		c4, c5, c6, c7 = c4+v*r[4], c5+v*r[5], c6+v*r[6], c7+v*r[7]
	}
	c[7], c[6], c[5], c[4], c[3], c[2], c[1], c[0] = c7, c6, c5, c4, c3, c2, c1, c0
}
