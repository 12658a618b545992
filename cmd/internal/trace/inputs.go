package trace

// The inputs of a saved file: X, y, lambda and the Thetas, under the names and
// in the layouts that people use.

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// Inputs are what a file says that backpropagation started from. A file of the
// forward pass needs no y and no lambda; Y and λ are then zero.
type Inputs struct {
	Vars map[string]Variable // as they were saved, under their usual names

	// Readings has a trace for each way to read the inputs, the likeliest first.
	// There are several if X is square, or if y could count from 0 or from 1.
	Readings []Reading
}

// A Reading is one way to read a file's inputs, with notes that tell the user which.
type Reading struct {
	Trace
	Notes []string
}

// A meaning is one way to read X or y.
type meaning struct {
	matrix.Dense
	notes []string
}

var (
	usualNames = map[string]string{"x": "X", "y": "y", "costkind": model.CostKind,
		"lambda": "lambda", "lambd": "lambda", "lamda": "lambda", "lmbda": "lambda", "lam": "lambda"}
	foldedTheta = regexp.MustCompile(`^theta[1-9]\d*$`)
)

// InputName returns the usual name of the input that a name stands for, or "".
func InputName(name string) string {
	if name = Fold(name); foldedTheta.MatchString(name) {
		return "T" + name[1:]
	}
	return usualNames[name]
}

// Inputs finds the inputs in the file, and traces them.
func (f File) Inputs() (in Inputs, err error) {
	found, names := map[string]mat5.Var{}, []string{}
	for _, v := range f.Vars {
		usual := InputName(v.Name)
		// Programs often have both y and Y, or X and x, so the exact name wins.
		if _, taken := found[usual]; usual != "" && (!taken || v.Name == usual) {
			found[usual] = v
		}
		names = append(names, v.Name)
	}
	for _, name := range []string{"X", model.ThetaName(0)} {
		if _, ok := found[name]; !ok {
			return in, fmt.Errorf("no variable %s among [%s]; save X, y, lambda and Theta1, Theta2, …", name, cli.List(names))
		}
	}
	in.Vars = map[string]Variable{}
	loss, renamed := network.CrossEntropy, mat5.File{}
	for _, usual := range slices.Sorted(maps.Keys(found)) {
		v, numbers := found[usual], matrix.Dense{}
		if usual == model.CostKind {
			texts, _ := v.Strings() // anything but text names no cost
			if loss = network.Loss(slices.Index(model.Costs(), strings.Join(texts, ""))); loss < 0 {
				return in, fmt.Errorf("%s must be one of the texts %q", v.Name, model.Costs())
			}
		} else if numbers, err = f.finiteMatrix(v); err != nil {
			return in, err
		}
		in.Vars[usual], renamed = Variable{v.Name, numbers}, append(renamed, mat5.Var{Name: usual, Array: v.Array})
	}
	net, err := model.ReadNetwork(renamed)
	if err != nil {
		return in, err
	}
	net.Loss = loss
	in.Readings, err = readings(net, in.Vars["X"].Dense, in.Vars["y"].Dense, in.Vars["lambda"].Dense)
	return in, err
}

func (f File) finiteMatrix(v mat5.Var) (matrix.Dense, error) {
	m, err := f.Matrix(v)
	if at := slices.IndexFunc(m.Flat(), func(v float64) bool { return !matrix.Finite(v) }); at >= 0 {
		err = fmt.Errorf("%s: row %d, column %d (counting from 1) is %g; start from finite numbers", v.Name, at/m.Cols()+1, at%m.Cols()+1, m.Flat()[at])
	} else if err == nil && len(m.Flat()) == 0 {
		err = fmt.Errorf("%s is empty; save the numbers that your program used", v.Name)
	}
	return m, err
}

func readings(net *network.Network, savedX, savedY, savedLambda matrix.Dense) (all []Reading, err error) {
	lambda := 0.0
	if savedLambda.Rows() > 0 {
		if lambda = savedLambda.At(0, 0); savedLambda.Shape() != "1×1" || lambda < 0 {
			return nil, fmt.Errorf("lambda must be one number, 0 or more, but it is %s and starts with %g", savedLambda.Shape(), lambda)
		}
	}
	err = fmt.Errorf("the shapes do not fit: X is %s, but Theta1 is %s and so takes %d features; give it a row for each unit, and a column for the bias and for each feature",
		savedX.Shape(), net.Theta()[0].Shape(), net.Sizes[0])
	for _, x := range features(savedX, net.Sizes[0]) {
		var ys []meaning
		ys, err = targets(savedY, net, x.Rows())
		for _, y := range ys {
			t, err := Run(net, x.Dense, y.Dense, lambda)
			if err != nil {
				return nil, err
			}
			all = append(all, Reading{t, slices.Concat(x.notes, y.notes)})
		}
	}
	if all == nil {
		return nil, err
	}
	return all, nil
}

// features returns each way to read x as a row of n features for each example.
// It removes the column of ones that many programs add.
func features(x matrix.Dense, n int) (all []meaning) {
	for _, x := range []meaning{{x, nil}, {x.T(), []string{"X has its examples in columns"}}} {
		ones := func(j int) bool {
			return !slices.ContainsFunc(x.ColRange(j, j+1).Clone().Flat(), func(v float64) bool { return v != 1 })
		}
		switch {
		case x.Cols() == n:
			all = append(all, x)
		case x.Cols() == 1+n && ones(0):
			all = append(all, meaning{x.ColRange(1, 1+n).Clone(), x.notes})
		case x.Cols() == 1+n && ones(n):
			all = append(all, meaning{x.ColRange(0, n).Clone(), x.notes})
		}
	}
	return all
}

// targets returns each way to read y as the targets of m examples.
func targets(y matrix.Dense, net *network.Network, m int) (all []meaning, err error) {
	units := net.Sizes[len(net.Sizes)-1]
	if y.Rows() == 0 {
		return []meaning{{matrix.New(m, units), nil}}, nil
	}
	if min(y.Rows(), y.Cols()) == 1 && len(y.Flat()) == m {
		return fromLabels(y.Flat(), net, max(units, 2)) // one output unit tells two classes apart
	}
	err = fmt.Errorf("y is %s, but X has %d examples and the last Theta has %d rows; save %[2]d labels, or a %[2]d×%[3]d one-hot matrix", y.Shape(), m, units)
	for _, y := range []meaning{{y, []string{"y is one-hot"}}, {y.T(), []string{"y is one-hot, with its examples in columns"}}} {
		if y.Rows() == m && y.Cols() == units {
			if at := slices.IndexFunc(slices.Collect(slices.Chunk(y.Flat(), units)), notOneHot); at >= 0 {
				err = fmt.Errorf("y: example %d (counting from 1) is not one 1 among 0s; check your equation (5), or save the labels themselves", at+1)
			} else {
				all = append(all, y)
			}
		}
	}
	return all, err
}

func notOneHot(row []float64) bool {
	return !slices.Contains(row, 1) || matrix.FromRows(row).SumSquares() != 1
}

// fromLabels returns Y for labels that count from 1, and from 0, as far as they can.
func fromLabels(labels []float64, net *network.Network, classes int) (all []meaning, err error) {
	if at := slices.IndexFunc(labels, func(v float64) bool { return v != math.Floor(v) }); at >= 0 {
		return nil, fmt.Errorf("y: label %d (counting from 1) is %g; labels are whole numbers", at+1, labels[at])
	}
	low, high := slices.Min(labels), slices.Max(labels)
	firsts := []float64{1, 0}
	if classes == 2 {
		firsts = []float64{0, 1}
	}
	for _, first := range firsts {
		if low < first || high >= first+float64(classes) {
			continue
		}
		class := make([]int, len(labels))
		for i, label := range labels {
			class[i] = int(label - first)
		}
		note := fmt.Sprintf("y counts from %g", first)
		if low > 0 && high < float64(classes) {
			note = fmt.Sprintf("y was read as counting from %g, but it has neither 0 nor %d, so labels that are off by one can pass; use every class", first, classes)
		}
		all = append(all, meaning{net.Targets(class), []string{note}})
	}
	if all == nil {
		return nil, fmt.Errorf("y runs from %g to %g, but the network has %d classes; number them from 0 to %d, or from 1 to %[3]d", low, high, classes, classes-1)
	}
	return all, nil
}
