package model

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// format is the version of the file that Write writes, and the newest that
// Read understands. docs/models.md lists its variables.
const format = 2

// CostKind is the variable that holds one of Costs.
const CostKind = "cost_kind"

// Costs names each network.Loss, in files and on the command line.
func Costs() []string {
	return []string{network.CrossEntropy: "cross-entropy", network.SquaredError: "squared"}
}

// ThetaName returns the name of the variable that holds Theta()[l].
func ThetaName(l int) string { return fmt.Sprintf("Theta%d", l+1) }

// Write writes m as a MAT-file.
func (m *Model) Write(w io.Writer) error {
	if m.net == nil {
		return errEmpty
	}
	file := m.variables()
	if _, err := FromMAT(file); err != nil { // a file that cannot be read back would be a lost model
		return err
	}
	return mat5.Write(w, file, false)
}

func (m *Model) variables() (file mat5.File) {
	add := func(name string, a *mat5.Array) { file = append(file, mat5.Var{Name: name, Array: a}) }
	numbers := func(name string, values ...float64) {
		if len(values) > 0 {
			add(name, mat5.NewMatrix(matrix.FromSlice(len(values), 1, values)))
		}
	}
	for l, theta := range m.net.Theta() {
		add(ThetaName(l), mat5.NewMatrix(theta))
	}
	if values := Numbers(m.Labels); values != nil {
		numbers("labels", values...)
	} else {
		add("labels", mat5.NewTexts(m.Labels))
	}
	numbers("format", format)
	add(CostKind, mat5.NewText(Costs()[m.net.Loss]))
	if !math.IsNaN(m.Lambda) {
		numbers("lambda", m.Lambda)
	}
	numbers("feature_mean", m.Scale.Mean...)
	if m.Scale.Changes() {
		numbers("feature_offset", m.Scale.Offset...)
		numbers("feature_std", m.Scale.Unit...)
	}

	l := m.Layout
	if l.Named() {
		add("feature_names", mat5.NewTexts(l.FeatureNames()))
	}
	var columns, leftOut []float64
	var values []string
	for j, c := range l.Columns {
		columns = append(columns, slices.Repeat([]float64{float64(j + 1)}, c.Features())...)
		if values = append(values, c.Values...); c.Values == nil {
			values = append(values, "")
		}
	}
	if slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		numbers("feature_columns", columns...)
		add("feature_values", mat5.NewTexts(values))
	}
	if l.Height > 0 {
		add("picture_shape", mat5.NewMatrix(matrix.FromRows([]float64{float64(l.Height), float64(l.Width)})))
	}
	if l.LabelName != "" {
		add("label_name", mat5.NewText(l.LabelName))
	}
	if l.LabelColumn > 0 {
		numbers("label_column", float64(l.LabelColumn))
	}
	for _, place := range l.LeftOut {
		leftOut = append(leftOut, float64(place))
	}
	numbers("left_out", leftOut...)
	if l.InColumns {
		numbers("examples_in_columns", 1)
	}
	return file
}
