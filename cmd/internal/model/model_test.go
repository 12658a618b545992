package model

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func TestAModelComesBackAsItWasSaved(t *testing.T) {
	for _, m := range []*Model{
		{Layout: dataset.Layout{Labels: []string{"-1", "7"}}},
		{Layout: dataset.Layout{Labels: []string{"007", "9007199254740993"}, Height: 1, Width: 2, InColumns: true}},
		{Layout: dataset.Layout{Labels: []string{"1", "<b>", "é😀\x1b"}, Names: []string{"", "猫"}, LabelColumn: 1, RowNumbers: true}, Deviations: []float64{0, 2.5}},
	} {
		m.Network, _ = network.New(2, 4, 3, network.OutputUnits(len(m.Labels)))
		m.Features, m.Loss = 2, network.Loss(m.LabelColumn)
		m.Randomize(1)
		var saved bytes.Buffer
		if err := m.Write(&saved); err != nil {
			t.Fatal(err)
		}
		file, err := mat5.Read(bytes.NewReader(saved.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		if back, err := decode(file); err != nil || !reflect.DeepEqual(back, m) {
			t.Errorf("saved %+v\nloaded %+v, %v", m, back, err)
		}
		if m.Weights[0] = math.Inf(1); m.Write(&saved) == nil {
			t.Error("saved an infinite weight")
		}
	}
}

func zeros(name string, rows, cols int) mat5.Var {
	return mat5.Var{Name: name, Array: mat5.NewMatrix(matrix.New(rows, cols))}
}

func row(name string, values ...float64) mat5.Var {
	return mat5.Var{Name: name, Array: mat5.NewMatrix(matrix.FromRows(values))}
}

func TestWeightsAloneAreAModel(t *testing.T) {
	for units, want := range map[int][]string{1: {"0", "1"}, 2: {"1", "2"}, 3: {"1", "2", "3"}} {
		m, err := decode(mat5.File{zeros("Theta2", units, 5), zeros("Theta1", 4, 401), row("cost", 0.3), zeros("Theta1_grad", 4, 401)})
		if err != nil || !slices.Equal(m.Labels, want) || !slices.Equal(m.Sizes, []int{400, 4, units}) || !m.ReadsDigits() {
			t.Errorf("%d output units: %+v, %v", units, m, err)
		}
	}
}

func TestOnlyADigitsModelReadsDigits(t *testing.T) {
	for name, change := range map[string]func(m *Model){
		"standardised": func(m *Model) { m.Deviations = make([]float64, 400) },
		"other shape":  func(m *Model) { m.Height, m.Width = 10, 40 },
		"names":        func(m *Model) { m.Labels[0] = "cat" },
		"other labels": func(m *Model) { m.Labels[0] = "-1" },
	} {
		m, err := Digits()
		if err != nil || !m.ReadsDigits() {
			t.Fatalf("the built-in model does not read digits: %v", err)
		}
		if change(m); m.ReadsDigits() {
			t.Errorf("%s: reads digits", name)
		}
	}
}

func TestABadModelIsRefusedByCause(t *testing.T) {
	theta, huge := zeros("Theta1", 1, 3), zeros("Theta1", 1, 1)
	huge.Dims = []int{1 << 13, 1 << 12}
	for want, file := range map[string]mat5.File{
		"not a model":                       {zeros("X", 2, 2)},
		"format 2, but this program reads":  {row("format", 2)},
		"Theta2 is missing":                 {theta, zeros("Theta3", 1, 2)},
		"Theta2 needs 2 columns":            {theta, zeros("Theta2", 1, 5)},
		"Theta1 holds NaN":                  {row("Theta1", 1, math.NaN())},
		"Theta1 is a 1×1 char":              {{Name: "Theta1", Array: mat5.NewText("a")}},
		"limit of 16777216 weights":         {huge},
		"labels should hold 2 number":       {theta, row("labels", 1, 2, 3)},
		"labels should hold a different":    {theta, row("labels", 1, 1)},
		"feature_names should hold 2 text":  {theta, {Name: "feature_names", Array: mat5.NewTexts([]string{"a"})}},
		"cost_kind should hold one of":      {theta, {Name: "cost_kind", Array: mat5.NewText("hinge")}},
		"picture_shape should hold a shape": {theta, row("picture_shape", 2, 2)},
		"label_column should hold whole":    {theta, row("label_column", 4)},
	} {
		if _, err := decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
