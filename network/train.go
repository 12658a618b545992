package network

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/matrix"
)

// Method is a way to go downhill.
type Method int

// The methods. The first three search for the length of each step, so they
// need no learning rate. CentredCG is the fastest.
const (
	CentredCG Method = iota // conjugate gradient (14) with the preconditioner (18)
	PlainCG                 // conjugate gradient alone
	Steepest                // straight downhill, as far as the search finds best
	Descent                 // gradient descent (21), at the fixed Options.Rate
)

// RateTooLarge is the result's Stop when a step of Descent raised the cost. The
// cost may fall again, so Descent still runs to Options.Iterations. It stops at
// once only if there is no such limit, or if the cost is infinite or NaN.
const RateTooLarge cg.Stop = "rate too large"

// ErrSaturated is wrapped by the error that Train returns for very large
// features. They drive the hidden units far out on the flat ends of the
// sigmoid, where g′ in (9) is 0, so that no gradient reaches their weights.
var ErrSaturated = errors.New("the features are so large that the hidden units start saturated")

// Options adjust Train.
type Options struct {
	Lambda     float64 // λ in (7), the strength of the penalty
	Iterations int     // the most to run; 0 means no limit
	TargetCost float64 // stop at a cost this low; 0 means no target
	Tolerance  float64 // stop when no slope is as steep as this; 0 means 10⁻⁵
	Method     Method  // CentredCG unless set
	Rate       float64 // α in (21); Descent needs it, and the other methods ignore it

	// Report, if set, is called at the start and after each iteration. The
	// weights so far are State.X: the network changes only when Train returns.
	Report func(cg.State)
}

// Train lowers J on the examples x with targets y, starting from the present
// weights: call Randomize first. However it stops, even if ctx is cancelled,
// it leaves the best weights that it found in n.
//
// Train takes the features as they are, and learns best if they are of about
// size 1. Fit, in package model, scales them first.
func (n *Network) Train(ctx context.Context, x, y matrix.Dense, opt Options) (cg.Result, error) {
	mean := x.ColMeans()
	if err := n.checkTraining(x, y, mean, opt); err != nil {
		return cg.Result{}, err
	}
	objective := n.Objective(x, y, opt.Lambda)
	var result cg.Result
	if opt.Method == Descent {
		result = n.Clone().descent(ctx, objective, opt)
	} else {
		search := cg.Options{
			Iterations: opt.Iterations,
			Target:     opt.TargetCost,
			Tolerance:  opt.Tolerance,
			Steepest:   opt.Method == Steepest,
			C2:         0.25, // on networks, a rough line search needs fewer evaluations in all
			Report:     opt.Report,
		}
		if opt.Method == CentredCG {
			search.Precondition = n.centring(mean)
		}
		result = cg.Minimize(ctx, objective, n.Weights, search)
	}
	if !matrix.Finite(result.Cost) {
		return result, errors.New("network: the cost is not a number; the weights hold NaN or Inf, or the features or lambda are too large")
	}
	copy(n.Weights, result.X)
	return result, nil
}

// descent repeats Descend on n, and returns the best weights that it met.
func (n *Network) descent(ctx context.Context, objective cg.Func, opt Options) cg.Result {
	grad := make([]float64, len(n.Weights))
	best := cg.State{X: slices.Clone(n.Weights), Cost: math.Inf(1)}
	previous, rose := math.Inf(1), false
	for step := 0; ; step++ {
		cost := objective(n.Weights, grad)
		if opt.Report != nil {
			opt.Report(cg.State{X: n.Weights, Cost: cost, Iterations: step, Evaluations: step + 1})
		}
		best.Iterations, best.Evaluations = step, step+1
		if cost < best.Cost {
			best.Cost = cost
			copy(best.X, n.Weights)
		}
		rose = rose || cost > previous*(1+1e-12) // a smaller rise is only rounding
		atLimit := opt.Iterations != 0 && step == opt.Iterations

		switch {
		case opt.TargetCost != 0 && best.Cost <= opt.TargetCost:
			return cg.Result{State: best, Stop: cg.TargetReached}
		case cg.Flat(grad, opt.Tolerance) && cost == best.Cost: // flat ground above the best cost is no minimum
			return cg.Result{State: best, Stop: cg.Converged}
		case ctx.Err() != nil:
			return cg.Result{State: best, Stop: cg.Cancelled}
		case !matrix.Finite(cost), rose && (atLimit || opt.Iterations == 0):
			return cg.Result{State: best, Stop: RateTooLarge}
		case atLimit:
			return cg.Result{State: best, Stop: cg.IterationLimit}
		case opt.Iterations == 0 && cost >= previous: // the steps are lost in rounding
			return cg.Result{State: best, Stop: cg.NoProgress}
		}
		n.Descend(grad, opt.Rate)
		previous = cost
	}
}

// checkTraining returns the reason, if any, why training would give nonsense.
// mean holds the mean of each column of x.
func (n *Network) checkTraining(x, y matrix.Dense, mean []float64, opt Options) error {
	if err := n.checkExamples(x, y); err != nil {
		return err
	}
	for i := range y.Rows() {
		for _, v := range y.Row(i) {
			if !(0 <= v && v <= 1) {
				return errors.New("network: y holds values outside 0..1; Targets makes y from classes")
			}
		}
	}
	hidden := len(n.Sizes) > 2
	switch {
	case !matrix.Finite(mean...):
		return errors.New("network: x holds NaN or Inf")
	case hidden && slices.Min(n.Weights) == slices.Max(n.Weights):
		return errors.New("network: all weights are equal, so the hidden units would all learn the same; call Randomize first")
	case !(opt.Lambda >= 0) || opt.Iterations < 0:
		return fmt.Errorf("network: lambda is %v and iterations %d; both must be 0 or more", opt.Lambda, opt.Iterations)
	case opt.Method < CentredCG || opt.Method > Descent || n.Loss < CrossEntropy || n.Loss > SquaredError:
		return fmt.Errorf("network: method %d or loss %d is unknown", opt.Method, n.Loss)
	case opt.Method == Descent && !(opt.Rate > 0 && matrix.Finite(opt.Rate)):
		return fmt.Errorf("network: the rate is %v, but Descent needs a finite rate above 0; try 1", opt.Rate)
	case hidden && n.untrained() && n.saturated(x):
		return fmt.Errorf("network: %w; scale them to about size 1, or train with model.Fit, which does that", ErrSaturated)
	}
	return nil
}

// untrained reports whether every weight is still in the range that Randomize
// draws from. A trained network may have good reason for a large z.
func (n *Network) untrained() bool {
	for l, theta := range n.Theta() {
		if max(slices.Max(theta.Flat()), -slices.Min(theta.Flat())) > n.startingRange(l) {
			return false
		}
	}
	return true
}

// saturated reports whether most sums z of the first hidden layer are huge. It
// looks at no more than 16 examples, evenly spaced through x.
func (n *Network) saturated(x matrix.Dense) bool {
	// The sigmoid is flat long before 400, but the few sums that fall near 0 are
	// enough to learn from: pixels of 0..255 give a |z| of about 100, and work.
	const huge = 400
	count, all := 0, 0
	for i := 0; i < x.Rows(); i += 1 + x.Rows()/16 {
		for _, z := range n.Forward(x.Row(i)).Z[1] {
			if all++; math.Abs(z) > huge {
				count++
			}
		}
	}
	return count > all/2
}
