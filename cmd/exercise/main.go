// Exercise grades the backpropagation that you write in exercise.go. When every
// part is right, it trains a network on the digits with your code.
package main

import (
	"github.com/backprop-go/backprop/cmd/exercise/internal/grader"
	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// exercise.go may use these. All else is in package grader, so that the learner
// is free to choose any other name.
var (
	todo  = grader.ErrUnwritten
	zeros = grader.Zeros
	_, _  = todo, zeros
)

func main() {
	cli.Main("exercise", grader.Solution{
		File:    "exercise.go",
		Sigmoid: sigmoid, Forward: forward, Cost: cost, Penalty: penalty,
		SigmoidGradient: sigmoidGradient, Deltas: deltas, Gradient: gradient, Descend: descend,
	}.Run)
}
