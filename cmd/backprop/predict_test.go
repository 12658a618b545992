package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// layer returns a model of one layer, with the labels in a list.
func layer(t *testing.T, labels []string, theta ...[]float64) *model.Model {
	t.Helper()
	net, err := network.FromThetas(matrix.FromRows(theta...))
	if err != nil {
		t.Fatal(err)
	}
	m := model.New(net)
	m.Labels = labels
	return m
}

func saveFile(t *testing.T, path string, write func(io.Writer) error) {
	t.Helper()
	var file bytes.Buffer
	if err := errors.Join(write(&file), os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// saveModel saves a model as m.mat.
func saveModel(t *testing.T, m *model.Model) { t.Helper(); saveFile(t, "m.mat", m.Write) }

// With z = x: g(2) = 0.8808, and the cost is (ln(1+e⁻²) + ln(1+e⁻¹) + ln(1+e))/3 + 3/6.
func TestEvalAndPredictOnOneUnit(t *testing.T) {
	inScratch(t, "d.csv", "2,1\n-1,-1\n-1,1\n", "new.csv", "2\n-1\n", "bad.csv", "2,5\n", "vast.csv", "1e308,-1\n1e308,-1\n")
	saveModel(t, layer(t, []string{"-1", "1"}, []float64{0, 1}))
	replay(t, `
$ backprop eval m.mat d.csv -y 2 -lambda 3
examples  3
cost      1.084484 (cross-entropy, λ = 3)
accuracy  66.67%

Each row is a true label, and each column a prediction.
      -1  1
  -1   1  0
   1   1  1
$ backprop eval m.mat d.csv -y 2 -json
{"examples":3,"cost":0.58448…,"accuracy":0.6666666666666666,"labels":[-1,1],"confusion":[[1,0],[1,1]]}
$ backprop eval m.mat bad.csv
backprop: bad.csv: line 1, column 2: the model lacks the label "5"; it knows -1, 1; …
exit 1
$ backprop eval m.mat vast.csv -y 2
backprop: the network's sums overflow; …
exit 1
$ backprop eval d.csv m.mat
backprop: d.csv: not a model, …
exit 1
$ backprop predict m.mat testdata/seven.png new.csv none.csv d.csv
backprop: testdata/seven.png: a picture needs a model of digits …
source,label,score
new.csv:1,1,0.8808
new.csv:2,-1,0.7311
backprop: none.csv: …
d.csv: left out the labels in column 2
d.csv:1,1,0.8808
d.csv:2,-1,0.7311
d.csv:3,-1,0.7311
exit 1
`)
}

func TestLabelsStayText(t *testing.T) {
	inScratch(t, "=d.csv", "1,0,0,-1\n0,1,0,=1+1\n0,0,1,\"a,\x1b[2J\u009b\"\n")
	saveModel(t, layer(t, []string{"-1", "=1+1", "a,\x1b[2J\u009b"}, []float64{0, 2, 0, 0}, []float64{0, 0, 2, 0}, []float64{0, 0, 0, 2}))
	replay(t, `
$ backprop predict m.mat =d.csv
=d.csv: left out the labels in column 4
source,label,score
'=d.csv:1,-1,0.8808
'=d.csv:2,'=1+1,0.8808
'=d.csv:3,"a,\x1b[2J\u009b",0.8808
$ backprop eval m.mat =d.csv -y 4 -json
{"examples":3,"cost":…,"accuracy":1,"labels":["-1","=1+1","a,\u001b[2J\u009b"],"confusion":[[1,0,0],[0,1,0],[0,0,1]]}
`)
	for _, out := range []string{succeed(t, "eval", "m.mat", "=d.csv"), succeed(t, "train", "=d.csv", "-iters", "1")} {
		if strings.ContainsAny(out, "\x1b\u009b") || !strings.Contains(out, `a,\x1b[2J\u009b`) {
			t.Errorf("a label is not spelt out in %q", out)
		}
	}
}

func TestOnlyAPictureShowsLabel10As0(t *testing.T) {
	inScratch(t, "d.csv", strings.Repeat("0,", 399)+"0\n")
	saveModel(t, layer(t, []string{"1", "10"}, append([]float64{2}, make([]float64, 400)...)))
	replay(t, `
$ backprop predict m.mat testdata/seven.png d.csv
this model gets many of the built-in digits wrong, so it may misread your pictures too
source,label,score
testdata/seven.png,0,0.8808
d.csv:1,10,0.8808
`)
}

func TestDigitsReplacesNothing(t *testing.T) {
	inScratch(t, "digits_test.mat", "mine")
	replay(t, `
$ backprop digits -o .
backprop: digits_test.mat exists and is not what this command writes; choose another name, or delete the file first
exit 1
`)
	if left, _ := os.ReadDir("."); len(left) != 2 || contents(t, "digits_test.mat") != "mine" {
		t.Errorf("the folder has changed: %v", left)
	}
}

func TestDigitsWritesTheBuiltInDigits(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks all the digits")
	}
	inScratch(t)
	succeed(t, "digits", "-o", ".")
	if written, builtIn := succeed(t, "eval", "digits_model.mat", "PRML_NN_data.mat"), succeed(t, "eval", "digits_model.mat"); written != builtIn {
		t.Errorf("from the file:\n%sbuilt in:\n%s", written, builtIn)
	}
	// 500 each of the labels 1 to 10, and NumPy's sum of X.
	replay(t, `
$ backprop info PRML_NN_data.mat -json
{"vars":[{"name":"X","class":"double","dims":[5000,400],"complex":false,"sum":262678.260159…{"name":"y","class":"uint8","dims":[5000,1],"complex":false,"sum":27500,"first":[10,…
`)
	if f := figuresOf(t, "eval", "digits_model.mat", "digits_test.mat"); f.Examples != 10000 || !(f.Accuracy > 0.93) {
		t.Errorf("on the test digits: %+v", f)
	}
}

func TestAPictureIsGivenInTheFormThatTheModelLearnt(t *testing.T) {
	inScratch(t, "x.gif", "GIF89a\x00")
	m := dataset.DigitsModel().Network()
	// The same network for pixels that run row by row, with 1 − x for x.
	theta := m.Theta()[0].Clone()
	for i := range theta.Rows() {
		for column := range 20 {
			for row := range 20 {
				weight := theta.At(i, 1+20*column+row)
				m.Theta()[0].Set(i, 1+20*row+column, -weight)
				m.Theta()[0].Row(i)[0] += weight
			}
		}
	}
	saveModel(t, model.New(m))
	replay(t, `
$ backprop predict m.mat testdata/seven.png x.gif
this model reads pixels row by row, with 1 for paper and 0 for ink, so pictures are converted to match
source,label,score
testdata/seven.png,7,0.99…
backprop: x.gif: this kind of picture is not read; save it as PNG or JPEG
exit 1
`)
}

func TestAnOutputNeverReplacesData(t *testing.T) {
	inScratch(t, "wide.csv", "\xff\xfea\x00")
	succeed(t, "trace", "-o", "t.json")
	succeed(t, "trace", "-o", "t.json")
	replay(t, `
$ backprop train -o wide.csv
backprop: wide.csv exists and is not a model …
exit 1
$ backprop trace -o testdata/format1.mat
backprop: testdata/format1.mat exists and is not an unchanged trace; …
exit 1
`)
}
