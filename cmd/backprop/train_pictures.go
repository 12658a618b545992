package main

// The pictures that train draws: -curve, -sweep and -film.

import (
	"errors"
	"fmt"
	"math"
	"slices"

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
	plane          plot.Regions // the training examples, if they have two features
	costs, heldOut []plot.Point
	frames         []*plot.Picture

	nextHeldOut, nextFrame int // the iterations at which they are due
}

// newRecorder checks the files that the flags name.
func newRecorder(job *training) (*recorder, error) {
	r := &recorder{job: job}
	for _, p := range []struct {
		flag, path string
		endings    []string
		file       **plot.File
	}{{"curve", job.curve, plot.SVG, &r.curve}, {"sweep", job.sweep, plot.SVG, &r.sweep}, {"film", job.film, plot.GIF, &r.film}} {
		if job.flags.Given(p.flag) {
			file, err := plot.NewFile("-"+p.flag, p.path, p.endings, slices.Concat(job.files, r.paths, []string{job.output})...)
			if err != nil {
				return nil, err
			}
			*p.file, r.paths = file, append(r.paths, p.path)
		}
	}
	return r, nil
}

// prepare notes the examples, before training scales them.
func (r *recorder) prepare(data, test model.Data) error {
	r.test = test
	if height, _ := data.Layout.Picture(); r.film == nil || height > 0 && data.X.Cols() != 2 {
		return nil
	}
	if data.X.Cols() != 2 {
		return fmt.Errorf("-film needs two features or pictures, but the examples have %d features; choose two columns of numbers with -x", data.X.Cols())
	}
	data.X = data.X.Clone()
	model.RawScale(data.X).Apply(data.X) // fills any gaps
	r.plane = plane(data)
	return nil
}

// watch records a step. What takes time is done ever more seldom, as the network changes ever more slowly.
func (r *recorder) watch(s model.Step) {
	if !matrix.Finite(s.Cost) {
		return
	}
	if r.curve != nil {
		point := plot.Point{X: float64(s.Iterations), Y: s.Cost}
		if r.test.Classes != nil {
			point.Y -= s.Penalty()
		}
		if point.Y >= 1e-9*s.Cost { // or else a vast penalty has left nothing but rounding
			r.costs = append(r.costs, point)
		}
		if s.Iterations >= r.nextHeldOut {
			r.judge(s.Model(), s.Iterations)
		}
	}
	if r.film != nil && s.Iterations >= r.nextFrame {
		r.shoot(s.Model(), fmt.Sprintf("Iteration %d: cost %.4g", s.Iterations, s.Cost))
		r.nextFrame = s.Iterations + 1 + s.Iterations/7
	}
}

// judge records the cost on the held-out examples.
func (r *recorder) judge(m *model.Model, iteration int) {
	r.nextHeldOut = iteration + 1 + iteration/16
	if r.test.Classes == nil {
		return
	}
	if _, cost, err := m.Evaluate(r.test.X, r.test.Classes); err == nil { // a cost that overflows has no place on the chart
		r.heldOut = append(r.heldOut, plot.Point{X: float64(iteration), Y: cost})
	}
}

// shoot adds a frame to the film.
func (r *recorder) shoot(m *model.Model, title string) {
	if regions := r.plane; regions.Points != nil {
		regions.Title, regions.Classify, regions.Frame = title, m.Network().Predictor(), true
		r.frames = append(r.frames, regions.Picture())
		return
	}
	units := firstLayer(m)
	shown := min(units.Rows(), filmedUnits)
	height, width := m.Layout.Picture()
	if img, err := grid.Draw(units.RowRange(0, shown), grid.Layout{Height: height, Width: width}); err == nil { // weights that overflow have no shade
		r.frames = append(r.frames, plot.Framed(title, fmt.Sprintf("The weights of units 1 to %d. Light is positive.", shown), img))
	}
}

// save writes the pictures of the training that gave m.
func (r *recorder) save(m *model.Model, result model.Result) error {
	var errs []error
	if r.curve != nil {
		// After a rate that is too large, m is not the network of the last iteration.
		if result.Stop != network.RateTooLarge && !slices.ContainsFunc(r.heldOut, func(p plot.Point) bool { return int(p.X) == result.Iterations }) {
			r.judge(m, result.Iterations)
		}
		errs = append(errs, r.curve.Write(r.curveChart(m).Picture()))
	}
	if r.sweep != nil {
		errs = append(errs, r.sweep.Write(sweepChart(m, result.Trials).Picture()))
	}
	if r.film != nil {
		r.shoot(m, fmt.Sprintf("The saved model: cost %.4g", result.Cost))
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
		lowest := math.Inf(1)
		for _, p := range r.heldOut {
			if p.Y < lowest {
				lowest, chart.MarkAt, chart.Mark = p.Y, p.X, fmt.Sprintf("lowest held-out cost: %.3g", p.Y)
			}
		}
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
	if chart.Series = []plot.Series{training, validation}; len(trials) == 0 {
		chart.Note = "Training was interrupted before any λ had been judged."
	}
	return chart
}
