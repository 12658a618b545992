package dataset

// How a MAT-file's variables, once chosen, become a plan.

import (
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
)

// planPair takes the examples from x, in the direction that fits the labels.
func planPair(x, labels *variable, opt Options) (Plan, remarks, error) {
	if x == labels {
		return Plan{}, nil, fmt.Errorf("-x and -y both name %s; for labels inside it, give -y their column's number", x.name)
	}
	if x.Len() > mat5.MaxNumbers { // Extract refuses it before reading as many labels
		return planArray(x, nil, false, opt)
	}
	y, err := labels.labels()
	if err != nil && opt.Labels == Optional && opt.Y == "" {
		p, said, err := planArray(x, nil, false, opt)
		return p, append(said, labels.name+" does not hold labels, so it is left out"), err
	} else if err != nil {
		return Plan{}, nil, err
	}
	m := len(y.classes)
	inRows, inColumns := len(x.Dims) == 2 && x.Dims[0] == m, x.Dims[len(x.Dims)-1] == m
	switch {
	case inRows && inColumns: // a square follows one-hot labels, or the model's data
		inColumns = y.oneHot > 0 && labels.Dims[0] != m || opt.Model != nil && opt.Model.Layout.InColumns
	case len(x.Dims) > 2 && !inColumns:
		return Plan{}, nil, fmt.Errorf("%s is %s, but %s holds %d labels; stack pictures as height×width×%d", x.name, x.Shape(), labels.name, m, m)
	case !inRows && !inColumns:
		return Plan{}, nil, fmt.Errorf("%s is %s, but %s holds %d labels; give one for each example, or choose others with -x and -y", x.name, x.Shape(), labels.name, m)
	}
	return planArray(x, labels, inColumns, opt)
}

// planPictures takes a stack of pictures that has no labels.
func planPictures(x *variable, opt Options) (Plan, remarks, error) {
	if opt.Labels == Required {
		return Plan{}, nil, fmt.Errorf("%s is a stack of pictures, but no variable holds a label for each; save one beside it, or for an IDX file add its labels-idx1 file", x.name)
	}
	return planArray(x, nil, true, opt)
}

// planArray takes all of x as features, and y, which may be nil, as their labels.
func planArray(x, y *variable, inColumns bool, opt Options) (p Plan, said remarks, err error) {
	if opt.Drop != "" || isColumnList(opt.X) {
		return p, nil, fmt.Errorf("all of %s is features, since it is no table with labels in it; leave out -drop and the list of columns", x.name)
	}
	p = Plan{x: x, y: y}
	switch {
	case len(x.Dims) > 2:
		said.add("the examples are the pictures in " + x.name)
		if x.Len()/max(x.Dims[len(x.Dims)-1], 1) == x.Dims[0]*x.Dims[1] {
			p.layout.Height, p.layout.Width = x.Dims[0], x.Dims[1]
		}
	case inColumns:
		p.layout.InColumns = true
		said.add("the examples are the columns of " + x.name)
	case opt.X == "" || x.Dims[0] == x.Dims[1]:
		said.add("the examples are the rows of " + x.name)
	}
	if y != nil && opt.Y == "" {
		said.add("the labels are in " + y.name)
	}
	return p, said, nil
}

// planMatrix takes x as a table, among whose columns decide chooses.
func planMatrix(x *variable, opt Options, decide func(*table.Table, Options) (Plan, remarks, error)) (Plan, remarks, error) {
	cells, err := x.examples(false)
	if err != nil {
		return Plan{}, nil, err
	}
	if x.Len() == 0 {
		return Plan{}, nil, fmt.Errorf("variable %s is empty; give at least one example", x.name)
	}
	var said remarks
	if opt.X == "" || x.Dims[0] == x.Dims[1] {
		said.add("the examples are the rows of " + x.name)
	}
	if !isColumnList(opt.X) {
		opt.X = "" // it named the variable
	}
	if !opt.byColumn() {
		opt.Y = ""
	}
	p, chosen, err := decide(table.FromMatrix(cells), opt)
	if err != nil {
		return p, nil, fmt.Errorf("variable %s: %w", x.name, err)
	}
	return p, append(said, chosen...), nil
}

// isColumnList reports whether a flag numbers columns. No variable's name begins with a digit.
func isColumnList(flag string) bool { return flag != "" && '0' <= flag[0] && flag[0] <= '9' }

// byColumn reports whether -y is about a matrix's columns, and names no variable.
func (o Options) byColumn() bool { return isColumnList(o.Y) || o.Labels == Optional && o.Y == noLabels }
