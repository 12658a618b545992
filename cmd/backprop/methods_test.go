package main

import (
	"testing"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
)

// With -update, this test runs for longer, and redraws the plot in docs/classical.md.
func TestEachMethodBeatsTheSimplerOne(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on all the digits")
	}
	iterations := 30
	if *update {
		iterations = 500
	}
	x, classes := digits.Training()
	net, err := network.New(digits.Features, 25, digits.Classes)
	if err != nil {
		t.Fatal(err)
	}
	chart := plot.Chart{
		Title: "Three ways downhill",
		Note:  "A 400-25-10 network on the 5000 digits, with λ = 1",
		X:     plot.Axis{Label: "evaluations of the cost and gradient"},
		Y:     plot.Axis{Label: "cost J", Log: true},
	}
	better := 0.0
	for _, method := range []network.Method{network.CentredCG, network.PlainCG, network.Steepest} {
		series, cost := plot.Series{Name: methodNames[method]}, 0.0
		report := func(s cg.State) {
			series.Points = append(series.Points, plot.Point{X: float64(s.Evaluations), Y: s.Cost})
			if s.Evaluations <= iterations { // compare the methods after equal work
				cost = s.Cost
			}
		}
		net.Randomize(1)
		_, err := net.Train(t.Context(), x, net.Targets(classes), network.Options{Lambda: 1, Iterations: iterations, Method: method, Report: report})
		if err != nil || !(cost > better) {
			t.Fatalf("%s: cost %v against %v, error %v", series.Name, cost, better, err)
		}
		chart.Series, better = append(chart.Series, series), cost
	}
	if *update {
		saveFile(t, "../../docs/img/methods.svg", chart.Picture().WriteSVG)
	}
}
