package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// A trainReport is what train prints, as text or as JSON.
type trainReport struct {
	Examples      int         `json:"examples"`
	Features      int         `json:"features"`
	Classes       int         `json:"classes"`
	Layers        []int       `json:"layers"`
	Lambda        float64     `json:"lambda"`
	Iterations    int         `json:"iterations"`
	Evaluations   int         `json:"evaluations"`
	Cost          float64     `json:"cost"`
	Stop          cg.Stop     `json:"stop"`
	Seconds       float64     `json:"seconds"`
	TrainAccuracy float64     `json:"train_accuracy"`
	TestAccuracy  *float64    `json:"test_accuracy,omitempty"`
	Worst         *worstClass `json:"worst_class,omitempty"`

	labels                  []string
	shape, scale, howChosen string
	heldOut                 int
}

// A worstClass is the class of which the model finds the smallest part.
type worstClass struct {
	Label    string `json:"label"`
	Found    int    `json:"found"`
	Examples int    `json:"examples"`
}

// rare is how many times smaller than the largest class another must be, for plain accuracy to mislead.
const rare = 4

func newTrainReport(m *model.Model, result model.Result, data, test model.Data, chosen bool) (trainReport, error) {
	net := m.Network()
	r := trainReport{
		Examples: data.X.Rows(), Features: data.X.Cols(), Classes: len(m.Labels),
		Layers: net.Sizes, Lambda: m.Lambda,
		Iterations: result.Iterations, Evaluations: result.Evaluations,
		Cost: result.Cost, Stop: result.Stop, Seconds: result.Time.Seconds(),
		TrainAccuracy: network.Accuracy(result.Predicted, data.Classes),
		labels:        m.Labels, shape: net.Shape(), scale: describeScale(m.Scale),
	}
	if chosen {
		r.howChosen = describeChoice(result)
	}
	predicted, actual := result.Predicted, data.Classes
	if test.Classes != nil {
		var err error
		if predicted, _, err = m.Evaluate(test.X, test.Classes); err != nil {
			return r, fmt.Errorf("the model is saved, but fails on the held-out examples: %w", err)
		}
		accuracy := network.Accuracy(predicted, test.Classes)
		r.TestAccuracy, r.heldOut, actual = &accuracy, len(predicted), test.Classes
	}

	sizes, tally := make([]int, len(m.Labels)), make([]worstClass, len(m.Labels))
	for _, class := range data.Classes {
		sizes[class]++
	}
	for i, class := range actual {
		if tally[class].Examples++; predicted[i] == class {
			tally[class].Found++
		}
	}
	if rare*slices.Min(sizes) < slices.Max(sizes) {
		lowest := math.Inf(1)
		for k, c := range tally {
			part := float64(c.Found) / float64(c.Examples) // NaN for a class with none held out
			if part < lowest || part == lowest && c.Examples < r.Worst.Examples {
				lowest, r.Worst = part, &worstClass{m.Labels[k], c.Found, c.Examples}
			}
		}
	}
	return r, nil
}

func describeScale(s model.Scale) string {
	switch {
	case !s.Changes():
		return ""
	case s.Pixels():
		return fmt.Sprintf(", divided by %.4g as pixels", slices.Max(s.Unit))
	}
	return ", standardised"
}

func describeChoice(result model.Result) string {
	if result.Folds == 0 {
		return ", since there are too few examples to choose"
	}
	if len(result.Trials) == 0 {
		return ", since the choice was interrupted"
	}
	var tried []string
	for _, trial := range result.Trials {
		tried = append(tried, fmt.Sprint(trial.Lambda))
	}
	folds := fmt.Sprintf("%d folds", result.Folds)
	if result.Folds == 1 {
		folds = "one fold"
	}
	return fmt.Sprintf(", the best of %s by cross-validation (%s)", cli.List(tried), folds)
}

func (r trainReport) print(w io.Writer, saved string) {
	features := fmt.Sprintf("%d features", r.Features)
	if r.Features == 1 {
		features = "1 feature"
	}
	fmt.Fprintf(w, "data      %d examples, %s%s\n", r.Examples, features, r.scale)
	fmt.Fprintf(w, "classes   %s\n", cli.Safe(cli.List(r.labels)))
	fmt.Fprintf(w, "network   %s, λ = %.4g%s\n", r.shape, r.Lambda, r.howChosen)
	fmt.Fprintf(w, "stopped   %s, after %d iterations (%d evaluations, %.2f s)\n", r.Stop, r.Iterations, r.Evaluations, r.Seconds)
	fmt.Fprintf(w, "cost      %.6f\n", r.Cost)
	fmt.Fprintf(w, "accuracy  %.2f%% on the training examples", 100*r.TrainAccuracy)
	which := "training"
	if r.TestAccuracy != nil {
		which = "held-out"
		fmt.Fprintf(w, ", %.2f%% on %d held out", 100**r.TestAccuracy, r.heldOut)
	}
	if c := r.Worst; c != nil {
		fmt.Fprintf(w, "\nworst     class %s: found %d of its %d %s examples", cli.Safe(c.Label), c.Found, c.Examples, which)
	}
	fmt.Fprintf(w, "\nsaved     %s\n", cli.Safe(saved))
}
