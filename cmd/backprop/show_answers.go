package main

// The three pictures of a model's answers on data.

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/network/model"
)

// The most that a picture shows, so that it stays legible and small.
const (
	mostExamples = 100
	mostPoints   = 2000
	mostMistakes = 40
	mostClasses  = 30
)

// A view is a way to draw the answers.
type view int

const (
	asRegions view = iota
	asMistakes
	asConfusion
	firstThatFits
)

var viewNames = []string{"regions", "mistakes", "confusion"}

// answers are a model's predictions for some examples.
type answers struct {
	model.Data
	model     *model.Model
	predicted []int
	wrong     []int  // the rows of the examples that it gets wrong
	title     string // says how many those are
}

// drawAnswers draws what a model makes of some data, and says what the picture shows.
func (s showing) drawAnswers(file *plot.File) (string, error) {
	m, err := dataset.LoadModel(s.files[0])
	if err != nil {
		return "", err
	}
	if height, _ := m.Layout.Picture(); s.view == asRegions && m.Layout.Features() != 2 || s.view == asMistakes && height == 0 {
		return "", fmt.Errorf("-as %s does not fit a model of %d features: regions need two, and mistakes need pictures", viewNames[s.view], m.Layout.Features())
	}
	s.data.Model, s.data.Labels = m, dataset.Required
	a := answers{model: m}
	if a.Data, err = dataset.Load(s.files[1], s.data); err != nil {
		return "", err
	}
	if a.predicted, _, err = m.Evaluate(a.X, a.Classes); err != nil {
		return "", err
	}
	for i, class := range a.Classes {
		m.Fill(a.X.Row(i)) // cannot fail where Evaluate did not
		if a.predicted[i] != class {
			a.wrong = append(a.wrong, i)
		}
	}
	a.Layout, a.Labels = m.Layout, m.Labels
	if readsDigits(m) {
		a.Labels = digitNames(m)
	}
	a.title = fmt.Sprintf("A %s network gets %d of %d examples wrong", m.Network().Shape(), len(a.wrong), len(a.Classes))
	count := fmt.Sprintf(": %d of %d examples are wrong", len(a.wrong), len(a.Classes))

	switch unset := s.view == firstThatFits; {
	case s.view == asRegions, unset && m.Layout.Features() == 2 && len(m.Layout.Columns) == 2: // not one column of text
		r := regions(a.Data)
		r.Title, r.Classify = a.title, m.Network().Predictor()
		return "the regions of the classes" + count, file.Write(r.Picture())
	case s.view == asMistakes, unset && plot.ArePictures(m.Layout, m.Scale):
		s.transpose.Offer(s.env, s.files[1:], m.Layout)
		return "the surest mistakes" + count, file.Write(a.mistakes(s.transpose))
	}
	return "the confusion matrix" + count, file.Write(a.heatMap())
}

// regions returns the plot of examples that have two features, still without a title or a network.
func regions(data model.Data) plot.Regions {
	names := data.Layout.FeatureNames()
	r := plot.Regions{X: names[0], Y: names[1], Labels: data.Labels, Note: "The colour deepens as the score passes 0.6, 0.7, 0.8 and 0.9."}
	rows := rand.New(rand.NewPCG(1, 0)).Perm(len(data.Classes))
	if len(rows) > mostPoints {
		rows, r.Note = rows[:mostPoints], r.Note+fmt.Sprintf(" %d examples are drawn.", mostPoints)
	}
	for _, i := range rows {
		r.Points, r.Classes = append(r.Points, plot.Point{X: data.X.At(i, 0), Y: data.X.At(i, 1)}), append(r.Classes, data.Classes[i])
	}
	return r
}

// mistakes draws the pictures that the model gets wrong, the surest first.
func (a answers) mistakes(transpose plot.Transpose) *plot.Picture {
	scores := make([]float64, len(a.Classes))
	for _, i := range a.wrong {
		_, scores[i], _ = a.model.Predict(a.X.Row(i))
	}
	slices.SortStableFunc(a.wrong, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	shown := a.wrong[:min(len(a.wrong), mostMistakes)]
	pixels := a.X.Select(shown)
	shape := transpose.Apply(pixels, a.Layout)
	shape.Columns = 10
	var tiles []plot.Tile
	for k, i := range shown {
		tiles = append(tiles, plot.Tile{Values: pixels.Row(k), Caption: []string{
			"true: " + a.Labels[a.Classes[i]], "predicted: " + a.Labels[a.predicted[i]], fmt.Sprintf("%.2f, #%d", scores[i], i+1),
		}})
	}
	note := "The surest mistakes come first. The small print gives the score and the example's number."
	if len(shown) == 0 {
		note = "There are no mistakes to show. Try examples that it was not trained on."
	}
	return plot.Tiles(a.title, note, tiles, shape)
}

// heatMap draws the confusion matrix. Of many classes, it keeps those that
// take part in the most mistakes, and the others share one last column.
func (a answers) heatMap() *plot.Picture {
	mistakes, classes := make([]int, len(a.Labels)), make([]int, len(a.Labels))
	for _, i := range a.wrong {
		mistakes[a.Classes[i]]++
		mistakes[a.predicted[i]]++
	}
	for k := range classes {
		classes[k] = k
	}
	slices.SortStableFunc(classes, func(j, k int) int { return mistakes[k] - mistakes[j] })
	kept := min(len(classes), mostClasses)
	place, labels := slices.Repeat([]int{kept}, len(classes)), []string{}
	for _, class := range slices.Sorted(slices.Values(classes[:kept])) {
		place[class], labels = len(labels), append(labels, a.Labels[class])
	}
	note := "Blue is right and orange is wrong. The commonest mistake has the deepest orange."
	if kept < len(classes) {
		labels = append(labels, fmt.Sprintf("the other %d", len(classes)-kept))
		note += fmt.Sprintf(" These are the %d most confused classes.", kept)
	}
	predicted, actual := make([]int, len(a.Classes)), make([]int, len(a.Classes))
	for i, class := range a.Classes {
		predicted[i], actual[i] = place[a.predicted[i]], place[class]
	}
	return plot.HeatMap(a.title, note, confusion(predicted, actual, len(labels))[:kept], labels)
}
