// Package grader checks a solution of the exercise part by part, and then runs it.
package grader

import (
	"errors"
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
)

// A Solution is the learner's functions. exercise.go says what each one does.
type Solution struct {
	File string // the name of the source file that holds them

	Sigmoid         func(z float64) float64
	Forward         func(theta [][]float64, a []float64) (z, next []float64)
	Cost            func(h, y [][]float64) float64
	Penalty         func(theta [][]float64, lambda float64, m int) float64
	SigmoidGradient func(z float64) float64
	Deltas          func(theta2 [][]float64, z2, h, y []float64) (delta3, delta2 []float64)
	Gradient        func(theta, a, delta [][]float64, lambda float64) [][]float64
	Descend         func(theta, grad [][]float64, alpha float64)
}

// Zeros returns a matrix of zeros, as a list of rows.
func Zeros(rows, cols int) [][]float64 {
	m := make([][]float64, rows)
	for i := range m {
		m[i] = make([]float64, cols)
	}
	return m
}

// Run is the command. It fails until every part is right.
func (s Solution) Run(env cli.Env, args []string) error {
	flags := cli.NewFlags("go run ./cmd/exercise", "", `Grades the functions that you write in cmd/exercise/exercise.go. When all are
right, it trains a network on the digits with them. See docs/exercise.md.`)
	picture := flags.String("o", plot.Folder+"/exercise.png", "the `file` to draw the hidden units in, .png, .pgm or .svg")
	if _, err := flags.Operands(env, args, 0, 0); err != nil {
		return err
	}
	if !s.grade(env) {
		return cli.ErrReported
	}
	return s.finale(env, *picture, allIterations)
}

// grade prints which parts pass, and what is wrong with the first that does not.
func (s Solution) grade(env cli.Env) bool {
	first, stuck := "", false
	for n, part := range parts {
		status := "not tried"
		if !stuck {
			err := s.check(part)
			status, stuck = statusOf(err), errors.Is(err, errEndless) // which is still running
			if err != nil && first == "" {
				first = fmt.Sprintf("%s %v", part.name, err)
			}
		}
		fmt.Fprintf(env.Stdout, "%d. %-16s %s\n", n+1, part.name, status)
	}
	if first != "" {
		fmt.Fprintf(env.Stdout, "\n%s\n", first)
	}
	return first == ""
}

func statusOf(err error) string {
	switch {
	case err == nil:
		return "ok"
	case errors.Is(err, ErrUnwritten):
		return "not written"
	case errors.Is(err, errWaiting):
		return "needs another part"
	}
	return "wrong"
}
