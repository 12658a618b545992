package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// What one variable of a MAT-file could hold.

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
	where, place := "variable "+v.name, example
	switch {
	case v.Class == mat5.Char || v.Class == mat5.Cell && v.isVector():
		texts, err := v.Strings()
		if err != nil {
			return labelling{}, fmt.Errorf("%s %w; save the labels as numbers or as a cell of texts", where, err)
		}
		for k := range texts {
			texts[k] = strings.TrimSpace(texts[k])
		}
		return classify(texts, upTo(len(texts)), where, place)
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
	return columnLabels(table.FromMatrix(y), upTo(y.Cols()), where, place)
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

// fits reports whether v could hold examples for a model, with or without labels.
func (v *variable) fits(m *model.Model) bool {
	if !v.Real() || v.Len() == 0 {
		return false
	}
	l, last := m.Layout, v.Dims[len(v.Dims)-1]
	asTable := slices.ContainsFunc([]int{0, 1, len(m.Labels)}, func(labels int) bool {
		return last == l.Features()+labels || last == l.Features()+labels+len(l.LeftOut)
	})
	return v.Len()/last == l.Features() || len(v.Dims) == 2 && (asTable || v.Dims[0] == l.Height && last == l.Width)
}
