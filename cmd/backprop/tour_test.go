package main

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/digits"
)

func saveTourInput(t *testing.T, path string, names [2]string, matrices ...matrix.Dense) {
	t.Helper()
	file := mat5.File{{Name: names[0], Array: mat5.NewMatrix(matrices[0])}, {Name: names[1], Array: mat5.NewMatrix(matrices[1])}}
	saveFile(t, path, func(w io.Writer) error { return mat5.Write(w, file, false) })
}

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

var thetaNames, dataNames = [2]string{"Theta1", "Theta2"}, [2]string{"X", "y"}

// In the transcript, … stands for a relative error. Those are rounding, which
// differs between processors; the tour itself holds each to its limit.
func TestTourTranscript(t *testing.T) {
	path, err := filepath.Abs("../../testdata/tour.txt")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	got, progress, status := backprop(t, "tour", "-iters", "2")
	got = regexp.MustCompile(`\d\.\de[-+]\d\d`).ReplaceAllString(filepath.ToSlash(got), "…      ")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if status != 0 || got != contents(t, path) {
		t.Errorf("status %d, and this output is not testdata/tour.txt, which -update rewrites:\n%s", status, got)
	}
	if !regexp.MustCompile(`^(   iteration [012]: cost \d\.\d+\n){3}$`).MatchString(progress) {
		t.Errorf("progress is %q", progress)
	}
	if contents(t, "out/digits.png") == contents(t, "out/hidden.png") || !strings.HasPrefix(contents(t, "out/hidden.pgm"), "P5\n") {
		t.Error("the pictures are wrong")
	}
}

func TestTourFindsTheCourseWeightsAndRepeatsItself(t *testing.T) {
	weights, err := os.ReadFile("../../testdata/PRML_NN_weights.mat")
	if err != nil {
		if weights, err = os.ReadFile("../../../shared/course/PRML_NN_weights.mat"); err != nil {
			t.Skip("this needs the course's weights; the README says how to get them")
		}
	}
	t.Chdir(t.TempDir())
	if err := os.WriteFile("PRML_NN_weights.mat", weights, 0o666); err != nil {
		t.Fatal(err)
	}
	got, _, status := backprop(t, "tour", "-iters", "1")
	if status != 0 || !strings.Contains(got, "0.287629  expected 0.287629    ok") || !strings.Contains(got, "0.383770  expected 0.383770    ok") {
		t.Errorf("status %d:\n%s", status, got)
	}
	if testing.Short() {
		return
	}
	picture := contents(t, "out/hidden.pgm")
	if again, _, _ := backprop(t, "tour", "-iters", "1"); again != got || contents(t, "out/hidden.pgm") != picture {
		t.Errorf("the same seed gave another result:\n%s", again)
	}
}

func TestTourExpectsNothingOfFilesThatItDoesNotKnow(t *testing.T) {
	if testing.Short() {
		t.Skip("two more tours")
	}
	t.Chdir(t.TempDir())
	thetas := digits.Weights()
	thetas[1].Set(0, 0, 0)
	saveTourInput(t, "altered.mat", thetaNames, thetas...)
	saveTourInput(t, "three.mat", dataNames, matrix.New(3, 400), matrix.FromSlice(3, 1, []float64{1, 2, 10}))
	unjudged := regexp.MustCompile(`J at λ = 1 +[\d.]+\n`)
	for _, args := range [][]string{{"tour", "-iters=1", "-weights=altered.mat"}, {"tour", "-data=three.mat"}} {
		if got, stderr, status := backprop(t, args...); status != 0 || !unjudged.MatchString(got) || strings.Contains(got, "≥") {
			t.Errorf("%v: status %d:\n%s%s", args, status, got, stderr)
		}
	}
}

func TestTourNamesWhatIsWrongWithAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	saveTourInput(t, "small.mat", thetaNames, matrix.New(5, 4), matrix.New(3, 6))
	saveTourInput(t, "unfit.mat", thetaNames, matrix.New(25, 401), matrix.New(10, 25))
	saveTourInput(t, "narrow.mat", dataNames, matrix.New(3, 7), matrix.FromSlice(3, 1, []float64{1, 2, 3}))
	saveTourInput(t, "zero.mat", dataNames, matrix.New(3, 400), matrix.FromSlice(3, 1, []float64{0, 1, 2}))
	if err := os.WriteFile("cut.mat", []byte(contents(t, "unfit.mat")[:999]), 0o666); err != nil {
		t.Fatal(err)
	}
	cases := map[string]string{
		"-weights=none.mat":   "none.mat: ",
		"-weights=cut.mat":    "cut.mat: damaged",
		"-weights=small.mat":  "takes 3 features",
		"-weights=unfit.mat":  "needs 26 columns",
		"-weights=narrow.mat": "not a model",
		"-data=cut.mat":       "cut.mat: damaged",
		"-data=narrow.mat":    "400",
		"-data=zero.mat":      "label",
		"-out=cut.mat":        "-out: ",
	}
	for flag, want := range cases {
		if stdout, stderr, status := backprop(t, "tour", flag); status != 1 || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, output %q, error %q; want one line with %q", flag, status, stdout, stderr, want)
		}
	}
}
