package network

// How the matrix form is run: buffers, blocks and goroutines. There is no
// mathematics here.
//
// The examples are cut into shards, which the cores take one by one. A shard is
// cut into blocks, which stay in cache from the forward pass to the backward
// one. The cuts depend on the data alone, and the shards are added up in order,
// so the result has the same bits on any number of cores.

import (
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/backprop-go/backprop/matrix"
)

// sparseBelow is the fraction of non-zero features up to which training skips
// the zeros. docs/performance.md shows where that begins to pay.
const sparseBelow = 0.25

// A blockCost adds a block's gradients to Δ, and returns its cost.
type blockCost func(b *block, bigDelta []matrix.Dense) float64

// summer returns a function that adds up f over all the blocks of x and y. It
// stores Δ in total, and returns the cost.
func (n *Network) summer(x, y matrix.Dense) func(total []float64, f blockCost) float64 {
	density := sampleDensity(x)
	s := n.newSchedule(x, density)
	if density <= sparseBelow {
		s.run(func(_ *worker, p *part) { p.x = p.x.Compress(sparseBelow) }, func(*worker) {})
	}
	for _, w := range s.workers {
		w.total, w.targets = make([]float64, len(n.Weights)), matrix.New(s.blockRows, y.Cols())
		w.bigDelta = n.Layers(w.total)
	}
	return func(total []float64, f blockCost) (cost float64) {
		clear(total)
		s.run(func(w *worker, p *part) {
			w.load(p.x)
			w.block.y = w.targets.RowRange(0, p.x.Rows())
			w.block.y.Copy(y.RowRange(p.from, p.to)) // y may be a ColRange, which is not Flat
			w.cost += f(&w.block, w.bigDelta)
		}, func(w *worker) {
			cost, w.cost = cost+w.cost, 0
			total := total[:len(w.total)]
			for i, v := range w.total {
				total[i] += v
			}
			clear(w.total)
		})
		return cost
	}
}

// eachBlock calls visit, from several goroutines, with blocks whose a[0] holds
// the examples from..to-1 of x.
func (n *Network) eachBlock(x matrix.Dense, visit func(b *block, from, to int)) {
	if x.Rows() > 0 && x.Cols() != n.Sizes[0] {
		panic(fmt.Sprintf("network: x is %s, but layers %v need m×%d", x.Shape(), n.Sizes, n.Sizes[0]))
	}
	n.newSchedule(x, 1).run(func(w *worker, p *part) {
		w.load(p.x)
		visit(&w.block, p.from, p.to)
	}, func(*worker) {})
}

// sampleDensity estimates the fraction of x that is not zero, from up to 256
// evenly spaced rows.
func sampleDensity(x matrix.Dense) float64 {
	count, all := 0.0, 0.0
	for i := 0; i < x.Rows(); i += 1 + x.Rows()/256 {
		count, all = count+float64(x.RowRange(i, i+1).NonZeros()), all+float64(x.Cols())
	}
	return count / all
}

// A schedule is the examples, cut up, and the workers that go through them.
type schedule struct {
	shards    [][]part
	blockRows int // the most examples in a part
	workers   []*worker
}

// A part is the examples from..to-1, which go through the network as one block.
type part struct {
	x        matrix.Dense
	from, to int
}

func (n *Network) newSchedule(x matrix.Dense, density float64) *schedule {
	m := x.Rows()
	shards, blockRows := n.cuts(m, density)
	s := &schedule{shards: make([][]part, shards), blockRows: blockRows}
	start := func(shard int) int { return int(int64(m) * int64(shard) / int64(shards)) }
	for i := range shards {
		for from, end := start(i), start(i+1); from < end; from += blockRows {
			to := min(from+blockRows, end)
			s.shards[i] = append(s.shards[i], part{x.RowRange(from, to), from, to})
		}
	}
	for range min(shards, runtime.GOMAXPROCS(0)) {
		s.workers = append(s.workers, newWorker(n.Sizes, blockRows))
	}
	return s
}

// cuts returns the number of shards for m examples, and the size of a block.
func (n *Network) cuts(m int, density float64) (shards, blockRows int) {
	units := 0
	for _, size := range n.Sizes[1:] {
		units += size
	}
	// The work for an example is counted in weights. A unit costs as much as 20.
	work := len(n.Weights) + 20*units
	blockRows = min(80_000/(n.Sizes[0]+units), 200) // 80,000 numbers fit a core's own cache
	if density <= sparseBelow {
		work -= int((1 - density/sparseBelow) * float64(n.Sizes[0]*n.Sizes[1]))
		blockRows = min(80_000/units, 1000) // (10) visits every feature once a block
	}

	// A shard has two costs of its own: a core must wake for it, and its gradient
	// must be added to the total. So it needs at least a million multiplications
	// and 50 examples. Beyond four shards, each needs the work of 400 dense
	// examples, which makes the adding a small part of its time.
	fewestExamples := max(1_000_000/work, 50)
	largeShards := m / 400 / max(len(n.Weights)/work, 1)
	shards = min(m/fewestExamples, max(largeShards, 4), 64)
	shards = 1 << bits.Len(uint(shards/2)) // a power of two, so that the cores finish together
	return shards, min(max(blockRows/10*10, 10), m)
}

// run calls visit on every part. After each shard it calls collect: one call at
// a time, in the order of the shards.
func (s *schedule) run(visit func(*worker, *part), collect func(*worker)) {
	var taken atomic.Int32
	turn, collected := sync.NewCond(new(sync.Mutex)), 0
	waitFor := func(shard int) { // returns with the lock held
		turn.L.Lock()
		for collected < shard {
			turn.Wait()
		}
	}
	work := func(w *worker) {
		for shard := int(taken.Add(1)) - 1; shard < len(s.shards); shard = int(taken.Add(1)) - 1 {
			for i := range s.shards[shard] {
				visit(w, &s.shards[shard][i])
			}
			waitFor(shard)
			collect(w)
			collected++
			turn.L.Unlock()
			turn.Broadcast()
		}
	}
	for _, w := range s.workers[1:] {
		go work(w) // one that starts too late to get a shard touches nothing
	}
	work(s.workers[0])
	waitFor(len(s.shards))
	turn.L.Unlock()
}

// A worker is one goroutine's memory.
type worker struct {
	full, block block          // buffers for the largest block, and the rows in use
	targets     matrix.Dense   // a buffer for y
	cost        float64        // summed over the present shard
	total       []float64      // Δ, likewise
	bigDelta    []matrix.Dense // views of total
}

func newWorker(sizes []int, rows int) *worker {
	buffers := func(rows int) []matrix.Dense {
		layers := make([]matrix.Dense, len(sizes))
		for l := 1; l < len(layers); l++ {
			layers[l] = matrix.New(rows, sizes[l])
		}
		return layers
	}
	return &worker{
		full:  block{z: buffers(rows), a: buffers(rows), delta: buffers(rows)},
		block: block{z: buffers(0), a: buffers(0), delta: buffers(0)},
	}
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
