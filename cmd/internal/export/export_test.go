package export

import (
	"fmt"
	"go/format"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// random returns a model with weights of about the given size for standardised
// features, and examples whose features each have their own mean and deviation.
func random(t *testing.T, seed uint64, size float64, examples int, sizes ...int) (*model.Model, matrix.Dense) {
	r := rand.New(rand.NewPCG(seed, 0))
	net, err := network.New(sizes...)
	if err != nil {
		t.Fatal(err)
	}
	for i := range net.Weights {
		net.Weights[i] = size * r.NormFloat64()
	}
	x, theta := matrix.New(examples, sizes[0]), net.Theta()[0]
	for j := range x.Cols() {
		deviation := math.Pow(10, 12*r.Float64()-6)
		mean := 300 * deviation * r.NormFloat64()
		for i := range x.Rows() {
			x.Set(i, j, mean+deviation*(4*r.Float64()-2))
		}
		for i := range theta.Rows() {
			row := theta.Row(i)
			row[j+1] /= deviation * math.Sqrt(float64(x.Cols()))
			row[0] -= mean * row[j+1]
		}
	}
	return model.New(net), x
}

func mustExport(t *testing.T, m *model.Model, x matrix.Dense, integer bool) *Export {
	t.Helper()
	e, err := New(m, model.NewScale(x, false), x, integer)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

var shapes = [][]int{{1, 1}, {6, 4}, {5, 8, 1}, {30, 25, 10}, {8, 12, 9, 7, 5, 3}, {10, 20, 300}}

func TestLowPrecisionFollowsFloat64(t *testing.T) {
	for seed, sizes := range shapes {
		m, x := random(t, uint64(seed), 1, 100, sizes...)
		net := m.Network()
		float, integer := mustExport(t, m, x, false), mustExport(t, m, x, true)
		for _, c := range []struct {
			e         *Export
			forward   func([]float64) []float64
			tolerance float64
		}{{float, float.forwardFloat, 2e-4}, {integer, integer.forwardInteger, 0.1}} {
			agreed := 0
			for i := range x.Rows() {
				got, want := c.forward(x.Row(i)), net.Forward(x.Row(i)).Z[len(sizes)-1]
				for k := range want {
					if !(math.Abs(got[k]-want[k]) <= c.tolerance) {
						t.Fatalf("%v, integer %v: example %d has z[%d] = %v, want %v", sizes, c.e.integer, i, k, got[k], want[k])
					}
				}
				if network.Class(got) == network.Class(want) {
					agreed++
				}
			}
			if c.e.Agreed != agreed {
				t.Errorf("%v, integer %v: Agreed is %d, want %d", sizes, c.e.integer, c.e.Agreed, agreed)
			}
			for i, answer := range c.e.answers {
				if want := network.Class(net.Forward(c.e.examples.Row(i)).Z[len(sizes)-1]); int(answer) != want {
					t.Errorf("%v: the self-test wants %v, and the model says %d", sizes, answer, want)
				}
			}
		}
	}
}

func TestIntegerSigmoidRisesAndIsClose(t *testing.T) {
	last := int32(0)
	for z := -8.0; z <= 8; z += 1.0 / 512 {
		got := sigmoidInteger(int64(z * zOne))
		if want := 1 / (1 + math.Exp(-z)); !(math.Abs(float64(got)/aOne-want) < 4e-4) || got < last || got > aOne {
			t.Fatalf("g(%v) = %d after %d, want %v", z, got, last, want*aOne)
		}
		last = got
	}
}

func TestNoInputOverflowsASum(t *testing.T) {
	check := func(name string, e *Export) {
		for l, layer := range e.layers {
			low, high := int64(0), int64(aOne)
			if l == 0 {
				low, high = math.MinInt8, math.MaxInt8
			}
			for i, bias := range layer.bias {
				least, most := int64(bias), int64(bias)
				for j := range layer.theta.Rows() {
					w := layer.theta.At(j, i)
					if float64(int8(w)) != w {
						t.Fatalf("%s: the weight %v is no int8", name, w)
					}
					least += min(0, int64(w)*low, int64(w)*high)
					most += max(0, int64(w)*low, int64(w)*high)
				}
				if s := layer.scale[i]; float64(int32(bias)) != bias || least < math.MinInt32 || most > math.MaxInt32 || s < 1 || float64(int32(s)) != s {
					t.Fatalf("%s: layer %d, unit %d: sums from %d to %d, bias %v, scale %v", name, l, i, least, most, bias, s)
				}
			}
		}
	}
	for seed, sizes := range shapes {
		for _, size := range []float64{0, 1e-20, 1, 1e6, 1e25} {
			m, x := random(t, uint64(seed), size, 10, sizes...)
			check(fmt.Sprint(sizes, size), mustExport(t, m, x, true))
		}
	}

	// Equal weights all round to 127, and so many of them would overflow.
	for _, sizes := range [][]int{{140_000, 1}, {1, 1100, 1}} {
		net, _ := network.New(sizes...)
		for i := range net.Weights {
			net.Weights[i] = 0.5
		}
		e := mustExport(t, model.New(net), matrix.FromRows(make([]float64, sizes[0]), slices.Repeat([]float64{1}, sizes[0])), true)
		if check(fmt.Sprint(sizes), e); e.Agreed != 2 {
			t.Errorf("%v agrees on %d of 2", sizes, e.Agreed)
		}
	}
}

func TestInputsOutOfRangeSaturate(t *testing.T) {
	net, _ := network.FromThetas(matrix.FromRows([]float64{0, 1})) // z = x
	e := mustExport(t, model.New(net), matrix.FromRows([]float64{0}, []float64{1}), true)
	for x, want := range map[float64]float64{0: 0, 1: 1, 2: 1, 1e30: 1, math.Inf(1): 1, -3: -1, math.Inf(-1): -1} {
		if got := e.forwardInteger([]float64{x})[0]; !(math.Abs(got-want) < 1e-4) {
			t.Errorf("x = %v gives z = %v, want %v", x, got, want)
		}
	}
}

// The class is whether x is above a threshold, and 1 example in 200 lies at 100.
func TestRangeKeepsOutliersOrDetailAsTheModelNeeds(t *testing.T) {
	x := matrix.New(1000, 1)
	for i := range x.Rows() {
		if x.Set(i, 0, float64(i)/200); i%200 == 0 {
			x.Set(i, 0, 100)
		}
	}
	for threshold, least := range map[float64]int{90: 1000, 2.6: 990} {
		net, _ := network.FromThetas(matrix.FromRows([]float64{-threshold, 1}))
		if e := mustExport(t, model.New(net), x, true); e.Agreed < least {
			t.Errorf("threshold %v: agrees on %d, want %d", threshold, e.Agreed, least)
		}
	}
}

func TestWhatFloat32CannotHoldIsRefused(t *testing.T) {
	for _, c := range []struct {
		x, bias, weight float64
		want            string
	}{{1e39, 0, 1e-39, `feature "x1"`}, {1e-40, 0, 1e40, `feature "x1"`}, {2, 1e39, 1, "Theta1 is too large"}} {
		for _, integer := range []bool{false, true} {
			net, _ := network.FromThetas(matrix.FromRows([]float64{c.bias, c.weight}))
			x := matrix.FromRows([]float64{c.x}, []float64{-c.x})
			if _, err := New(model.New(net), model.NewScale(x, false), x, integer); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%+v: error %v", c, err)
			}
		}
	}
}

func TestSizesCountTheTablesAndTheSums(t *testing.T) {
	m, x := random(t, 1, 1, 10, 5, 4, 3)
	const labels = 3 * (4 + 2)
	if net, more := mustExport(t, m, x, false).Sizes(File{}); net != (Size{4*(6*4+5*3+2*5) + labels, 4 * (5 + 4 + 3)}) || more != (Size{}) {
		t.Errorf("float32: %v and %v", net, more)
	}
	if net, more := mustExport(t, m, x, true).Sizes(File{}); net != (Size{5*4 + 4*3 + 8*(4+3) + 2*129 + labels, 5 + 4*(4+3)}) || more != (Size{3 * 4 * 5, 4 * 5}) {
		t.Errorf("int8: %v and %v", net, more)
	}
}

func TestTextStaysTextInC(t *testing.T) {
	for text, want := range map[string]string{
		`a"b\`:       `"a\"b\\"`,
		"???/ ok?":   `"?\?\?/ ok?"`,
		"a\n1\r\x00": `"a\0121\015\000"`,
		"好瓜 */":      `"好瓜 */"`,
		"\xff\u202e": `"\377\342\200\256"`,
	} {
		if got := quoteC(text); got != want {
			t.Errorf("%q becomes %s, want %s", text, got, want)
		}
	}
}

func TestGoIsAsGofmtWouldWriteIt(t *testing.T) {
	for _, sizes := range shapes[:5] {
		m, x := random(t, 1, 1, 10, sizes...)
		m.Labels[0], m.Layout.Columns[0].Name = "\"`\n\ufeff", "*/\n\xff"
		var source strings.Builder
		if err := mustExport(t, m, x, false).Write(&source, File{Name: "net", Go: true}); err != nil {
			t.Fatal(err)
		}
		if formatted, err := format.Source([]byte(source.String())); err != nil || string(formatted) != source.String() {
			t.Errorf("%v: error %v in\n%s", sizes, err, &source)
		}
	}
}

func TestNamesMustSuitTheLanguage(t *testing.T) {
	for path, want := range map[string]string{"src/Net_2.h": "Net_2", "int.h": "int", "main.h": "main", "math.go": "math", "my-dir/x.go": "x"} {
		if f, err := ParseFile(path); err != nil || f.Name != want || f.Go != strings.HasSuffix(path, ".go") {
			t.Errorf("%s: %+v, %v", path, f, err)
		}
	}
	for _, path := range []string{"", "net", "net.c", ".h", "my-net.h", "2x.h", "_x.h", "a.b.h", "西瓜.h", "x\n.h", "math.h", "type.go", "main.go", "init.go", "x_test.go"} {
		if _, err := ParseFile(path); err == nil || !strings.Contains(err.Error(), "-o ") {
			t.Errorf("%q: error %v", path, err)
		}
	}
}
