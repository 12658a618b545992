package network

import (
	"fmt"
	"slices"
	"sync"

	"github.com/backprop-go/backprop/matrix"
)

// Predict returns the class of each example, counting from 0. An example gets
// −1 if a feature is NaN or infinite, or if an output is NaN.
func (n *Network) Predict(x matrix.Dense) []int {
	classes, thetaT := make([]int, x.Rows()), n.thetaT()
	n.eachBlock(x, func(b *block, from, to int) {
		b.forward(thetaT)
		for i := range to - from {
			classes[from+i] = b.class(i)
		}
	})
	return classes
}

// Predictor returns a function that gives the class of one example, as Predict
// does, and its Score. The function keeps a copy of the present weights, so n
// may change afterwards. Any number of goroutines may call it at once.
func (n *Network) Predictor() func(x []float64) (class int, score float64) {
	sizes, thetaT := slices.Clone(n.Sizes), n.thetaT()
	blocks := sync.Pool{New: func() any {
		w := newWorker(sizes, 1)
		w.load(matrix.New(1, sizes[0]))
		return &w.block
	}}
	return func(x []float64) (int, float64) {
		if len(x) != sizes[0] {
			panic(fmt.Sprintf("network: %d features for layers %v", len(x), sizes))
		}
		b := blocks.Get().(*block)
		copy(b.a[0].Row(0), x)
		b.forward(thetaT)
		class := b.class(0)
		score := Score(b.z[len(thetaT)].Row(0), class)
		blocks.Put(b)
		return class, score
	}
}

// class returns the class of the block's example i, after forward.
func (b *block) class(i int) int {
	// An infinite feature makes the first sums infinite. The sigmoid would
	// turn those into 0 and 1, and the answer would look like any other.
	if !matrix.Finite(b.z[1].Row(i)...) {
		return -1
	}
	return Class(b.z[len(b.z)-1].Row(i))
}

// Accuracy returns the fraction of predicted classes that are right.
func Accuracy(predicted, actual []int) float64 {
	if len(predicted) != len(actual) {
		panic(fmt.Sprintf("network: %d predictions for %d examples", len(predicted), len(actual)))
	}
	right := 0
	for i := range actual {
		if predicted[i] == actual[i] {
			right++
		}
	}
	return float64(right) / float64(len(actual))
}
