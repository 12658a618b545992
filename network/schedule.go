package network

// How the matrix form is run: buffers, blocks and goroutines. There is no
// mathematics here.
//
// The examples are cut into shares, which the cores take one by one, and a
// share into blocks, which stay in cache from the forward pass to the
// backward one. The cuts depend on the shapes alone and the shares are added
// up in order, so the result has the same bits on any number of cores.

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/backprop-go/backprop/matrix"
)

const (
	blockNumbers = 40_000    // inputs and activations in a block
	shareWork    = 2_000_000 // examples × weights that repay waking a core
	shareRows    = 200       // examples that repay adding up a gradient
	maxShares    = 64
)

// A schedule runs a network of fixed shape over fixed examples.
type schedule struct {
	x                 matrix.Dense
	shares, blockRows int
	thetaT            []matrix.Dense
	workers           []*worker
}

// A worker is one goroutine's memory.
type worker struct {
	full, block block // buffers for blockRows examples, and the part in use
	grad        []float64
	bigDelta    []matrix.Dense // views of grad
	cost        float64
}

func (n *Network) newSchedule(x matrix.Dense) *schedule {
	m, units := x.Rows(), 0
	for _, size := range n.Sizes {
		units += size
	}
	s := &schedule{x: x}
	s.shares = min(max(m/max(shareRows, shareWork/len(n.Weights)), 1), maxShares)
	s.blockRows = min(max(blockNumbers/units/5*5, 20), 200, m)
	for _, theta := range n.Theta {
		s.thetaT = append(s.thetaT, matrix.New(theta.Cols(), theta.Rows()))
	}
	buffers := func(rows int) []matrix.Dense {
		layers := make([]matrix.Dense, len(n.Sizes))
		for l := 1; l < len(layers); l++ {
			layers[l] = matrix.New(rows, n.Sizes[l])
		}
		return layers
	}
	for range min(s.shares, runtime.GOMAXPROCS(0)) {
		s.workers = append(s.workers, &worker{
			full:  block{buffers(s.blockRows), buffers(s.blockRows), buffers(s.blockRows)},
			block: block{buffers(0), buffers(0), buffers(0)},
		})
	}
	return s
}

// run sends every block forward and passes it to visit, with the number of
// its first example. After each share it calls collect, if any: one call at
// a time, in the order of the shares.
func (s *schedule) run(theta []matrix.Dense, visit func(w *worker, first int), collect func(w *worker)) {
	for l := range theta {
		s.thetaT[l].Transpose(theta[l])
	}
	var taken, collected atomic.Int64
	work := func(w *worker) {
		for share := taken.Add(1) - 1; share < int64(s.shares); share = taken.Add(1) - 1 {
			end := s.start(share + 1)
			for first := s.start(share); first < end; first += s.blockRows {
				w.load(s.x.RowRange(first, min(first+s.blockRows, end)))
				w.block.forward(s.thetaT)
				visit(w, first)
			}
			if collect != nil {
				for collected.Load() != share {
					runtime.Gosched()
				}
				collect(w)
				collected.Add(1)
			}
		}
	}
	var others sync.WaitGroup
	for _, w := range s.workers[1:] {
		others.Add(1)
		go func() { work(w); others.Done() }()
	}
	work(s.workers[0])
	others.Wait()
}

// start returns the first example of a share.
func (s *schedule) start(share int64) int { return int(int64(s.x.Rows()) * share / int64(s.shares)) }

// load makes x the input of the worker's block.
func (w *worker) load(x matrix.Dense) {
	w.block.a[0] = x
	for l := 1; l < len(w.full.a); l++ {
		w.block.z[l] = w.full.z[l].RowRange(0, x.Rows())
		w.block.a[l] = w.full.a[l].RowRange(0, x.Rows())
		w.block.delta[l] = w.full.delta[l].RowRange(0, x.Rows())
	}
}

// Objective returns J as a function of the weights, for an optimiser or a
// gradient check. It computes what Backprop does, in matrix form, and leaves
// n's own weights alone. Only one goroutine may call it at a time.
func (n *Network) Objective(x, y matrix.Dense, lambda float64) func(weights, grad []float64) float64 {
	n.mustFit(x, y)
	s := n.newSchedule(x)
	for _, w := range s.workers {
		w.grad = make([]float64, len(n.Weights))
		w.bigDelta = n.Layers(w.grad)
	}
	return func(weights, grad []float64) float64 {
		theta, cost := n.Layers(weights), 0.0
		clear(grad)
		s.run(theta, func(w *worker, first int) {
			w.cost += w.block.backward(theta, w.bigDelta, y.RowRange(first, first+w.block.a[0].Rows()), n.Loss)
		}, func(w *worker) {
			cost, w.cost = cost+w.cost, 0
			for i, g := range w.grad {
				grad[i] += g
			}
			clear(w.grad)
		})
		return average(cost, theta, n.Layers(grad), float64(x.Rows()), lambda)
	}
}

// Logits returns z of the last layer, one row an example. Sigmoid turns
// each into the output h.
func (n *Network) Logits(x matrix.Dense) matrix.Dense {
	z := matrix.New(x.Rows(), n.outputs())
	if x.Rows() > 0 {
		n.mustFit(x, z)
	}
	n.newSchedule(x).run(n.Theta, func(w *worker, first int) {
		last := w.block.z[len(n.Theta)]
		z.RowRange(first, first+last.Rows()).Copy(last)
	}, nil)
	return z
}
