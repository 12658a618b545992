package dataset

// How a MAT-file's variables become a plan.

import (
	"cmp"
	"fmt"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// plan finds the examples in a source. If they are a table, chooseColumns takes over.
func (s Source) plan(opt Options, chooseColumns func(sheet, Options) (Plan, error)) (Plan, error) {
	if s.table != nil {
		return chooseColumns(sheet{s.table}, opt)
	}
	// A flag that names a variable is used up here. One that lists columns stays in opt.
	var xName, yName string
	if !isColumnList(opt.X) {
		xName, opt.X = opt.X, ""
	}
	if !isColumnList(opt.Y) && !opt.saysNoLabels() {
		yName, opt.Y = opt.Y, ""
	}
	x, errX := s.variables.find(xName)
	y, errY := s.variables.find(yName)
	if err := cmp.Or(errX, errY); err != nil {
		return Plan{}, err
	}
	var err error
	if opt.Labels == Ignored {
		y = nil
		fits := func(v *variable) bool { return v.fits(opt.Model) }
		x, err = s.variables.onlyMatrix(x, fits, fmt.Sprintf("with the model's %d features", opt.Model.Layout.Features()))
	} else {
		x, y, err = s.variables.choose(x, y, opt)
	}
	switch {
	case err != nil:
		return Plan{}, err
	case !x.Real():
		return Plan{}, x.unusable("real numbers")
	case y != nil:
		return planPair(x, y, yName != "", opt)
	case len(x.Dims) > 2 && opt.Labels == Required:
		return Plan{}, fmt.Errorf("%s is a stack of pictures, but no variable holds a label for each; save one beside it, or for an IDX file add its labels-idx1 file", x.name)
	case len(x.Dims) > 2:
		return planWhole(x, true, opt)
	case opt.Labels != Ignored:
		return planTable(x, opt, chooseColumns)
	}

	// A matrix to be predicted may also be one picture, or have an example in each column.
	l := opt.Model.Layout
	if x.isPicture(l) {
		stack := *x.Array
		stack.Dims = []int{l.Height, l.Width, 1}
		return planWhole(&variable{x.name, &stack}, true, opt)
	}
	columnsFit := x.Dims[0] == l.Features() && opt.Y == ""
	if columnsFit && l.InColumns {
		return planWhole(x, true, opt)
	}
	p, err := planTable(x, opt, chooseColumns)
	if columnsFit && err != nil {
		return planWhole(x, true, opt)
	}
	return p, err
}

// isColumnList reports whether a flag numbers columns. No variable's name begins with a digit.
func isColumnList(flag string) bool { return flag != "" && '0' <= flag[0] && flag[0] <= '9' }

// planPair takes the examples from x, in the direction that fits the labels.
func planPair(x, labels *variable, labelsGiven bool, opt Options) (Plan, error) {
	if x == labels {
		return Plan{}, fmt.Errorf("-x and -y both name %s; for labels inside it, give -y their column's number", x.name)
	}
	if x.Len() > mat5.MaxNumbers { // it is refused there, before as many labels are read
		return planWhole(x, len(x.Dims) > 2, opt)
	}
	y, err := labels.labelling()
	if err != nil && opt.Labels == Optional && !labelsGiven {
		p, err := planWhole(x, len(x.Dims) > 2, opt)
		p.say(labels.name + " does not hold labels, so it is left out")
		return p, err
	} else if err != nil {
		return Plan{}, err
	}
	m := len(y.classes)
	inRows, inColumns := len(x.Dims) == 2 && x.Dims[0] == m, x.Dims[len(x.Dims)-1] == m
	switch {
	case inRows && inColumns: // a square follows one-hot labels, or the model's data
		inColumns = y.oneHot > 0 && labels.Dims[0] != m || opt.Model != nil && opt.Model.Layout.InColumns
	case len(x.Dims) > 2 && !inColumns:
		return Plan{}, fmt.Errorf("%s is %s, but %s holds %d labels; stack pictures as height×width×%d", x.name, x.Shape(), labels.name, m, m)
	case !inRows && !inColumns:
		return Plan{}, fmt.Errorf("%s is %s, but %s holds %d labels; give one for each example, or choose others with -x and -y", x.name, x.Shape(), labels.name, m)
	}
	p, err := planWhole(x, inColumns, opt)
	if p.y = y; !labelsGiven {
		p.say("the labels are in " + labels.name)
	}
	return p, err
}

// planWhole takes all of x as features. Its examples run along its last dimension if inColumns is set.
func planWhole(x *variable, inColumns bool, opt Options) (p Plan, err error) {
	if opt.Drop != "" || opt.X != "" {
		return p, fmt.Errorf("all of %s is features, since it is no table with labels in it; leave out -drop and the list of columns", x.name)
	}
	if p.sheet, err = x.sheet(inColumns); err != nil {
		return p, err
	}
	p.features, p.layout.Columns = upTo(len(p.Columns)), make([]model.Column, len(p.Columns))
	switch {
	case len(x.Dims) > 2:
		p.say("the examples are the pictures in " + x.name)
		if len(p.Columns) == x.Dims[0]*x.Dims[1] { // they have no colours
			p.layout.Height, p.layout.Width = x.Dims[0], x.Dims[1]
		}
	case inColumns:
		p.layout.InColumns = true
		p.say("the examples are the columns of " + x.name)
	default:
		p.say("the examples are the rows of " + x.name)
	}
	return p, nil
}

// planTable takes x as a table.
func planTable(x *variable, opt Options, chooseColumns func(sheet, Options) (Plan, error)) (Plan, error) {
	t, err := x.sheet(false)
	if err != nil {
		return Plan{}, err
	}
	p, err := chooseColumns(t, opt)
	if err != nil {
		return p, fmt.Errorf("variable %s: %w", x.name, err)
	}
	p.remarks = append([]string{"the examples are the rows of " + x.name}, p.remarks...)
	return p, nil
}
