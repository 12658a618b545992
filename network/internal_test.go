package network

import (
	"math"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

func TestFastSigmoidEqualsEquation1(t *testing.T) {
	var values []float64
	for z := 1e-9; z < 700; z *= 1.001 {
		values = append(values, z, -z)
	}
	a := matrix.New(1, len(values))
	sigmoid(a, matrix.FromRows(values))
	for i, z := range values {
		if got, want := a.At(0, i), Sigmoid(z); !(math.Abs(got-want) <= 1e-15*want) {
			t.Fatalf("g(%v) is %v, want %v", z, got, want)
		}
	}

	ends := matrix.FromRows([]float64{0, 701, math.Inf(1), -701, -1e300, math.Inf(-1), math.NaN()})
	sigmoid(ends, ends)
	g := ends.Flat()
	if !slices.Equal(g[:3], []float64{0.5, 1, 1}) || !(slices.Min(g[3:6]) >= 0 && slices.Max(g[3:6]) < 1e-300) || !math.IsNaN(g[6]) {
		t.Errorf("the ends of the range give %v", g)
	}
}

func TestCentringOnSmallNumbers(t *testing.T) {
	net, err := New(2, 1, 2)
	if err != nil {
		t.Fatal(err)
	}
	grad := []float64{10, 30, 40 /* Θ⁽²⁾ */, 20, 4, -10, 1}
	want := []float64{3 - (2*10 - 50), 30 - 20, 40 + 10 /* Θ⁽²⁾ */, 6 + 3, 4 - 10, -3 - 3, 1 + 5}
	p := make([]float64, len(grad))
	net.centring([]float64{2, -1})(p, grad)
	if !slices.EqualFunc(p, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-12 }) {
		t.Errorf("got %v, want %v", p, want)
	}
}
