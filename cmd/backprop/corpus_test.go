package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// TestTheCorpusTrainsByDefault needs files that may not be kept in the project.
func TestTheCorpusTrainsByDefault(t *testing.T) {
	const folder = "../../../shared/matfiles/"
	if _, err := os.Stat(folder); err != nil || testing.Short() {
		t.Skip("needs ../shared/matfiles beside the repository, and no -short")
	}
	saved := filepath.Join(t.TempDir(), "model.mat")

	for _, c := range []struct {
		file, x, y, testX, testY string
		least                    float64
	}{
		{"pmtk3/spamData.mat", "Xtrain", "ytrain", "Xtest", "ytest", 0.93},
		{"pmtk3/XwindowsDocData.mat", "xtrain", "ytrain", "xtest", "ytest", 0.78},
		{"frtsvm/Ripley.mat", "traindata", "trainlabel", "testdata", "testlabel", 0.89},
		{"wgomezf/Wine_Recognition_Data.mat", "Xtr", "Ytr", "Xtt", "Ytt", 0.88},
	} {
		if _, stderr, status := backprop(t, "train", folder+c.file, "-o", saved); status != 1 || !strings.Contains(stderr, "choose with -x") {
			t.Errorf("%s without names: status %d, stderr %q", c.file, status, stderr)
		}
		succeed(t, "train", folder+c.file, "-o", saved, "-x", c.x, "-y", c.y)
		if f := figuresOf(t, "eval", saved, folder+c.file, "-x", c.testX, "-y", c.testY); !(f.Accuracy >= c.least) {
			t.Errorf("%s: accuracy %v, want %v", c.file, f.Accuracy, c.least)
		}
	}

	for seed := 1; seed <= 10; seed++ {
		if f := figuresOf(t, "train", folder+"nn-optimiser/xordata.mat", "-o", saved, "-seed", strconv.Itoa(seed)); f.TrainAccuracy != 1 {
			t.Errorf("XOR, seed %d: %+v", seed, f)
		}
	}

	for _, c := range []struct {
		file  string
		shape [3]int // examples, features, classes
		first string // label
	}{
		{"pmtk3/fisherIrisData.mat", [3]int{150, 4, 3}, "setosa"},
		{"adaboost/digits.mat", [3]int{1000, 784, 10}, "5"},
		{"made-octave/columns_onehot.mat", [3]int{6, 2, 3}, "1"},
		{"libsvm-sets/heart_scale.mat", [3]int{270, 13, 2}, "1"},
		{"pmtk3/hastieMixture.mat", [3]int{200, 2, 2}, ""},
		{"bhoa/wine_dataset.mat", [3]int{178, 13, 3}, "1"},
		{"reservoir/iris_dataset.mat", [3]int{150, 4, 3}, "1"},
	} {
		f := figuresOf(t, "train", folder+c.file, "-o", saved, "-iters", "20")
		rows := succeed(t, "predict", saved, folder+c.file)
		if [3]int{f.Examples, f.Features, f.Classes} != c.shape || !(f.TrainAccuracy > 0.7) ||
			strings.Count(rows, "\n") != 1+f.Examples || !strings.Contains(rows, c.file+":1,"+c.first) {
			t.Errorf("%s: %+v, predictions %.200s", c.file, f, rows)
		}
	}

	for file, want := range map[string]string{
		"ng-course/ex5data1.mat":            "looks like a measurement; give labels",
		"wine-categorical/wine_dataset.mat": "categorical, which only MATLAB can read; convert it there with cellstr",
		"pmtk3/crabs.mat":                   "save -v7",
	} {
		if _, stderr, status := backprop(t, "train", folder+file, "-o", saved); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, stderr %q", file, status, stderr)
		}
	}
}

func TestEvalGivesTheReferenceCost(t *testing.T) {
	for _, path := range []string{"../../testdata/PRML_NN_weights.mat", "../../../shared/course/PRML_NN_weights.mat"} {
		if _, err := os.Stat(path); err == nil && !testing.Short() {
			if out := succeed(t, "eval", path, "-lambda", "1"); !strings.Contains(out, "0.383770") || !strings.Contains(out, "97.52%") {
				t.Errorf("got\n%s", out)
			}
			return
		}
	}
	t.Skip("needs the course's weights, which the README says how to get, and no -short")
}
