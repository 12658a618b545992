// Package grader checks a solution of the exercise part by part, and then runs it.
package grader

import (
	"errors"
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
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
	first, err := "", error(nil)
	for n, part := range parts {
		status := "not tried"
		if !errors.Is(err, errEndless) { // an endless part is still running, so try no more
			if status, err = s.check(part); err != nil && first == "" {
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

// check calls a part three times, and returns its status and what is wrong with it.
// The second network differs from the first in every size and number, so that no
// function can pass with one of them written into it.
func (s Solution) check(part part) (status string, err error) {
	first, _ := trace.Run(trace.Example()) // both are small, so neither can fail
	n, _ := network.New(3, 5, 4)
	n.Randomize(1)
	second, _ := trace.Run(n, matrix.FromSlice(2, 3, []float64{0.3, -1, 2, 1.5, 0, -0.4}), n.Targets([]int{3, 0}), 3)

	for _, c := range []*call{{Trace: first, z: 0.7}, {Trace: first, l: 1, e: 1, z: -2.5}, {Trace: second, e: 1, z: 9}} {
		switch err := s.watching(func() error { part.try(s, c); return c.judge() }); {
		case errors.Is(err, ErrUnwritten):
			return "not written", err
		case errors.Is(err, errWaiting):
			return "needs another part", err
		case errors.Is(err, errEndless):
			return "wrong", err
		case errors.Is(err, errWrong):
			return "wrong", fmt.Errorf("%w.%s\n\nIt was given:%s", err, c.hint(), c.given)
		case err != nil:
			return "wrong", fmt.Errorf("%w\n\nIt was given:%s", err, c.given)
		}
	}
	return "ok", nil
}
