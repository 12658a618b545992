package network_test

import (
	"context"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func TestAStepOfDescentGoesAgainstTheGradient(t *testing.T) {
	net := fromThetas(t, matrix.FromRows([]float64{1, 2, 3}))
	net.Descend([]float64{4, -2, 1}, 0.5)
	if want := []float64{-1, 3, 2.5}; !slices.Equal(net.Weights, want) {
		t.Errorf("got %v, want %v", net.Weights, want)
	}
}

func TestDescentIsBackpropAndDescendOverAndOver(t *testing.T) {
	for _, rate := range []float64{0.5, 30} { // at the second, the cost rises and falls
		net, x, y := randomProblem(t, 1, 10, 4, 5, 3)
		start, loops, reports := net.Clone(), net.Clone(), 0
		_, err := net.Train(t.Context(), x, y, network.Options{Lambda: 0.1, Iterations: 4, Method: network.Descent, Rate: rate, Report: func(s cg.State) {
			cost, grad := loops.Backprop(x, y, 0.1)
			near(t, "the reported cost", s.Cost, cost, 1e-9)
			near(t, "the first reported weight", s.X[0], loops.Weights[0], 1e-9)
			if s.Iterations != reports || s.Evaluations != reports+1 || !slices.Equal(net.Weights, start.Weights) {
				t.Errorf("report %d has %d iterations and %d evaluations, or the network changed early", reports, s.Iterations, s.Evaluations)
			}
			loops.Descend(grad, rate)
			reports++
		}})
		if err != nil || reports != 5 {
			t.Errorf("rate %v: %d reports, error %v", rate, reports, err)
		}
	}
}

func TestDescentSaysWhyItStoppedAndKeepsTheBestWeights(t *testing.T) {
	const anyNumber = -1
	cases := []struct {
		name     string
		opt      network.Options
		cancelAt int
		want     cg.Stop
		steps    int
	}{
		{"a good rate", network.Options{Rate: 0.5, Iterations: 9}, 0, cg.IterationLimit, 9},
		{"a good rate and no limit", network.Options{Rate: 0.5}, 0, cg.Converged, anyNumber},
		{"a target", network.Options{Rate: 0.5, TargetCost: 1.8}, 0, cg.TargetReached, anyNumber},
		{"cancelled", network.Options{Rate: 0.5}, 3, cg.Cancelled, 3},
		{"the cost rises", network.Options{Rate: 10, Iterations: 9}, 0, network.RateTooLarge, 9},
		{"the cost rises, and no limit", network.Options{Rate: 100}, 0, network.RateTooLarge, 1},
		{"the cost overflows", network.Options{Rate: 1e200, Iterations: 9}, 0, network.RateTooLarge, 1},
		{"a rate that moves nothing", network.Options{Rate: 1e-300, Iterations: 9}, 0, cg.IterationLimit, 9},
		{"a rate that moves nothing, and no limit", network.Options{Rate: 1e-300}, 0, cg.NoProgress, 1},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			net, x, y := randomProblem(t, 1, 10, 4, 3)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var costs []float64
			c.opt.Method, c.opt.Lambda = network.Descent, 1
			c.opt.Report = func(s cg.State) {
				if costs = append(costs, s.Cost); s.Iterations == c.cancelAt && c.cancelAt > 0 {
					cancel()
				}
			}
			result, err := net.Train(ctx, x, y, c.opt)
			if err != nil || result.Stop != c.want || len(costs) != result.Iterations+1 || c.steps != anyNumber && result.Iterations != c.steps {
				t.Fatalf("%s after %d steps and %d reports, error %v", result.Stop, result.Iterations, len(costs), err)
			}
			slices.Sort(costs)
			costs = slices.DeleteFunc(costs, func(cost float64) bool { return !matrix.Finite(cost) })
			near(t, "the result's cost", result.Cost, costs[0], 0)
			near(t, "the network's cost", net.Cost(x, y, 1), costs[0], 1e-12)
		})
	}
}

// One huge step saturates the output, where squared error has no slope.
func TestDescentDoesNotMistakeAPlateauForAMinimum(t *testing.T) {
	net := fromThetas(t, matrix.FromRows([]float64{0, 0}))
	net.Loss = network.SquaredError
	result, err := net.Train(t.Context(), matrix.New(3, 1), net.Targets([]int{0, 1, 1}), network.Options{Iterations: 5, Method: network.Descent, Rate: 1e4})
	if err != nil || result.Stop != network.RateTooLarge {
		t.Errorf("%s, error %v", result.Stop, err)
	}
}
