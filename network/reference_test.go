package network_test

// Every expected value in this file was computed in NumPy.

import (
	"bytes"
	"math"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/backprop-go/backprop/gradcheck"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
)

var (
	trainingDigits = sync.OnceValues(digits.Training)
	testDigits     = sync.OnceValues(digits.Test)
)

func embeddedWeights(t testing.TB) *network.Network { return fromThetas(t, digits.Weights()...) }

func courseWeights(t testing.TB) *network.Network {
	for _, folder := range []string{"../testdata/", "../../shared/course/"} {
		data, err := os.ReadFile(folder + "PRML_NN_weights.mat")
		if err != nil {
			continue
		}
		file, err := mat5.Read(bytes.NewReader(data))
		if err != nil {
			t.Fatalf("%sPRML_NN_weights.mat: %v", folder, err)
		}
		thetas := make([]matrix.Dense, 2)
		for l, name := range []string{"Theta1", "Theta2"} {
			array, found := file.Find(name)
			if !found {
				t.Fatalf("%sPRML_NN_weights.mat has no %s", folder, name)
			}
			if thetas[l], err = array.Matrix(); err != nil {
				t.Fatal(err)
			}
		}
		return fromThetas(t, thetas...)
	}
	t.Skip("this needs the course's weights: curl -fLo testdata/PRML_NN_weights.mat " + digits.CourseWeightsURL)
	return nil
}

func TestReferenceCosts(t *testing.T) {
	cases := []struct {
		name         string
		weights      func(testing.TB) *network.Network
		lambda, want float64
	}{
		{"course weights, λ=0", courseWeights, 0, 0.287629165161319},
		{"course weights, λ=1", courseWeights, 1, 0.383769859090924},
		{"course weights, λ=3", courseWeights, 3, 0.576051246950133},
		{"embedded weights, λ=0", embeddedWeights, 0, 0.114415865366376},
		{"embedded weights, λ=1", embeddedWeights, 1, 0.300604829048225},
		{"embedded weights, λ=3", embeddedWeights, 3, 0.672982756411923},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			net := c.weights(t)
			x, classes := trainingDigits()
			t.Logf("J = %.6f, expected %.6f", checkCost(t, net, x, classes, c.lambda, c.want), c.want)
		})
	}
}

// checkCost holds the loops and the matrix form to a known cost, and returns what the loops gave.
func checkCost(t *testing.T, net *network.Network, x matrix.Dense, classes []int, lambda, want float64) float64 {
	t.Helper()
	y := net.Targets(classes)
	cost, grad := net.Backprop(x, y, lambda)
	near(t, "J from Backprop", cost, want, 1e-12)
	near(t, "J from Cost", net.Cost(x, y, lambda), want, 1e-12)
	near(t, "J from the matrix form", net.Objective(x, y, lambda)(net.Weights, grad), want, 1e-12)
	return cost
}

func TestReferencePenaltyLeavesOutTheBiases(t *testing.T) {
	net := courseWeights(t)
	x, classes := trainingDigits()
	y := net.Targets(classes)
	// With the biases it would be 0.0968586311.
	near(t, "the penalty", net.Cost(x, y, 1)-net.Cost(x, y, 0), 0.0961406939, 5e-11)
}

func TestReferenceAccuracy(t *testing.T) {
	cases := []struct {
		name    string
		weights func(testing.TB) *network.Network
		data    func() (matrix.Dense, []int)
		want    float64
	}{
		{"course weights, the 5000", courseWeights, trainingDigits, 0.9752},
		{"course weights, test digits", courseWeights, testDigits, 0.9339},
		{"embedded weights, the 5000", embeddedWeights, trainingDigits, 0.9974},
		{"embedded weights, test digits", embeddedWeights, testDigits, 0.9370},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			net := c.weights(t)
			x, classes := c.data()
			near(t, "the accuracy", network.Accuracy(net.Predict(x), classes), c.want, 1e-12)
		})
	}
}

// sines returns a matrix of sin(1)/10, sin(2)/10, …, row by row.
func sines(rows, cols int) matrix.Dense {
	m := matrix.New(rows, cols)
	for i := range m.Flat() {
		m.Flat()[i] = math.Sin(float64(i+1)) / 10
	}
	return m
}

func TestReferenceSmallNetworks(t *testing.T) {
	checkNet := fromThetas(t, sines(5, 4), sines(3, 6))
	// θ = (1..18)/10, unrolled by columns.
	tenths := fromThetas(t,
		matrix.FromSlice(2, 3, []float64{0.1, 0.3, 0.5, 0.2, 0.4, 0.6}),
		matrix.FromSlice(4, 3, []float64{0.7, 1.1, 1.5, 0.8, 1.2, 1.6, 0.9, 1.3, 1.7, 1.0, 1.4, 1.8}))
	cosines := matrix.FromSlice(3, 2, []float64{math.Cos(1), math.Cos(2), math.Cos(3), math.Cos(4), math.Cos(5), math.Cos(6)})
	unit := func(z float64) *network.Network { return fromThetas(t, matrix.FromRows([]float64{z, 0})) }

	cases := []struct {
		name         string
		net          *network.Network
		x            matrix.Dense
		classes      []int
		lambda, want float64
	}{
		{"3-5-3, λ=0", checkNet, sines(5, 3), []int{0, 1, 2, 0, 1}, 0, 2.094357116741645},
		{"3-5-3, λ=3", checkNet, sines(5, 3), []int{0, 1, 2, 0, 1}, 3, 2.140928515361378},
		{"2-2-4, λ=0", tenths, cosines, []int{3, 1, 2}, 0, 7.406969856065750},
		{"2-2-4, λ=4", tenths, cosines, []int{3, 1, 2}, 4, 19.47363652273242},
		{"zero weights cost 3 ln 2", newNetwork(t, 2, 4, 3), cosines, []int{0, 1, 2}, 1, 3 * math.Ln2},
		{"z=40, y=0", unit(40), sines(1, 1), []int{0}, 0, 40},
		{"z=−800, y=1", unit(-800), sines(1, 1), []int{1}, 0, 800},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			checkCost(t, c.net, c.x, c.classes, c.lambda, c.want)
			y := c.net.Targets(c.classes)
			_, grad := c.net.Backprop(c.x, y, c.lambda)
			limit := 1e-9
			if c.net == checkNet {
				limit = 5e-11 // NumPy gives about 2·10⁻¹¹
			}
			near(t, "the gradient's relative error", gradcheck.Compare(grad, numericalGradient(c.net, c.x, y, c.lambda)).Error, 0, limit)
		})
	}
}

func TestReferenceSigmoidGradient(t *testing.T) {
	for z, want := range map[float64]float64{1: 0.19661193, -0.5: 0.23500371, 0: 0.25, 0.5: 0.23500371} {
		near(t, "g′", network.SigmoidGradient(z), want, 5e-9)
	}
}

// NumPy's conjugate gradient ends between 0.310 and 0.314, with 99.5% and 93.5%.
func TestReferenceTraining(t *testing.T) {
	if testing.Short() {
		t.Skip("500 iterations on the digits take too long for -short")
	}
	x, classes := trainingDigits()
	net := newNetwork(t, 400, 25, 10)
	net.Randomize(1)
	start := slices.Clone(net.Weights)
	result, err := net.Train(t.Context(), x, net.Targets(classes), network.Options{Lambda: 1, Iterations: 500})
	if err != nil || slices.Equal(start, net.Weights) {
		t.Fatalf("the weights did not move; error %v", err)
	}
	testX, testClasses := testDigits()
	seen, unseen := network.Accuracy(net.Predict(x), classes), network.Accuracy(net.Predict(testX), testClasses)
	t.Logf("J = %.4f, %.2f%% of the 5000, %.2f%% of the test digits", result.Cost, 100*seen, 100*unseen)
	if !(result.Cost <= 0.313 && seen >= 0.99 && unseen >= 0.93) {
		t.Error("want at most 0.313, and at least 99% and 93%")
	}
}
