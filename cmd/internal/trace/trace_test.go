package trace

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func example(t *testing.T) Trace {
	t.Helper()
	trace, err := Run(Example())
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(a, b float64) bool { return math.Abs(a-b) <= 1e-14 })
}

func readBytes(t *testing.T, name string, data []byte) (File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func find(file File, name string) (matrix.Dense, error) {
	array, ok := file.Vars.Find(name)
	if !ok {
		return matrix.Dense{}, errors.New("no " + name)
	}
	return file.Matrix(mat5.Var{Name: name, Array: array})
}

func TestSavedExampleIsWhatNumPyComputes(t *testing.T) {
	numpy, err := Read("../../../testdata/verify/numpy_right.json")
	if err != nil {
		t.Fatal(err)
	}
	trace := example(t)
	for _, name := range []string{"trace.JSON", "trace.mat"} {
		var saved bytes.Buffer
		if err := trace.Write(&saved, name); err != nil {
			t.Fatal(err)
		}
		file, err := readBytes(t, name, saved.Bytes())
		if err != nil || len(file.Vars) != 1+len(numpy.Vars) {
			t.Fatalf("%s has %v: %v", name, file.Vars, err)
		}
		for _, variable := range numpy.Vars {
			want, _ := numpy.Matrix(variable)
			got, err := find(file, variable.Name)
			if err != nil || want.Rows() > 1 && got.Shape() != want.Shape() || !near(got.Flat(), want.Flat()) {
				t.Errorf("%s: %s is %v, want %v: %v", name, variable.Name, got, want, err)
			}
		}
	}
}

func TestStagesAddUpToBackprop(t *testing.T) {
	for _, loss := range []network.Loss{network.CrossEntropy, network.SquaredError} {
		n, x, y, lambda := Example()
		n.Loss = loss
		trace, err := Run(n, x, y, lambda)
		j0, _ := n.Backprop(x, y, 0)
		j, grad := n.Backprop(x, y, lambda)
		if err != nil || !near([]float64{trace.J0, trace.J}, []float64{j0, j}) || !near(Unroll(trace.Grad, false).Flat(), grad) {
			t.Errorf("loss %d: J₀ %v, want %v; J %v, want %v; %v", loss, trace.J0, j0, trace.J, j, err)
		}
	}
}

func TestPrintSaysWhatItLeavesOut(t *testing.T) {
	var text strings.Builder
	printMatrix(&text, "X", matrix.New(5000, 400), 'g')
	if !strings.HasPrefix(text.String(), "\nX  (the first 30×12 of 5000×400; -o saves all)\n") || strings.Count(text.String(), "  0") != 30*12 {
		t.Error(&text)
	}
}

func TestJSONAsProgramsWriteIt(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for text, want := range map[string]matrix.Dense{
		`2.5`:                         matrix.FromRows([]float64{2.5}),
		`[1, 2]`:                      matrix.FromRows([]float64{1, 2}),
		"[\r\n [1],\r\n [2]]":         matrix.FromRows([]float64{1}, []float64{2}),
		`[]`:                          matrix.New(0, 0),
		`[true, false, null]`:         matrix.FromRows([]float64{1, 0, nan}),
		`[NaN, Infinity, -Infinity]`:  matrix.FromRows([]float64{nan, inf, -inf}),
		`[-nan, -nan(ind), inf, 1e2]`: matrix.FromRows([]float64{nan, nan, inf, 100}),
	} {
		file, err := readBytes(t, "a.json", []byte(`{"info": {"say": "\"nan"}, "v": `+text+`}`))
		if err != nil || len(file.Vars) != 2 {
			t.Fatalf("%s: %v, %v", text, file.Vars, err)
		}
		got, err := find(file, "v")
		if err != nil || got.Shape() != want.Shape() || slices.Compare(got.Flat(), want.Flat()) != 0 {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
}

func TestBadJSONIsRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		``:                     "line 1: not JSON",
		"{\"v\": 1,\n\n}":      "line 3: not JSON",
		`[1]`:                  "not a JSON object",
		`{"v": [[1, 2], [3]]}`: "v has 2 numbers in row 1, but 1 in row 2",
		`{"v": [[[1]]]}`:       "v is not a number",
		`{"v": "one"}`:         "v is not a number",
		`{"v": 1, "X": 1, "Theta1": [1, 2], "cost_kind": "mean"}`: `cost_kind must be one of the texts ["cross-entropy" "squared"]`,
		`{"v": [[1], 2]}`:   "v is not a number",
		`{"v": {"a": [1]}}`: "v is not a number",
		`{"v": [1, []]}`:    "v is not a number",
	} {
		file, err := readBytes(t, "a.json", []byte(text))
		if err == nil {
			_, err = find(file, "v")
		}
		if err == nil {
			_, err = file.Inputs()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}

func TestJSONOverTheLimitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 64 MB")
	}
	const want = "at most 64 MB and 100000 keys; save less, or save a MAT-file"
	for _, data := range [][]byte{make([]byte, 64_000_001), []byte("{" + strings.Repeat(`"a": 1, `, 100_000) + `"b": 1}`)} {
		if _, err := readBytes(t, "a.json", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
