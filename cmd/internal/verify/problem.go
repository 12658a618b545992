package verify

// The inputs: X, y, lambda and the Thetas, in the forms that people use.

import (
	"fmt"
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// A problem is one way to read the inputs. There can be several: X may be
// square, or y may hold neither the first label nor the last. Then the values
// decide.
type problem struct {
	net    *network.Network
	x, y   matrix.Dense
	lambda float64
	notes  []string
}

// A reading is what one variable may mean.
type reading struct {
	matrix.Dense
	note string
}

// readProblems returns every reading of the inputs, the likeliest first, and
// the inputs as they stand in the file.
func readProblems(file trace.File) (problems []problem, inputs map[string]matrix.Dense, err error) {
	names := []string{"X", "y", "lambda", model.ThetaName(0)}
	for l := 1; slices.Contains(file.Names, model.ThetaName(l)) || slices.Contains(file.Names, model.ThetaName(l+1)); l++ {
		names = append(names, model.ThetaName(l))
	}
	inputs = map[string]matrix.Dense{}
	var thetas []matrix.Dense
	for i, name := range names {
		if inputs[name], err = readInput(file, name); err != nil {
			return nil, nil, err
		}
		if i >= 3 {
			thetas = append(thetas, inputs[name])
		}
	}
	lambda := inputs["lambda"]
	if lambda.Shape() != "1×1" || lambda.At(0, 0) < 0 {
		return nil, nil, fmt.Errorf("lambda must be one number, 0 or more, but it is %s and starts with %g", lambda.Shape(), lambda.At(0, 0))
	}
	net, err := network.FromThetas(thetas...)
	if err != nil {
		return nil, nil, err
	}
	if net.Loss, err = file.Loss(); err != nil {
		return nil, nil, err
	}

	err = fmt.Errorf("the shapes do not fit: X is %s, but Theta1 is %s and so takes %d features; give it a row for each unit, and a column for the bias and for each feature",
		inputs["X"].Shape(), thetas[0].Shape(), net.Sizes[0])
	for _, x := range readX(inputs["X"], net.Sizes[0]) {
		var ys []reading
		ys, err = readY(inputs["y"], net, x.Rows())
		for _, y := range ys {
			problems = append(problems, problem{net, x.Dense, y.Dense, lambda.At(0, 0), []string{x.note, y.note}})
		}
	}
	if len(problems) == 0 {
		return nil, nil, err
	}
	return problems, inputs, nil
}

func readInput(file trace.File, name string) (matrix.Dense, error) {
	if !slices.Contains(file.Names, name) {
		return matrix.Dense{}, fmt.Errorf("no variable %s; save X, y, lambda and Theta1, Theta2, … under just these names%s", name, butHas(file.Names))
	}
	m, err := file.Matrix(name)
	if err != nil {
		return m, err
	}
	if len(m.Flat()) == 0 {
		return m, fmt.Errorf("%s is empty; save the numbers that your program used", name)
	}
	if at := slices.IndexFunc(m.Flat(), func(v float64) bool { return !trace.Finite(v) }); at >= 0 {
		return m, fmt.Errorf("%s: row %d, column %d (counting from 1) is %g; start from finite numbers", name, at/m.Cols()+1, at%m.Cols()+1, m.Flat()[at])
	}
	return m, nil
}

// readX returns x with one row an example, and without the column of ones
// that many programs add to it.
func readX(x matrix.Dense, features int) (readings []reading) {
	for _, r := range []reading{{x, ""}, {transposed(x), "X has its examples in columns"}} {
		switch {
		case r.Cols() == features:
		case r.Cols() == 1+features && allOnes(r.Dense, 0):
			r.Dense = r.ColRange(1, 1+features)
		case r.Cols() == 1+features && allOnes(r.Dense, features):
			r.Dense = r.ColRange(0, features)
		default:
			continue
		}
		readings = append(readings, r)
	}
	return readings
}

func allOnes(m matrix.Dense, column int) bool {
	for i := range m.Rows() {
		if m.At(i, column) != 1 {
			return false
		}
	}
	return true
}

// readY returns the targets of m examples.
func readY(y matrix.Dense, net *network.Network, m int) (readings []reading, err error) {
	units := net.Sizes[len(net.Sizes)-1]
	if min(y.Rows(), y.Cols()) == 1 && len(y.Flat()) == m {
		return readLabels(y.Flat(), net, max(units, 2))
	}
	err = fmt.Errorf("y is %s, but X has %d examples and %s has %d rows; save %[2]d labels, or a %[2]d×%[4]d one-hot matrix",
		y.Shape(), m, model.ThetaName(len(net.Theta())-1), units)
	for _, r := range []reading{{y, "y is one-hot"}, {transposed(y), "y is one-hot, with its examples in columns"}} {
		if r.Rows() != m || r.Cols() != units {
			continue
		}
		if err = oneHot(r.Dense); err == nil {
			readings = append(readings, r)
		}
	}
	if len(readings) == 0 {
		return nil, err
	}
	return readings, nil
}

func oneHot(y matrix.Dense) error {
	for i := range y.Rows() {
		if !slices.Contains(y.Row(i), 1) || y.RowRange(i, i+1).SumSquares() != 1 {
			return fmt.Errorf("y: example %d (counting from 1) is not one 1 among 0s; check your equation (5), or save the labels themselves", i+1)
		}
	}
	return nil
}

func readLabels(labels []float64, net *network.Network, classes int) (readings []reading, err error) {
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
		readings = append(readings, reading{net.Targets(class), note})
	}
	if len(readings) == 0 {
		return nil, fmt.Errorf("y runs from %g to %g, but the network has %d classes; number them from 0 to %d, or from 1 to %[3]d", low, high, classes, classes-1)
	}
	return readings, nil
}

func transposed(m matrix.Dense) matrix.Dense {
	t := matrix.New(m.Cols(), m.Rows())
	t.Transpose(m)
	return t
}
