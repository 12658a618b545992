// Package network is a feed-forward network of sigmoid units, trained by
// backpropagation.
//
// Each unit multiplies the outputs of the layer before it by its weights, adds
// them up with a bias, and squashes the sum into the range from 0 to 1. A cost
// J measures how wrong the last layer is. To lower J we need its slope with
// respect to every weight. The chain rule gives all those slopes in one sweep
// from the output back to the input, in which each unit collects its error δ
// from the units that it feeds.
//
// Read backprop.go first: it is the whole algorithm, as loops over one example
// at a time. With network.go and squared.go it compiles alone, given package
// matrix. The other files train and predict quickly.
//
// Numbers in parentheses refer to docs/equations.md. In x and y each row is an
// example. A function that returns no error panics if a shape does not fit the
// network, as package matrix does.
package network

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/matrix"
)

// MaxWeights is the most weights that a network may have.
const MaxWeights = 1 << 24

// A Network is its layer sizes and one vector of weights. Theta shows that
// vector as matrices, so there is no second copy to keep in step.
type Network struct {
	Sizes   []int     // units in each layer, input first, not counting the bias
	Weights []float64 // θ: the rows of Θ⁽¹⁾ end to end, then those of Θ⁽²⁾, …
	Loss    Loss
}

// Loss is the way in which the cost measures a wrong output.
type Loss int

// The losses. They differ only in the output layer.
const (
	CrossEntropy Loss = iota // (6) and (8)
	SquaredError             // (19) and (20)
)

// New returns a network with the given layer sizes and all weights zero.
// The last layer needs OutputUnits(classes) units.
func New(sizes ...int) (*Network, error) {
	count, err := countWeights(sizes)
	if err != nil {
		return nil, err
	}
	return &Network{Sizes: slices.Clone(sizes), Weights: make([]float64, count)}, nil
}

// countWeights returns the number of weights in a network with these layers.
func countWeights(sizes []int) (int, error) {
	if len(sizes) < 2 || slices.Min(sizes) < 1 {
		return 0, fmt.Errorf("layer sizes %v: a network needs two layers or more, each with at least one unit", sizes)
	}
	count := 0.0 // an int could overflow
	for l := range len(sizes) - 1 {
		count += float64(sizes[l+1]) * (1 + float64(sizes[l]))
	}
	if count > MaxWeights {
		return 0, fmt.Errorf("layer sizes %v need %.0f weights, over the limit of %d; use fewer units", sizes, count, MaxWeights)
	}
	return int(count), nil
}

// FromThetas returns a network with a copy of the weights Θ⁽¹⁾, Θ⁽²⁾, ….
func FromThetas(thetas ...matrix.Dense) (*Network, error) {
	if len(thetas) == 0 {
		return nil, errors.New("a network needs at least one weight matrix")
	}
	sizes := []int{thetas[0].Cols() - 1}
	for l, theta := range thetas {
		if theta.Cols() != 1+sizes[l] {
			return nil, fmt.Errorf("the layers do not fit: Theta%d is %s, so Theta%d needs %d columns (one is the bias), but it is %s",
				l, thetas[l-1].Shape(), l+1, 1+sizes[l], theta.Shape())
		}
		sizes = append(sizes, theta.Rows())
	}
	n, err := New(sizes...)
	if err != nil {
		return nil, err
	}
	for l, theta := range thetas {
		n.Theta()[l].Copy(theta)
	}
	return n, nil
}

// Clone returns a copy of n that shares nothing with it.
func (n *Network) Clone() *Network {
	return &Network{slices.Clone(n.Sizes), slices.Clone(n.Weights), n.Loss}
}

// Shape returns the layer sizes as text, such as "400-25-10".
func (n *Network) Shape() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(n.Sizes), "[]"), " ", "-")
}

// Theta returns Θ⁽¹⁾, Θ⁽²⁾, …, which share their memory with Weights. Row i
// holds the weights into unit i of the next layer, and column 0 is the bias.
func (n *Network) Theta() []matrix.Dense { return n.Layers(n.Weights) }

// Layers cuts a vector with one number for each weight, such as a gradient,
// into matrices shaped like Θ⁽¹⁾, Θ⁽²⁾, …. They share their memory with flat.
func (n *Network) Layers(flat []float64) []matrix.Dense {
	n.mustFitWeights(flat)
	layers := make([]matrix.Dense, len(n.Sizes)-1)
	for l := range layers {
		rows, cols := n.Sizes[l+1], 1+n.Sizes[l]
		layers[l], flat = matrix.FromSlice(rows, cols, flat[:rows*cols]), flat[rows*cols:]
	}
	return layers
}

// Randomize gives the weights small random values, the same for the same
// seed. Hidden units that started alike would learn alike for ever.
func (n *Network) Randomize(seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))

	// (12)  Θ ~ U(−r, r)
	for l, theta := range n.Theta() {
		r := n.startingRange(l)
		for i := range theta.Rows() {
			for j := range theta.Cols() {
				theta.Set(i, j, r*(2*random.Float64()-1))
			}
		}
	}
}

// startingRange returns r for Theta()[l]. It shrinks as the layers on either
// side grow, so that the sums z start near 0, where the sigmoid is steep.
func (n *Network) startingRange(l int) float64 {
	// (12)  r = √(6 / (sₗ + sₗ₊₁))
	return math.Sqrt(6 / float64(n.Sizes[l]+n.Sizes[l+1]))
}

// OutputUnits returns the size of the last layer for a number of classes:
// one unit a class, except that a single unit tells two classes apart.
func OutputUnits(classes int) int {
	if classes == 2 {
		return 1
	}
	return classes
}

// Targets returns y, the outputs wanted for examples of the given classes.
// Classes count from 0.
func (n *Network) Targets(classes []int) matrix.Dense {
	units := n.outputs()
	y := matrix.New(len(classes), units)

	// (5)  yₖ = 1 for the example's class, else 0
	// A single output unit stands for class 1.
	for i, class := range classes {
		switch {
		case class < 0 || class >= max(units, 2):
			panic(fmt.Sprintf("network: example %d has class %d, outside 0..%d", i, class, max(units, 2)-1))
		case units == 1:
			y.Set(i, 0, float64(class))
		default:
			y.Set(i, class, 1)
		}
	}
	return y
}

// Class returns the class that the last layer's z stands for, or −1 if z holds NaN.
func Class(z []float64) int {
	// (17)  class = the k with the largest hₖ; for a single unit, 1 if h ≥ ½
	// g only rises, so compare z: two large z can round to the same h.
	class := 0
	if len(z) == 1 && z[0] >= 0 {
		return 1
	}
	for k := range z {
		if math.IsNaN(z[k]) {
			return -1
		}
		if z[k] > z[class] {
			class = k
		}
	}
	return class
}

// Score returns the output h that speaks for a class, given the last layer's z.
// A single unit gives h for class 1 and 1 − h for class 0. Class −1 scores NaN.
func Score(z []float64, class int) float64 {
	switch {
	case class < 0:
		return math.NaN()
	case len(z) > 1:
		return Sigmoid(z[class])
	case class == 0:
		return Sigmoid(-z[0]) // 1 − g(z) = g(−z)
	}
	return Sigmoid(z[0])
}

// newPass returns a Pass with x as the input layer, and zeros in all the others.
func (n *Network) newPass(x []float64) Pass {
	must(n.checkSizes())
	n.mustHaveLength(x, n.Sizes[0], "features")
	zeros := func() [][]float64 {
		layers := make([][]float64, len(n.Sizes))
		for l := 1; l < len(layers); l++ {
			layers[l] = make([]float64, n.Sizes[l])
		}
		return layers
	}
	p := Pass{Z: zeros(), A: zeros(), Delta: zeros()}
	p.A[0] = x
	return p
}

// outputs returns the size of the last layer.
func (n *Network) outputs() int {
	must(n.checkSizes())
	return n.Sizes[len(n.Sizes)-1]
}

// checkSizes returns an error if Sizes and Weights, which a caller may set or
// decode, do not agree.
func (n *Network) checkSizes() error {
	count, err := countWeights(n.Sizes)
	if err != nil {
		return fmt.Errorf("network: %w", err)
	}
	if count != len(n.Weights) {
		return fmt.Errorf("network: Sizes %v need %d weights, but Weights holds %d; New and FromThetas make the two agree", n.Sizes, count, len(n.Weights))
	}
	return nil
}

// checkExamples returns an error unless x and y are examples for this network.
func (n *Network) checkExamples(x, y matrix.Dense) error {
	if err := n.checkSizes(); err != nil {
		return err
	}
	if x.Rows() == 0 || x.Rows() != y.Rows() || x.Cols() != n.Sizes[0] || y.Cols() != n.outputs() {
		return fmt.Errorf("network: x is %s and y is %s, but layers %v need m×%d and m×%d, with m ≥ 1",
			x.Shape(), y.Shape(), n.Sizes, n.Sizes[0], n.outputs())
	}
	return nil
}

// These panic if a shape does not fit the network.

func (n *Network) mustFit(x, y matrix.Dense) { must(n.checkExamples(x, y)) }
func (n *Network) mustFitTarget(y []float64) { n.mustHaveLength(y, n.outputs(), "targets") }

func (n *Network) mustFitWeights(flat []float64) {
	must(n.checkSizes())
	n.mustHaveLength(flat, len(n.Weights), "numbers")
}

func (n *Network) mustHaveLength(values []float64, want int, what string) {
	if len(values) != want {
		panic(fmt.Sprintf("network: %d %s for layers %v, which need %d", len(values), what, n.Sizes, want))
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
