package dataset

// How a variable, once chosen, becomes examples or labels.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
)

type variable struct {
	name string
	*mat5.Array
}

func (v *variable) isVector() bool { return len(v.Dims) == 2 && min(v.Dims[0], v.Dims[1]) == 1 }

// isTable reports whether v is numbers in several rows and columns, or a stack.
func (v *variable) isTable() bool { return v.Real() && v.Len() > 0 && !v.isVector() }

// counts returns how many examples v could hold: in rows, or along its last dimension.
func (v *variable) counts() []int {
	counts := v.Dims[len(v.Dims)-1:]
	if len(v.Dims) == 2 {
		counts = v.Dims
	}
	// Any single value would fit one example.
	return slices.DeleteFunc(slices.Compact(slices.Clone(counts)), func(m int) bool { return m < 2 })
}

// labelCount returns how many labels v could hold, or 0.
func (v *variable) labelCount() int {
	switch {
	case v.Class == mat5.Char:
		return v.Dims[0]
	case v.isVector() && (v.Real() || v.Class == mat5.Cell):
		return v.Len()
	case !v.isTable() || len(v.Dims) > 2:
		return 0
	}
	ones := 0 // a one-hot matrix has one for each example
	for value := range v.Stored() {
		if value == 1 {
			ones++
		} else if value != 0 {
			return 0
		}
	}
	if !slices.Contains(v.Dims, ones) {
		return 0
	}
	return ones
}

// labels reads v as texts, a vector of numbers, or one-hot rows or columns.
func (v *variable) labels() (labelling, error) {
	where, place := "variable "+v.name, numbered("example")
	switch {
	case v.Class == mat5.Char || v.Class == mat5.Cell && v.isVector():
		texts, err := v.Strings()
		if err != nil {
			return labelling{}, fmt.Errorf("%s %w; save the labels as numbers or as a cell of texts", where, err)
		}
		return classify(len(texts), func(i int) string { return texts[i] }, where, place)
	case !v.Real() || len(v.Dims) > 2 || v.Len() == 0:
		return labelling{}, v.unusable("labels")
	case v.Rounds():
		return labelling{}, fmt.Errorf("%s holds integers too large for a double; number the classes from 1, or save them as texts", where)
	}
	inColumns := v.labelCount() == v.Dims[1] && v.Dims[0] != v.Dims[1]
	y, err := v.examples(inColumns)
	if err != nil {
		return labelling{}, err
	}
	if y.Cols() == 1 {
		return classify(y.Rows(), func(i int) string { return decimal(y.At(i, 0)) }, where, place)
	}
	places := hot(y, upTo(y.Cols()))
	if len(places) < y.Rows() {
		return labelling{}, fmt.Errorf("%s is %s but not one-hot; give each example one label, or a single 1 among zeros", where, v.Shape())
	}
	return fromHot(places, y.Cols(), where, place)
}

// examples returns v with one example in each row.
func (v *variable) examples(inColumns bool) (x matrix.Dense, err error) {
	switch {
	case !v.Real():
		return x, v.unusable("real numbers")
	case inColumns || len(v.Dims) > 2:
		x, err = v.Transposed()
	default:
		x, err = v.Matrix()
	}
	if err != nil {
		return x, fmt.Errorf("variable %s %w", v.name, err)
	}
	return x, nil
}

// cure returns how MATLAB turns an object into something that can be read.
func (v *variable) cure() string {
	return map[string]string{
		"categorical": "cellstr(" + v.name + ")",
		"string":      "cellstr(" + v.name + ")",
		"table":       "table2array(" + v.name + "), or writetable for CSV,",
	}[v.ClassName]
}

func (v *variable) unusable(wanted string) error {
	if v.cure() != "" {
		return fmt.Errorf("variable %s is a MATLAB %s, which only MATLAB can read; convert it there with %s and save it again", v.name, v.ClassName, v.cure())
	}
	return fmt.Errorf("variable %s is a %s, not %s; choose another with -x or -y", v.name, v.Describe(), wanted)
}

// fromPair takes the examples from x, in the direction that fits the labels.
func (l *loader) fromPair(x, labels *variable) error {
	if x == labels {
		return fmt.Errorf("-x and -y both name %s; for labels inside it, give -y their column's number", x.name)
	}
	if x.Len() > mat5.MaxNumbers { // refuse it before reading as many labels
		return l.setExamples(x, false)
	}
	y, err := labels.labels()
	if err != nil && l.opt.Labels == Optional && l.opt.Y == "" {
		l.note(labels.name + " does not hold labels, so it is left out")
		return l.setExamples(x, false)
	} else if err != nil {
		return err
	}
	if !x.Real() {
		return x.unusable("real numbers")
	}
	m := len(y.classes)
	inRows, inColumns := len(x.Dims) == 2 && x.Dims[0] == m, x.Dims[len(x.Dims)-1] == m
	switch {
	case inRows && inColumns: // a square follows one-hot labels, or the model's data
		inColumns = y.oneHot > 0 && labels.Dims[0] != m || l.opt.Like != nil && l.opt.Like.InColumns
	case len(x.Dims) > 2 && !inColumns:
		return fmt.Errorf("%s is %s, but %s holds %d labels; stack pictures as height×width×%d", x.name, x.Shape(), labels.name, m, m)
	case !inRows && !inColumns:
		return fmt.Errorf("%s is %s, but %s holds %d labels; give one for each example, or choose others with -x and -y", x.name, x.Shape(), labels.name, m)
	}
	if err := l.setExamples(x, inColumns); err != nil {
		return err
	}
	if l.opt.Y == "" {
		l.note("the labels are in " + labels.name)
	}
	return l.setLabels(y)
}

// fromVariable reads x alone: as a table, or as examples without labels.
func (l *loader) fromVariable(x *variable) error {
	like, labelled := l.opt.Like, l.opt.Labels == Required
	switch {
	case !x.Real():
		return x.unusable("real numbers")
	case len(x.Dims) > 2 && labelled:
		return fmt.Errorf("%s is a stack of pictures, but no variable holds a label for each; save one beside it", x.name)
	case len(x.Dims) > 2:
		return l.setExamples(x, true)
	case like != nil && !labelled && x.Dims[0] == like.Height && x.Dims[1] == like.Width:
		one := *x.Array
		one.Dims = []int{like.Height, like.Width, 1}
		return l.setExamples(&variable{x.name, &one}, true)
	}
	// For a model, the features may run down the rows. If the matrix could
	// also be a table for it, the model's own data decides.
	couldBeColumns := like != nil && !labelled && x.Dims[0] == like.Features && !isNumber(l.opt.Y)
	if couldBeColumns && (like.InColumns || !like.takesTable(x.Dims[1])) {
		return l.setExamples(x, true)
	}
	cells, err := x.examples(false)
	if err != nil || x.Len() == 0 {
		return cmp.Or(err, l.setFeatures(cells))
	}
	t := &table{cells: cells}
	if couldBeColumns {
		if _, _, err := (&loader{opt: l.opt}).chooseColumns(t); err != nil {
			return l.setExamples(x, true)
		}
	}
	if l.opt.X == "" || x.Dims[0] == x.Dims[1] {
		l.note("the examples are the rows of " + x.name)
	}
	if !l.opt.byColumn() {
		l.opt.Y = "" // it named a variable
	}
	if err := l.fromTable(t); err != nil {
		return fmt.Errorf("variable %s: %w", x.name, err)
	}
	return nil
}

// fits reports whether v could hold examples for a model, with or without labels.
func (l *Layout) fits(v *variable) bool {
	if !v.Real() || v.Len() == 0 {
		return false
	}
	last := v.Dims[len(v.Dims)-1]
	return v.Len()/last == l.Features || len(v.Dims) == 2 && (l.takesTable(last) || v.Dims[0] == l.Height && last == l.Width)
}

// takesTable reports whether so many columns could be a model's features: alone,
// with a label, or with a one-hot block.
func (l *Layout) takesTable(columns int) bool {
	return slices.Contains([]int{0, 1, len(l.Labels)}, columns-l.Features)
}

// setExamples takes all of v as features.
func (l *loader) setExamples(v *variable, inColumns bool) error {
	x, err := v.examples(inColumns)
	if err != nil {
		return err
	}
	switch {
	case len(v.Dims) > 2:
		l.note("the examples are the pictures in " + v.name)
		if v.Dims[0]*v.Dims[1] == x.Cols() {
			l.Height, l.Width = v.Dims[0], v.Dims[1]
		}
	case inColumns:
		l.InColumns = true
		l.note("the examples are the columns of " + v.name)
	case l.opt.X == "" || x.Rows() == x.Cols():
		l.note("the examples are the rows of " + v.name)
	}
	if err := l.setFeatures(x); err != nil {
		return fmt.Errorf("variable %s: %w", v.name, err)
	}
	for k, value := range x.Flat() {
		if !isFinite(value) {
			return fmt.Errorf("variable %s: example %d, feature %d: %s", v.name, k/x.Cols()+1, k%x.Cols()+1, notNumber(decimal(value)))
		}
	}
	return nil
}
