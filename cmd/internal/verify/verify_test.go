package verify

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// This folder's README says how each file was made.
const fixtures = "../../../testdata/verify/"

// vars is a file's variables, which a test may change.
type vars map[string]matrix.Dense

func load(t *testing.T, name string) vars {
	t.Helper()
	file, err := trace.Read(fixtures + name)
	v := vars{}
	for _, saved := range file.Vars {
		if err == nil {
			v[saved.Name], err = file.Matrix(saved)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func (v vars) check() (Report, error) {
	var file trace.File
	for _, name := range slices.Sorted(maps.Keys(v)) {
		file.Vars = append(file.Vars, mat5.Var{Name: name, Array: mat5.NewMatrix(v[name])})
	}
	return Check(file)
}

// rename takes old and new names in turn.
func (v vars) rename(names ...string) {
	for k := 0; k < len(names); k += 2 {
		v[names[k+1]] = v[names[k]]
		delete(v, names[k])
	}
}

// total returns Δ for a Θ of the example, by undoing (11) on NumPy's gradient.
func (v vars) total(theta string) matrix.Dense {
	total := v[theta+"_grad"].Clone()
	total.Scale(6)
	total.ColRange(1, total.Cols()).AddScaled(-1.5, v[theta].ColRange(1, total.Cols()))
	return total
}

var transposed = matrix.Dense.T

// apply changes the variables whose names start with any of the prefixes.
func (v vars) apply(change func(matrix.Dense) matrix.Dense, prefixes ...string) {
	for name, m := range v {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			v[name] = change(m)
		}
	}
}

// keep leaves the inputs and the named values.
func (v vars) keep(names ...string) {
	names = append(names, "X", "y", "lambda", "Theta1", "Theta2")
	maps.DeleteFunc(v, func(name string, _ matrix.Dense) bool { return !slices.Contains(names, name) })
}

func each(f func(float64) float64) func(matrix.Dense) matrix.Dense {
	return func(m matrix.Dense) matrix.Dense {
		m = m.Clone()
		for i, v := range m.Flat() {
			m.Flat()[i] = f(v)
		}
		return m
	}
}

func printed(format string) func(matrix.Dense) matrix.Dense {
	return each(func(v float64) float64 {
		v, _ = strconv.ParseFloat(fmt.Sprintf(format, v), 64)
		return v
	})
}

// beside adds columns of constants on the left and on the right.
func beside(left, right []float64) func(matrix.Dense) matrix.Dense {
	return func(m matrix.Dense) matrix.Dense {
		var rows [][]float64
		for i := range m.Rows() {
			rows = append(rows, slices.Concat(left, m.Row(i), right))
		}
		return matrix.FromRows(rows...)
	}
}

func row(values ...float64) matrix.Dense { return matrix.FromRows(values) }

// dropClass gives the example network's first example class 2, not 1. By (8)
// that moves a 1 in δ⁽³⁾, and leaves y with the labels 2 and 3.
func dropClass(v vars) {
	v.keep("delta3")
	v["y"].Row(0)[0] = 2
	v["delta3"].Row(0)[0]++
	v["delta3"].Row(0)[1]--
}

func TestRightProgramsPass(t *testing.T) {
	for _, name := range []string{
		"numpy_right.json", "numpy_float32.mat", "numpy_minimum.json", "numpy_square.json", "numpy_squared.json",
		"octave_right.mat", "c_right.json",
	} {
		file, err := trace.Read(fixtures + name)
		if err != nil {
			t.Fatal(err)
		}
		if r, err := Check(file); err != nil || !r.OK || r.First != "" || r.Hint != "" {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestVerdicts(t *testing.T) {
	const example, square = "numpy_right.json", "numpy_square.json"
	one, minusOne := []float64{1}, each(func(y float64) float64 { return y - 1 })
	for _, c := range []struct {
		name, file string
		change     func(v vars)
		first      string // or "" to pass
		says       string
	}{
		{"y from 0", example, func(v vars) { v.apply(minusOne, "y") }, "", "y counts from 0"},
		{"one-hot y", example, func(v vars) {
			v["y"] = v["a3"].Clone()
			v["y"].Sub(v["a3"], v["delta3"])
			v.apply(each(math.Round), "y")
		}, "", "y is one-hot"},
		{"y of 1 and 2 that counts from 0", example, func(v vars) { dropClass(v); v.apply(minusOne, "y") }, "", "counting from 0, but it has neither 0 nor 3"},
		{"ones in X", example, func(v vars) { v.apply(beside(one, nil), "X") }, "", ""},
		{"bias columns", example, func(v vars) {
			v["a1"] = v["X"]
			v.apply(beside(one, nil), "a", "z")
			v.apply(beside([]float64{-7}, nil), "delta")
		}, "", "ok: a1, z2"},
		{"columns", example, func(v vars) { v.apply(transposed, "X", "z", "a", "delta") }, "", "z2, a2, z3, a3, delta3, delta2: examples in columns"},
		{"square columns", square, func(v vars) { v.apply(transposed, "X", "z", "a", "delta") }, "", "X has its examples in columns"},
		{"square, some in columns", square, func(v vars) { v.apply(transposed, "z") }, "", "z2, z3: examples in columns"},
		{"last example", example, func(v vars) { v["z2"] = transposed(v["z2"].RowRange(5, 6)) }, "", "z2: the last example only"},
		{"six digits", example, func(v vars) { v.apply(printed("%.6g"), "") }, "", "six digits"},
		{"six decimals", example, func(v vars) { v.apply(printed("%f"), "") }, "", "six digits"},
		{"float32", example, func(v vars) { v.apply(each(func(x float64) float64 { return float64(float32(x)) }), "") }, "", "float32"},
		{"float32 inputs only", example, func(v vars) { v["Theta1"] = each(func(x float64) float64 { return float64(float32(x)) })(v["Theta1"]) }, "", "float32"},
		{"misspelt name", example, func(v vars) { v["theta1_gard"] = row(9) }, "", "no value has that name and shape: theta1_gard\n"},
		{"other spellings", example, func(v vars) {
			v.rename("a2", "A2", "z2", "z_2", "a3", "h", "delta2", "d2", "delta3", "Delta_3", "J", "j")
		}, "",
			"ok: z2 (your z_2), a2 (your A2), z3, a3 (your h), J (your j), delta3 (your Delta_3), delta2 (your d2), Theta1_grad"},
		{"Lambda", example, func(v vars) { v.rename("lambda", "Lambda", "Theta1", "theta_1", "X", "x", "y", "Y") }, "", "theta_1 is read as Theta1"},
		{"lambd", example, func(v vars) { v.rename("lambda", "lambd") }, "", "lambd is read as lambda"},
		{"lambda_", example, func(v vars) { v.rename("lambda", "lambda_") }, "", "lambda_ is read as lambda"},
		{"names with other uses", example, func(v vars) { v["h"], v["j"], v["x"], v["delta1"], v["Y"] = row(4), row(3), row(1), v["X"], row(0) }, "", "shape: Y, delta1, h, j, x\n"},
		{"Δ beside δ", example, func(v vars) { v["Delta2"], v["delta_1"] = v.total("Theta2"), v.total("Theta1") }, "", "delta2, Delta1 (your delta_1), Delta2, Theta1_grad"},
		{"Δ averaged in place", example, func(v vars) { v["Delta2"] = v.total("Theta2"); v["Delta2"].Scale(1.0 / 6) }, "", "Delta2: already divided by m"},
		{"Δ finished in place", example, func(v vars) { v["Delta2"] = v["Theta2_grad"] }, "", "Delta2: already the gradient"},
		{"δ named Delta2", example, func(v vars) { v.rename("delta2", "Delta2") }, "", "delta2 (your Delta2)"},
		{"J alone", example, func(v vars) { v.keep("J") }, "", "the gradient was not checked\n\nok: J\nnot in the file: z2, a2, z3, a3, delta3, delta2, Theta1_grad, Theta2_grad\n"},
		{"four digits", example, func(v vars) { v.apply(printed("%.4g"), "") }, "", "short numbers"},
		{"three decimals", example, func(v vars) { v.apply(printed("%.3f"), "") }, "", "short numbers"},
		{"λ = 0", example, func(v vars) { v.keep(); v["lambda"], v["J"] = row(0), row(exampleJ0) }, "", "the penalty went untested"},
		{"at a minimum", "numpy_minimum.json", func(vars) {}, "", "ok: J\ntoo small beside their rounding error to test: Theta1_grad, Theta2_grad\n"},
		{"tiny penalty", example, func(v vars) { v.keep(); v["lambda"], v["J"] = row(1e-12), row(exampleJ0) }, "", "too small to show in J"},

		{"one number", example, func(v vars) { v["a3"].Row(4)[1] += 1e-7; v["grad"].Row(0)[0]++ }, "a3", "equation (4), a3 = g(z3)\n  at row 5, column 2"},
		{"one number in six digits", example, func(v vars) { v["a3"].Row(4)[1] += 1e-4; v.apply(printed("%.6g"), "") }, "a3", "row 5, column 2"},
		{"one number in columns", example, func(v vars) { v["z2"].Row(4)[1]++; v.apply(transposed, "z") }, "z2", "row 2, column 5"},
		{"one number in grad", "octave_right.mat", func(v vars) { v["grad"].Row(17)[0]++ }, "grad", "entry 18, which is row 3, column 2 of Theta2_grad"},
		{"NaN", example, func(v vars) { v["delta2"].Row(1)[2] = math.NaN() }, "delta2", "row 2, column 3 (counting from 1)\n  yours NaN"},
		{"Inf", example, func(v vars) { v["z3"].Row(0)[0] = math.Inf(1) }, "z3", "yours +Inf"},
		{"NaN without saturation", example, func(v vars) { v["J"] = row(math.NaN()) }, "J", "No known mistake"},
		{"wrong J", example, func(v vars) { v["J"] = row(5) }, "J", "\n  with equation (6), J0 = "},
		{"ln 0 in float32", "numpy_saturated.json", func(v vars) { v.apply(printed("%.9g"), "") }, "J", "takes ln 0"},
		{"ln 0", "numpy_saturated.json", func(vars) {}, "J", "takes ln 0"},
		{"zeros", example, func(v vars) { v["Theta2_grad"].Scale(0) }, "Theta2_grad", "yours 0\n"},
		{"error behind a wild bias", example, func(v vars) { v["delta2"].Row(0)[0]++; v.apply(beside([]float64{1e300}, nil), "delta2") }, "delta2", "row 1, column 2"},
		{"NaN for the bias's δ", example, func(v vars) { v.apply(beside([]float64{math.NaN()}, nil), "delta2") }, "delta2", "yours NaN\n  ours  0\n"},
		{"bias of 2", example, func(v vars) { v.apply(beside([]float64{2}, nil), "a2") }, "a2", "yours 2\n  ours  1\n"},
		{"bias last in a1", example, func(v vars) { v.keep(); v["a1"] = beside(nil, one)(v["X"]) }, "a1", "the bias unit is placed last"},
		{"shape", example, func(v vars) { v["z3"] = matrix.New(6, 2) }, "z3", "yours is 6×2, ours is 6×3"},
		{"empty", example, func(v vars) { v["delta3"] = matrix.Dense{} }, "delta3", "yours is 0×0"},
		{"transposed gradient", example, func(v vars) { v.apply(transposed, "Theta1_grad") }, "Theta1_grad", "yours is 3×4, ours is 4×3"},
		{"wrong in the third of four decimals", example, func(v vars) { v["a2"].Row(1)[1] += 1e-3; v.apply(printed("%.4f"), "") }, "a2", "row 2, column 2"},
		{"a mistake in four decimals", example, func(v vars) { v.keep("delta3"); v["delta3"].Scale(-1); v.apply(printed("%.4f"), "") }, "delta3", "the sign of δ"},
		{"a second spelling is checked too", example, func(v vars) { v["A2"] = v["a2"].Clone(); v["A2"].Row(0)[0]++ }, "a2", "wrong: a2 (your A2)\n"},
		{"wrong Δ", example, func(v vars) { v["Delta2"] = v.total("Theta2"); v["Delta2"].Row(0)[0]++ }, "Delta2", "equation (10)"},
		{"layers counted from 0", example, func(v vars) { v.keep("a2"); v.rename("a2", "A1") }, "a1", "A1 holds the values of a2"},
		{"nothing written yet", example, func(v vars) { v.keep("J", "grad"); v["J"].Scale(0); v["grad"].Scale(0) }, "J", "not written yet"},
		{"J in four digits", example, func(v vars) { v.apply(printed("%.4g"), "J") }, "J", "only 4 digits"},
		{"J alone would fit a mistake", example, func(v vars) { v["J"] = row(exampleJ0); v["grad"].Row(0)[0]++ }, "J", "No known mistake"},
		{"sign of δ in square columns", square, func(v vars) {
			v.keep("delta2", "delta3")
			v.apply(transposed, "X", "delta")
			v.apply(each(func(x float64) float64 { return -x }), "delta")
		}, "delta3", "the sign of δ"},
		{"wrong column, bias column last", "octave_one_output.json", func(v vars) { v["delta2"] = beside(nil, one)(transposed(v["delta2"])) }, "delta2", "the wrong column"},
		{"one output", "octave_one_output.json", func(vars) {}, "delta2", "the wrong column"},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := load(t, c.file)
			c.change(v)
			r, err := v.check()
			var text strings.Builder
			r.Print(&text)
			if err != nil || r.OK != (c.first == "") || r.First != c.first || !strings.Contains(text.String(), c.says) {
				t.Errorf("want first %q and %q, got %v\n%s", c.first, c.says, err, &text)
			}
		})
	}
}

// exampleJ0 is NumPy's J for the example network at λ = 0.
const exampleJ0 = 1.9465184883812736

// At this λ the biases' penalty is little more than the tolerance, so a J that
// is merely a little off is within the tolerance of it.
func TestAMistakeMustFitMuchBetterThanNone(t *testing.T) {
	const lambda = 4e-4
	v := load(t, "numpy_right.json")
	v.keep()
	right, extra := exampleJ0, 0.0
	for _, theta := range []matrix.Dense{v["Theta1"], v["Theta2"]} {
		right += lambda / 12 * theta.ColRange(1, theta.Cols()).SumSquares()
		extra += lambda / 12 * theta.ColRange(0, 1).SumSquares()
	}
	for tenths := 5.0; tenths < 20; tenths++ {
		v["lambda"], v["J"] = row(lambda), printed("%.8g")(row(right+extra*tenths/10))
		r, err := v.check()
		if strings.HasPrefix(r.Hint, "equation (7): biases are penalised") && len(r.found[0].made) == 1 {
			if tenths < 8 || tenths > 13 {
				t.Errorf("%g tenths of the biases' penalty are taken for all of it", tenths)
			}
		} else if err != nil || tenths == 10 {
			t.Errorf("%g tenths: %+v, %v", tenths, r, err)
		}
	}
}

func TestBadInputsAreRefusedWithTheCause(t *testing.T) {
	for want, change := range map[string]func(v vars){
		"beside the inputs, save any of z2, a2":    func(v vars) { v.keep() },
		"nothing to check among [cost]":            func(v vars) { v.keep(); v["cost"] = row(1) },
		"no variable lambda":                       func(v vars) { delete(v, "lambda") },
		"no variable y, which J depends on":        func(v vars) { delete(v, "y") },
		"no variable Theta1 among [J, ":            func(v vars) { delete(v, "Theta1") },
		"Theta3 is missing":                        func(v vars) { v["Theta4"] = row(1, 2) },
		"lambda must be one number":                func(v vars) { v["lambda"] = row(1, 2) },
		"0 or more, but it is 1×1 and starts with": func(v vars) { v["lambda"] = row(-1) },
		"X is empty":                               func(v vars) { v["X"] = matrix.Dense{} },
		"X: row 3, column 2 (counting from 1)":     func(v vars) { v["X"].Row(2)[1] = math.NaN() },
		"X is 6×3, but Theta1 is 4×3":              func(v vars) { v.apply(beside([]float64{5}, nil), "X") },
		"Theta2 needs 5 columns":                   func(v vars) { v["Theta2"] = v["Theta1"] },
		"y is 1×2, but X has 6 examples":           func(v vars) { v["y"] = row(1, 2) },
		"y runs from 0 to 3":                       func(v vars) { v["y"].Row(0)[0] = 0 },
		"label 2 (counting from 1) is 1.5":         func(v vars) { v["y"].Row(0)[1] = 1.5 },
		"example 1 (counting from 1) is not one 1": func(v vars) { v["y"] = v["a3"] },
		"z2 overflows":                             func(v vars) { v["X"].Scale(1e200); v["Theta1"].Scale(1e200) },
		"over the limit": func(v vars) {
			const n = 1 << 14
			v["X"], v["y"], v["Theta1"], v["Theta2"] = matrix.New(n, 1), matrix.New(n, 1), matrix.New(n, 2), matrix.New(1, 1+n)
		},
	} {
		v := load(t, "numpy_right.json")
		change(v)
		if _, err := v.check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

// Small sizes make many matrices square, and many a y ambiguous.
func TestEveryTracePasses(t *testing.T) {
	random, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	for i := range 60 {
		n, x, y := randomProblem(random, 1+i%4)
		ordinary := true // or else verify may say that it cannot tell
		for _, numbers := range [][]float64{n.Weights, x.Flat()} {
			scale := []float64{0, 1e-9, 1, 1, 1e3}[random.IntN(5)]
			ordinary = ordinary && scale <= 1
			for j := range numbers {
				numbers[j] *= scale
			}
		}
		ours, err := trace.Run(n, x, y, float64(i%3))
		path := filepath.Join(folder, []string{"t.mat", "t.json"}[random.IntN(2)])
		var saved bytes.Buffer
		if err := errors.Join(err, ours.Write(&saved, path), os.WriteFile(path, saved.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
		file, readErr := trace.Read(path)
		if r, err := Check(file); err != nil || r.First != "" || len(r.Absent) > 0 || !r.OK && ordinary {
			t.Errorf("case %d, layers %v: %+v, %v, %v", i, n.Sizes, r, readErr, err)
		}
	}
}

// The README of the test data says what each program did.
func TestEachKindOfSavingGetsItsVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		ok          bool
		first, says string
	}{
		"bom.json":                 {true, "", "ok: z2,"},
		"by_hand.json":             {true, "", "ok: z2, a2, z3, a3, J, delta3, delta2\n"},
		"forward_only.json":        {true, "", "only the forward pass was checked"},
		"negated_output.json":      {false, "", "cannot tell"},
		"other_case.json":          {false, "Theta1_grad", "wrong: Theta1_grad (your Theta1_Grad), Theta2_grad (your theta2_grad)"},
		"zeroed_bias.mat":          {false, "z2", "the saved Theta1 is probably not the one that was used"},
		"parts_before_penalty.mat": {false, "Theta1_grad", "the penalty is missing from the gradient\n\nHint: grad is right, so Theta1_grad was probably saved before"},
		"z2_holds_a2.mat":          {false, "z2", "z2 holds the values of a2"},
		"unwritten.mat":            {false, "Theta1_grad", "the gradient is all zeros"},
		"mean_in_loop.mat":         {false, "Theta1_grad", "the penalty is added, inside the loop"},
		"first_delta_zeroed.mat":   {false, "delta2", "the first hidden unit's δ is set to 0"},
		"penalty_on_gradient.mat":  {false, "Theta1_grad", "λ/m times the gradient"},
		"bias_ones.json":           {false, "Theta1_grad", "1s in its bias column"},
	} {
		file, readErr := trace.Read(fixtures + name)
		r, err := Check(file)
		var text strings.Builder
		r.Print(&text)
		if readErr != nil || err != nil || r.OK != c.ok || r.First != c.first || !strings.Contains(text.String(), c.says) {
			t.Errorf("%s: %v, %v, ok %v, first %q\n%s", name, readErr, err, r.OK, r.First, &text)
		}
	}
}

func TestAgreementThatTestsNothingIsNotOK(t *testing.T) {
	v := load(t, "numpy_minimum.json")
	v.keep("Theta1_grad", "Theta2_grad")
	if r, err := v.check(); err != nil || r.OK || len(r.Checked) > 0 || !strings.HasPrefix(r.Hint, "cannot tell") {
		t.Errorf("gradients of almost 0: %+v, %v", r, err)
	}
	v.keep()
	v["a1"] = v["X"]
	if r, err := v.check(); err != nil || r.OK {
		t.Errorf("only X again: %+v, %v", r, err)
	}
	// z2 is 0.123457 beyond doubt, but z3 is a small difference of large numbers.
	v = vars{"X": row(1), "Theta1": row(0, 0.123457), "Theta2": row(-530824, 1e6), "z2": row(0.123457), "z3": row(-1.1)}
	if r, err := v.check(); err != nil || r.OK || r.First != "" || !slices.Equal(r.Checked, []string{"z2"}) {
		t.Errorf("a negated output: %+v, %v", r, err)
	}
}

func TestWithNoMistakeThePassEqualsBackprop(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 20 {
		n, x, y := randomProblem(random, 1+i%5)
		cost, grad := n.Backprop(x, y, 0.7)
		layers := make([]matrix.Dense, len(n.Sizes))
		p := NewPass(trace.Trace{Net: n, X: x, Y: y, Lambda: 0.7, Z: layers, A: layers, Delta: layers, Total: layers[1:], Grad: layers[1:]})
		p.run()
		stepped := n.Clone()
		stepped.Descend(grad, 0.3)
		got := slices.Concat([]float64{p.J}, trace.Unroll(p.Grad, false).Flat(), p.Descend(0, 0.3).Flat())
		want := slices.Concat([]float64{cost}, grad, stepped.Theta()[0].Flat())
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-13 }) {
			t.Errorf("layers %v, loss %d:\ngot  %v\nwant %v", n.Sizes, n.Loss, got, want)
		}
	}
}

func randomProblem(random *rand.Rand, m int) (n *network.Network, x, y matrix.Dense) {
	sizes := make([]int, 2+random.IntN(3))
	for l := range sizes {
		sizes[l] = 1 + random.IntN(4)
	}
	n, _ = network.New(sizes...)
	n.Loss = network.Loss(random.IntN(2))
	x, classes := matrix.New(m, sizes[0]), make([]int, m)
	for _, numbers := range [][]float64{n.Weights, x.Flat()} {
		for j := range numbers {
			numbers[j] = random.NormFloat64()
		}
	}
	for j := range classes {
		classes[j] = random.IntN(max(sizes[len(sizes)-1], 2))
	}
	return n, x, n.Targets(classes)
}

func TestNonsenseOfAnyShapeIsNeitherPassedNorPanickedOn(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	names := []string{"a1", "z2", "A2", "h", "J", "d2", "Delta1", "delta2", "Theta1_grad", "grad"}
	for i := range 40 {
		n, x, y := randomProblem(random, 1+i%3)
		v := vars{"X": x, "y": y, "lambda": row(1)}
		for l, theta := range n.Theta() {
			v[model.ThetaName(l)] = theta
		}
		odd := []float64{math.NaN(), math.Inf(1), 1e300, 77.7}[i%4]
		v[names[i%len(names)]] = each(func(float64) float64 { return odd })(matrix.New(random.IntN(4), random.IntN(6)))
		if r, err := v.check(); err == nil && r.OK {
			t.Errorf("case %d passes: %q", i, r.paragraphs)
		}
	}
}
