package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func row(values ...float64) []float64 { return values }

func equal(a, b Dense) bool {
	for i := range min(a.Rows(), b.Rows()) {
		if !slices.Equal(a.Row(i), b.Row(i)) {
			return false
		}
	}
	return a.Shape() == b.Shape()
}

// framed returns a copy of a that is a window on a wider matrix of NaN.
func framed(a Dense) (window, frame Dense) {
	frame = New(a.Rows()+2, a.Cols()+3)
	frame.Scale(math.NaN())
	window = frame.RowRange(1, 1+a.Rows()).ColRange(2, 2+a.Cols())
	window.Copy(a)
	return window, frame
}

func TestOperationsOnSmallNumbers(t *testing.T) {
	a := FromRows(row(1, 2, 3), row(4, 5, 6))
	b := FromRows(row(1, -1), row(0, 2), row(3, 1))
	square := FromRows(row(1, 2), row(3, 4))
	cases := []struct {
		name string
		do   func(m, a Dense) // m starts as all tens
		want Dense
	}{
		{"Mul", func(m, a Dense) { m.Mul(a, b) }, FromRows(row(10, 6), row(22, 12))},
		{"MulBiased", func(m, a Dense) { m.MulBiased(a.ColRange(1, 3), b) }, FromRows(row(10, 6), row(19, 15))},
		{"AddTMulBiased", func(m, a Dense) { m.AddTMulBiased(a, square) }, FromRows(row(15, 23, 28), row(17, 27, 34), row(19, 31, 40))},
		{"Transpose", Dense.Transpose, FromRows(row(1, 4), row(2, 5), row(3, 6))},
		{"Copy", Dense.Copy, a},
		{"Clone", func(m, a Dense) { a.Clone().Scale(0); m.Copy(a.Clone()) }, FromRows(row(1, 2, 3), row(4, 5, 6))},
		{"Sub", func(m, a Dense) { m.Sub(m, a) }, FromRows(row(9, 8, 7), row(6, 5, 4))},
		{"AddScaled", func(m, a Dense) { m.AddScaled(-2, a) }, FromRows(row(8, 6, 4), row(2, 0, -2))},
		{"Scale", func(m, _ Dense) { m.Scale(0.5) }, FromRows(row(5, 5), row(5, 5))},
		{"Set", func(m, a Dense) { m.Set(0, 1, a.At(1, 2)) }, FromRows(row(10, 6), row(10, 10))},
		{"Select", func(m, a Dense) { m.Copy(a.Select([]int{1, 1, 0})) }, FromRows(row(4, 5, 6), row(4, 5, 6), row(1, 2, 3))},
		{"SumSquares", func(m, a Dense) { m.Set(0, 0, a.SumSquares()) }, FromRows(row(91))},
		{"ColMeans", func(m, a Dense) { copy(m.Row(0), a.ColMeans()) }, FromRows(row(2.5, 3.5, 4.5))},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			rows, cols := c.want.Rows(), c.want.Cols()
			m := FromSlice(rows, cols, slices.Repeat(row(10), rows*cols))
			windowM, _ := framed(m)
			windowA, _ := framed(a)
			c.do(m, a)
			c.do(windowM, windowA)
			if !equal(m, c.want) || !equal(windowM, c.want) {
				t.Errorf("got %v, and %v through windows; want %v", m, windowM, c.want)
			}
		})
	}
}

func TestWindowsShareTheirNumbers(t *testing.T) {
	data := row(1, 2, 3, 4, 5, 6)
	m := FromSlice(2, 3, data)
	m.ColRange(1, 3).RowRange(1, 2).Set(0, 0, -5)
	m.RowRange(0, 1).Flat()[2] = -3
	if want := row(1, 2, -3, 4, -5, 6); !slices.Equal(data, want) {
		t.Errorf("got %v, want %v", data, want)
	}
}

func TestAWrongShapePanicsWithBothShapes(t *testing.T) {
	a, b := New(2, 3), New(4, 5)
	cases := []struct {
		do   func()
		want string
	}{
		{func() { New(2, 5).Mul(a, b) }, "2×3 and 4×5"},
		{func() { b.Mul(a, New(3, 7)) }, "4×5 and 2×7"},
		{func() { a.MulBiased(a, New(3, 3)) }, "2×3 and 3×3"},
		{func() { a.MulBiased(a, b) }, "2×3 and 2×5"},
		{func() { New(3, 6).AddTMulBiased(a, b) }, "2×3 and 4×5"},
		{func() { b.AddTMulBiased(a, a) }, "4×5 and 3×4"},
		{func() { a.Transpose(a) }, "2×3 and 2×3"},
		{func() { a.Copy(b) }, "2×3 and 4×5"},
		{func() { a.Sub(a, b) }, "2×3 and 4×5"},
		{func() { a.Sub(b, b) }, "2×3 and 4×5"},
		{func() { a.AddScaled(1, b) }, "2×3 and 4×5"},
		{func() { FromRows(row(1, 2), row(3)) }, "row 1 has length 1, but row 0 has 2"},
		{func() { FromSlice(2, 3, row(1)) }, "1 numbers do not fill 2×3"},
		{func() { New(math.MaxInt/2, 3) }, "no matrix is"},
		{func() { a.Row(2) }, "no row 2 in 2×3"},
		{func() { a.At(0, 3) }, "out of range"},
		{func() { a.ColRange(1, 4) }, "no part [0:2, 1:4] in 2×3"},
		{func() { a.ColRange(1, 3).Flat() }, "2×2 is only part of 2×3"},
	}
	for _, c := range cases {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, c.want) {
					t.Errorf("panic %q, want %q", got, c.want)
				}
			}()
			c.do()
		}()
	}
}

// integers returns small whole numbers, whose sums are exact in any order.
func integers(random *rand.Rand, rows, cols int) Dense {
	m := New(rows, cols)
	for i := range m.data {
		m.data[i] = float64(random.IntN(19) - 9)
	}
	return m
}

// A product of one row and one column always runs as its triple loop. So taking
// the rows and columns one by one holds the kernels to those loops.
func TestTunedProductsEqualTheTripleLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	line := func(m Dense, i int) Dense { return m.RowRange(i, i+1) }
	column := func(m Dense, j int) Dense { return m.ColRange(j, j+1) }
	for _, shape := range [][3]int{{0, 3, 2}, {3, 0, 2}, {3, 2, 0}, {1, 4, 2}, {7, 3, 1}, {6, 2, 9}, {3, 130, 35}, {130, 41, 3}} {
		for _, fraction := range []float64{0, 1} { // dense, then compressed
			rows, terms, cols := shape[0], shape[1], shape[2]
			x, _ := framed(integers(random, rows, terms))
			b, _ := framed(integers(random, 1+terms, cols))
			d, _ := framed(integers(random, rows, cols))
			check := func(name string, want Dense, tuned, plain func(m Dense)) {
				got, _ := framed(want)
				tuned(got)
				if plain(want); !equal(got, want) {
					t.Errorf("%s, shape %v, fraction %v: got\n%v\nwant\n%v", name, shape, fraction, got, want)
				}
			}
			for name, b := range map[string]Dense{"Mul": b.RowRange(1, 1+terms), "MulBiased": b} {
				product := map[string]func(m, a, b Dense){"Mul": Dense.Mul, "MulBiased": Dense.MulBiased}[name]
				check(name, integers(random, rows, cols), func(m Dense) { product(m, x.Compress(fraction), b) }, func(m Dense) {
					for k := range rows * cols {
						product(column(line(m, k/cols), k%cols), line(x, k/cols), column(b, k%cols))
					}
				})
			}
			check("AddTMulBiased", integers(random, cols, 1+terms), func(m Dense) { m.AddTMulBiased(d, x.Compress(fraction)) }, func(m Dense) {
				for p := range rows {
					m.ColRange(0, 1).AddTMulBiased(line(d, p), New(1, 0))
					for j := range terms {
						pair := New(cols, 2)
						pair.AddTMulBiased(line(d, p), column(line(x, p), j))
						column(m, 1+j).AddScaled(1, column(pair, 1))
					}
				}
			})
		}
	}
}

func TestCompressSkipsZerosButKeepsNaN(t *testing.T) {
	a := FromRows(row(0, 2), row(0, math.NaN()))
	b, m := FromRows(row(math.Inf(1)), row(3)), New(2, 1)
	if m.Mul(a.Compress(0.5), b); m.At(0, 0) != 6 || !math.IsNaN(m.At(1, 0)) {
		t.Errorf("got %v, want 6 and NaN", m.Flat())
	}
	if m.Mul(a.Compress(0.49), b); !math.IsNaN(m.At(0, 0)) {
		t.Errorf("a matrix that is too full was compressed: 0·∞ + 6 gave %v", m.At(0, 0))
	}
}

func BenchmarkMul(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range [][3]int{{200, 8, 8}, {200, 400, 25}, {25, 200, 400}, {500, 500, 500}} {
		b.Run(fmt.Sprintf("%d×%d×%d", s[0], s[1], s[2]), func(b *testing.B) {
			left, right, product := integers(random, s[0], s[1]), integers(random, s[1], s[2]), New(s[0], s[2])
			for b.Loop() {
				product.Mul(left, right)
			}
			b.ReportMetric(2*float64(s[0]*s[1]*s[2])*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
