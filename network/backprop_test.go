package network_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/gradcheck"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// near fails unless got is within a distance of want. NaN is near nothing.
func near(t *testing.T, name string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.16g, want %.16g ± %g", name, got, want, within)
	}
}

func newNetwork(t testing.TB, sizes ...int) *network.Network {
	t.Helper()
	net, err := network.New(sizes...)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func fromThetas(t testing.TB, thetas ...matrix.Dense) *network.Network {
	t.Helper()
	net, err := network.FromThetas(thetas...)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

// randomProblem returns a network and m examples, the same for the same seed.
func randomProblem(t testing.TB, seed uint64, m int, sizes ...int) (net *network.Network, x, y matrix.Dense) {
	net = newNetwork(t, sizes...)
	net.Randomize(seed)
	random := rand.New(rand.NewPCG(seed, 1))
	x, classes := matrix.New(m, sizes[0]), make([]int, m)
	for i := range classes {
		classes[i] = random.IntN(max(2, sizes[len(sizes)-1]))
	}
	for i := range x.Flat() {
		x.Flat()[i] = 3*random.Float64() - 1
	}
	return net, x, net.Targets(classes)
}

// numericalGradient differentiates the cost that the loops compute.
func numericalGradient(net *network.Network, x, y matrix.Dense, lambda float64) []float64 {
	return gradcheck.Numerical(func(theta []float64) float64 {
		copy(net.Weights, theta)
		return net.Cost(x, y, lambda)
	}, net.Weights)
}

// bothForms holds the matrix form to the loops, and returns the two gradients.
func bothForms(t *testing.T, net *network.Network, x, y matrix.Dense, lambda float64) (loops, matrixForm []float64) {
	t.Helper()
	cost, loops := net.Backprop(x, y, lambda)
	objective, matrixForm := net.Objective(x, y, lambda), make([]float64, len(loops))
	objective(make([]float64, len(loops)), matrixForm) // must leave nothing behind
	near(t, "the matrix form's J", objective(net.Weights, matrixForm), cost, 1e-12)
	worst := gradcheck.Compare(loops, matrixForm).Worst
	near(t, fmt.Sprintf("the matrix form's ∂J/∂θ[%d]", worst), matrixForm[worst], loops[worst], 1e-12)
	return loops, matrixForm
}

var losses = map[string]network.Loss{"cross-entropy": network.CrossEntropy, "squared error": network.SquaredError}

func TestLoopsMatrixFormAndNumericalGradientAgree(t *testing.T) {
	// Within a case all sizes differ, so that no transposition can hide.
	cases := []struct {
		name  string
		m     int
		sizes []int
		bias  float64 // added to every other unit's
	}{
		{"one weight layer", 7, []int{4, 3}, 0},
		{"two weight layers", 7, []int{3, 5, 4}, 0},
		{"three weight layers", 8, []int{6, 2, 5, 3}, 0},
		{"four weight layers", 9, []int{2, 7, 4, 6, 3}, 0},
		{"one example", 1, []int{5, 3, 4}, 0},
		{"one output unit", 6, []int{4, 3, 1}, 0},
		{"one hidden unit", 5, []int{2, 1, 3}, 0},
		{"units saturated at 1", 6, []int{3, 5, 4}, 45},
		{"units saturated at 0", 6, []int{3, 5, 4}, -45},
		{"units beyond the range of exp", 6, []int{3, 5, 4}, -750},
	}
	for _, c := range cases {
		for name, loss := range losses {
			for _, lambda := range []float64{0, 2.5} {
				t.Run(fmt.Sprintf("%s, %s, λ=%v", c.name, name, lambda), func(t *testing.T) {
					for seed := range uint64(3) {
						net, x, y := randomProblem(t, seed, c.m, c.sizes...)
						net.Loss = loss
						for _, theta := range net.Theta() {
							for i := 1; i < theta.Rows(); i += 2 {
								theta.Row(i)[0] += c.bias
							}
						}
						loops, matrixForm := bothForms(t, net, x, y, lambda)
						numerical := numericalGradient(net, x, y, lambda)
						near(t, "the loops' relative error", gradcheck.Compare(loops, numerical).Error, 0, 1e-8)
						near(t, "the matrix form's relative error", gradcheck.Compare(matrixForm, numerical).Error, 0, 1e-8)
					}
				})
			}
		}
	}
}

func TestCuttingTheExamplesIntoBlocksChangesNothing(t *testing.T) {
	for _, m := range []int{199, 200, 201, 1003, 3301} {
		net, x, y := randomProblem(t, 1, m, 70, 33, 17)
		bothForms(t, net, x, y, 1)
		z := net.Logits(x)
		for i := range m {
			near(t, "z", z.At(i, 16), net.Forward(x.Row(i)).Z[2][16], 1e-12)
		}
	}
}

func TestXAndYMayBeColumnsOfOneTable(t *testing.T) {
	net, x, y := randomProblem(t, 1, 9, 4, 5, 3)
	table := matrix.New(9, 7)
	table.ColRange(0, 4).Copy(x)
	table.ColRange(4, 7).Copy(y)
	near(t, "J", net.Cost(table.ColRange(0, 4), table.ColRange(4, 7), 1), net.Cost(x, y, 1), 0)
	bothForms(t, net, table.ColRange(0, 4), table.ColRange(4, 7), 1)
	if _, err := net.Train(t.Context(), table.ColRange(0, 4), table.ColRange(4, 7), network.Options{Iterations: 1}); err != nil {
		t.Error(err)
	}
}

func TestTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var first []float64
	for _, cores := range []int{1, 2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		net, x, y := randomProblem(t, 1, 3300, 70, 33, 17)
		if _, err := net.Train(t.Context(), x, y, network.Options{Lambda: 1, Iterations: 1}); err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = net.Weights
		} else if !slices.Equal(net.Weights, first) {
			t.Errorf("%d cores give other weights than one", cores)
		}
	}
}

func TestSquaredErrorIsHalfTheMeanSquare(t *testing.T) {
	net := newNetwork(t, 2, 4, 3) // zero weights: every h is ½
	net.Loss = network.SquaredError
	checkCost(t, net, sines(2, 2), []int{0, 2}, 0, 3*0.25/2)
}

func TestCrossEntropyOfManyUnsureOutputsDoesNotUnderflow(t *testing.T) {
	net := newNetwork(t, 1, 20) // the product of 200·20 halves is 10⁻¹²⁰⁴
	checkCost(t, net, sines(200, 1), make([]int, 200), 0, 20*math.Ln2)
}
