package network_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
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
	if !slices.Equal(net.Weights, result.X) {
		t.Error("the network does not hold the result's weights")
	}
	near(t, "the network's cost", net.Cost(x, y, 1), result.Cost, 1e-12)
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
		{func() { opt.Method = network.Descent }, "the rate is 0"},
		{func() { opt.Method, opt.Rate = network.Descent, -1 }, "the rate is -1"},
		{func() { opt.Method, opt.Rate = network.Descent, math.NaN() }, "the rate is NaN"},
		{func() { opt.Method, opt.Rate = network.Descent, math.Inf(1) }, "the rate is +Inf"},
		{func() { opt.Method, opt.Rate, net.Weights[0] = network.Descent, 1, math.NaN() }, "the weights hold NaN"},
		{func() { net.Weights = net.Weights[1:] }, "Sizes [1 4 3] need 23 weights, but Weights holds 22"},
		{func() { net.Sizes[1] = 3 }, "Sizes [1 3 3] need 18 weights, but Weights holds 23"},
		{func() { net.Sizes = nil }, "two layers or more"},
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

// sensorReadings returns air pressures in pascals, temperatures in kelvins,
// voltages and humidities, in three classes.
func sensorReadings(m int) (x matrix.Dense, classes []int) {
	random := rand.New(rand.NewPCG(1, 2))
	x, classes = matrix.New(m, 4), make([]int, m)
	for i := range classes {
		classes[i] = i % 3
		copy(x.Row(i), []float64{101200 + 40*float64(i%3) + 10*random.NormFloat64(), 291 + random.NormFloat64(), 3.3, 100 * random.Float64()})
	}
	return x, classes
}

func TestHugeFeaturesAreRefused(t *testing.T) {
	for _, m := range []int{1, 16, 300} {
		x, classes := sensorReadings(m)
		for _, sizes := range [][]int{{4, 5, 3}, {4, 25, 3}, {4, 100, 10, 3}} {
			for seed := range uint64(10) {
				net := newNetwork(t, sizes...)
				net.Randomize(seed)
				start := slices.Clone(net.Weights)
				_, err := net.Train(t.Context(), x, net.Targets(classes), network.Options{Iterations: 1})
				if !errors.Is(err, network.ErrSaturated) || !strings.Contains(err.Error(), "model.Fit") || !slices.Equal(net.Weights, start) {
					t.Errorf("%d examples, layers %v, seed %d: got error %v", m, sizes, seed, err)
				}
			}
		}
	}
}

func TestFeaturesThatCanBeLearntAreNotRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cases := []struct {
		name     string
		features int
		value    func(row int) float64
	}{
		{"thousands of standardised features", 3000, func(int) float64 { return random.NormFloat64() }},
		{"an outlier in the first row", 4, func(row int) float64 { return random.NormFloat64() + 1e6*float64(max(1-row, 0)) }},
		{"pixels of 0..1", 400, func(int) float64 { return random.Float64() }},
		{"pixels of 0..255", 784, func(int) float64 { return float64(random.IntN(256)) }},
		{"word counts", 2000, func(int) float64 { return math.Floor(math.Exp(2 * random.NormFloat64())) }},
		{"petals in millimetres", 4, func(int) float64 { return 80 * random.Float64() }},
	}
	for _, c := range cases {
		net, x, y := randomProblem(t, 1, 20, c.features, 9, 3)
		for i := range x.Flat() {
			x.Flat()[i] = c.value(i / c.features)
		}
		if _, err := net.Train(t.Context(), x, y, network.Options{Iterations: 1}); err != nil {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestOnlyUntrainedHiddenUnitsCountAsSaturated(t *testing.T) {
	x, classes := sensorReadings(30)
	// Two very sharp thresholds on the pressure, with |z| in the thousands.
	trained := fromThetas(t,
		matrix.FromRows([]float64{-10122000, 100, 0, 0, 0}, []float64{-10126000, 100, 0, 0, 0}),
		matrix.FromRows([]float64{5, -10, 0}, []float64{-5, 10, -10}, []float64{-5, 0, 10}))
	noHiddenLayer := newNetwork(t, 4, 3)
	noHiddenLayer.Randomize(1)
	for _, net := range []*network.Network{trained, noHiddenLayer} {
		if _, err := net.Train(t.Context(), x, net.Targets(classes), network.Options{Iterations: 1}); err != nil {
			t.Errorf("%s: %v", net.Shape(), err)
		}
	}
}
