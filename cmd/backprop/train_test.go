package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

const xorCSV = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"

// figures is the part of train's and eval's JSON that the tests compare.
type figures struct {
	Examples, Features, Classes, Iterations, Evaluations int
	Lambda, Cost, Accuracy                               float64
	Layers                                               []int
	Stop                                                 string
	TrainAccuracy                                        float64  `json:"train_accuracy"`
	TestAccuracy                                         *float64 `json:"test_accuracy"`
}

func figuresOf(t *testing.T, args ...string) (f figures) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, append(args, "-json")...)), &f); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestEachCostAndMethodLearnsXORAndEvalAgrees(t *testing.T) {
	inScratch(t, "xor.csv", xorCSV)
	work := map[[2]float64]bool{}
	for _, cost := range []string{"cross-entropy", "squared"} {
		for _, method := range []string{"cg", "plain-cg", "steepest"} {
			trained := figuresOf(t, "train", "xor.csv", "-o", "m.mat", "-hidden", "8", "-cost", cost, "-method", method)
			checked := figuresOf(t, "eval", "m.mat", "xor.csv", "-lambda", "0.001")
			if trained.Lambda != 0.001 || trained.TestAccuracy != nil || checked.Accuracy != 1 || !(math.Abs(trained.Cost-checked.Cost) < 1e-12) {
				t.Errorf("%s by %s: trained %+v, evaluated %+v", cost, method, trained, checked)
			}
			work[[2]float64{float64(trained.Evaluations), trained.Cost}] = true
		}
	}
	if len(work) != 6 {
		t.Errorf("a flag made no difference: %v", work)
	}
}

func TestTrainFollowsItsFlags(t *testing.T) {
	inScratch(t)
	train := func(seed string) (figures, string) {
		f := figuresOf(t, "train", "testdata/flowers.csv", "-o", "m.mat", "-hidden", "5,2", "-lambda", "0", "-stop-cost", "1", "-holdout", "0.1", "-seed", seed)
		return f, contents(t, "m.mat")
	}
	f, first := train("1")
	if f.Examples != 108 || !slices.Equal(f.Layers, []int{4, 5, 2, 3}) || f.Lambda != 0 || f.Stop != "target cost" || !(f.Cost <= 1) || f.TestAccuracy == nil {
		t.Errorf("%+v", f)
	}
	_, again := train("1")
	if _, other := train("2"); again != first || other == first {
		t.Error("the model should depend on the seed, and on nothing else")
	}
	succeed(t, "train", "testdata/flowers.csv", "-o", "m.mat", "-iters", "1", "-raw")
	if !strings.Contains(first, "feature_std") || strings.Contains(contents(t, "m.mat"), "feature_std") {
		t.Error("-raw should be what stops the standardising")
	}
}

func TestUnitsOfMeasureMakeNoDifference(t *testing.T) {
	rows := strings.Split(strings.TrimSpace(contents(t, "../../testdata/flowers.csv")), "\n")[1:]
	rewrite := func(prefix string, times, plus float64) (text string) {
		for _, row := range rows {
			text += prefix
			cells := strings.Split(row, ",")
			for _, cell := range cells[:4] {
				v, _ := strconv.ParseFloat(cell, 64)
				text += fmt.Sprint(v*times+plus, ",")
			}
			text += cells[4] + "\n"
		}
		return text
	}
	inScratch(t, "plain", rewrite("", 1, 0), "tiny", rewrite("", 1e-6, 0), "shifted", rewrite("", 1, 1e7), "constant", rewrite("0.7,", 1e-6, 0))
	var plain figures
	for _, name := range []string{"plain", "tiny", "shifted", "constant"} {
		succeed(t, "train", name, "-o", "m.mat", "-hidden", "4", "-holdout", "0.2")
		f := figuresOf(t, "eval", "m.mat", name)
		if name == "plain" {
			plain = f
		}
		if !(f.Accuracy > 0.95 && f.Accuracy >= plain.Accuracy-0.01 && f.Cost < 2*plain.Cost) {
			t.Errorf("%s: %+v, against %+v", name, f, plain)
		}
	}
}

func TestScaleIsLearntFromTheTrainingPartAlone(t *testing.T) {
	// Whichever half is held out, the other is one 10 or 11 and one 50 or 51.
	inScratch(t, "d.csv", "10,a\n11,a\n50,b\n51,b\n")
	succeed(t, "train", "d.csv", "-holdout", "0.5", "-iters", "1")
	file, err := cli.ReadMAT("model.mat")
	if err != nil {
		t.Fatal(err)
	}
	if sigma, ok := file.Find("feature_std"); !ok || !slices.Contains([]string{"19.5", "20", "20.5"}, sigma.First(1)[0]) {
		t.Errorf("σ is %v", sigma.First(1))
	}
}

func TestTrainLosesNoFile(t *testing.T) {
	mine := contents(t, "../../testdata/format1.mat")
	inScratch(t, "xor.csv", xorCSV, "model.mat", mine, "octave.mat", "# name: X\n")
	replay(t, `
$ backprop train xor.csv
backprop: model.mat exists already; add -o model.mat to replace it, or give -o another name
exit 1
$ backprop train xor.csv -o ./xor.csv
backprop: ./xor.csv: this file is also an input or another output; …
exit 1
$ backprop train -o xor.csv
backprop: xor.csv exists and is not a model …
exit 1
$ backprop train -o octave.mat
backprop: octave.mat exists and is not a model …
exit 1
$ backprop train -o m.mat -curve xor.csv
backprop: -curve xor.csv: the name must end in .svg
exit 2
$ backprop train xor.csv -o m.svg -curve ./m.svg
backprop: ./m.svg: this file is also an input or another output; …
exit 1
$ backprop train xor.csv -o none/m.mat
backprop: none/m.mat: cannot be written: the folder none does not exist; create it first
exit 1
$ backprop train xor.csv -o m.mat -curve none/c.svg
backprop: none/c.svg: cannot be written: …
exit 1
`)
	if left, _ := os.ReadDir("."); len(left) != 4 || contents(t, "xor.csv") != xorCSV || contents(t, "model.mat") != mine {
		t.Errorf("the folder has changed: %v", left)
	}
	if succeed(t, "train", "xor.csv", "-iters", "1", "-o", "model.mat"); contents(t, "model.mat") == mine {
		t.Error("-o did not replace the model")
	}
}

func TestTrainRefusesBadFlags(t *testing.T) {
	inScratch(t, "xor.csv", xorCSV)
	for _, flag := range []string{"-hidden=5,0", "-rate=1", "-header=maybe", "-sep=|", "-hidden=5,", "-lambda=-1", "-lambda=NaN", "-lambda=Inf", "-iters=0", "-holdout=1", "-holdout=20%", "-stop-cost=-1", "-cost=hinge", "-method=adam"} {
		name, _, _ := strings.Cut(flag, "=")
		if _, stderr, status := backprop(t, "train", "xor.csv", flag); status != 2 || !strings.Contains(stderr, name) {
			t.Errorf("%s: status %d, stderr %q", flag, status, stderr)
		}
	}
}

func TestAnInterruptedTrainingIsSaved(t *testing.T) {
	inScratch(t, "xor.csv", xorCSV)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	replayIn(ctx, t, `
$ backprop train xor.csv -y y -json -curve c.svg
iteration 0 of 500: cost …
interrupted: saved the best network so far in model.mat
{"examples":4,"features":2,"classes":2,"layers":[2,25,1],"lambda":0.001,"iterations":0,"evaluations":1,"cost":…,"stop":"cancelled","seconds":…,"train_accuracy":…}
$ backprop eval model.mat xor.csv -y y -json
{"examples":4,"cost":…,"accuracy":…,"labels":[0,1],"confusion":[[…],[…]]}
`)
	if curve := contents(t, "c.svg"); !strings.Contains(curve, ">iteration<") || !strings.Contains(curve, ">cost J") {
		t.Errorf("the curve's axes lack their labels:\n%s", curve)
	}
}
