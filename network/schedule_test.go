package network_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

// thin sets all but about the given fraction of x to zero.
func thin(x matrix.Dense, fraction float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range x.Flat() {
		if random.Float64() >= fraction {
			x.Flat()[i] = 0
		}
	}
}

func TestSkippingZerosChangesNothing(t *testing.T) {
	for _, fraction := range []float64{0, 0.05, 0.2} {
		net, x, y := randomProblem(t, 1, 1100, 45, 9, 3)
		thin(x.RowRange(0, 1000), fraction) // the last block stays dense
		bothForms(t, net, x, y, 1)

		x.Set(500, 7, math.NaN())
		if cost := net.Objective(x, y, 1)(net.Weights, make([]float64, len(net.Weights))); !math.IsNaN(cost) {
			t.Errorf("a feature of NaN among zeros gives cost %v", cost)
		}
	}
}

func TestSparseDataGivesTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	net, x, y := randomProblem(t, 1, 2500, 80, 40, 3)
	thin(x, 0.1)
	var want []float64
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		got := make([]float64, 1+len(net.Weights))
		got[0] = net.Objective(x, y, 1)(net.Weights, got[1:])
		if cores == 1 {
			want = got
		} else if !slices.Equal(got, want) {
			t.Errorf("%d cores give other bits than one", cores)
		}
	}
}

func TestHugeWeightsCostNothingWithoutAPenalty(t *testing.T) {
	net := fromThetas(t, matrix.FromRows([]float64{0, 1e200}))
	cost := net.Objective(matrix.FromRows([]float64{1e-200}), net.Targets([]int{1}), 0)(net.Weights, make([]float64, 2))
	near(t, "J", cost, math.Log(1+1/math.E), 1e-15)
}
