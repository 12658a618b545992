package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// modelKind is the only kind of file that train replaces.
var modelKind = cli.Kind{Name: "a model with nothing else in it", Holds: func(r io.ReadSeeker) bool {
	file, err := mat5.Read(r)
	return err == nil && model.Alone(file)
}}

func runTrain(env cli.Env, args []string) error {
	job, err := parseTraining(env, args)
	if err != nil {
		return err
	}
	output, err := cli.NewOutput(job.output, modelKind, job.files...)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(job.output); err == nil && !job.flags.Given("o") {
		return fmt.Errorf("%s exists already; add -o %[1]s to replace it, or give -o another name", job.output)
	}
	pictures, err := newRecorder(job)
	if err != nil {
		return err
	}

	// Go lets garbage grow as large as the live data, which here is mostly the
	// examples. They hold no pointers, so collecting more often costs little.
	defer debug.SetGCPercent(debug.SetGCPercent(30))
	data, err := dataset.LoadOrDigits(job.files, job.data)
	if err != nil {
		return err
	}
	runtime.GC() // training can now use the memory that held the file
	var test model.Data
	if job.holdout > 0 {
		if data, test, err = data.Split(job.holdout, job.Seed); err != nil {
			return fmt.Errorf("-holdout: %w", err)
		}
	}
	if err := pictures.prepare(env, data, test); err != nil {
		return err
	}

	// From here on, Ctrl-C ends the training but not the program.
	env, restore := env.Interruptible()
	defer restore()
	m, result, err := job.train(env, data, pictures.watch)
	if err != nil {
		return err
	}
	err = output.Write(m.Write)
	if pictures.sweep != nil && !job.Sweep {
		// The built-in digits keep the course's λ, so their sweep is a job of its own.
		// They are not scaled, so the training has left them as they were.
		apart := *job
		apart.Lambdas, apart.Sweep, apart.TargetCost = nil, true, math.MaxFloat64 // stop once λ is chosen
		_, swept, failure := apart.train(env, data, func(model.Step) {})
		result.Trials, err = swept.Trials, errors.Join(err, failure)
	}
	if err := errors.Join(err, pictures.save(m, result)); err != nil {
		return err
	}

	switch result.Stop {
	case cg.Cancelled:
		env.Remark("interrupted: saved the best network so far in " + job.output)
	case network.RateTooLarge:
		env.Remark(fmt.Sprintf("the cost rose, so -rate %v is too large; try a tenth of it. The model has the best weights that were met on the way.", job.Rate))
	}
	report, err := newTrainReport(m, result, data, test, len(job.Lambdas) != 1)
	if err != nil {
		return err
	}
	if job.asJSON {
		return printJSON(env.Stdout, report)
	}
	saved := job.output
	if pictures.paths != nil {
		saved += " and " + cli.List(pictures.paths)
	}
	report.print(env.Stdout, saved)
	return nil
}

// train trains a model on data, which it scales in place. It shows the progress, and tells watch of every step.
func (job *training) train(env cli.Env, data model.Data, watch func(model.Step)) (*model.Model, model.Result, error) {
	choosing, progress := env.Progress(5), env.Progress(job.Iterations)
	defer progress.Done()
	defer choosing.Done()
	tried := 0
	job.Trying = func(lambda float64) {
		choosing.Update(tried, func() string { return fmt.Sprintf("choosing λ: trying %v", lambda) })
		tried++
	}
	job.Report = func(s model.Step) {
		if s.Iterations == 0 {
			choosing.Done()
		}
		watch(s)
		progress.Update(s.Iterations, func() string {
			return fmt.Sprintf("iteration %d of %d: cost %.6f", s.Iterations, job.Iterations, s.Cost)
		})
	}
	m, result, err := model.Train(env.Context, data, job.Options)
	if errors.Is(err, network.ErrSaturated) && job.Raw {
		err = fmt.Errorf("%w; leave out -raw, so that they are scaled", network.ErrSaturated)
	}
	return m, result, err
}
