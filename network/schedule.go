package network

// How the matrix form is run: buffers, blocks and goroutines. There is no
// mathematics here.
//
// The examples are cut into shares, which the cores take one by one, and a
// share into blocks, which stay in cache from the forward pass to the
// backward one. The cuts depend on the shapes alone and the shares are added
// up in order, so the result has the same bits on any number of cores.

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/backprop-go/backprop/matrix"
)

// Objective returns J as a function of the weights, for an optimiser or a
// gradient check. It computes what Backprop does, in matrix form, and leaves
// n's own weights alone. Only one goroutine may call it at a time.
func (n *Network) Objective(x, y matrix.Dense, lambda float64) func(weights, grad []float64) float64 {
	n.mustFit(x, y)
	targets := y.Clone() // y may be a ColRange, which is not Flat
	s := n.newSchedule(x)
	for _, w := range s.workers {
		w.total = make([]float64, len(n.Weights))
		w.bigDelta = n.Layers(w.total)
	}
	return func(weights, grad []float64) float64 {
		theta, cost := n.Layers(weights), 0.0
		clear(grad)
		s.run(theta, func(w *worker, from, to int) {
			w.cost += w.block.backward(theta, w.bigDelta, targets.RowRange(from, to), n.Loss)
		}, func(w *worker) {
			cost, w.cost = cost+w.cost, 0
			for i, v := range w.total {
				grad[i] += v
			}
			clear(w.total)
		})
		return average(cost, theta, n.Layers(grad), float64(x.Rows()), lambda)
	}
}

// Logits returns z of the last layer, one row an example. Sigmoid turns
// each into the output h.
func (n *Network) Logits(x matrix.Dense) matrix.Dense {
	z := matrix.New(x.Rows(), n.outputs())
	n.forwardAll(x, func(b *block, first int) {
		z.RowRange(first, first+b.a[0].Rows()).Copy(b.z[len(n.Sizes)-1])
	})
	return z
}

// forwardAll sends x forward block by block, and passes each block to visit
// with the number of its first example.
func (n *Network) forwardAll(x matrix.Dense, visit func(b *block, first int)) {
	theta := n.Theta()
	if x.Rows() > 0 && x.Cols() != n.Sizes[0] {
		panic(fmt.Sprintf("network: x is %s, but layers %v need m×%d", x.Shape(), n.Sizes, n.Sizes[0]))
	}
	n.newSchedule(x).run(theta, func(w *worker, from, _ int) { visit(&w.block, from) }, func(*worker) {})
}

// A schedule runs networks of one shape over the examples x.
type schedule struct {
	x                 matrix.Dense
	shares, blockRows int
	thetaT            []matrix.Dense
	workers           []*worker
}

// A worker is one goroutine's memory.
type worker struct {
	full, block block          // buffers for blockRows examples, and the part in use
	cost        float64        // summed over the present share
	total       []float64      // Δ, likewise
	bigDelta    []matrix.Dense // views of total
}

func (n *Network) newSchedule(x matrix.Dense) *schedule {
	s := &schedule{x: x}
	s.shares, s.blockRows = n.cuts(x.Rows())
	for _, theta := range n.Theta() {
		s.thetaT = append(s.thetaT, matrix.New(theta.Cols(), theta.Rows()))
	}
	for range min(s.shares, runtime.GOMAXPROCS(0)) {
		s.workers = append(s.workers, &worker{full: n.newBlock(s.blockRows), block: n.newBlock(0)})
	}
	return s
}

// cuts returns the number of shares for m examples, and the size of a block.
func (n *Network) cuts(m int) (shares, blockRows int) {
	// Waking a core pays from a million multiplications on. Adding up a
	// share's gradient costs little beside 400 examples, and is bearable at 50.
	shares = min(m/max(1_000_000/len(n.Weights), 50), max(m/400, 4), 64)
	if shares > 4 {
		shares -= shares % 4 // so that the cores finish together
	}
	units := 0
	for _, size := range n.Sizes {
		units += size
	}
	// 80,000 numbers fit a core's own cache; the kernel likes rows in tens.
	return max(shares, 1), min(max(80_000/units/10*10, 10), 200, m)
}

func (n *Network) newBlock(rows int) block {
	buffers := func() []matrix.Dense {
		layers := make([]matrix.Dense, len(n.Sizes))
		for l := 1; l < len(layers); l++ {
			layers[l] = matrix.New(rows, n.Sizes[l])
		}
		return layers
	}
	return block{buffers(), buffers(), buffers()}
}

// run sends every block forward and passes it to visit, with the range of its
// examples. After each share it calls collect: one call at a time, in the
// order of the shares.
func (s *schedule) run(theta []matrix.Dense, visit func(w *worker, from, to int), collect func(w *worker)) {
	for l := range theta {
		s.thetaT[l].Transpose(theta[l])
	}
	var taken atomic.Int32
	turn, collected := sync.NewCond(new(sync.Mutex)), 0
	work := func(w *worker) {
		for share := int(taken.Add(1)) - 1; share < s.shares; share = int(taken.Add(1)) - 1 {
			for from, end := s.start(share), s.start(share+1); from < end; from += s.blockRows {
				to := min(from+s.blockRows, end)
				w.load(s.x.RowRange(from, to))
				w.block.forward(s.thetaT)
				visit(w, from, to)
			}
			turn.L.Lock()
			for collected < share {
				turn.Wait()
			}
			collect(w)
			collected++
			turn.L.Unlock()
			turn.Broadcast()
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
func (s *schedule) start(share int) int {
	return int(int64(s.x.Rows()) * int64(share) / int64(s.shares))
}

// load makes x the input of the worker's block.
func (w *worker) load(x matrix.Dense) {
	w.block.a[0] = x
	for l := 1; l < len(w.full.a); l++ {
		w.block.z[l] = w.full.z[l].RowRange(0, x.Rows())
		w.block.a[l] = w.full.a[l].RowRange(0, x.Rows())
		w.block.delta[l] = w.full.delta[l].RowRange(0, x.Rows())
	}
}
