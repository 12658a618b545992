package main

// The pictures that train draws: -curve, -sweep and -film.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// filmedUnits is the most hidden units that a film shows.
const filmedUnits = 25

// A recorder watches a training, and then draws it. It changes nothing that it sees.
type recorder struct {
	job                *training
	curve, sweep, film *plot.File // nil unless asked for
	paths              []string   // of those files

	test           model.Data   // the held-out examples, if any
	regions        plot.Regions // the training examples, if they have two features
	costs, heldOut []plot.Point
	frames         []*plot.Picture

	nextHeldOut, nextFrame int // the iterations at which they are due
}

// newRecorder checks the files that the flags name.
func newRecorder(job *training) (r *recorder, err error) {
	r = &recorder{job: job}
	check := func(flag, path string, endings []string) (file *plot.File) {
		if err == nil && job.flags.Given(flag) {
			file, err = plot.NewFile("-"+flag, path, endings, slices.Concat(job.files, r.paths, []string{job.output})...)
			r.paths = append(r.paths, path)
		}
		return file
	}
	r.curve, r.sweep, r.film = check("curve", job.curve, plot.SVG), check("sweep", job.sweep, plot.SVG), check("film", job.film, plot.GIF)
	return r, err
}

// prepare notes the examples, before training scales them.
func (r *recorder) prepare(env cli.Env, data, test model.Data) error {
	r.test = test
	switch height, _ := data.Layout.Picture(); {
	case r.film == nil:
	case data.X.Cols() == 2:
		data.X = data.X.Clone()
		model.RawScale(data.X).Apply(data.X) // fills any gaps
		r.regions = regions(data)
	case height > 0:
		r.job.transpose.Offer(env, r.job.files, data.Layout)
	default:
		return fmt.Errorf("-film needs two features or pictures, but the examples have %d features; choose two columns of numbers with -x", data.X.Cols())
	}
	return nil
}

// watch records a step. Held-out costs and frames take time, so the gaps between
// them grow with the iteration: the network changes fastest at the start.
func (r *recorder) watch(s model.Step) {
	if !matrix.Finite(s.Cost) {
		return
	}
	if r.curve != nil {
		point := plot.Point{X: float64(s.Iterations), Y: s.Cost}
		if r.test.Classes != nil {
			point.Y -= s.Penalty()
		}
		if point.Y >= 1e-9*s.Cost { // less than that is only the rounding error of a huge penalty
			r.costs = append(r.costs, point)
		}
		if r.test.Classes != nil && s.Iterations >= r.nextHeldOut {
			r.addHeldOut(s.Model(), s.Iterations)
			r.nextHeldOut = s.Iterations + 1 + s.Iterations/16
		}
	}
	if r.film != nil && s.Iterations >= r.nextFrame {
		r.addFrame(s.Model(), fmt.Sprintf("Iteration %d: cost %.4g", s.Iterations, s.Cost))
		r.nextFrame = s.Iterations + 1 + s.Iterations/7
	}
}

// addHeldOut records the cost on the held-out examples, unless it overflows.
func (r *recorder) addHeldOut(m *model.Model, iteration int) {
	if _, cost, err := m.Evaluate(r.test.X, r.test.Classes); err == nil {
		r.heldOut = append(r.heldOut, plot.Point{X: float64(iteration), Y: cost})
	}
}

// addFrame draws the regions of m, or else its hidden units, unless their weights overflow.
func (r *recorder) addFrame(m *model.Model, title string) {
	if frame := r.regions; frame.Points != nil {
		frame.Title, frame.Classify, frame.Film = title, m.Network().Predictor(), true
		r.frames = append(r.frames, frame.Picture())
		return
	}
	units := firstLayer(m)
	units = units.RowRange(0, min(units.Rows(), filmedUnits))
	shape := r.job.transpose.Apply(units, m.Layout)
	if img, err := grid.Draw(units, shape); err == nil {
		r.frames = append(r.frames, plot.Titled(title, fmt.Sprintf("The weights of units 1 to %d. Light is positive.", units.Rows()), img))
	}
}

// save writes the pictures of the training that gave m.
func (r *recorder) save(m *model.Model, result model.Result) error {
	var errs []error
	if r.curve != nil {
		// The held-out curve ends with m, if m is the network of the last iteration.
		if n := len(r.heldOut); n > 0 && int(r.heldOut[n-1].X) < result.Iterations && result.Stop != network.RateTooLarge {
			r.addHeldOut(m, result.Iterations)
		}
		errs = append(errs, r.curve.Write(r.curveChart(m).Picture()))
	}
	if r.sweep != nil {
		errs = append(errs, r.sweep.Write(sweepChart(m, result.Trials).Picture()))
	}
	if r.film != nil {
		r.addFrame(m, fmt.Sprintf("The saved model: cost %.4g", result.Cost))
		errs = append(errs, r.film.WriteFilm(r.frames))
	}
	return errors.Join(errs...)
}

func (r *recorder) curveChart(m *model.Model) plot.Chart {
	chart := plot.Chart{
		Title:  fmt.Sprintf("Training a %s network at λ = %.4g", m.Network().Shape(), m.Lambda),
		Note:   "The cost includes the penalty.",
		X:      plot.Axis{Label: "iteration", Whole: true},
		Y:      plot.Axis{Label: "cost J", Log: true},
		Series: []plot.Series{{Points: r.costs}},
	}
	if r.job.Method == network.Descent {
		chart.Title += fmt.Sprintf(", with a rate of %v", r.job.Rate)
	}
	if r.test.Classes != nil {
		chart.Note, chart.Y.Label = "If the held-out cost rises while the training cost falls, the network is overfitting.", "cost J without the penalty"
		chart.Series = []plot.Series{{Name: "training", Points: r.costs}, {Name: "held out", Points: r.heldOut}}
	}
	if r.heldOut != nil {
		lowest := slices.MinFunc(r.heldOut, func(a, b plot.Point) int { return cmp.Compare(a.Y, b.Y) })
		chart.Mark, chart.MarkAt = fmt.Sprintf("lowest held-out cost: %.3g", lowest.Y), lowest.X
	}
	return chart
}

func sweepChart(m *model.Model, trials []model.Trial) plot.Chart {
	training, validation := plot.Series{Name: "training"}, plot.Series{Name: "validation"}
	chart := plot.Chart{
		Title: fmt.Sprintf("Choosing λ for a %s network", m.Network().Shape()),
		Note:  "Too small a λ overfits, and too large a λ underfits.",
		X:     plot.Axis{Label: "λ", Log: true},
		Y:     plot.Axis{Label: "cost J without the penalty", Log: true},
	}
	for _, t := range trials {
		training.Points = append(training.Points, plot.Point{X: t.Lambda, Y: t.TrainingCost})
		validation.Points = append(validation.Points, plot.Point{X: t.Lambda, Y: t.ValidationCost})
		if t.Lambda == m.Lambda {
			chart.Mark, chart.MarkAt = fmt.Sprintf("the choice: λ = %v", t.Lambda), t.Lambda
		}
	}
	chart.Series = []plot.Series{training, validation}
	if len(trials) == 0 {
		chart.Note = "Training was interrupted before any λ had been tried."
	}
	return chart
}
