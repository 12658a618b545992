package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/model"
	"github.com/backprop-go/backprop/network"
)

// mostConfused is the most classes that eval makes a confusion matrix for.
const mostConfused = 1 << 12

var errOverflow = errors.New("the network's sums overflow; the features or the weights are far too large")

func runEval(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop eval", "MODEL [DATA]", `Print a model's cost, accuracy and confusion matrix on a MAT or CSV file with
labels, or on the built-in digits.`)
	options, lambda := dataset.Options{Remark: env.Remark}, 0.0
	options.AddFlags(flags.FlagSet)
	flags.Func("lambda", "weight `λ` of the penalty in the cost (default 0)", nonNegative(&lambda))
	asJSON := flags.Bool("json", false, "print one JSON object")
	files, err := flags.Operands(env, args, 1, 2)
	if err != nil {
		return err
	}
	m, err := model.Load(files[0])
	if err != nil {
		return err
	}
	if len(m.Labels) > mostConfused {
		return fmt.Errorf("%s: %d classes pass the limit of %d in a confusion matrix; use predict", files[0], len(m.Labels), mostConfused)
	}
	options.Like = &m.Layout
	data, err := dataset.LoadOrDigits(files[1:], options)
	if err != nil {
		return err
	}
	if lambda > 0 && m.Deviations != nil {
		env.Remark("the penalty is on the saved weights, and train's was on the standardised ones, so the costs differ")
	}

	predicted := m.Predict(data.X)
	report := evalReport{
		Examples:  data.X.Rows(),
		Cost:      m.Cost(data.X, m.Targets(data.Classes), lambda),
		Accuracy:  network.Accuracy(predicted, data.Classes),
		Confusion: make([][]int, len(m.Labels)),
	}
	if !(report.Cost < math.Inf(1)) {
		return errOverflow
	}
	numeric := m.Numbers() != nil
	for k, label := range m.Labels {
		text := []byte(label)
		if !numeric {
			text, _ = json.Marshal(label) // a string cannot fail
		}
		report.Labels, report.Confusion[k] = append(report.Labels, text), make([]int, len(m.Labels))
	}
	for i, class := range data.Classes {
		report.Confusion[class][predicted[i]]++
	}
	if *asJSON {
		return printJSON(env.Stdout, report)
	}
	return report.print(env.Stdout, m, lambda)
}

type evalReport struct {
	Examples  int               `json:"examples"`
	Cost      float64           `json:"cost"`
	Accuracy  float64           `json:"accuracy"`
	Labels    []json.RawMessage `json:"labels"`    // numbers, or else strings
	Confusion [][]int           `json:"confusion"` // [true class][predicted class]
}

func (r evalReport) print(w io.Writer, m *model.Model, lambda float64) error {
	fmt.Fprintf(w, "examples  %d\n", r.Examples)
	fmt.Fprintf(w, "cost      %.6f (%s, λ = %v)\n", r.Cost, model.Costs[m.Loss], lambda)
	fmt.Fprintf(w, "accuracy  %.2f%%\n", 100*r.Accuracy)
	fmt.Fprint(w, "\nEach row is a true label, and each column a prediction.\n")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, label := range m.Labels {
		fmt.Fprint(table, "\t", cli.Safe(label))
	}
	fmt.Fprintln(table, "\t")
	for k, counts := range r.Confusion {
		fmt.Fprint(table, cli.Safe(m.Labels[k]))
		for _, count := range counts {
			fmt.Fprint(table, "\t", count)
		}
		fmt.Fprintln(table, "\t")
	}
	return table.Flush()
}
