// Package cg minimises a smooth function by Polak-Ribière conjugate gradient.
//
// Walking straight downhill zigzags across a narrow valley, because each step
// spoils part of the one before. Conjugate gradient adds a fraction β of the last
// direction to the new one, chosen so that it does not. On a quadratic in n
// dimensions, with exact steps, it reaches the minimum in n iterations. It
// needs only the function, its gradient, and a few vectors of memory.
//
// The method is that of Nocedal and Wright, Numerical Optimization, chapters
// 3 and 5. Numbers in parentheses refer to docs/conjugate-gradient.md.
package cg

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Func returns the cost at x and stores its gradient in grad.
// It must not change x, nor keep either slice.
type Func func(x, grad []float64) float64

// Options adjust Minimize. With the zero value it runs until it converges.
type Options struct {
	Iterations int     // the most to run; 0 means no limit
	Target     float64 // stop at a cost this low; 0 means no target
	Tolerance  float64 // stop when every |∂f/∂xᵢ| is below this; 0 means 10⁻⁵
	Steepest   bool    // take β = 0: steepest descent
	C2         float64 // c₂ in (16), below ½; 0 means 0.1. More takes rougher, cheaper steps.

	// Precondition, if set, stores p = P·grad for a fixed matrix P that is
	// symmetric and positive definite. The closer P is to the inverse of the
	// function's curvature, the fewer iterations are needed.
	Precondition func(p, grad []float64)

	// Report, if set, is called at the start and after each iteration with
	// the point reached. It must not change or keep the slice.
	Report func(State)
}

// State is a point, and the work that it took to get there.
type State struct {
	X           []float64
	Cost        float64
	Iterations  int
	Evaluations int
}

// Result is the best point that was evaluated, and why the search ended.
type Result struct {
	State
	Stop Stop
}

// Stop is a reason to stop.
type Stop string

// The reasons to stop.
const (
	Converged      Stop = "converged"       // every |∂f/∂xᵢ| is below Options.Tolerance
	IterationLimit Stop = "iteration limit" // Options.Iterations have run
	TargetReached  Stop = "target cost"     // the cost is at most Options.Target
	NoProgress     Stop = "no progress"     // even straight downhill has no acceptable step
	Cancelled      Stop = "cancelled"       // the context is done
)

// Minimize searches for a minimum of f from start, which it leaves unchanged.
func Minimize(ctx context.Context, f Func, start []float64, opt Options) Result {
	n := len(start)
	x, grad := slices.Clone(start), make([]float64, n)        // where we are
	nextX, nextGrad := make([]float64, n), make([]float64, n) // where the line search is looking
	p, d := make([]float64, n), make([]float64, n)            // P·grad, and the direction
	if opt.Precondition == nil {
		opt.Precondition = func(p, grad []float64) { copy(p, grad) }
	}

	cost := f(x, grad)
	best := State{X: slices.Clone(x), Cost: cost, Evaluations: 1}

	// along evaluates f at x + step·d.
	along := func(step float64) trial {
		for i := range x {
			nextX[i] = x[i] + step*d[i]
		}
		t := trial{step: step, cost: f(nextX, nextGrad)}
		t.slope = dot(nextGrad, d)
		best.Evaluations++
		if t.finite() && t.cost < best.Cost {
			best.Cost = t.cost
			copy(best.X, nextX)
		}
		return t
	}
	report := func() {
		if opt.Report != nil {
			opt.Report(State{x, cost, best.Iterations, best.Evaluations})
		}
	}

	report()
	opt.Precondition(p, grad)
	fresh := true          // there is no last iteration to learn from
	beta, fall := 0.0, 0.0 // fall is the last iteration's step·slope, which is negative
	for {
		switch {
		case opt.Target != 0 && best.Cost <= opt.Target:
			return Result{best, TargetReached}
		case math.IsNaN(cost) || math.IsInf(cost, 0):
			return Result{best, NoProgress}
		case Flat(grad, opt.Tolerance):
			return Result{best, Converged}
		case ctx.Err() != nil:
			return Result{best, Cancelled}
		case opt.Iterations != 0 && best.Iterations >= opt.Iterations:
			return Result{best, IterationLimit}
		}

		// (14)  d ← −p + βd
		for i := range d {
			d[i] = -p[i] + beta*d[i]
		}

		// Guess that the cost will fall as it did last time, which scales
		// the last step by the ratio of the slopes. A fresh start moves by 1.
		slope := dot(grad, d)
		step := fall / slope
		if fresh {
			step = 1 / math.Sqrt(dot(d, d))
		}
		t, ok := lineSearch(along, trial{0, cost, slope}, step, cmp.Or(opt.C2, 0.1))
		if !ok {
			if fresh {
				return Result{best, NoProgress}
			}
			clear(d) // restart: forget the past and go straight downhill
			fresh, beta = true, 0
			continue
		}

		// (14)  β = max(0, pₖ₊₁·(∇ₖ₊₁ − ∇ₖ) / (pₖ·∇ₖ))
		// k counts iterations, and p = ∇ unless there is a preconditioner.
		before := dot(p, grad)
		opt.Precondition(p, nextGrad)
		if !opt.Steepest {
			beta = max(0, (dot(p, nextGrad)-dot(p, grad))/before)
		}

		x, nextX = nextX, x
		grad, nextGrad = nextGrad, grad
		fresh, cost, fall = false, t.cost, t.step*slope
		best.Iterations++
		report()
	}
}

// Flat reports whether grad is small enough to stop with Converged. The
// tolerance means the same as in Options.
func Flat(grad []float64, tolerance float64) bool {
	tolerance = cmp.Or(tolerance, 1e-5)
	for _, g := range grad {
		if !(math.Abs(g) < tolerance) {
			return false
		}
	}
	return true
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
