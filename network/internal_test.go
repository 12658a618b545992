package network

import (
	"math"
	"slices"
	"testing"
)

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
