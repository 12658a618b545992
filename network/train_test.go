package network_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

var methods = map[string]network.Method{"cg": network.CentredCG, "plain cg": network.PlainCG, "steepest": network.Steepest}

// The penalty matters here: without it, squared error can stall on a wrong
// output that has saturated, where g′ in (20) is nearly 0.
func TestEveryLossAndMethodLearnsXOR(t *testing.T) {
	x, classes := matrix.FromSlice(4, 2, []float64{0, 0, 0, 1, 1, 0, 1, 1}), []int{0, 1, 1, 0}
	for lossName, loss := range losses {
		for methodName, method := range methods {
			t.Run(lossName+", "+methodName, func(t *testing.T) {
				for seed := range uint64(5) {
					net := newNetwork(t, 2, 6, 1)
					net.Loss = loss
					net.Randomize(seed)
					result, err := net.Train(t.Context(), x, net.Targets(classes), network.Options{Lambda: 4.0 / 5000, Iterations: 500, Method: method})
					if got := net.Predict(x); err != nil || !slices.Equal(got, classes) {
						t.Errorf("seed %d: predicts %v at cost %v (%s, error %v)", seed, got, result.Cost, result.Stop, err)
					}
				}
			})
		}
	}
}

// With no hidden layer J is convex, so there is one minimum to find.
func TestCentringFindsTheSameMinimumSooner(t *testing.T) {
	results := map[string]cg.Result{}
	for name, method := range methods {
		net, x, y := randomProblem(t, 1, 40, 12, 3)
		result, err := net.Train(t.Context(), x, y, network.Options{Lambda: 1, Method: method})
		if err != nil || result.Stop != cg.Converged {
			t.Fatalf("%s: %s, error %v", name, result.Stop, err)
		}
		results[name] = result
	}
	centred, plain, steepest := results["cg"], results["plain cg"], results["steepest"]
	near(t, "the centred minimum", centred.Cost, plain.Cost, 1e-7)
	near(t, "steepest descent's minimum", steepest.Cost, plain.Cost, 1e-7)
	if !(centred.Iterations < plain.Iterations && plain.Iterations < steepest.Iterations) {
		t.Errorf("%d, %d and %d iterations; want them to rise", centred.Iterations, plain.Iterations, steepest.Iterations)
	}
}

func TestCancelledTrainingKeepsTheBestWeights(t *testing.T) {
	net, x, y := randomProblem(t, 1, 30, 4, 5, 3)
	before := net.Cost(x, y, 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := net.Train(ctx, x, y, network.Options{Lambda: 1, Report: func(s cg.State) {
		if s.Iterations == 3 {
			cancel()
		}
	}})
	if err != nil || result.Stop != cg.Cancelled || result.Iterations != 3 || !(result.Cost < before) {
		t.Fatalf("%s after %d iterations at cost %v, from %v; error %v", result.Stop, result.Iterations, result.Cost, before, err)
	}
	near(t, "the network's cost", net.Cost(x, y, 1), result.Cost, 0)
}

func TestTrainingRefusesWhatItCannotLearnFrom(t *testing.T) {
	net, x, y := randomProblem(t, 1, 2, 1, 3)
	cases := []struct {
		x, y   matrix.Dense
		lambda float64
		want   string
	}{
		{y, y, 0, "x is 2×3"},
		{x, x, 0, "y is 2×1"},
		{x, y.RowRange(0, 1), 0, "y is 1×3"},
		{x.RowRange(0, 0), y.RowRange(0, 0), 0, "m ≥ 1"},
		{x, y, -1, "lambda is -1"},
		{x, y, math.NaN(), "lambda is NaN"},
		{matrix.FromSlice(2, 1, []float64{1, math.NaN()}), y, 0, "NaN"},
		{matrix.FromSlice(2, 1, []float64{1, math.Inf(1)}), y, 0, "Inf"},
	}
	for _, c := range cases {
		_, err := net.Train(t.Context(), c.x, c.y, network.Options{Lambda: c.lambda})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got error %v, want %q", err, c.want)
		}
	}
}
