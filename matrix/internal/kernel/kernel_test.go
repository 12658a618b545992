package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// window returns a matrix of small whole numbers, whose sums are exact in any
// order. Its rows have a gap of 0.5s between them, so a stray store shows.
func window(random *rand.Rand, memory func(int) []float64, rows, cols int) Matrix {
	m := Matrix{memory((rows-1)*(cols+1) + cols), cols + 1, 1}
	for i := range m.Data {
		m.Data[i] = 0.5
		if i%m.Down < cols {
			m.Data[i] = float64(random.IntN(2) * (random.IntN(19) - 9))
		}
	}
	return m
}

func (m Matrix) at(i, j int) *float64 { return &m.Data[i*m.Down+j*m.Across] }

func (m Matrix) transposed() Matrix { return Matrix{m.Data, m.Across, m.Down} }

func heap(n int) []float64 { return make([]float64, n) }

// checkProducts holds the kernels to the triple loop at every size of edge.
// Each of the three operands gets its memory from its own function.
func checkProducts(t *testing.T, memory [3]func(int) []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	shapes := [][2]int{{1, 1}, {4, 3}, {5, 2}, {6, termsAtOnce + 1}, {43, 5}}
	if !testing.Short() {
		shapes = append(shapes, [2]int{2, termsAtOnce}, [2]int{3, 2*termsAtOnce + 5}, [2]int{10, 8}, [2]int{80, 7})
	}
	for _, shape := range shapes {
		for cols := 1; cols <= 37; cols++ {
			for kind := range 8 {
				rows, terms, turnA, sparse, turnC := shape[0], shape[1], kind&1 != 0, kind&2 != 0, kind&4 != 0
				p := Product{Rows: rows, Cols: cols, Terms: terms, B: window(random, memory[0], terms, cols)}
				aRows, aCols, cRows, cCols := rows, terms, rows, cols
				if turnA {
					aRows, aCols = terms, rows
				}
				if turnC {
					cRows, cCols = cols, rows
				}
				p.A, p.C = window(random, memory[1], aRows, aCols), window(random, memory[2], cRows, cCols)
				s, sT := Compress(p.A, aRows, aCols, NonZeros(p.A.Data)-(aRows-1))
				if turnA {
					p.A, s = p.A.transposed(), sT
				}
				want, run := Matrix{slices.Clone(p.C.Data), p.C.Down, 1}, p.Run
				if turnC {
					want, run = want.transposed(), p.AddTransposed
				}
				for i := range rows {
					for j := range cols {
						for k := range terms {
							*want.at(i, j) += *p.A.at(i, k) * *p.B.at(k, j)
						}
					}
				}
				if p.Start = p.C; sparse {
					p.Sparse = &s
				}
				if run(); !slices.Equal(p.C.Data, want.Data) {
					t.Fatalf("%d×%d times %d×%d (A transposed %v, sparse %v, C transposed %v): got %v, want %v",
						rows, terms, terms, cols, turnA, sparse, turnC, p.C.Data, want.Data)
				}
			}
		}
	}
}

// checkElementwise holds the other kernels to (1) and (2) at every short length.
func checkElementwise(t *testing.T, memory [3]func(int) []float64) {
	for n := range 26 {
		z, a, delta := memory[0](n), memory[1](n), memory[2](n)
		for i := range n {
			z[i], delta[i] = float64(i-9)/3, float64(i+1)
		}
		Sigmoid(a, z)
		TimesSlope(delta, a)
		for i := range n {
			g := 1 / (1 + math.Exp(-z[i]))
			if want := float64(i+1) * g * (1 - g); !(math.Abs(a[i]-g) < 1e-15 && math.Abs(delta[i]-want) < 1e-13) {
				t.Fatalf("element %d of %d: g is %v and δg′ is %v, want %v and %v", i, n, a[i], delta[i], g, want)
			}
		}
	}
}

func TestKernelsEqualTheirFormulas(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		memory := [3]func(int) []float64{heap, heap, heap}
		checkProducts(t, memory)
		checkElementwise(t, memory)
	})
}

func TestSigmoidEqualsEquation1OverItsWholeRange(t *testing.T) {
	var z []float64
	for v := 1e-9; v < 700; v *= 1.001 {
		z = append(z, v, -v)
	}
	eachKernel(t, func(t *testing.T) {
		a := make([]float64, len(z))
		Sigmoid(a, z)
		for i, got := range a {
			if want := 1 / (1 + math.Exp(-z[i])); !(math.Abs(got-want) <= 1e-15*want) {
				t.Fatalf("g(%v) is %v, want %v", z[i], got, want)
			}
		}
		for _, c := range [][2]float64{{0, 0.5}, {701, 1}, {math.Inf(1), 1}, {-701, 0}, {-1e300, 0}, {math.Inf(-1), 0}, {math.NaN(), math.NaN()}} {
			g := slices.Repeat(c[:1], 13) // a vector of each width
			Sigmoid(g, g)
			for _, got := range g {
				if !(got >= 0 && math.Abs(got-c[1]) < 1e-300 || math.IsNaN(got) && math.IsNaN(c[1])) {
					t.Fatalf("g(%v) is %v, want %v", c[0], got, c[1])
				}
			}
		}
	})
}
