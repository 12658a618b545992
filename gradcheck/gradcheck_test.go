package gradcheck_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/gradcheck"
)

func Example() {
	f := func(p []float64) float64 { return p[0] * p[0] * p[1] } // x²y
	numerical := gradcheck.Numerical(f, []float64{3, 5})

	right := gradcheck.Compare([]float64{30, 9}, numerical) // (2xy, x²)
	wrong := gradcheck.Compare([]float64{30, 6}, numerical) // (2xy, 2x)
	fmt.Println(right.OK(), wrong.OK(), wrong.Worst)
	// Output: true false 1
}

func TestCentralDifferenceMatchesCalculus(t *testing.T) {
	cases := []struct {
		name     string
		f        func(p []float64) float64
		at, want []float64
		within   float64
	}{
		{"sin x · eʸ", func(p []float64) float64 { return math.Sin(p[0]) * math.Exp(p[1]) },
			[]float64{1, -1}, []float64{math.Cos(1) / math.E, math.Sin(1) / math.E}, 1e-9},
		{"xyz, where a nudge left behind would show", func(p []float64) float64 { return p[0] * p[1] * p[2] },
			[]float64{2, 3, 5}, []float64{15, 10, 6}, 1e-9},
		{"x² has no error at all", func(p []float64) float64 { return p[0] * p[0] }, []float64{0}, []float64{0}, 0},
		{"x³ is off by ε² = 10⁻⁸", func(p []float64) float64 { return p[0] * p[0] * p[0] }, []float64{0}, []float64{1e-8}, 1e-20},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			at := slices.Clone(c.at)
			got := gradcheck.Numerical(c.f, at)
			if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) <= c.within }) || !slices.Equal(at, c.at) {
				t.Errorf("got %v at %v, want %v at %v", got, at, c.want, c.at)
			}
		})
	}
}

func TestRelativeErrorAndWorstComponent(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	cases := []struct {
		name  string
		a, b  []float64
		error float64
		worst int
		ok    bool
	}{
		{"equal", []float64{1, 2}, []float64{1, 2}, 0, 0, true},
		{"both zero", []float64{0, 0}, []float64{0, 0}, 0, 0, true},
		{"rounding", []float64{1 + 0x1p-30}, []float64{1 - 0x1p-30}, 0x1p-30, 0, true},
		{"off by a millionth", []float64{1 + 0x1p-20}, []float64{1 - 0x1p-20}, 0x1p-20, 0, false},
		{"wrong", []float64{4, 4, 1}, []float64{1, 8, -1}, math.Sqrt(29) / 13, 1, false},
		{"wrong and tiny", []float64{3e-200}, []float64{1e-200}, 0.5, 0, false},
		{"wrong and huge", []float64{3e200}, []float64{1e200}, 0.5, 0, false},
		{"wrong sign", []float64{1, 2}, []float64{-1, -2}, inf, 1, false},
		{"NaN", []float64{9, nan, 1}, []float64{1, 1, 1}, nan, 1, false},
		{"NaN in both", []float64{nan}, []float64{nan}, nan, 0, false},
		{"Inf", []float64{1, 1}, []float64{1, inf}, nan, 1, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := gradcheck.Compare(c.a, c.b)
			if fmt.Sprintf("%.12g", r.Error) != fmt.Sprintf("%.12g", c.error) || r.Worst != c.worst || r.OK() != c.ok {
				t.Errorf("got %+v, OK %v; want error %v, worst %d, OK %v", r, r.OK(), c.error, c.worst, c.ok)
			}
		})
	}
}

func TestAFunctionThatReturnsNaNFails(t *testing.T) {
	numerical := gradcheck.Numerical(func(p []float64) float64 { return math.Sqrt(p[0]) }, []float64{0})
	if gradcheck.Compare([]float64{0}, numerical).OK() {
		t.Errorf("%v passed", numerical)
	}
}
