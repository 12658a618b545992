package network_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func TestPredictorAgreesWithTheLoopsFromManyGoroutines(t *testing.T) {
	for _, sizes := range [][]int{{2, 1}, {4, 25, 3}, {30, 9, 17, 1}} {
		net, x, _ := randomProblem(t, 1, 40, sizes...)
		loops, predict, classes := net.Clone(), net.Predictor(), net.Predict(x)
		clear(net.Weights) // the predictor has its own copy
		var all sync.WaitGroup
		for i := range x.Rows() {
			all.Add(1)
			go func() {
				defer all.Done()
				h := loops.Forward(x.Row(i)).A[len(sizes)-1]
				if len(h) == 1 {
					h = []float64{1 - h[0], h[0]}
				}
				class, score := predict(x.Row(i))
				if want := slices.Index(h, slices.Max(h)); class != want || classes[i] != want {
					t.Errorf("%v: the predictor says class %d and Predict says %d, want %d", sizes, class, classes[i], want)
				}
				near(t, "the score", score, slices.Max(h), 1e-14)
			}()
		}
		all.Wait()
	}
}

func TestAFeatureThatIsNotFiniteGivesNoClass(t *testing.T) {
	for _, sizes := range [][]int{{3, 1}, {3, 4}, {3, 25, 1}, {3, 25, 4}} {
		net, _, _ := randomProblem(t, 1, 1, sizes...)
		for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			x := matrix.FromRows([]float64{0, v, 0}, []float64{0, 1, 0})
			if got := net.Predict(x); got[0] != -1 || got[1] < 0 {
				t.Errorf("%v: features %v give classes %v, want -1 for the first example only", sizes, x, got)
			}
			if class, score := net.Predictor()(x.Row(0)); class != -1 || !math.IsNaN(score) {
				t.Errorf("%v: feature %v gives class %d with score %v, want -1 and NaN", sizes, v, class, score)
			}
		}
	}
}

func TestAnOutputOfNaNGivesNoClass(t *testing.T) {
	nan := math.NaN()
	for _, z := range [][]float64{{nan}, {nan, 1, 2}, {1, 2, nan}} {
		if got := network.Class(z); got != -1 {
			t.Errorf("Class(%v) is %d, want -1", z, got)
		}
	}
}
