package main

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/model"
	"github.com/backprop-go/backprop/network"
)

// A training is what the command line asks of train.
type training struct {
	network.Options
	flags         cli.Flags
	files         []string
	data          dataset.Options
	output, curve string
	hidden        []int
	loss          network.Loss
	seed          uint64
	holdout       float64
	raw, asJSON   bool
}

var methodNames = []string{network.CentredCG: "cg", network.PlainCG: "plain-cg", network.Steepest: "steepest"}

func parseTraining(env cli.Env, args []string) (job *training, err error) {
	flags := cli.NewFlags("backprop train", "[DATA]", `Train a network on a MAT or CSV file, or on the built-in digits, and save it.
Ctrl-C saves the best network so far.`)
	job = &training{flags: flags, hidden: []int{25}, data: dataset.Options{Remark: env.Remark}}
	job.data.AddFlags(flags.FlagSet)
	flags.StringVar(&job.output, "o", "model.mat", "the `file` to save the model in")
	flags.StringVar(&job.curve, "curve", "", "draw the cost against the iteration in `file`.svg")
	flags.Func("hidden", "`units` in each hidden layer, such as 100,50 (default 25)", job.setHidden)
	flags.Func("lambda", "weight `λ` of the penalty (default: examples / 5000)", nonNegative(&job.Lambda))
	flags.IntVar(&job.Iterations, "iters", 500, "the most `iterations` to run")
	flags.Func("stop-cost", "stop once the cost is as low as `J`", nonNegative(&job.TargetCost))
	flags.Func("holdout", "test on this `fraction` of each class, and train on the rest", nonNegative(&job.holdout))
	flags.Func("cost", "`kind` of cost: cross-entropy (default) or squared", oneOf(&job.loss, model.Costs))
	flags.Func("method", "`name` of the optimiser: cg (default), plain-cg or steepest", oneOf(&job.Method, methodNames))
	flags.Uint64Var(&job.seed, "seed", 1, "`seed` for the first weights and for -holdout")
	flags.BoolVar(&job.raw, "raw", false, "never standardise the features")
	flags.BoolVar(&job.asJSON, "json", false, "print one JSON object")
	job.files, err = flags.Operands(env, args, 0, 1)
	switch {
	case err != nil:
		return nil, err
	case job.Iterations < 1:
		return nil, cli.Usage("-iters must be 1 or more")
	case job.holdout >= 1:
		return nil, cli.Usage("-holdout must be a fraction below 1, such as 0.2")
	}
	return job, nil
}

func (job *training) setHidden(text string) error {
	job.hidden = nil
	for _, part := range strings.Split(text, ",") {
		units, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || units < 1 {
			return errors.New("give 1 or more units for each layer, with commas between")
		}
		job.hidden = append(job.hidden, units)
	}
	return nil
}

// sizes returns the units in each layer of a network for data.
func (job *training) sizes(data *dataset.Set) []int {
	return slices.Concat([]int{data.Features}, job.hidden, []int{network.OutputUnits(len(data.Labels))})
}

// nonNegative returns the parser of a flag that sets a finite number, 0 or more.
func nonNegative(value *float64) func(string) error {
	return func(text string) (err error) {
		if *value, err = strconv.ParseFloat(text, 64); err != nil || !(0 <= *value && *value <= math.MaxFloat64) {
			return errors.New("give a number, 0 or more, such as 0.2")
		}
		return nil
	}
}

// oneOf returns the parser of a flag that sets value to the index of a name.
func oneOf[T ~int](value *T, names []string) func(string) error {
	return func(text string) error {
		if *value = T(slices.Index(names, text)); *value < 0 {
			return errors.New("give one of " + cli.List(names))
		}
		return nil
	}
}
