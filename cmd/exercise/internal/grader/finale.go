package grader

// The end of the exercise: the steps of the tour, taken with the learner's
// functions. Package network only holds the weights and makes the targets.

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/cmd/internal/tour"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
)

// Each iteration goes once through the digits, with a step after every batch.
// Fifty steps on all the digits at once would take as long, and learn far less.
const (
	allIterations = 50
	batch         = 100
	rate          = 1.0
)

func (s Solution) finale(env cli.Env, path string, iterations int) error {
	picture, err := plot.NewFile("-o", path, plot.Still)
	if err != nil {
		return err
	}
	t, err := tour.New(env, tour.Options{}, tour.Code{Name: "your code", Cost: s.cost, Backprop: s.backprop, Predict: s.predict})
	if err != nil {
		return err
	}
	fmt.Fprint(env.Stdout, "\nEvery part is right. From here on, it is your code that runs.\n\n")
	fault := s.recovering(func() error {
		t.Costs()
		if t.CheckGradient(); t.Misses > 0 {
			return errors.New("gives a wrong result here, though each part passed; does a function keep a list or a sum from one call to the next?")
		}
		err = t.Results(s.train(env, t, iterations), picture)
		return nil
	})
	if fault != nil {
		fmt.Fprintln(env.Stdout, "\nYour code", fault)
		return cli.ErrReported
	}
	if err == nil {
		fmt.Fprintf(env.Stdout, "\n%s shows what each hidden unit has learnt to look for.\n", cli.Safe(path))
	}
	return err
}

// feed returns every layer's sums z and activations a, with a row for each example.
func (s Solution) feed(n *network.Network, x matrix.Dense) (z, a [][][]float64) {
	z, a = [][][]float64{nil}, [][][]float64{rowsOf(x)}
	for l, theta := range n.Theta() {
		weights := rowsOf(theta)
		z, a = append(z, Zeros(x.Rows(), 0)), append(a, Zeros(x.Rows(), 0))
		for e := range x.Rows() {
			z[l+1][e], a[l+1][e] = s.Forward(weights, a[l][e])
		}
	}
	return z, a
}

func (s Solution) predict(n *network.Network, x matrix.Dense) (classes []int) {
	_, a := s.feed(n, x)
	for _, h := range a[len(a)-1] {
		classes = append(classes, slices.Index(h, slices.Max(h)))
	}
	return classes
}

func (s Solution) cost(n *network.Network, x, y matrix.Dense, lambda float64) float64 {
	_, a := s.feed(n, x)
	return s.penalised(n, a[len(a)-1], y, lambda)
}

// penalised returns J for the outputs h.
func (s Solution) penalised(n *network.Network, h [][]float64, y matrix.Dense, lambda float64) float64 {
	cost := s.Cost(h, rowsOf(y))
	for _, theta := range n.Theta() {
		cost += s.Penalty(rowsOf(theta), lambda, len(h))
	}
	return cost
}

// backprop is for a network with one hidden layer.
func (s Solution) backprop(n *network.Network, x, y matrix.Dense, lambda float64) (cost float64, grad []float64) {
	z, a := s.feed(n, x)
	m, theta1, theta2 := x.Rows(), rowsOf(n.Theta()[0]), rowsOf(n.Theta()[1])
	delta3, delta2 := Zeros(m, 0), Zeros(m, 0)
	for e := range m {
		delta3[e], delta2[e] = s.Deltas(theta2, z[1][e], a[2][e], y.Row(e))
	}
	grad = slices.Concat(slices.Concat(s.Gradient(theta1, a[0], delta2, lambda), s.Gradient(theta2, a[1], delta3, lambda))...)
	return s.penalised(n, a[2], y, lambda), grad
}

func (s Solution) train(env cli.Env, t *tour.Tour, iterations int) *network.Network {
	t.Heading(fmt.Sprintf("Training 400-25-10 at λ = 1, by a step of descent with α = %g after every %d digits", rate, batch))
	n, _ := network.New(digits.Features, 25, digits.Classes) // these sizes are valid
	n.Randomize(1)
	x, y := t.Digits.X, n.Targets(t.Digits.Classes)
	random, progress := rand.New(rand.NewPCG(1, 1)), env.Progress(iterations)
	defer progress.Done()
	for iteration := 1; iteration <= iterations; iteration++ {
		// A batch is a fraction of the digits, so it takes that fraction of λ.
		fraction, mean := float64(batch)/float64(x.Rows()), 0.0
		for picked := range slices.Chunk(random.Perm(x.Rows()), batch) {
			cost, grad := s.backprop(n, x.Select(picked), y.Select(picked), fraction)
			for l, theta := range n.Theta() {
				s.Descend(rowsOf(theta), rowsOf(n.Layers(grad)[l]), rate)
			}
			mean += fraction * cost
		}
		progress.Update(iteration, func() string { return fmt.Sprintf("   iteration %d: cost %.4f", iteration, mean) })
	}
	return n
}
