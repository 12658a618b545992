package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/model"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/network"
)

// examplesPerLambda makes the default λ = m/5000, which is the course's λ = 1
// on its 5000 digits, and the same penalty an example on any other data.
const examplesPerLambda = 5000

func runTrain(env cli.Env, args []string) error {
	job, err := parseTraining(env, args)
	if err != nil {
		return err
	}
	if err := job.checkOutputs(); err != nil {
		return err
	}
	data, err := dataset.LoadOrDigits(job.files, job.data)
	if err != nil {
		return err
	}
	runtime.GC() // training can now reuse the memory that held the file
	var test *dataset.Set
	if job.holdout > 0 {
		if test, err = data.Holdout(job.holdout, job.seed); err != nil {
			return err
		}
	}
	if !job.flags.Given("lambda") {
		job.Lambda = float64(data.X.Rows()) / examplesPerLambda
	}
	net, err := network.New(job.sizes(data)...)
	if err != nil {
		return err
	}
	var scale dataset.Scale
	if !job.raw {
		scale = dataset.NewScale(data.X)
	}
	scale.Apply(data.X)
	net.Loss = job.loss
	net.Randomize(job.seed)
	scale.Mute(net.Theta()[0])

	// From here on, Ctrl-C ends the training but not the program.
	var restore func()
	env.Context, restore = signal.NotifyContext(env.Context, os.Interrupt)
	defer restore()
	report, curve, err := job.train(env, net, data)
	if err != nil {
		return err
	}
	report.TrainAccuracy = network.Accuracy(net.Predict(data.X), data.Classes)
	scale.Fold(net.Theta()[0])
	if test != nil {
		accuracy := network.Accuracy(net.Predict(test.X), test.Classes)
		report.TestAccuracy, report.heldOut = &accuracy, test.X.Rows()
	}

	// Files come before any more output, which a closed pipe would cut short.
	trained := &model.Model{Network: net, Layout: data.Layout, Deviations: scale.Deviation}
	if err := cli.WriteFile(job.output, trained.Write); err != nil {
		return err
	}
	saved := job.output
	if job.curve != "" {
		if err := cli.WriteFile(job.curve, curve.Write); err != nil {
			return fmt.Errorf("%w (the model is saved in %s)", err, job.output)
		}
		saved += " and " + job.curve
	}
	if trained.Deviations != nil {
		env.Remark("the features were standardised: the penalty, and so the cost, is on the standardised weights; the model takes raw features")
	}
	if report.Stop == cg.Cancelled {
		env.Remark("interrupted: saved the best network so far in " + job.output)
	}
	if job.asJSON {
		return printJSON(env.Stdout, report)
	}
	report.print(env.Stdout, data.Labels, saved)
	return nil
}

// checkOutputs makes sure that the results can be saved, and cost no other file.
func (job *training) checkOutputs() error {
	if _, err := os.Lstat(job.output); err == nil && !job.flags.Given("o") {
		return fmt.Errorf("%s exists already; add -o %[1]s to replace it, or give -o another name", job.output)
	}
	if err := cli.CheckOutput(job.output, job.files...); err != nil {
		return err
	}
	// "train -o iris.csv" most likely lacks the model's name.
	if _, err := model.Load(job.output); err != nil && dataset.Holds(job.output) {
		return fmt.Errorf("%s holds data, not a model that this program reads; give -o another name, or delete the file first", job.output)
	}
	switch {
	case !job.flags.Given("curve"):
		return nil
	case !strings.EqualFold(filepath.Ext(job.curve), ".svg"):
		return cli.Usage("-curve " + job.curve + ": the name must end in .svg")
	case cli.SameFile(job.curve, job.output):
		return cli.Usage("-o and -curve name the same file; give each its own")
	}
	return cli.CheckOutput(job.curve, job.files...)
}

// train runs the optimiser, and shows its progress.
func (job *training) train(env cli.Env, net *network.Network, data *dataset.Set) (trainReport, plot.Chart, error) {
	var costs []plot.Point
	progress := env.Progress(job.Iterations)
	defer progress.Done()
	job.Report = func(s cg.State) {
		costs = append(costs, plot.Point{X: float64(s.Iterations), Y: s.Cost})
		if env.Context.Err() == nil { // Ctrl-C may have closed the pipe too
			progress.Update(s.Iterations, func() string {
				return fmt.Sprintf("iteration %d of %d: cost %.6f", s.Iterations, job.Iterations, s.Cost)
			})
		}
	}
	start := time.Now()
	result, err := net.Train(env.Context, data.X, net.Targets(data.Classes), job.Options)
	report := trainReport{
		Examples: data.X.Rows(), Features: data.Features, Classes: len(data.Labels),
		Layers: net.Sizes, Lambda: job.Lambda,
		Iterations: result.Iterations, Evaluations: result.Evaluations,
		Cost: result.Cost, Stop: result.Stop, Seconds: time.Since(start).Seconds(),
	}
	curve := plot.Chart{
		Title:  fmt.Sprintf("Training a %s network at λ = %.4g", model.JoinSizes(net.Sizes), job.Lambda),
		X:      plot.Axis{Label: "iteration"},
		Y:      plot.Axis{Label: "cost J (log scale)", Log: true},
		Series: []plot.Series{{Points: costs}},
	}
	return report, curve, err
}

type trainReport struct {
	Examples      int      `json:"examples"`
	Features      int      `json:"features"`
	Classes       int      `json:"classes"`
	Layers        []int    `json:"layers"`
	Lambda        float64  `json:"lambda"`
	Iterations    int      `json:"iterations"`
	Evaluations   int      `json:"evaluations"`
	Cost          float64  `json:"cost"`
	Stop          cg.Stop  `json:"stop"`
	Seconds       float64  `json:"seconds"`
	TrainAccuracy float64  `json:"train_accuracy"`
	TestAccuracy  *float64 `json:"test_accuracy,omitempty"`
	heldOut       int
}

func (r trainReport) print(w io.Writer, labels []string, saved string) {
	fmt.Fprintf(w, "data      %d examples, %d features\n", r.Examples, r.Features)
	fmt.Fprintf(w, "classes   %s\n", cli.Safe(cli.List(labels)))
	fmt.Fprintf(w, "network   %s, λ = %.4g\n", model.JoinSizes(r.Layers), r.Lambda)
	fmt.Fprintf(w, "stopped   %s, after %d iterations (%d evaluations, %.2f s)\n", r.Stop, r.Iterations, r.Evaluations, r.Seconds)
	fmt.Fprintf(w, "cost      %.6f\n", r.Cost)
	fmt.Fprintf(w, "accuracy  %.2f%% on the training examples", 100*r.TrainAccuracy)
	if r.TestAccuracy != nil {
		fmt.Fprintf(w, ", %.2f%% on %d held out", 100**r.TestAccuracy, r.heldOut)
	}
	fmt.Fprintf(w, "\nsaved     %s\n", cli.Safe(saved))
}
