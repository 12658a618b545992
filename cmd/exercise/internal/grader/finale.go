package grader

// The whole exercise on the learner's functions. Ours only supply the data, the
// starting weights and the expected costs.

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/cmd/internal/tour"
	"github.com/backprop-go/backprop/gradcheck"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

// Each iteration goes once through the digits, with a step after every batch.
// Fifty steps on all of them at once would take as long, and learn far less.
const (
	allIterations = 50
	batch         = 100
	rate          = 1.0
)

// weights are Θ⁽¹⁾ and Θ⁽²⁾, as the learner's functions take them.
type weights [2][][]float64

func weightsOf(thetas []matrix.Dense) weights { return weights{rowsOf(thetas[0]), rowsOf(thetas[1])} }

// feed returns the hidden layer's sums and activations, and the outputs.
func (s Solution) feed(theta weights, x [][]float64) (z2, a2, h [][]float64) {
	z2, a2, h = Zeros(len(x), 0), Zeros(len(x), 0), Zeros(len(x), 0)
	for e := range x {
		z2[e], a2[e] = s.Forward(theta[0], x[e])
		_, h[e] = s.Forward(theta[1], a2[e])
	}
	return z2, a2, h
}

func (s Solution) totalCost(theta weights, h, y [][]float64, lambda float64) float64 {
	return s.Cost(h, y) + s.Penalty(theta[0], lambda, len(y)) + s.Penalty(theta[1], lambda, len(y))
}

func (s Solution) backprop(theta weights, x, y [][]float64, lambda float64) (cost float64, grad weights) {
	z2, a2, h := s.feed(theta, x)
	delta3, delta2 := Zeros(len(x), 0), Zeros(len(x), 0)
	for e := range x {
		delta3[e], delta2[e] = s.Deltas(theta[1], z2[e], h[e], y[e])
	}
	return s.totalCost(theta, h, y, lambda), weights{s.Gradient(theta[0], x, delta2, lambda), s.Gradient(theta[1], a2, delta3, lambda)}
}

// savedWeights returns the course's weights if they are present, or else ours.
func savedWeights() (n *network.Network, name string, err error) {
	for _, path := range []string{tour.CourseWeights, "testdata/" + tour.CourseWeights} {
		file, err := cli.ReadMAT(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, "", err
		}
		if n, err = model.ReadNetwork(file); err != nil || n.Shape() != "400-25-10" {
			return nil, "", fmt.Errorf("%s does not hold the course's 400-25-10 network; fetch it again, or delete it", path)
		}
		return n, path, nil
	}
	n, err = network.FromThetas(digits.Weights()...)
	return n, "the built-in weights", err
}

func (s Solution) finale(env cli.Env, picture string, iterations int) error {
	drawing, err := plot.NewFile("-o", picture, plot.Still)
	if err != nil {
		return err
	}
	saved, name, err := savedWeights()
	if err != nil {
		return err
	}
	x, classes := digits.Training()
	var theta weights
	err = s.recovering(func() error {
		fmt.Fprintf(env.Stdout, "\nEvery part is right. From here on, it is your code that runs.\n\nThe cost of %s on the 5000 digits\n", name)
		if !s.showCosts(env, saved, x, saved.Targets(classes)) || !s.checkGradient(env) {
			return errors.New("gives a wrong result here, though each part passed; does a function keep a list or a sum from one call to the next?")
		}
		theta = s.train(env, x, classes, iterations)
		s.showAccuracy(env, theta, "training", x, classes)
		x, classes = digits.Test()
		s.showAccuracy(env, theta, "test", x, classes)
		return nil
	})
	if err != nil {
		fmt.Fprintln(env.Stdout, "\nYour code", err)
		return cli.ErrReported
	}
	hidden := matrix.FromRows(theta[0]...).ColRange(1, 1+digits.Features)
	if err := drawing.WriteGrid(hidden, grid.Layout{Height: digits.Side, Width: digits.Side}); err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "\n%s shows what each hidden unit has learnt to look for.\n", cli.Safe(picture))
	return nil
}

func (s Solution) showCosts(env cli.Env, saved *network.Network, x, y matrix.Dense) bool {
	theta, ok := weightsOf(saved.Theta()), true
	_, _, h := s.feed(theta, rowsOf(x))
	for _, lambda := range []float64{0, 1} {
		got, want := s.totalCost(theta, h, rowsOf(y), lambda), saved.Cost(x, y, lambda)
		fmt.Fprintf(env.Stdout, "  J at λ = %g: %.6f (expected %.6f)\n", lambda, got, want)
		ok = ok && math.Abs(got-want) <= 1e-7
	}
	return ok
}

// checkGradient compares the learner's gradient with the slopes of their own cost.
func (s Solution) checkGradient(env cli.Env) bool {
	n, x, y, lambda := secondExample()
	numerical := gradcheck.Numerical(func(flat []float64) float64 {
		cost, _ := s.backprop(weightsOf(n.Layers(flat)), rowsOf(x), rowsOf(y), lambda)
		return cost
	}, n.Weights)
	_, grad := s.backprop(weightsOf(n.Theta()), rowsOf(x), rowsOf(y), lambda)
	r := gradcheck.Compare(numerical, slices.Concat(slices.Concat(grad[0], grad[1])...))
	fmt.Fprintf(env.Stdout, "\nThe gradient check (13), on a %s network at λ = %g\n  relative error: %.1e (expected at most %.0e)\n", n.Shape(), lambda, r.Error, gradcheck.Tolerance)
	return r.OK()
}

func (s Solution) train(env cli.Env, x matrix.Dense, classes []int, iterations int) weights {
	n, _ := network.New(digits.Features, 25, digits.Classes)
	n.Randomize(1)
	fmt.Fprintf(env.Stdout, "\nTraining %s at λ = 1: %d iterations through the digits, %d to a step, at α = %g\n", n.Shape(), iterations, batch, rate)
	theta, y, m := weightsOf(n.Theta()), n.Targets(classes), x.Rows()
	random, progress := rand.New(rand.NewPCG(1, 1)), env.Progress(iterations)
	defer progress.Done()
	for iteration := 1; iteration <= iterations; iteration++ {
		fraction, mean := float64(batch)/float64(m), 0.0 // each batch bears its fraction of λ, and of the cost
		for picked := range slices.Chunk(random.Perm(m), batch) {
			cost, grad := s.backprop(theta, rowsOf(x.Select(picked)), rowsOf(y.Select(picked)), fraction)
			s.Descend(theta[0], grad[0], rate)
			s.Descend(theta[1], grad[1], rate)
			mean += fraction * cost
		}
		progress.Update(iteration, func() string { return fmt.Sprintf("  iteration %d: J = %.4f", iteration, mean) })
	}
	return theta
}

func (s Solution) showAccuracy(env cli.Env, theta weights, name string, x matrix.Dense, classes []int) {
	_, _, h := s.feed(theta, rowsOf(x))
	answers := make([]int, len(h))
	for e := range h {
		answers[e] = slices.Index(h[e], slices.Max(h[e]))
	}
	fmt.Fprintf(env.Stdout, "  accuracy on the %d %s digits: %.2f%%\n", len(h), name, 100*network.Accuracy(answers, classes))
}
