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
	var net *network.Network
	var x, y matrix.Dense
	var opt network.Options
	cases := []struct {
		spoil func()
		want  string
	}{
		{func() { x = y }, "x is 2×3"},
		{func() { y = x }, "y is 2×1"},
		{func() { y = y.RowRange(0, 1) }, "y is 1×3"},
		{func() { x, y = x.RowRange(0, 0), y.RowRange(0, 0) }, "m ≥ 1"},
		{func() { x.Set(1, 0, math.NaN()) }, "x holds NaN or Inf"},
		{func() { x.Set(1, 0, math.Inf(1)) }, "x holds NaN or Inf"},
		{func() { y.Set(1, 2, 2) }, "outside 0..1"},
		{func() { y.Set(1, 2, -1) }, "outside 0..1"},
		{func() { clear(net.Weights) }, "call Randomize"},
		{func() { net.Weights[0] = math.NaN() }, "the weights hold NaN"},
		{func() { net.Loss = 7 }, "loss 7"},
		{func() { opt.Method = 7 }, "method 7"},
		{func() { opt.Lambda = -1 }, "lambda is -1"},
		{func() { opt.Lambda = math.NaN() }, "lambda is NaN"},
		{func() { opt.Iterations = -1 }, "iterations -1"},
	}
	for _, c := range cases {
		net, x, y = randomProblem(t, 1, 2, 1, 4, 3)
		opt = network.Options{}
		c.spoil()
		if _, err := net.Train(t.Context(), x, y, opt); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got error %v, want %q", err, c.want)
		}
	}
}
