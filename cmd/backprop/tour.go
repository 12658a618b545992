package main

import (
	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/tour"
)

func runTour(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop tour", "", `Do the whole exercise on the handwritten digits, step by step, and check each
value that is known. The exit status is 1 if any misses.`)
	var opt tour.Options
	flags.StringVar(&opt.Data, "data", "", "the course's data `file` (default: the built-in digits)")
	flags.StringVar(&opt.Weights, "weights", "", "saved weights `file` (default: "+tour.CourseWeights+" here or in testdata, else built in)")
	flags.StringVar(&opt.Out, "out", "out", "`folder` for the pictures")
	flags.IntVar(&opt.Iterations, "iters", tour.DefaultIterations, "the most iterations to train for")
	flags.Uint64Var(&opt.Seed, "seed", tour.DefaultSeed, "seed for the digits drawn and the first weights")
	if _, err := flags.Operands(env, args, 0, 0); err != nil {
		return err
	}
	if opt.Iterations < 1 {
		return cli.Usage("-iters must be 1 or more")
	}
	return tour.Run(env, opt)
}
