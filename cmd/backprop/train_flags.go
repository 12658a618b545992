package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// A training is what the command line asks of train.
type training struct {
	model.Options
	flags              cli.Flags
	files              []string
	data               dataset.Options
	output             string
	curve, sweep, film string
	transpose          plot.Transpose
	holdout            float64
	asJSON             bool
}

var methodNames = []string{network.CentredCG: "cg", network.PlainCG: "plain-cg", network.Steepest: "steepest", network.Descent: "descent"}

func parseTraining(env cli.Env, args []string) (job *training, err error) {
	flags := cli.NewFlags("backprop train", "[DATA]", `Train a network on a table or a MAT-file, or on the built-in digits, and save it.
Ctrl-C saves the best network so far.`)
	job = &training{flags: flags, data: dataset.Options{Remark: env.Remark}}
	job.Rate = 1
	var lambda float64
	job.data.AddFlags(flags.FlagSet)
	flags.BoolVar(&job.data.Rare, "rare", false, "accept a class that has only one example")
	flags.StringVar(&job.output, "o", "model.mat", "the `file` to save the model in")
	flags.StringVar(&job.curve, "curve", "", "draw the cost against the iteration in `file`.svg")
	flags.StringVar(&job.sweep, "sweep", "", "draw the training and validation costs against λ in `file`.svg")
	flags.StringVar(&job.film, "film", "", "film the regions of two features, or the hidden units of pictures, in `file`.gif")
	job.transpose.AddFlag(flags)
	flags.Func("hidden", "`units` in each hidden layer, such as 100,50, or 0 for none (default 25, or 100 above ten classes)", job.setHidden)
	flags.Func("lambda", "weight `λ` of the penalty (default: chosen by cross-validation)", nonNegative(&lambda))
	flags.IntVar(&job.Iterations, "iters", 500, "the most `iterations` to run")
	flags.Func("stop-cost", "stop once the cost is as low as `J`", nonNegative(&job.TargetCost))
	flags.Func("holdout", "test on this `fraction` of each class, and train on the rest", nonNegative(&job.holdout))
	flags.Func("cost", "`kind` of cost: cross-entropy (default) or squared", oneOf(&job.Loss, model.Costs()))
	flags.Func("method", "`name` of the optimiser: cg (default), plain-cg, steepest or descent", oneOf(&job.Method, methodNames))
	flags.Func("rate", "learning rate `α` of -method descent (default 1)", nonNegative(&job.Rate))
	flags.Uint64Var(&job.Seed, "seed", 1, "`seed` for the first weights, the folds and -holdout")
	flags.BoolVar(&job.Raw, "raw", false, "do not scale the features")
	flags.BoolVar(&job.asJSON, "json", false, "print one JSON object")
	job.files, err = flags.Operands(env, args, 0, 1)
	switch {
	case err != nil:
		return nil, err
	case job.Iterations < 1:
		return nil, cli.Usage("-iters must be 1 or more")
	case job.holdout >= 1:
		return nil, cli.Usage("-holdout must be a fraction below 1, such as 0.2")
	case job.Rate == 0:
		return nil, cli.Usage("-rate must be above 0")
	case flags.Given("rate") && job.Method != network.Descent:
		return nil, cli.Usage("-rate needs -method descent; the other methods find the length of each step themselves")
	case flags.Given("sweep") && flags.Given("lambda"):
		return nil, cli.Usage("-sweep draws the choice of λ, and -lambda leaves no choice; give only one of them")
	}
	job.Sweep = flags.Given("sweep") && len(job.files) > 0
	if len(job.files) == 0 { // the course's settings
		job.Raw, job.Lambdas = true, []float64{1}
	}
	if flags.Given("lambda") {
		job.Lambdas = []float64{lambda}
	}
	return job, nil
}

func (job *training) setHidden(text string) error {
	job.Hidden = nil
	for _, part := range strings.Split(text, ",") {
		units, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || units < 1 && text != "0" {
			return errors.New("give 1 or more units for each layer, with commas between, or 0 for no hidden layer")
		}
		job.Hidden = append(job.Hidden, units)
	}
	return nil
}

// nonNegative returns the parser of a flag that sets a finite number, 0 or more.
func nonNegative(value *float64) func(string) error {
	return func(text string) (err error) {
		if *value, err = strconv.ParseFloat(text, 64); err != nil || *value < 0 || !matrix.Finite(*value) {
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
