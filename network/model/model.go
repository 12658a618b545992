// Package model is a network together with what it knows of its data, so that
// it takes features in your units and answers with your labels.
//
// Package network is the equations, and learns well only from features near 1
// in size and with a fitting λ. [Fit] sees to both: it scales the features,
// chooses λ by cross-validation, trains, and then folds the scale into the
// first layer's weights. [Model.Write] and [Read] keep the result in a
// MAT-file, which the backprop command, Octave and SciPy also open.
package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A Model classifies examples. It is made by Fit, Train, Read or New.
type Model struct {
	Labels []string // of each class
	Layout Layout
	Scale  Scale   // the one that training used; the weights already include it
	Lambda float64 // the λ that training used, or NaN if that is not known

	net       *network.Network // takes raw features, and never changes
	predictor func() func(x []float64) (class int, score float64)
}

// New returns a model with a copy of a network that takes raw features. Its
// labels count from 1 as in the course, except that one output unit tells 0 from 1.
func New(net *network.Network) *Model {
	net = net.Clone()
	m := &Model{Lambda: math.NaN(), net: net, predictor: sync.OnceValue(net.Predictor)}
	m.Layout.Columns = make([]Column, net.Sizes[0])
	if units := net.Sizes[len(net.Sizes)-1]; units == 1 {
		m.Labels = []string{"0", "1"}
	} else {
		for k := range units {
			m.Labels = append(m.Labels, strconv.Itoa(k+1))
		}
	}
	return m
}

// Network returns a copy of the model's network, which takes raw features.
func (m *Model) Network() *network.Network { return m.net.Clone() }

var (
	errEmpty    = errors.New("the model is empty; make one with Fit or Read")
	errOverflow = errors.New("the network's sums overflow; the features or the weights are far too large")
)

// Predict returns the label of one example, and the network's output in its
// favour, from 0 to 1. A feature that is NaN is a gap, and takes the mean that
// it had in training. Predict is safe for concurrent use.
func (m *Model) Predict(features []float64) (label string, score float64, err error) {
	if err := m.takes(len(features)); err != nil {
		return "", 0, err
	}
	if !matrix.Finite(features...) {
		features = slices.Clone(features)
		if err := m.Fill(features); err != nil {
			return "", 0, err
		}
	}
	class, score := m.predictor()(features)
	if class < 0 {
		return "", 0, errOverflow
	}
	return m.Labels[class], score, nil
}

// takes returns an error unless the model takes so many features.
func (m *Model) takes(features int) error {
	if m.net == nil {
		return errEmpty
	}
	if features != m.net.Sizes[0] {
		return fmt.Errorf("there are %d features, but the model takes %d", features, m.net.Sizes[0])
	}
	return nil
}

// Fill replaces each NaN among one example's features by that feature's mean
// in training. It returns an error for an infinite feature.
func (m *Model) Fill(features []float64) error {
	for j, v := range features {
		switch {
		case matrix.Finite(v):
		case !math.IsNaN(v):
			return fmt.Errorf("feature %d is infinite", j+1)
		case j >= len(m.Scale.Mean):
			return fmt.Errorf("feature %d has a gap, and this model holds no means to fill it with; fill it in, or train the model again", j+1)
		default:
			features[j] = m.Scale.Mean[j]
		}
	}
	return nil
}

// Evaluate returns the class that m predicts for each example, as an index in
// Labels, and the cost J₀ on the examples, which leaves out the penalty.
// The examples' classes must be numbered as the model's are.
func (m *Model) Evaluate(x matrix.Dense, classes []int) (predicted []int, cost float64, err error) {
	if err := m.takes(x.Cols()); err != nil {
		return nil, 0, err
	}
	if len(classes) != x.Rows() || len(classes) == 0 || slices.Min(classes) < 0 || slices.Max(classes) >= len(m.Labels) {
		return nil, 0, fmt.Errorf("each of the %d examples needs a class from 0 to %d", x.Rows(), len(m.Labels)-1)
	}
	// Take the examples in batches, so that their targets and filled copies stay small.
	batch := max(1, (1<<21)/(x.Cols()+len(m.Labels)))
	grad := make([]float64, len(m.net.Weights))
	for from := 0; from < x.Rows(); from += batch {
		to := min(from+batch, x.Rows())
		part := x.RowRange(from, to).Clone()
		for i := range part.Rows() {
			if err := m.Fill(part.Row(i)); err != nil {
				return nil, 0, fmt.Errorf("example %d: %w", from+i+1, err)
			}
		}
		predicted = append(predicted, m.net.Predict(part)...)
		cost += float64(to-from) * m.net.Objective(part, m.net.Targets(classes[from:to]), 0)(m.net.Weights, grad)
	}
	if !matrix.Finite(cost) {
		return nil, 0, errOverflow
	}
	return predicted, cost / float64(x.Rows()), nil
}
