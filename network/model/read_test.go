package model

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func TestAModelComesBackAsItWasSaved(t *testing.T) {
	soil := TextColumn("soil=kind", []string{"Loam", "", "a=b"})
	for k, c := range []Model{
		{Labels: []string{"-1", "0.5"}, Layout: Layout{Columns: make([]Column, 2)}},
		{Labels: []string{"007", "9007199254740993"}, Layout: Layout{Columns: make([]Column, 2), Height: 1, Width: 2, InColumns: true}, Lambda: 3},
		{Labels: []string{"1", "<b>", "é😀\x1b"}, Layout: Layout{Columns: []Column{{Name: "a="}, {Name: "猫"}}, LabelName: "y", LabelColumn: 1, LeftOut: []int{2, 5}},
			Scale: Scale{Mean: []float64{1, 2}, Offset: []float64{1, 0}, Unit: []float64{0, 2.5}}},
		{Labels: []string{"1E5", "2"}, Layout: Layout{Columns: []Column{soil, {Name: "n"}, TextColumn("b", []string{"x"}), TextColumn("c", []string{"y"})}}},
		{Labels: []string{"a", "b"}, Layout: Layout{Columns: []Column{{}, TextColumn("", []string{"x", "y"})}}},
	} {
		net, _ := network.New(c.Layout.Features(), 4, 3, network.OutputUnits(len(c.Labels)))
		net.Loss = network.Loss(k % 2)
		net.Randomize(1)
		c.net = net
		var saved bytes.Buffer
		if err := c.Write(&saved); err != nil {
			t.Fatal(err)
		}
		back, err := Read(&saved)
		if err != nil {
			t.Fatal(err)
		}
		if back.predictor = nil; !reflect.DeepEqual(*back, c) {
			t.Errorf("saved %+v\nloaded %+v", c, *back)
		}
		if net.Weights[0] = math.Inf(1); c.Write(&saved) == nil {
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
		m, err := FromMAT(mat5.File{zeros("Theta2", units, 5), zeros("Theta1", 4, 401), row("cost", 0.3), zeros("Theta1_grad", 4, 401)})
		if err != nil || !slices.Equal(m.Labels, want) || !slices.Equal(m.Network().Sizes, []int{400, 4, units}) {
			t.Errorf("%d output units: %+v, %v", units, m, err)
		}
	}
}

func TestABadModelIsRefusedByCause(t *testing.T) {
	theta, huge := zeros("Theta1", 1, 3), zeros("Theta1", 1, 1)
	huge.Dims = []int{1 << 13, 1 << 12}
	for want, file := range map[string]mat5.File{
		"not a model":                       {zeros("X", 2, 2)},
		"format 3, but this program reads":  {row("format", 3)},
		"feature_mean should hold 2":        {theta, row("format", 2), row("feature_mean", 1)},
		"feature_values should hold":        {theta, row("format", 2), row("feature_columns", 1, 1)},
		"left_out should hold rising":       {theta, row("format", 2), row("left_out", 2, 2)},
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
		if _, err := FromMAT(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
