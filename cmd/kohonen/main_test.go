package main

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// kohonen runs the program in-process.
func kohonen(t *testing.T, args string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = cli.Run(cli.Env{Context: t.Context(), Stdout: &out, Stderr: &errs}, "kohonen", run, strings.Fields(args))
	return out.String(), errs.String(), status
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func succeed(t *testing.T, args string) (stdout string) {
	t.Helper()
	stdout, stderr, status := kohonen(t, args)
	if status != 0 {
		t.Fatalf("%s: status %d, stderr %q", args, status, stderr)
	}
	return stdout
}

func write(t *testing.T, path, text string) { check(t, os.WriteFile(path, []byte(text), 0o666)) }

func read(t *testing.T, path string) *strings.Reader {
	data, err := os.ReadFile(path)
	check(t, err)
	return strings.NewReader(string(data))
}

// figure returns the number that follows name in a report.
func figure(t *testing.T, report, name string) (v float64) {
	t.Helper()
	_, rest, _ := strings.Cut(report, name)
	_, err := fmt.Sscan(rest, &v)
	check(t, err)
	return v
}

func TestTheDigitsMapReaches78PercentWithFewTears(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on all the digits")
	}
	t.Chdir(t.TempDir())
	stdout, stderr, status := kohonen(t, "")
	if status != 0 || !strings.Contains(stderr, "round 200 of 200") || !strings.Contains(stdout, "10000 test digits") ||
		!(figure(t, stdout, "accuracy") >= 78 && figure(t, stdout, "topographic error") < 0.1) {
		t.Errorf("status %d, stderr %q, stdout:\n%s", status, stderr, stdout)
	}
	if config, err := png.DecodeConfig(read(t, "out/kohonen.png")); err != nil || config.Width != 2*211 || config.Height != 2*211 {
		t.Errorf("picture %+v, %v", config, err)
	}
}

// twoGroups returns a CSV file whose rows alternate between two groups. They
// differ in a small feature, beside a meaningless one a million times larger.
func twoGroups(ends [2]string) string {
	text, noise := "", uniform(60, 2, 1)
	for i := range 60 {
		text += fmt.Sprintf("%.3f,%.6f%s\n", 1e3*noise.At(i, 0), 1e-3*(float64(i%2)+noise.At(i, 1)/10), ends[i%2])
	}
	return text
}

func TestStandardisingLetsASmallFeatureCount(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.csv", twoGroups([2]string{",a", ",b"}))
	scaled := figure(t, succeed(t, "a.csv -rows 3 -cols 3"), "accuracy")
	raw := figure(t, succeed(t, "a.csv -rows 3 -cols 3 -raw"), "accuracy")
	if !(scaled == 100 && raw < 80) {
		t.Errorf("accuracy %v%% standardised, %v%% raw", scaled, raw)
	}
}

func TestLabelsDoNotShapeTheMapAndStayText(t *testing.T) {
	t.Chdir(t.TempDir())
	units := func(ends [2]string) (string, [][]string) {
		write(t, "a.csv", twoGroups(ends))
		stdout := succeed(t, "a.csv -rows 2 -cols 3 -units u.csv")
		records, err := csv.NewReader(read(t, "u.csv")).ReadAll()
		check(t, err)
		return stdout, records
	}
	plainReport, plain := units([2]string{})
	report, labelled := units([2]string{",=1+1", ",\x1b[31m"})
	if strings.Contains(plainReport, "accuracy") || !strings.Contains(report, `\x1b[31m`) || strings.Contains(report, "\x1b") {
		t.Errorf("without labels:\n%s\nwith labels:\n%q", plainReport, report)
	}
	if len(plain) != 61 || strings.Join(labelled[0], ",") != "example,unit,row,column,label" {
		t.Fatalf("%d rows, header %q", len(plain), labelled[0])
	}
	for i := 1; i <= 60; i++ {
		unit, err := strconv.Atoi(plain[i][1])
		check(t, err)
		want := []string{fmt.Sprint(i), fmt.Sprint(unit), fmt.Sprint((unit + 2) / 3), fmt.Sprint((unit+2)%3 + 1), []string{`\x1b[31m`, "'=1+1"}[i%2]}
		if !slices.Equal(labelled[i], want) || !slices.Equal(plain[i], want[:4]) {
			t.Errorf("rows %q and %q, want %q", plain[i], labelled[i], want)
		}
	}
}

func TestAMATFileFarFromTheOriginMapsAsWell(t *testing.T) {
	t.Chdir(t.TempDir())
	x := uniform(200, 2, 1)
	for i := range x.Flat() {
		x.Flat()[i] += 1e9
	}
	var file strings.Builder
	check(t, mat5.Write(&file, mat5.File{{Name: "X", Array: mat5.NewMatrix(x)}}, false))
	write(t, "a.mat", file.String())
	// A point lies 0.38 of a side from the centre of its square, on average.
	if q := figure(t, succeed(t, "a.mat -raw -rows 5 -cols 5"), "quantisation error"); !(q < 1.25*0.38/5) {
		t.Errorf("quantisation error %v", q)
	}
}

func TestPrototypesAreInTheUsersUnits(t *testing.T) {
	got := prototypes(som{1, 3, column(1, 2, 3)}, model.Scale{Offset: []float64{10}, Unit: []float64{2}})
	if want := []float64{12, 14, 16}; !slices.Equal(got.Flat(), want) {
		t.Errorf("got %v, want %v", got.Flat(), want)
	}
}

func TestATableGetsANamedTileForEachFeature(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.csv", "<b>,高\n"+strings.Repeat("10.5,-3.5\n20.5,-4.5\n", 5))
	succeed(t, "a.csv -rows 1 -cols 9 -o a.svg")
	var svg struct {
		Texts []string `xml:"text"`
	}
	check(t, xml.NewDecoder(read(t, "a.svg")).Decode(&svg))
	if want := []string{"<b>", "10.5 to 20.5", "高", "-4.5 to -3.5"}; len(svg.Texts) != 6 || !slices.Equal(svg.Texts[2:], want) {
		t.Errorf("texts %q, want a heading and %q", svg.Texts, want)
	}

	// In a PNG, another name makes another picture.
	succeed(t, "a.csv -o a.png")
	write(t, "a.csv", "<d>,高\n"+strings.Repeat("10.5,-3.5\n20.5,-4.5\n", 5))
	succeed(t, "a.csv -o b.png")
	a, errA := png.Decode(read(t, "a.png"))
	b, errB := png.Decode(read(t, "b.png"))
	if check(t, errors.Join(errA, errB)); reflect.DeepEqual(a, b) {
		t.Error("the PNG does not show the names")
	}
}

func TestTransposeTurnsPixelsThatRunRowByRow(t *testing.T) {
	t.Chdir(t.TempDir())
	blank := strings.Repeat("0,", 63) + "0\n"
	write(t, "columns.csv", strings.Repeat(blank+"0,1"+strings.Repeat(",0", 62)+"\n", 5))
	write(t, "rows.csv", strings.Repeat(blank+"0,0,0,0,0,0,0,0,1"+strings.Repeat(",0", 55)+"\n", 5))
	const flags = " -y none -header no -rows 1 -cols 2 -o "
	_, remarks, _ := kohonen(t, "columns.csv"+flags+"a.pgm")
	succeed(t, "rows.csv -transpose"+flags+"b.pgm")
	if !reflect.DeepEqual(read(t, "a.pgm"), read(t, "b.pgm")) || !strings.Contains(remarks, "add -transpose") {
		t.Errorf("the pictures differ, or the flag is not offered: %q", remarks)
	}
}

func TestALastColumnOfManyWholeNumbersIsAFeature(t *testing.T) {
	t.Chdir(t.TempDir())
	text, colours := "r,g,b\n", uniform(600, 3, 1)
	for i := range colours.Rows() {
		text += fmt.Sprintf("%.0f,%.0f,%.0f\n", 255*colours.At(i, 0), 255*colours.At(i, 1), 255*colours.At(i, 2))
	}
	write(t, "rgb.csv", text)
	if report := succeed(t, "rgb.csv -rows 2 -cols 2"); figure(t, report, "features") != 3 || strings.Contains(report, "accuracy") {
		t.Errorf("want three features and no labels:\n%s", report)
	}
}

// One feature is a meaningless income, and each of the others tells the groups apart.
func TestASquareNumberOfMeasurementsIsNotTakenForPixels(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, features := range []int{63, 64} {
		var text strings.Builder
		text.WriteString("income")
		for j := 1; j < features; j++ {
			fmt.Fprint(&text, ",q", j)
		}
		text.WriteString(",group\n")
		noise := uniform(60, features, 1)
		for i := range noise.Rows() {
			fmt.Fprintf(&text, "%.2f", 1e5*noise.At(i, 0))
			for _, v := range noise.Row(i)[1:] {
				fmt.Fprintf(&text, ",%.2f", float64(i%2)+2*v)
			}
			fmt.Fprintf(&text, ",%c\n", 'a'+i%2)
		}
		write(t, "a.csv", text.String())
		if report := succeed(t, "a.csv -rows 2 -cols 2"); figure(t, report, "accuracy") != 100 || !strings.Contains(report, "each feature across the map") {
			t.Errorf("%d features:\n%s", features, report)
		}
	}
}

func TestBadFlagsAndFilesAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "same.csv", "0.5,1.5\n0.5,1.5\n")
	write(t, "annotated.csv", "example,unit,row,column,my notes\n1,1,1,1,odd\n")
	write(t, "notes.png", "not a picture")
	write(t, "png.pgm", "\x89PNG\r\n\x1a\n")
	write(t, "huge.csv", "1e300,0.5\n-1e300,1.5\n")
	write(t, "wide.csv", strings.Repeat("0.5,", 7000)+"0.5\n")
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"-rows 1 -cols 1", "from 2 to 2500", 2},
		{"-rows -2 -cols -2", "from 2 to 2500", 2},
		{"-rows 51 -cols 50", "from 2 to 2500", 2},
		{"-rows 65536 -cols 65537", "from 2 to 2500", 2},
		{"-o a.png -units ./a.png", "another output", 1},
		{"same.csv huge.csv", "unexpected", 2},
		{"same.csv -units same.csv", "also an input", 1},
		{"-units same.csv", "is not a table that -units wrote", 1},
		{"-units annotated.csv", "is not a table that -units wrote", 1},
		{"-o notes.png", "is not a PNG picture", 1},
		{"-o png.pgm", "is not a PGM picture", 1},
		{"missing.csv", "missing.csv", 1},
		{"same.csv", "all the same", 1},
		{"huge.csv -raw", "far apart", 1},
		{"wide.csv -rows 50 -cols 50", "limit of 16777216 weights", 1},
	} {
		if stdout, stderr, status := kohonen(t, c.args); status != c.status || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: status %d, stdout %q, stderr %q", c.args, status, stdout, stderr)
		}
	}
}
