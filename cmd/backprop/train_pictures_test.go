package main

import (
	"context"
	"image/gif"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/network/model"
)

// inShapes is inScratch with the spirals and the circles.
func inShapes(t *testing.T, files ...string) {
	for _, name := range []string{"testdata/spirals.csv", "testdata/circles.csv"} {
		files = append(files, name, contents(t, "../../"+name))
	}
	inScratch(t, files...)
}

// linesIn returns the heights of the points on each line of a chart. Only their order has a meaning.
func linesIn(t *testing.T, path string) (lines [][]float64) {
	for _, line := range regexp.MustCompile(`stroke-width="2.5".* d="M([^Mh"]*)`).FindAllStringSubmatch(contents(t, path), -1) {
		var heights []float64
		for _, point := range strings.Fields(line[1]) {
			_, text, _ := strings.Cut(point, ",")
			y, err := strconv.ParseFloat(text, 64)
			if err != nil || y != y {
				t.Fatalf("%s has the point %s", path, point)
			}
			heights = append(heights, -y)
		}
		lines = append(lines, heights)
	}
	return lines
}

func framesIn(t *testing.T, path string) int {
	t.Helper()
	file := contents(t, path)
	film, err := gif.DecodeAll(strings.NewReader(file))
	if err != nil || len(file) >= 1e6 {
		t.Fatalf("%s: %d bytes, error %v", path, len(file), err)
	}
	return len(film.Image)
}

func TestDrawingDoesNotChangeTheModel(t *testing.T) {
	if testing.Short() {
		t.Skip("paints a film")
	}
	inShapes(t)
	train := []string{"train", "testdata/circles.csv", "-holdout", "0.3", "-hidden", "5", "-iters", "100", "-o"}
	succeed(t, append(train, "plain.mat")...)
	succeed(t, append(train, "drawn.mat", "-curve", "c.svg", "-sweep", "s.svg", "-film", "f.gif")...)
	if contents(t, "plain.mat") != contents(t, "drawn.mat") {
		t.Error("the models differ")
	}
	if frames := framesIn(t, "f.gif"); frames < 20 || frames > 48 {
		t.Errorf("%d frames", frames)
	}
}

func TestTheBuiltInDigitsKeepTheirLambdaInASweep(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on all the digits")
	}
	inScratch(t)
	f := figuresOf(t, "train", "-hidden", "2", "-iters", "2", "-sweep", "s.svg", "-film", "f.gif")
	if f.Lambda != 1 || f.Iterations != 2 || len(linesIn(t, "s.svg")[1]) != 5 || !slices.Contains(textsIn(t, "s.svg"), "the choice: λ = 1") || framesIn(t, "f.gif") != 4 {
		t.Errorf("%+v, texts %q", f, textsIn(t, "s.svg"))
	}
}

func TestBothCurvesLeaveOutThePenalty(t *testing.T) {
	data, err := dataset.Load("../../testdata/circles.csv", dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	data, test, err := data.Split(0.5, 1)
	if err != nil {
		t.Fatal(err)
	}
	unscaled, r := data.X.Clone(), &recorder{curve: &plot.File{}, test: test}
	m, _, err := model.Train(t.Context(), data, model.Options{Lambdas: []float64{1}, Iterations: 3, Report: r.watch})
	if err != nil || len(r.costs) != 4 || len(r.heldOut) != 4 {
		t.Fatalf("error %v, costs %v and %v", err, r.costs, r.heldOut)
	}
	net := m.Network()
	training, heldOut := net.Cost(unscaled, net.Targets(data.Classes), 0), net.Cost(test.X, net.Targets(test.Classes), 0)
	if !(math.Abs(r.costs[3].Y-training) < 1e-12 && math.Abs(r.heldOut[3].Y-heldOut) < 1e-12) {
		t.Errorf("the curves end at %v and %v, want %v and %v", r.costs[3], r.heldOut[3], training, heldOut)
	}
}

func TestADivergedOrInterruptedTrainingIsDrawn(t *testing.T) {
	if testing.Short() {
		t.Skip("paints films")
	}
	inShapes(t)
	const train = "train testdata/circles.csv -o m.mat -hidden 2 -holdout 0.5 -curve c.svg -film f.gif "
	succeed(t, strings.Fields(train+"-lambda 1 -method descent -rate 1e200")...)
	if lines := linesIn(t, "c.svg"); len(lines) != 2 || len(lines[0]) != 1 || framesIn(t, "f.gif") != 2 {
		t.Errorf("want only the start, and then the saved model; got %v", lines)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	replayIn(ctx, t, "$ backprop "+train+"-y ring -json -sweep s.svg\nchoosing λ…\niteration 0 …\ninterrupted: …\n{…}\n")
	if !strings.Contains(contents(t, "s.svg"), "interrupted") || framesIn(t, "f.gif") != 2 {
		t.Errorf("the sweep says %q", textsIn(t, "s.svg"))
	}
}

func TestAPictureThatCannotBeDrawnIsRefusedBeforeTraining(t *testing.T) {
	inScratch(t, "xor.csv", xorCSV, "notes.gif", "mine")
	replay(t, `
$ backprop train testdata/flowers.csv -y species -film f.gif
backprop: -film needs two features or pictures, but the examples have 4 features; choose two columns of numbers with -x
exit 1
$ backprop train xor.csv -y y -sweep s.svg
backprop: a sweep of λ needs 50 examples …
exit 1
$ backprop train xor.csv -sweep s.svg -lambda 1
backprop: -sweep draws the choice of λ, and -lambda leaves no choice; give only one of them
exit 2
$ backprop train xor.csv -film f.svg
backprop: -film f.svg: the name must end in .gif
exit 2
$ backprop train xor.csv -film notes.gif
backprop: notes.gif exists and is not a GIF picture; …
exit 1
$ backprop train xor.csv -curve a.svg -sweep ./a.svg
backprop: ./a.svg: this file is also an input or another output; …
exit 1
`)
	if left, _ := os.ReadDir("."); len(left) != 3 {
		t.Errorf("the folder has changed: %v", left)
	}
}
