package main

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

// An exportCase is a model, the data to export it with, and the data to try the export on.
type exportCase struct{ name, model, data, test string }

// exportCases makes a model of each awkward kind, in a copy of testdata.
func exportCases(t *testing.T) []exportCase {
	inCopyOf(t, "")
	cases := []exportCase{
		{"format1", "format1.mat", "flowers.csv", "new_flowers.csv"},
		{"bare", "format1/bare.mat", "format1/bare.csv", "format1/bare.csv"},
		{"trees", "format2/trees.mat", "format2/trees.csv", "format2/new_trees.csv"},
	}
	train := func(name, data, test, flags string) {
		succeed(t, append([]string{"train", data, "-o", name + ".mat", "-lambda", "0.1", "-iters", "100"}, strings.Fields(flags)...)...)
		cases = append(cases, exportCase{name, name + ".mat", data, test})
	}
	train("sensor", "training/sensor.csv", "training/sensor_test.csv", "")
	train("shallow", "flowers.csv", "flowers.csv", "-hidden 0")
	train("deep", "flowers.csv", "flowers.csv", "-hidden 8,7,6 -cost squared")
	train("raw", "flowers.csv", "flowers.csv", "-raw -hidden 4")

	// One output unit, gaps, a constant, extreme units, and text that could end a string or a comment.
	random := rand.New(rand.NewPCG(1, 0))
	rows := [][]string{{"*/ a\\", "tiny??/", "huge\n#error", "constant", "土壤", "label"}}
	for i := range 200 {
		a, b, c, soil := random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.IntN(3)
		row := []string{fmt.Sprint(5e4 + a), fmt.Sprint(1e-25 * b), fmt.Sprint(1e25 * c), "7.5", []string{"/*\"", "砂\\", "?"}[soil], "好瓜 */ \"??/"}
		if a+b+c+float64(soil) > 1 {
			row[5] = "two\nlines %s\\"
		}
		if i%10 == 3 {
			row[i%3] = "NA"
		}
		rows = append(rows, row)
	}
	var awkward bytes.Buffer
	csv.NewWriter(&awkward).WriteAll(rows)
	putFile(t, "awkward.csv", awkward.String())
	train("awkward", "awkward.csv", "awkward.csv", "-hidden 5 -y label")

	// Digits, some of whose pixels are gaps. The means decide those answers.
	m := dataset.DigitsModel()
	x, _ := digits.Sample()
	m.Scale = model.RawScale(x)
	saveFile(t, "digits.mat", m.Write)
	var pixels strings.Builder
	for i := range x.Rows() {
		for j := 0; i%2 == 1 && j < 250; j++ {
			x.Set(i, j, math.NaN())
		}
		fmt.Fprintln(&pixels, strings.Trim(fmt.Sprint(x.Row(i)), "[]"))
	}
	putFile(t, "digits.txt", pixels.String())
	return append(cases, exportCase{"digits", "digits.mat", "digits.txt", "digits.txt"})
}

func putFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// features returns the examples of a file as float32, with NaN for each gap.
func (c exportCase) features(t *testing.T, path string) []byte {
	m, err := dataset.LoadModel(c.model)
	if err != nil {
		t.Fatal(err)
	}
	data, err := dataset.Load(path, dataset.Options{Model: m, Labels: dataset.Ignored})
	if err != nil {
		t.Fatal(err)
	}
	var stream []byte
	for _, v := range data.X.Flat() {
		stream = binary.NativeEndian.AppendUint32(stream, math.Float32bits(float32(v)))
	}
	return stream
}

// agreement counts the examples of a file for which a program prints the label
// that predict does. The program ends each label with a zero byte.
func (c exportCase) agreement(t *testing.T, path string, program ...string) (agreed, examples int) {
	t.Helper()
	labels := strings.Split(runProgram(t, c.features(t, path), program...), "\x00")
	rows, err := csv.NewReader(strings.NewReader(succeed(t, "predict", c.model, path))).ReadAll()
	if err != nil || len(labels) != len(rows) {
		t.Fatalf("%s: %d labels for %d examples; %v", c.name, len(labels)-1, len(rows)-1, err)
	}
	for i, row := range rows[1:] {
		if cli.SafeCell(labels[i]) == row[1] {
			agreed++
		}
	}
	return agreed, len(rows) - 1
}

func runProgram(t *testing.T, input []byte, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Stdin = bytes.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestTheGoExportPredictsAsTheModelDoes(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("needs the go command, and no -short")
	}
	cases := exportCases(t)
	var imports, table string
	for _, c := range cases {
		if err := os.MkdirAll("port/"+c.name, 0o777); err != nil {
			t.Fatal(err)
		}
		succeed(t, "export", c.model, c.data, "-o", "port/"+c.name+"/"+c.name+".go")
		imports += fmt.Sprintf("import \"port/%s\"\n", c.name)
		table += fmt.Sprintf("case %q: run(%[1]s.Features, %[1]s.Labels[:], %[1]s.Predict)\n", c.name)
	}
	putFile(t, "port/go.mod", "module port\n")
	putFile(t, "port/main.go", `package main
		import ("encoding/binary"; "os"; "testing")
		`+imports+`
		func main() { switch os.Args[1] {`+table+`} }
		func run(features int, labels []string, predict func([]float32) int) {
			x := make([]float32, features)
			for binary.Read(os.Stdin, binary.NativeEndian, x) == nil { os.Stdout.WriteString(labels[predict(x)] + "\x00") }
			if testing.AllocsPerRun(1, func() { predict(x) }) != 0 { panic("Predict allocates") }
		}`)
	program := "./predict"
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	runProgram(t, nil, "go", "build", "-C", "port", "-buildvcs=false", "-o", "."+program, ".")
	for _, c := range cases {
		if agreed, examples := c.agreement(t, c.test, program, c.name); agreed != examples {
			t.Errorf("%s agrees on %d of %d", c.name, agreed, examples)
		}
	}
}

func TestExportSaysWhatItIsTriedOnOrWhatItLacks(t *testing.T) {
	inScratch(t, "mine.h", "int mine;\n")
	succeed(t, "train", "testdata/flowers.csv", "-hidden", "3", "-lambda", "1", "-iters", "30")
	replay(t, `$ backprop export model.mat -o f.h
there is no DATA, so the export is tried on examples made up around the features' means; name DATA to try it on real ones
wrote   f.h
flash   … bytes besides the code
RAM     40 bytes with the input
agrees  with the model on 200 of 200 made-up examples (100.00%)
$ backprop export testdata/format1.mat testdata/new_flowers.csv -o f.h
wrote   f.h
flash   … bytes besides the code
RAM     40 bytes with the input
agrees  with the model on 6 of 6 examples (100.00%)
$ backprop export testdata/format1.mat -o g.h
backprop: this model does not hold its features' means; name the training data after the model
exit 1
$ backprop export model.mat -o g.h -int8
backprop: -int8 takes each feature's range from examples; name the training data after the model
exit 1
$ backprop export model.mat testdata/flowers.csv -o g.go -int8
backprop: -int8 is for C; …
exit 2
$ backprop export model.mat
backprop: -o needs a file to write: …
exit 2
$ backprop export model.mat -drop 1 -o g.h
backprop: … choose within DATA; …
exit 2
$ backprop export model.mat -o mine.h
backprop: mine.h exists and is not an export; …
exit 1
`)
	if _, err := os.Stat("g.h"); err == nil || contents(t, "mine.h") != "int mine;\n" {
		t.Error("a refused export wrote a file")
	}
}

// Near 10⁹, float32 counts in steps of 64, so all these examples look alike.
func TestExportRefusesWhatDisagreesWithTheModel(t *testing.T) {
	inScratch(t, "times.csv", "1000000000.5\n1000000001.5\n999999999.5\n999999998.5\n")
	m := layer(t, []string{"early", "late"}, []float64{-1e9, 1})
	m.Scale = model.Scale{Mean: []float64{1e9}, Offset: []float64{1e9}, Unit: []float64{1}}
	saveModel(t, m)
	for args, want := range map[string]string{
		"times.csv":       `only 2 of 4 examples \(50.00%\), and needs 97%; .*subtract a constant`,
		"times.csv -int8": `only 2 of 4 examples .*leave out -int8`,
		"":                `only \d+ of 200 made-up examples`,
	} {
		_, stderr, status := backprop(t, strings.Fields("export m.mat -o m.h "+args)...)
		if _, err := os.Stat("m.h"); err == nil || status != 1 || !regexp.MustCompile(want).MatchString(stderr) {
			t.Errorf("%q: status %d, %s", args, status, stderr)
		}
	}
}

func TestOnlyAModelOfDigitsFallsBackOnTheBuiltInOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks all the digits")
	}
	inScratch(t)

	// The built-in network as bare weights, for pixels that run row by row.
	thetas := dataset.DigitsModel().Network().Theta()
	for i := range thetas[0].Rows() {
		pixels := thetas[0].Row(i)[1:]
		copy(pixels, matrix.FromSlice(digits.Side, digits.Side, pixels).T().Flat())
	}
	net, _ := network.FromThetas(thetas...)
	saveModel(t, model.New(net))
	report := succeed(t, "export", "m.mat", "-int8", "-o", "m.h")
	if !regexp.MustCompile(`on (499\d|5000) of 5000 built-in digits`).MatchString(report) || !strings.Contains(contents(t, "m.h"), "row by row") {
		t.Error(report)
	}

	saveModel(t, layer(t, []string{"0", "1"}, make([]float64, 401)))
	if _, stderr, status := backprop(t, "export", "m.mat", "-int8", "-o", "m.h"); status != 1 || !strings.Contains(stderr, "name the training data") {
		t.Errorf("a table of 400 columns: status %d, %s", status, stderr)
	}
}

func TestThePortingPageIsTrue(t *testing.T) {
	transcript := shown(t, "../../docs/porting.md")
	inScratch(t)
	succeed(t, "train", "testdata/flowers.csv", "-hidden", "5", "-o", "flowers.mat")
	replay(t, transcript)
}
