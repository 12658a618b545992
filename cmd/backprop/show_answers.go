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
	mostPoints  = 2000
	mostWrong   = 40
	mostClasses = 30
)

// A view is a way to draw the answers.
type view int

const (
	asRegions view = iota
	asMistakes
	asConfusion
)

var viewNames = []string{"regions", "mistakes", "confusion"}

func usualView(m *model.Model) view {
	switch {
	case m.Layout.Features() == 2 && len(m.Layout.Columns) == 2: // and not one column of text
		return asRegions
	case plot.ArePictures(m.Layout, m.Scale):
		return asMistakes
	}
	return asConfusion
}

// answers are a model's predictions for examples that have no gaps.
type answers struct {
	model.Data
	model     *model.Model
	predicted []int
	wrong     []int // the examples' numbers
}

// drawAnswers draws what options.Model makes of the data at path, and says what the picture shows.
func drawAnswers(path string, options dataset.Options, v view, transpose bool) (picture *plot.Picture, what string, err error) {
	m := options.Model
	if height, _ := m.Layout.Picture(); v == asRegions && m.Layout.Features() != 2 || v == asMistakes && height == 0 {
		return nil, "", fmt.Errorf("-as %s does not fit a model of %d features: regions need two, and mistakes need pictures", viewNames[v], m.Layout.Features())
	}
	a := answers{model: m}
	options.Labels = dataset.Required
	if a.Data, err = dataset.Load(path, options); err != nil {
		return nil, "", err
	}
	if a.predicted, _, err = m.Evaluate(a.X, a.Classes); err != nil {
		return nil, "", err
	}
	for i, class := range a.Classes {
		m.Fill(a.X.Row(i)) // Evaluate has shown that this works
		if a.predicted[i] != class {
			a.wrong = append(a.wrong, i)
		}
	}
	if a.Layout, a.Labels = m.Layout, slices.Clone(m.Labels); readsDigits(m) {
		for k, label := range a.Labels {
			a.Labels[k] = digitName(label)
		}
	}
	count := fmt.Sprintf(": %d of %d examples are wrong", len(a.wrong), len(a.Classes))
	switch v {
	case asRegions:
		return a.regions(), "the regions of the classes" + count, nil
	case asMistakes:
		if !transpose && a.Layout.Height == 0 {
			options.Remark(path + byColumns)
		}
		return a.mistakes(transpose), "the surest mistakes" + count, nil
	}
	return a.heatMap(), "the confusion matrix" + count, nil
}

func (a answers) title() string {
	return fmt.Sprintf("A %s network gets %d of %d examples wrong", a.model.Network().Shape(), len(a.wrong), len(a.Classes))
}

// plane returns the examples of two features as points: all, or a random sample.
func plane(data model.Data) plot.Regions {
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

func (a answers) regions() *plot.Picture {
	r := plane(a.Data)
	r.Title, r.Classify = a.title(), a.model.Network().Predictor()
	return r.Picture()
}

// mistakes draws the pictures that the model gets wrong, the surest first.
func (a answers) mistakes(transpose bool) *plot.Picture {
	scores := make([]float64, len(a.Classes))
	for _, i := range a.wrong {
		_, scores[i], _ = a.model.Predict(a.X.Row(i))
	}
	slices.SortStableFunc(a.wrong, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
	shown := a.wrong[:min(len(a.wrong), mostWrong)]
	pixels := a.X.Select(shown)
	height, width := a.model.Layout.Picture()
	if transpose {
		height, width = transposeEach(pixels, height, width)
	}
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
	return plot.Tiles(a.title(), note, tiles, height, width, 10)
}

// heatMap draws the confusion matrix. Of many classes, it keeps those that
// take part in the most mistakes, and gives the others one column between them.
func (a answers) heatMap() *plot.Picture {
	const note = "Blue is right and orange is wrong. A larger part of a row has a deeper colour."
	if len(a.Labels) <= mostClasses {
		return plot.HeatMap(a.title(), note, confusion(a.predicted, a.Classes, len(a.Labels)), a.Labels)
	}
	mistakes, order := make([]int, len(a.Labels)), make([]int, len(a.Labels))
	for _, i := range a.wrong {
		mistakes[a.Classes[i]]++
		mistakes[a.predicted[i]]++
	}
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(j, k int) int { return mistakes[k] - mistakes[j] })
	place, labels := slices.Repeat([]int{mostClasses}, len(order)), []string{}
	for _, class := range slices.Sorted(slices.Values(order[:mostClasses])) {
		place[class], labels = len(labels), append(labels, a.Labels[class])
	}
	predicted, actual := make([]int, len(a.Classes)), make([]int, len(a.Classes))
	for i, class := range a.Classes {
		predicted[i], actual[i] = place[a.predicted[i]], place[class]
	}
	labels = append(labels, fmt.Sprintf("the other %d", len(order)-mostClasses))
	return plot.HeatMap(a.title(), fmt.Sprintf("The %d classes in the most mistakes. %s", mostClasses, note), confusion(predicted, actual, len(labels))[:mostClasses], labels)
}
