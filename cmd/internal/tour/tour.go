// Package tour is the exercise from start to finish. Each step is a method.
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

type tour struct {
	Options
	report
	data       model.Data
	courseData bool
	shuffled   []int                 // the examples' rows, in a random order
	saved, net *network.Network      // the weights that were loaded, and those being trained
	small      *network.Network      // the network of the gradient check
	sheets     map[string]*plot.File // by path
	written    []string
}

// Run takes the tour. It returns cli.ErrReported if a value is not as expected.
func Run(env cli.Env, opt Options) error {
	t := &tour{Options: opt, report: report{env: env}}
	steps := []func() error{t.prepare, t.drawDigits, t.costs, t.initialise, t.checkGradient, t.descend, t.matrixForm, t.train, t.results}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return t.conclude()
}

// prepare opens all the files, so that a bad one is reported before any work.
func (t *tour) prepare() (err error) {
	t.Weights = cmp.Or(t.Weights, findWeights())
	if t.saved, err = loadWeights(t.Weights); err != nil {
		return err
	}
	if t.data, t.courseData, err = loadData(t.Data); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Clean(t.Out), 0o777); err != nil {
		return fmt.Errorf("-out: %w", err)
	}
	t.sheets = map[string]*plot.File{}
	for _, path := range append(t.pictures("digits"), t.pictures("hidden")...) {
		if t.sheets[path], err = plot.NewFile("-out", path, plot.Still, t.Data, t.Weights); err != nil {
			return err
		}
	}
	return nil
}

func (t *tour) pictures(name string) []string {
	return []string{filepath.Join(t.Out, name+".png"), filepath.Join(t.Out, name+".pgm")}
}

func (t *tour) draw(name string, tiles matrix.Dense) error {
	for _, path := range t.pictures(name) {
		if err := t.sheets[path].WriteGrid(tiles, grid.Layout{Height: digits.Side, Width: digits.Side}); err != nil {
			return err
		}
		t.written = append(t.written, path)
	}
	return nil
}

func (t *tour) drawDigits() error {
	t.heading("The digits")
	x := t.data.X
	t.shuffled = rand.New(rand.NewPCG(t.Seed, 0)).Perm(x.Rows())
	picked := t.shuffled[:min(100, x.Rows())]
	t.say(fmt.Sprintf("%d examples of 20×20 pixels (%s); drawing %d at random", x.Rows(), cmp.Or(t.Data, "built in"), len(picked)))
	return t.draw("digits", x.Select(picked))
}

func (t *tour) costs() error {
	t.heading("The cost of saved weights, by the loops of network/backprop.go")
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
	x, y := t.data.X, t.saved.Targets(t.data.Classes)
	for lambda, equation := range []int{6, 7} {
		cost := t.saved.Cost(x, y, float64(lambda))
		t.number(equation, fmt.Sprintf("J at λ = %d", lambda), cost, weights.costs[lambda], isKnown && t.courseData)
	}
	return nil
}

func (t *tour) initialise() (err error) {
	t.heading("The sigmoid's gradient, and random weights to start from")
	for _, c := range [][2]float64{{-1, 0.196612}, {-0.5, 0.235004}, {0, 0.25}, {0.5, 0.235004}, {1, 0.196612}} {
		t.number(2, fmt.Sprintf("g′(%v)", c[0]), network.SigmoidGradient(c[0]), c[1], true)
	}
	if t.net, err = network.New(digits.Features, 25, digits.Classes); err != nil {
		return err
	}
	t.net.Randomize(t.Seed)
	for l, r := range []float64{0.118818, 0.414040} { // √(6/425) and √(6/35), rounded up
		theta := t.net.Theta()[l]
		largest := max(slices.Max(theta.Flat()), -slices.Min(theta.Flat()))
		t.value(12, fmt.Sprintf("largest |Theta%d|, %s", l+1, theta.Shape()), fmt.Sprintf("%.6f", largest), expect{fmt.Sprintf("≤ %.6f", r), largest <= r})
	}
	return nil
}

// sines returns a matrix of sin 1, sin 2, …: varied, and easy to make in any language.
func sines(rows, cols int) matrix.Dense {
	m := matrix.New(rows, cols)
	for i := range m.Flat() {
		m.Flat()[i] = math.Sin(float64(i + 1))
	}
	return m
}

// checkGradient holds backprop to the numerical gradient. No two sizes in these
// networks are equal, so a transposed matrix cannot pass.
func (t *tour) checkGradient() (err error) {
	t.heading("The gradient check, on a 2-3-4 network and 5 examples")
	if t.small, err = network.FromThetas(sines(3, 3), sines(4, 4)); err != nil {
		return err
	}
	deep, err := network.FromThetas(sines(3, 3), sines(6, 4), sines(4, 7))
	if err != nil {
		return err
	}
	columns := append(bothGradients(t.small, 0), bothGradients(t.small, 3)...)

	t.say("                        λ = 0                         λ = 3")
	t.say("            numerical (13)  backprop (11) numerical (13)  backprop (11)")
	for l, theta := range t.small.Theta() {
		for i := range theta.Rows() {
			for j := range theta.Cols() {
				line := fmt.Sprintf("Theta%d[%d,%d]", l+1, i+1, j)
				for _, column := range columns {
					line += fmt.Sprintf("%15.6f", t.small.Layers(column)[l].At(i, j))
				}
				t.say(line)
			}
		}
	}
	t.compare(13, "relative error at λ = 0", columns[0], columns[1], gradcheck.Tolerance)
	t.compare(13, "relative error at λ = 3", columns[2], columns[3], gradcheck.Tolerance)
	// Only with two hidden layers does δ pass from one hidden layer to another.
	columns = bothGradients(deep, 3)
	t.compare(13, "the same on "+deep.Shape(), columns[0], columns[1], gradcheck.Tolerance)
	return nil
}

// smallExamples returns the 5 examples for a network of 2 features and 4 classes.
func smallExamples(net *network.Network) (x, y matrix.Dense) {
	return sines(5, 2), net.Targets([]int{0, 1, 2, 3, 0})
}

// bothGradients returns the numerical gradient, and then that of backprop.
func bothGradients(net *network.Network, lambda float64) [][]float64 {
	x, y := smallExamples(net)
	_, grad := net.Backprop(x, y, lambda)
	numerical := gradcheck.Numerical(func(theta []float64) float64 {
		copy(net.Weights, theta)
		return net.Cost(x, y, lambda)
	}, net.Weights)
	return [][]float64{numerical, grad}
}

// descend takes one step. The two costs were computed in NumPy.
func (t *tour) descend() error {
	t.heading("One step of gradient descent on the 2-3-4 network, at λ = 3")
	x, y := smallExamples(t.small)
	before, grad := t.small.Backprop(x, y, 3)
	t.number(7, "J before the step", before, 5.978594, true)
	t.small.Descend(grad, 0.5)
	t.number(21, "J after a step with α = 0.5", t.small.Cost(x, y, 3), 3.987885, true)
	return nil
}

// matrixForm holds the code that training runs to the loops, which the earlier
// steps have checked. The loops are slow, so it uses only some of the digits.
func (t *tour) matrixForm() error {
	m := min(500, t.data.X.Rows())
	t.heading("The matrix form, which training runs, against the loops")
	t.say(fmt.Sprintf("using the random weights on %d of the digits, at λ = 1", m))
	x, y := t.data.X.Select(t.shuffled[:m]), t.net.Targets(t.data.Classes).Select(t.shuffled[:m])
	cost, grad := t.net.Backprop(x, y, 1)
	fastGrad := make([]float64, len(grad))
	t.number(7, "J", t.net.Objective(x, y, 1)(t.net.Weights, fastGrad), cost, true)
	t.compare(11, "relative error of the gradient", fastGrad, grad, 1e-12)
	return nil
}

// usual reports whether the results of training are known.
func (t *tour) usual() bool {
	return t.courseData && t.Iterations == DefaultIterations && t.Seed == DefaultSeed
}

func (t *tour) train() error {
	t.heading("Training 400-25-10 at λ = 1, by conjugate gradient (14)")
	progress := t.env.Progress(t.Iterations)
	result, err := t.net.Train(t.env.Context, t.data.X, t.net.Targets(t.data.Classes), network.Options{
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
	t.value(7, "J", fmt.Sprintf("%.6f", result.Cost), expect{"≤ 0.313", result.Cost <= 0.313}.when(t.usual()))
	return nil
}

func (t *tour) results() error {
	t.heading("What it has learnt")
	if err := t.draw("hidden", t.net.Theta()[0].ColRange(1, 1+digits.Features)); err != nil {
		return err
	}
	accuracy := func(name string, x matrix.Dense, classes []int, least float64) {
		percent := 100 * network.Accuracy(t.net.Predict(x), classes)
		t.value(17, fmt.Sprintf("accuracy, %d %s digits", x.Rows(), name), fmt.Sprintf("%.2f%%", percent), expect{fmt.Sprintf("≥ %v%%", least), percent >= least}.when(t.usual()))
	}
	accuracy("training", t.data.X, t.data.Classes, 99)
	x, classes := digits.Test()
	accuracy("test", x, classes, 93)
	t.say("wrote " + strings.Join(t.written, ", "))
	return nil
}
