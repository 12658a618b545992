//go:build ignore

// Methods draws the plot in docs/classical.md:
//
//	go run cmd/internal/plot/methods.go > docs/img/methods.svg
package main

import (
	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
)

func main() { cli.Main("methods", draw) }

func draw(env cli.Env, _ []string) error {
	x, classes := digits.Training()
	net, err := network.New(digits.Features, 25, digits.Classes)
	if err != nil {
		return err
	}
	chart := plot.Chart{
		Title: "Three ways downhill on the 5000 digits: 400-25-10, λ = 1",
		X:     plot.Axis{Label: "evaluations of the cost and gradient"},
		Y:     plot.Axis{Label: "cost J (log scale)", Log: true},
	}
	for method, name := range []string{network.CentredCG: "cg", network.PlainCG: "plain-cg", network.Steepest: "steepest"} {
		series := plot.Series{Name: name}
		net.Randomize(1)
		_, err := net.Train(env.Context, x, net.Targets(classes), network.Options{
			Lambda: 1, Iterations: 500, Method: network.Method(method),
			Report: func(s cg.State) {
				series.Points = append(series.Points, plot.Point{X: float64(s.Evaluations), Y: s.Cost})
			},
		})
		if err != nil {
			return err
		}
		chart.Series = append(chart.Series, series)
	}
	return chart.Write(env.Stdout)
}
