package network

import (
	"context"
	"errors"
	"fmt"
	"math"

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
	Lambda     float64        // λ in (7)
	Iterations int            // the most to run; 0 means no limit
	TargetCost float64        // stop at a cost this low; 0 means no target
	Method     Method         // CentredCG unless set
	Report     func(cg.State) // if set, called at the start and after each iteration
}

// Train lowers J on the examples x with targets y, starting from the present
// weights: call Randomize first. However it stops, even if ctx is cancelled,
// it leaves the best weights that it found in n.
func (n *Network) Train(ctx context.Context, x, y matrix.Dense, opt Options) (cg.Result, error) {
	if err := n.fit(x, y); err != nil {
		return cg.Result{}, err
	}
	if !(opt.Lambda >= 0) {
		return cg.Result{}, fmt.Errorf("network: lambda is %v; it must be 0 or more", opt.Lambda)
	}
	search := cg.Options{
		Iterations: opt.Iterations,
		Target:     opt.TargetCost,
		Steepest:   opt.Method == Steepest,
		C2:         0.25, // on networks, rough steps cost fewer evaluations in all
		Report:     opt.Report,
	}
	if opt.Method == CentredCG {
		search.Precondition = n.centring(x)
	}
	result := cg.Minimize(ctx, n.Objective(x, y, opt.Lambda), n.Weights, search)
	if math.IsNaN(result.Cost) || math.IsInf(result.Cost, 0) {
		return result, errors.New("network: the cost is not a number; the examples, the weights or lambda hold NaN, Inf or values too large to add up")
	}
	copy(n.Weights, result.X)
	return result, nil
}

const biasWeight = 0.3 // b in (18)

// centring returns a preconditioner that steers as if every layer's inputs
// had mean zero.
//
// When a unit's inputs are mostly positive, raising any of its weights acts
// much like raising its bias. All those weights pull together, which makes J
// a narrow valley. Measuring each input from its mean μ uncouples them. Only
// the route changes: J and its minima are the same.
func (n *Network) centring(x matrix.Dense) func(p, grad []float64) {
	mean := [][]float64{x.ColMeans()}
	for _, size := range n.Sizes[1:len(n.Theta)] {
		half := make([]float64, size) // the middle of a sigmoid's range
		for j := range half {
			half[j] = 0.5
		}
		mean = append(mean, half)
	}
	return func(p, grad []float64) {
		pLayers, gradLayers := n.Layers(p), n.Layers(grad)
		for l, mu := range mean {
			// (18)  pⱼ = ∇ⱼ − μⱼ∇₀ for j ≥ 1, then p₀ = b∇₀ − Σⱼ μⱼpⱼ
			for i := range n.Sizes[l+1] {
				p, grad := pLayers[l].Row(i), gradLayers[l].Row(i)
				sum := 0.0
				for j := range mu {
					p[j+1] = grad[j+1] - mu[j]*grad[0]
					sum += mu[j] * p[j+1]
				}
				p[0] = biasWeight*grad[0] - sum
			}
		}
	}
}
