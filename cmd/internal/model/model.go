// Package model saves a trained network as a MAT-file, with what it needs to
// know of its data, and loads it again. docs/data.md lists the variables.
package model

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
)

// format is the newest version of the file that Load understands.
const format = 1

// CostKind is the variable that holds one of Costs.
const CostKind = "cost_kind"

// Costs names each network.Loss, in the file and on the command line.
var Costs = []string{network.CrossEntropy: "cross-entropy", network.SquaredError: "squared"}

// A Model is a network that takes raw features.
type Model struct {
	*network.Network
	dataset.Layout

	// Deviations holds each feature's σ, if training standardised them.
	// They are already part of Θ⁽¹⁾.
	Deviations []float64
}

// Digits returns the built-in network.
func Digits() (*Model, error) {
	net, err := network.FromThetas(digits.Weights()...)
	return &Model{Network: net, Layout: dataset.DigitsLayout()}, err
}

// Write writes m as a MAT-file.
func (m *Model) Write(w io.Writer) error {
	if !finite(m.Weights) {
		return errors.New("a weight has overflowed; bring the features nearer to 1 in size")
	}
	var file mat5.File
	add := func(name string, a *mat5.Array) { file = append(file, mat5.Var{Name: name, Array: a}) }
	for l, theta := range m.Theta() {
		add(ThetaName(l), mat5.NewMatrix(theta))
	}
	if numbers := m.Numbers(); numbers != nil {
		add("labels", column(numbers))
	} else {
		add("labels", mat5.NewTexts(m.Labels))
	}
	add("format", mat5.NewScalar(format))
	add(CostKind, mat5.NewText(Costs[m.Loss]))
	if m.Names != nil {
		add("feature_names", mat5.NewTexts(m.Names))
	}
	if m.Deviations != nil {
		add("feature_std", column(m.Deviations))
	}
	if m.Height > 0 {
		add("picture_shape", mat5.NewMatrix(matrix.FromRows([]float64{float64(m.Height), float64(m.Width)})))
	}
	if m.LabelColumn > 0 {
		add("label_column", mat5.NewScalar(float64(m.LabelColumn)))
	}
	if m.RowNumbers {
		add("row_numbers", mat5.NewScalar(1))
	}
	if m.InColumns {
		add("examples_in_columns", mat5.NewScalar(1))
	}
	return mat5.Write(w, file, false)
}

// ThetaName returns the name of the variable that holds Theta[l].
func ThetaName(l int) string { return fmt.Sprintf("Theta%d", l+1) }

// JoinSizes returns layer sizes as text, such as "400-25-10".
func JoinSizes(sizes []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", "-")
}

func column(values []float64) *mat5.Array {
	return mat5.NewMatrix(matrix.FromSlice(len(values), 1, values))
}

func finite(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}
