// Package tour is the exercise from start to finish. Run takes it with the code of
// package network, and cmd/exercise takes the exported steps with a learner's.
package tour

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/gradcheck"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

// The settings for which the results of training are known.
const (
	DefaultIterations = 500
	DefaultSeed       = 1
)

// Options are the tour's flags. An empty path means the default.
type Options struct {
	Data, Weights, Out string
	Iterations         int
	Seed               uint64
}

// Code is the backpropagation that a tour checks. Its functions do what the
// methods of network.Network with the same names do.
type Code struct {
	Name     string
	Cost     func(n *network.Network, x, y matrix.Dense, lambda float64) float64
	Backprop func(n *network.Network, x, y matrix.Dense, lambda float64) (cost float64, grad []float64)
	Predict  func(n *network.Network, x matrix.Dense) []int
}

// A Tour holds the inputs of the steps, and counts their checks.
type Tour struct {
	Options
	Report
	Digits     model.Data
	code       Code
	courseData bool // Digits are the course's
	saved      *network.Network
}

// New reads the files that a tour needs.
func New(env cli.Env, opt Options, code Code) (t *Tour, err error) {
	t = &Tour{Options: opt, Report: Report{env: env}, code: code}
	t.Weights = cmp.Or(t.Weights, findWeights())
	if t.saved, err = loadWeights(t.Weights); err == nil {
		t.Digits, t.courseData, err = loadData(t.Data)
	}
	return t, err
}

// Run takes the whole tour. It returns cli.ErrReported if a value is not as expected.
func Run(env cli.Env, opt Options) error {
	t, err := New(env, opt, Code{"the loops of network/backprop.go", (*network.Network).Cost, (*network.Network).Backprop, (*network.Network).Predict})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Clean(t.Out), 0o777); err != nil {
		return fmt.Errorf("-out: %w", err)
	}
	paths := []string{"digits.png", "digits.pgm", "hidden.png", "hidden.pgm"}
	pictures := make([]*plot.File, len(paths))
	for i := range paths {
		paths[i] = filepath.Join(t.Out, paths[i])
		if pictures[i], err = plot.NewFile("-out", paths[i], plot.Still, t.Data, t.Weights); err != nil {
			return err
		}
	}

	t.Heading("The digits")
	m := t.Digits.X.Rows()
	shuffled := rand.New(rand.NewPCG(t.Seed, 0)).Perm(m)
	t.say(fmt.Sprintf("%d examples of 20×20 pixels (%s); drawing %d at random", m, cmp.Or(t.Data, "built in"), min(100, m)))
	if err := draw(t.Digits.X.Select(shuffled[:min(100, m)]), pictures[:2]); err != nil {
		return err
	}
	t.Costs()
	net := t.initialise()
	t.CheckGradient()
	t.checkDeepGradient()
	t.descend()
	t.matrixForm(net, shuffled[:min(500, m)])
	if err := t.train(net); err != nil {
		return err
	}
	if err := t.Results(net, pictures[2:]...); err != nil {
		return err
	}
	t.say("wrote " + strings.Join(paths, ", "))
	return t.conclude()
}

func draw(tiles matrix.Dense, pictures []*plot.File) error {
	for _, picture := range pictures {
		if err := picture.WriteGrid(tiles, grid.Layout{Height: digits.Side, Width: digits.Side}); err != nil {
			return err
		}
	}
	return nil
}

// Costs checks the cost of the saved weights, without and with the penalty.
func (t *Tour) Costs() {
	t.Heading("The cost of saved weights, by " + t.code.Name)
	weights, isKnown := known[fingerprint(t.saved)]
	if t.Weights == "" {
		t.say("using " + weights.name)
		t.say("for the course's: curl -fLo testdata/" + CourseWeights + " --create-dirs " + digits.CourseWeightsURL)
	} else {
		t.say("using " + t.Weights + ": " + cmp.Or(weights.name, "weights whose costs are not known"))
	}
	if isKnown && !t.courseData {
		t.say("these are not the course's examples, so no cost is expected")
	}
	for lambda, equation := range []int{6, 7} {
		cost := t.code.Cost(t.saved, t.Digits.X, t.saved.Targets(t.Digits.Classes), float64(lambda))
		t.number(equation, fmt.Sprintf("J at λ = %d", lambda), cost, weights.costs[lambda], isKnown && t.courseData)
	}
}

func (t *Tour) initialise() *network.Network {
	t.Heading("The sigmoid's gradient, and random weights to start from")
	for _, c := range [][2]float64{{-1, 0.196612}, {-0.5, 0.235004}, {0, 0.25}, {0.5, 0.235004}, {1, 0.196612}} {
		t.number(2, fmt.Sprintf("g′(%v)", c[0]), network.SigmoidGradient(c[0]), c[1], true)
	}
	net, _ := network.New(digits.Features, 25, digits.Classes) // these sizes are valid
	net.Randomize(t.Seed)
	for l, r := range []float64{0.118818, 0.414040} { // √(6/425) and √(6/35), rounded up
		theta := net.Theta()[l]
		largest := max(slices.Max(theta.Flat()), -slices.Min(theta.Flat()))
		t.value(12, fmt.Sprintf("largest |Theta%d|, %s", l+1, theta.Shape()), fmt.Sprintf("%.6f", largest), expect{fmt.Sprintf("≤ %.6f", r), largest <= r, true})
	}
	return net
}

// small returns a network from 2 features to 4 classes, and 5 examples for it.
// Each matrix holds sin 1, sin 2, …, which are easy to make in any language.
func small(sizes ...int) (net *network.Network, x, y matrix.Dense) {
	net, _ = network.New(sizes...) // these sizes are valid
	x = matrix.New(5, 2)
	for _, m := range append(net.Theta(), x) {
		for i := range m.Flat() {
			m.Flat()[i] = math.Sin(float64(i + 1))
		}
	}
	return net, x, net.Targets([]int{0, 1, 2, 3, 0})
}

// gradients returns the numerical gradient of a small network, and that of backprop.
func (t *Tour) gradients(lambda float64, sizes ...int) (numerical, backprop []float64) {
	net, x, y := small(sizes...)
	_, backprop = t.code.Backprop(net, x, y, lambda)
	return gradcheck.Numerical(func(theta []float64) float64 {
		copy(net.Weights, theta)
		return t.code.Cost(net, x, y, lambda)
	}, net.Weights), backprop
}

// CheckGradient compares backprop's gradient with the numerical one. No two sizes
// in the network are equal, so a transposed matrix cannot pass.
func (t *Tour) CheckGradient() {
	t.Heading("The gradient check, on a 2-3-4 network and 5 examples")
	numerical0, backprop0 := t.gradients(0, 2, 3, 4)
	numerical3, backprop3 := t.gradients(3, 2, 3, 4)
	t.say("                        λ = 0                         λ = 3")
	t.say("            numerical (13)  backprop (11) numerical (13)  backprop (11)")
	net, _, _ := small(2, 3, 4)
	k := 0
	for l, theta := range net.Theta() {
		for at := range theta.Flat() {
			t.say(fmt.Sprintf("Theta%d[%d,%d]%15.6f%15.6f%15.6f%15.6f", l+1, at/theta.Cols()+1, at%theta.Cols(), numerical0[k], backprop0[k], numerical3[k], backprop3[k]))
			k++
		}
	}
	t.compare(13, "relative error at λ = 0", numerical0, backprop0, gradcheck.Tolerance)
	t.compare(13, "relative error at λ = 3", numerical3, backprop3, gradcheck.Tolerance)
}

// checkDeepGradient has two hidden layers, so that δ passes from one to the other.
func (t *Tour) checkDeepGradient() {
	numerical, backprop := t.gradients(3, 2, 3, 6, 4)
	t.compare(13, "the same on 2-3-6-4", numerical, backprop, gradcheck.Tolerance)
}

// descend takes one step. The two costs were computed in NumPy.
func (t *Tour) descend() {
	t.Heading("One step of gradient descent on the 2-3-4 network, at λ = 3")
	net, x, y := small(2, 3, 4)
	before, grad := net.Backprop(x, y, 3)
	t.number(7, "J before the step", before, 5.978594, true)
	net.Descend(grad, 0.5)
	t.number(21, "J after a step with α = 0.5", net.Cost(x, y, 3), 3.987885, true)
}

// matrixForm compares the code that training runs with the loops, which the
// earlier steps have checked. The loops are slow, so it uses only some rows.
func (t *Tour) matrixForm(net *network.Network, rows []int) {
	t.Heading("The matrix form, which training runs, against the loops")
	t.say(fmt.Sprintf("using the random weights on %d of the digits, at λ = 1", len(rows)))
	x, y := t.Digits.X.Select(rows), net.Targets(t.Digits.Classes).Select(rows)
	cost, grad := net.Backprop(x, y, 1)
	fastGrad := make([]float64, len(grad))
	t.number(7, "J", net.Objective(x, y, 1)(net.Weights, fastGrad), cost, true)
	t.compare(11, "relative error of the gradient", fastGrad, grad, 1e-12)
}

// usual reports whether the results of training are known.
func (t *Tour) usual() bool {
	return t.courseData && t.Iterations == DefaultIterations && t.Seed == DefaultSeed
}

func (t *Tour) train(net *network.Network) error {
	t.Heading("Training 400-25-10 at λ = 1, by conjugate gradient (14)")
	progress := t.env.Progress(t.Iterations)
	result, err := net.Train(t.env.Context, t.Digits.X, net.Targets(t.Digits.Classes), network.Options{
		Lambda:     1,
		Iterations: t.Iterations,
		Report: func(s cg.State) {
			progress.Update(s.Iterations, func() string { return fmt.Sprintf("   iteration %d: cost %.6f", s.Iterations, s.Cost) })
		},
	})
	progress.Done()
	if err != nil {
		return err
	}
	t.say(fmt.Sprintf("stopped after %d iterations and %d evaluations: %s", result.Iterations, result.Evaluations, result.Stop))
	t.value(7, "J", fmt.Sprintf("%.6f", result.Cost), expect{"≤ 0.313", result.Cost <= 0.313, t.usual()})
	return nil
}

// Results prints the accuracy of a trained network, and draws its hidden units.
func (t *Tour) Results(net *network.Network, pictures ...*plot.File) error {
	t.Heading("What it has learnt")
	accuracy := func(name string, x matrix.Dense, classes []int, least float64) {
		percent := 100 * network.Accuracy(t.code.Predict(net, x), classes)
		t.value(17, fmt.Sprintf("accuracy, %d %s digits", x.Rows(), name), fmt.Sprintf("%.2f%%", percent), expect{fmt.Sprintf("≥ %v%%", least), percent >= least, t.usual()})
	}
	accuracy("training", t.Digits.X, t.Digits.Classes, 99)
	x, classes := digits.Test()
	accuracy("test", x, classes, 93)
	return draw(net.Theta()[0].ColRange(1, 1+digits.Features), pictures)
}
