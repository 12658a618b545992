package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// A variable is an array in a MAT-file. Its methods tell what it could hold.
type variable struct {
	name string
	*mat5.Array
}

// parent returns the dotted name of the struct that holds v, or "".
func (v *variable) parent() string { return v.name[:strings.LastIndex(v.name, ".")+1] }

func (v *variable) isVector() bool { return len(v.Dims) == 2 && min(v.Dims[0], v.Dims[1]) == 1 }

// isTable reports whether v is numbers in several rows and columns, or a stack.
func (v *variable) isTable() bool { return v.Real() && v.Len() > 0 && !v.isVector() }

// counts returns the numbers of examples that v could hold: its rows, or its last dimension.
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

// labelling reads v as texts, a vector of numbers, or one-hot rows or columns.
func (v *variable) labelling() (*labelling, error) {
	where := "variable " + v.name
	switch {
	case v.Class == mat5.Char || v.Class == mat5.Cell && v.isVector():
		texts, err := v.Strings()
		if err != nil {
			return nil, fmt.Errorf("%s %w; save the labels as numbers or as a cell of texts", where, err)
		}
		for k := range texts {
			texts[k] = strings.TrimSpace(texts[k])
		}
		y := &labelling{where: where, place: example}
		return y, y.classify(texts, upTo(len(texts)))
	case !v.Real() || len(v.Dims) > 2 || v.Len() == 0:
		return nil, v.unusable("labels")
	case v.Rounds():
		return nil, fmt.Errorf("%s holds integers too large for a double; number the classes from 1, or save them as texts", where)
	}
	t, err := v.sheet(v.labelCount() == v.Dims[1] && v.Dims[0] != v.Dims[1])
	if err != nil {
		return nil, err
	}
	return t.labelling(upTo(len(t.Columns)), where)
}

// sheet returns a real variable with one example in each row.
func (v *variable) sheet(inColumns bool) (sheet, error) {
	if v.Len() == 0 {
		return sheet{}, fmt.Errorf("variable %s is empty; give at least one example", v.name)
	}
	read := v.Matrix
	if inColumns {
		read = v.Transposed
	}
	x, err := read()
	if err != nil {
		return sheet{}, fmt.Errorf("variable %s %w", v.name, err)
	}
	return sheet{table.FromMatrix(x)}, nil
}

// cures says how MATLAB turns an object of each class into something that can be read.
var cures = map[string]string{"categorical": "cellstr(%s)", "string": "cellstr(%s)", "table": "table2array(%s), or writetable for CSV,"}

func (v *variable) isObject() bool { return cures[v.ClassName] != "" }

func (v *variable) unusable(wanted string) error {
	if v.isObject() {
		return fmt.Errorf("variable %s is a MATLAB %s, which only MATLAB can read; convert it there with %s and save it again", v.name, v.ClassName, fmt.Sprintf(cures[v.ClassName], v.name))
	}
	return fmt.Errorf("variable %s is a %s, not %s; choose another with -x or -y", v.name, v.Describe(), wanted)
}

// fits reports whether v could hold examples for a model: along its last dimension, as one picture, or as a table.
func (v *variable) fits(m *model.Model) bool {
	if !v.Real() || v.Len() == 0 {
		return false
	}
	l, last := m.Layout, v.Dims[len(v.Dims)-1]
	labelWidths, spare := []int{0, 1, len(m.Labels)}, last-l.Features()
	isTable := slices.Contains(labelWidths, spare) || slices.Contains(labelWidths, spare-len(l.LeftOut))
	return v.Len()/last == l.Features() || v.isPicture(l) || len(v.Dims) == 2 && isTable
}

func (v *variable) isPicture(l model.Layout) bool {
	return slices.Equal(v.Dims, []int{l.Height, l.Width})
}
