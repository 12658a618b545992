package network_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func TestWeightsUnrollRowByRow(t *testing.T) {
	net := fromThetas(t, matrix.FromRows([]float64{1, 2}, []float64{3, 4}), matrix.FromRows([]float64{5, 6, 7}))
	if !slices.Equal(net.Weights, []float64{1, 2, 3, 4, 5, 6, 7}) || !slices.Equal(net.Sizes, []int{1, 2, 1}) {
		t.Errorf("weights %v, sizes %v", net.Weights, net.Sizes)
	}
}

func TestRandomWeightsFillTheirInterval(t *testing.T) {
	net := newNetwork(t, 100, 50, 46)
	net.Randomize(7)
	for l, r := range []float64{0.2, 0.25} { // √(6/150) and √(6/96)
		weights := net.Theta()[l].Flat()
		near(t, "the lowest weight", slices.Min(weights), -0.995*r, 0.005*r)
		near(t, "the highest weight", slices.Max(weights), 0.995*r, 0.005*r)
		near(t, "the variance", net.Theta()[l].SumSquares()/float64(len(weights)), r*r/3, 0.02*r*r)
		if slices.Contains(weights, 0) {
			t.Error("a weight was left at zero")
		}
	}
	seven := slices.Clone(net.Weights)
	if net.Randomize(8); slices.Equal(net.Weights, seven) {
		t.Error("two seeds give the same weights")
	}
	if net.Randomize(7); !slices.Equal(net.Weights, seven) {
		t.Error("one seed gives different weights")
	}
}

func TestHiddenUnitsThatStartAlikeGetTheSameGradient(t *testing.T) {
	net, x, y := randomProblem(t, 1, 6, 4, 2, 3)
	copy(net.Weights, slices.Repeat([]float64{0.3}, len(net.Weights)))
	_, grad := net.Backprop(x, y, 1)
	if hidden := net.Layers(grad)[0]; !slices.Equal(hidden.Row(0), hidden.Row(1)) || hidden.At(0, 0) == 0 {
		t.Errorf("the two units' gradients are %v and %v", hidden.Row(0), hidden.Row(1))
	}
}

func TestTargetsAreOneHotOrOneColumn(t *testing.T) {
	cases := []struct {
		classes int
		labels  []int
		want    []float64
	}{
		{3, []int{2, 0}, []float64{0, 0, 1, 1, 0, 0}},
		{2, []int{1, 0, 1}, []float64{1, 0, 1}},
	}
	for _, c := range cases {
		if got := newNetwork(t, 1, network.OutputUnits(c.classes)).Targets(c.labels).Flat(); !slices.Equal(got, c.want) {
			t.Errorf("%v of %d classes: got %v, want %v", c.labels, c.classes, got, c.want)
		}
	}
}

func TestPredictionIsTheLargestOutput(t *testing.T) {
	cases := []struct {
		z    []float64
		want int
	}{
		{[]float64{-3, -1, -2}, 1},
		{[]float64{5, 1, 2}, 0},
		{[]float64{40, 50, 60}, 2}, // every h rounds to 1
		{[]float64{1, 2, 2}, 1},
		{[]float64{-0.1}, 0},
		{[]float64{0}, 1},
		{[]float64{0.1}, 1},
	}
	for _, c := range cases {
		net := newNetwork(t, 1, len(c.z))
		for k, z := range c.z {
			net.Theta()[0].Set(k, 0, z)
		}
		if got := net.Predict(matrix.New(1, 1)); got[0] != c.want {
			t.Errorf("z = %v: got class %d, want %d", c.z, got[0], c.want)
		}
	}
	if got := newNetwork(t, 2, 3).Predict(matrix.New(0, 2)); len(got) != 0 {
		t.Errorf("no examples give %v", got)
	}
}

func TestImpossibleNetworksAreErrors(t *testing.T) {
	failure := func(_ *network.Network, err error) string { return fmt.Sprint(err) }
	cases := [][2]string{
		{failure(network.New(3)), "two layers or more"},
		{failure(network.New(3, 0, 2)), "at least one unit"},
		{failure(network.New(4096, 4096)), "over the limit of 16777216"},
		{failure(network.New(math.MaxInt, math.MaxInt)), "over the limit"},
		{failure(network.FromThetas()), "at least one weight matrix"},
		{failure(network.FromThetas(matrix.New(3, 1))), "at least one unit"},
		{failure(network.FromThetas(matrix.New(5, 4), matrix.New(3, 5))), "Theta1 is 5×4, so Theta2 needs 6 columns"},
	}
	for _, c := range cases {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got error %q, want %q", c[0], c[1])
		}
	}
}

// answersLike fails unless the loops and the matrix form of got both give
// exactly what those of want give.
func answersLike(t *testing.T, got, want *network.Network, x, y matrix.Dense) {
	t.Helper()
	near(t, "J", got.Cost(x, y, 1), want.Cost(x, y, 1), 0)
	if !slices.Equal(got.Logits(x).Flat(), want.Logits(x).Flat()) || !slices.Equal(got.Predict(x), want.Predict(x)) {
		t.Errorf("the outputs' z are\n%v\nwant\n%v", got.Logits(x), want.Logits(x))
	}
}

func TestAssignedWeightsAreUsedEverywhere(t *testing.T) {
	n, x, y := randomProblem(t, 1, 6, 4, 5, 3)
	k, _, _ := randomProblem(t, 2, 6, 4, 5, 3)
	k.Predict(x) // must not remember the old weights
	k.Weights = n.Weights
	answersLike(t, k, n, x, y)
}

func TestANetworkSurvivesJSON(t *testing.T) {
	n, x, y := randomProblem(t, 1, 6, 4, 5, 3)
	n.Loss = network.SquaredError
	text, err := json.Marshal(n)
	if err != nil {
		t.Fatal(err)
	}
	var k network.Network
	if err := json.Unmarshal(text, &k); err != nil {
		t.Fatal(err)
	}
	answersLike(t, &k, n, x, y)
}

func TestShapesThatDisagreePanicWithTheReason(t *testing.T) {
	net, x, y := randomProblem(t, 1, 6, 4, 5, 3)
	p, grad := net.Forward(x.Row(0)), make([]float64, len(net.Weights))
	panics := func(name string, call func(), want string) {
		defer func() {
			if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
				t.Errorf("%s: got panic %q, want %q", name, got, want)
			}
		}()
		call()
	}
	panics("Forward", func() { net.Forward(y.Row(0)) }, "3 features for layers [4 5 3]")
	panics("Backward", func() { net.Backward(p, x.Row(0)) }, "4 targets for layers [4 5 3]")
	panics("Descend", func() { net.Descend(grad[1:], 1) }, "42 numbers for layers [4 5 3], which need 43")

	calls := map[string]func(){
		"Theta":      func() { net.Theta() },
		"Randomize":  func() { net.Randomize(1) },
		"Targets":    func() { net.Targets([]int{0}) },
		"Forward":    func() { net.Forward(x.Row(0)) },
		"Backward":   func() { net.Backward(p, y.Row(0)) },
		"Accumulate": func() { net.Accumulate(grad, p) },
		"Cost":       func() { net.Cost(x, y, 1) },
		"Backprop":   func() { net.Backprop(x, y, 1) },
		"Descend":    func() { net.Descend(grad, 1) },
		"Objective":  func() { net.Objective(x, y, 1) },
		"Predict":    func() { net.Predict(x) },
	}
	for want, sizes := range map[string][]int{
		"need 51 weights, but Weights holds 43": {4, 6, 3},
		"need 35 weights, but Weights holds 43": {4, 4, 3},
		"two layers or more":                    nil,
	} {
		net.Sizes = sizes
		for name, call := range calls {
			panics(name, call, want)
		}
	}
}
