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

// Method is a way to choose the direction of each step.
type Method int

// The methods, fastest first. All use the same line search.
const (
	CentredCG Method = iota // conjugate gradient (14) with the preconditioner (18)
	PlainCG                 // (14) alone
	Steepest                // straight downhill: β = 0
)

// Options adjust Train.
type Options struct {
	Lambda     float64 // λ in (7)
	Iterations int     // the most to run; 0 means no limit
	TargetCost float64 // stop at a cost this low; 0 means no target
	Method     Method  // CentredCG unless set

	// Report, if set, is called at the start and after each iteration. The
	// weights so far are State.X: the network changes only when Train returns.
	Report func(cg.State)
}

// Train lowers J on the examples x with targets y, starting from the present
// weights: call Randomize first. However it stops, even if ctx is cancelled,
// it leaves the best weights that it found in n.
func (n *Network) Train(ctx context.Context, x, y matrix.Dense, opt Options) (cg.Result, error) {
	mean := x.ColMeans()
	if err := n.trainable(x, y, mean, opt); err != nil {
		return cg.Result{}, err
	}
	search := cg.Options{
		Iterations: opt.Iterations,
		Target:     opt.TargetCost,
		Steepest:   opt.Method == Steepest,
		C2:         0.25, // on networks, rough steps cost fewer evaluations in all
		Report:     opt.Report,
	}
	if opt.Method == CentredCG {
		search.Precondition = n.centring(mean)
	}
	result := cg.Minimize(ctx, n.Objective(x, y, opt.Lambda), n.Weights, search)
	if math.IsNaN(result.Cost) || math.IsInf(result.Cost, 0) {
		return result, errors.New("network: the cost is not a number; the weights hold NaN or Inf, or the features or lambda are too large")
	}
	copy(n.Weights, result.X)
	return result, nil
}

// trainable returns the reason, if any, why training would give nonsense.
func (n *Network) trainable(x, y matrix.Dense, mean []float64, opt Options) error {
	if err := n.fit(x, y); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(mean, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }):
		return errors.New("network: x holds NaN or Inf")
	case slices.ContainsFunc(y.Clone().Flat(), func(v float64) bool { return !(0 <= v && v <= 1) }):
		return errors.New("network: y holds values outside 0..1; Targets makes y from classes")
	case len(n.Theta()) > 1 && slices.Min(n.Weights) == slices.Max(n.Weights):
		return errors.New("network: all weights are equal, so the hidden units cannot learn apart; call Randomize first")
	case !(opt.Lambda >= 0) || opt.Iterations < 0:
		return fmt.Errorf("network: lambda is %v and iterations %d; both must be 0 or more", opt.Lambda, opt.Iterations)
	case opt.Method < CentredCG || opt.Method > Steepest || n.Loss < CrossEntropy || n.Loss > SquaredError:
		return fmt.Errorf("network: method %d or loss %d is unknown", opt.Method, n.Loss)
	}
	return nil
}
