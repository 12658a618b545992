package network

import (
	"fmt"

	"github.com/backprop-go/backprop/matrix"
)

// Class returns the class that the last layer's z stands for.
func Class(z []float64) int {
	// (17)  class = the k with the largest hₖ; for a single unit, 1 if h ≥ ½
	// g only rises, so compare z: two large z can round to the same h.
	class := 0
	if len(z) == 1 && z[0] >= 0 {
		return 1
	}
	for k := range z {
		if z[k] > z[class] {
			class = k
		}
	}
	return class
}

// Predict returns the class of each example, counting from 0.
func (n *Network) Predict(x matrix.Dense) []int {
	z := n.Logits(x)
	classes := make([]int, z.Rows())
	for i := range classes {
		classes[i] = Class(z.Row(i))
	}
	return classes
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
