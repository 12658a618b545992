package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// Options adjust Fit and Train. The zero value suits most data.
type Options struct {
	// Hidden is the number of units in each hidden layer, or just 0 for no hidden
	// layer. By default there is one of 25 units, or of 100 above ten classes.
	Hidden []int

	// Lambdas are the values of λ to choose from, by default 10, 1, 0.1, 0.01
	// and 0.001. A single value is used as it is.
	Lambdas []float64

	// Sweep goes on to try the smaller values of λ after the choice is settled.
	// It adds to Result.Trials, and changes nothing else.
	Sweep bool

	Iterations int            // the most to run; 0 means 500
	TargetCost float64        // stop at a cost this low; 0 means no target
	Method     network.Method // of the last training; λ is always chosen by the default method
	Rate       float64        // α, for network.Descent
	Loss       network.Loss
	Seed       uint64 // for the first weights and the folds
	Raw        bool   // do not scale the features

	Columns []Column // for Fit: what the features are, if they have names or encode text

	Trying func(lambda float64) // if set, is called before each λ is judged
	Report func(Step)           // if set, is called at the start of the last training, and after each iteration
}

// A Step is the state of training after some iterations. Its methods work
// only until Options.Report returns.
type Step struct {
	cg.State
	trainer *trainer
}

// Model returns the model as it is now.
func (s Step) Model() *Model { return s.trainer.model(s.X) }

// Penalty returns the part of the cost that is the penalty.
func (s Step) Penalty() float64 {
	return s.trainer.network(s.X).Penalty(s.trainer.X.Rows(), s.trainer.lambda)
}

// A Result says how training went.
type Result struct {
	cg.Result               // of the last training, on the scaled features
	Time      time.Duration // that choosing λ and training took
	Predicted []int         // the class of each training example

	Trials []Trial // the values of λ that were judged, largest first
	Folds  int     // how many folds judged each; 0 if there was no choice, or too little data for one
}

// Fit returns a model that has learnt the label of each row of x. NaN in x is
// a gap. It leaves x alone. If ctx is cancelled, it returns the best model so
// far together with the context's error.
func Fit(ctx context.Context, x matrix.Dense, labels []string, opt Options) (*Model, error) {
	d := Data{X: x.Clone(), Layout: Layout{Columns: slices.Clone(opt.Columns)}}
	d.Labels, d.Classes = Classes(labels)
	m, result, err := Train(ctx, d, opt)
	if err == nil && result.Stop == cg.Cancelled {
		err = ctx.Err()
	}
	return m, err
}

// Train is Fit without the copy: it scales d.X in place. It also says how
// training went. If ctx is cancelled, it returns the best model so far and no error.
func Train(ctx context.Context, d Data, opt Options) (*Model, Result, error) {
	var result Result
	t, err := newTrainer(d, opt)
	if err != nil {
		return nil, result, err
	}
	net, began := t.start.Clone(), time.Now()
	best, err := t.chooseLambda(ctx, &result)
	if err != nil {
		return nil, result, err
	}
	if ctx.Err() != nil && best != nil {
		net = best // Train below only measures it
	}

	options := network.Options{Lambda: t.lambda, Iterations: t.opt.Iterations, TargetCost: opt.TargetCost, Method: opt.Method, Rate: opt.Rate}
	if opt.Report != nil {
		options.Report = func(s cg.State) { opt.Report(Step{s, t}) }
	}
	if result.Result, err = net.Train(ctx, t.X, t.y, options); err != nil {
		return nil, result, err
	}
	result.Time, result.Predicted = time.Since(began), net.Predict(t.X)
	m := t.model(net.Weights)
	if !matrix.Finite(m.net.Weights...) {
		return nil, result, errors.New("a weight overflows, because a feature is nearly as small as float64 allows; multiply it by a large number")
	}
	return m, result, nil
}

// A trainer holds scaled examples, and what is needed to train on them.
type trainer struct {
	Data
	opt    Options
	y      matrix.Dense
	scale  Scale
	start  *network.Network // with the first weights
	lambda float64
}

func newTrainer(d Data, opt Options) (*trainer, error) {
	if d.Layout.Columns == nil {
		d.Layout.Columns = make([]Column, d.X.Cols())
	}
	if err := d.check(); err != nil {
		return nil, err
	}
	opt.Iterations = cmp.Or(opt.Iterations, 500)
	hidden := opt.Hidden
	switch {
	case slices.Equal(hidden, []int{0}):
		hidden = nil
	case len(hidden) == 0 && len(d.Labels) > 10:
		hidden = []int{100}
	case len(hidden) == 0:
		hidden = []int{25}
	}
	net, err := network.New(slices.Concat([]int{d.X.Cols()}, hidden, []int{network.OutputUnits(len(d.Labels))})...)
	if err != nil {
		return nil, err
	}
	t := &trainer{Data: d, opt: opt, y: net.Targets(d.Classes), start: net}
	if opt.Raw {
		t.scale = RawScale(d.X)
	} else {
		t.scale = NewScale(d.X, d.Layout.Height > 0)
	}
	t.scale.Apply(d.X)
	net.Loss = opt.Loss
	net.Randomize(opt.Seed)
	t.scale.mute(net.Theta()[0])
	return t, nil
}

// check returns the reason, if there is one, why no model can learn from d.
func (d Data) check() error {
	switch {
	case d.X.Rows() != len(d.Classes):
		return fmt.Errorf("there are %d examples but %d labels; give each example one", d.X.Rows(), len(d.Classes))
	case len(d.Labels) < 2 || len(d.Classes) == 0:
		return errors.New("there is nothing to learn; give examples of two classes or more")
	case slices.Min(d.Classes) < 0 || slices.Max(d.Classes) >= len(d.Labels):
		return fmt.Errorf("the classes must run from 0 to %d", len(d.Labels)-1)
	case len(d.Labels) > mat5.MaxNumbers/len(d.Classes):
		return fmt.Errorf("%d examples of %d classes pass the limit of %d numbers in a matrix; use a part of them", len(d.Classes), len(d.Labels), mat5.MaxNumbers)
	case slices.ContainsFunc(d.Labels, func(label string) bool { return label == "" || !utf8.ValidString(label) }):
		return errors.New("a label is empty, or is not UTF-8 text")
	case d.Layout.Features() != d.X.Cols():
		return fmt.Errorf("the columns give %d features, but the examples have %d", d.Layout.Features(), d.X.Cols())
	}
	for i := range d.X.Rows() {
		if j := slices.IndexFunc(d.X.Row(i), func(v float64) bool { return math.IsInf(v, 0) }); j >= 0 {
			return fmt.Errorf("example %d: feature %d is infinite", i+1, j+1)
		}
	}
	return nil
}

// network returns the network that has the given weights, and shares them.
func (t *trainer) network(weights []float64) *network.Network {
	return &network.Network{Sizes: t.start.Sizes, Weights: weights, Loss: t.start.Loss}
}

// model returns the model for weights that were trained on the scaled features.
func (t *trainer) model(weights []float64) *Model {
	m := New(t.network(weights))
	t.scale.fold(m.net.Theta()[0])
	m.Labels, m.Layout, m.Scale, m.Lambda = t.Labels, t.Layout, t.scale, t.lambda
	return m
}
