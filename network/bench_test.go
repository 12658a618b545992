package network_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/network"
)

func BenchmarkEvaluation(b *testing.B) {
	cases := []struct {
		m     int
		sizes []int
	}{
		{768, []int{8, 8, 1}},
		{120, []int{4, 25, 3}},
		{1000, []int{30, 25, 1}},
		{4000, []int{16, 100, 26}},
		{5000, []int{400, 25, 10}},
		{60000, []int{400, 25, 10}},
		{4000, []int{1899, 16, 1}},
		{10000, []int{784, 100, 50, 10}},
	}
	for _, c := range cases {
		b.Run(fmt.Sprint(c.m, c.sizes), func(b *testing.B) {
			net, x, y := randomProblem(b, 1, c.m, c.sizes...)
			objective, grad := net.Objective(x, y, 1), make([]float64, len(net.Weights))
			b.ReportAllocs()
			for b.Loop() {
				objective(net.Weights, grad)
			}
		})
	}
}

// BenchmarkSparse times an evaluation with one feature in every k not zero.
func BenchmarkSparse(b *testing.B) {
	cases := []struct {
		m      int
		sizes  []int
		oneHot bool // exactly one in each run of k columns, or else at random
	}{
		{30000, []int{20, 25, 1}, true},
		{30000, []int{100, 25, 1}, true},
		{8000, []int{120, 100, 26}, false},
		{5000, []int{400, 25, 10}, false},
		{4000, []int{2000, 16, 1}, false},
		{100, []int{2000, 25, 1}, false},
		{1000, []int{10000, 25, 4}, false},
	}
	for _, c := range cases {
		for _, k := range []int{1, 5, 10, 20} {
			b.Run(fmt.Sprint(c.m, c.sizes, k), func(b *testing.B) {
				net, x, y := randomProblem(b, 1, c.m, c.sizes...)
				if c.oneHot {
					clear(x.Flat())
					for run := range slices.Chunk(x.Flat(), k) {
						run[rand.IntN(k)] = 1
					}
				} else {
					thin(x, 1/float64(k))
				}
				objective, grad := net.Objective(x, y, 1), make([]float64, len(net.Weights))
				for b.Loop() {
					objective(net.Weights, grad)
				}
			})
		}
	}
}

func BenchmarkLoops(b *testing.B) {
	net, x, y := randomProblem(b, 1, 5000, 400, 25, 10)
	for b.Loop() {
		net.Backprop(x, y, 1)
	}
}

func BenchmarkTrain(b *testing.B) {
	x, classes := trainingDigits()
	net := newNetwork(b, 400, 25, 10)
	b.ReportAllocs()
	for b.Loop() {
		net.Randomize(1)
		result, err := net.Train(b.Context(), x, net.Targets(classes), network.Options{Lambda: 1, TargetCost: 0.313})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(result.Evaluations), "evaluations")
	}
}

func BenchmarkPredict(b *testing.B) {
	net := embeddedWeights(b)
	x, _ := testDigits()
	for _, m := range []int{1, 10000} {
		b.Run(fmt.Sprint(m), func(b *testing.B) {
			for b.Loop() {
				net.Predict(x.RowRange(0, m))
			}
		})
	}
}

// BenchmarkPredictor sets the predictor beside the loop that a user would write.
func BenchmarkPredictor(b *testing.B) {
	for _, sizes := range [][]int{{2, 1}, {4, 25, 3}, {400, 25, 10}} {
		net, x, _ := randomProblem(b, 1, 1, sizes...)
		byHand := func(a []float64) (int, float64) {
			w := net.Weights
			for _, size := range sizes[1:] {
				next := make([]float64, size)
				for i := range next {
					sum := w[0]
					for j, v := range a {
						sum += w[1+j] * v
					}
					next[i], w = network.Sigmoid(sum), w[1+len(a):]
				}
				a = next
			}
			h := slices.Max(a)
			return slices.Index(a, h), h
		}
		for i, predict := range []func([]float64) (int, float64){net.Predictor(), byHand} {
			b.Run(net.Shape()+[]string{"", " by hand"}[i], func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					predict(x.Row(0))
				}
			})
		}
	}
}
