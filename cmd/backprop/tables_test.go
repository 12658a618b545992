package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// inCopyOf moves the test to a copy of a folder of testdata.
func inCopyOf(t *testing.T, folder string) {
	t.Helper()
	scratch := t.TempDir()
	if err := os.CopyFS(scratch, os.DirFS("../../testdata/"+folder)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(scratch)
}

func TestTablesTrainOnTheRightColumnsOrStopAndSayWhy(t *testing.T) {
	inCopyOf(t, "tables")
	for _, c := range []struct {
		args   string
		status int
		want   []string
	}{
		{"text_features.csv", 1, []string{"-y tree"}},
		{"text_features.csv -y tree", 0, []string{"40 examples, 7 features", "classes   elm, oak"}},
		{"missing_cells.csv", 0, []string{"40 examples, 2 features", `3 in column "girth"`}},
		{"label_first_pixels.csv", 1, []string{"-y 1 "}},
		{"label_first_flags.csv", 1, []string{"-y 1 "}},
		{"savetxt_header.csv", 0, []string{`labels are in column "label"`, "4 features"}},
		{"label_second_named.csv", 1, []string{"-y Sprouted"}},
		{"serial_no_header.csv", 1, []string{"-y 2 "}},
		{"serial_no_header.csv -y 2 -drop 1", 0, []string{"2 features", "classes   P, Q"}},
		{"serial_no_header.csv -x 3-4 -drop 1", 0, []string{"2 features", "classes   P, Q"}},
		{"dummies.csv", 1, []string{"-y churn", "-y 4-6"}},
		{"dummies.csv -y 4-6", 0, []string{"3 features", "classes   city_a, city_b, city_c"}},
		{"motor.csv", 0, []string{"2 features"}},
		{"ages.csv", 0, []string{"2 features"}},
		{"counter_with_gap.csv", 0, []string{"1 feature,"}},
		{"counter_with_gap.csv -x No,noise", 0, []string{"2 features"}},
		{"pandas_sampled.csv", 0, []string{"2 features"}},
		{"spaces.txt", 0, []string{"40 examples, 2 features"}},
		{"double_tabs.txt", 0, []string{"40 examples, 2 features"}},
		{"savetxt.txt", 0, []string{"60 examples, 3 features"}},
		{"save_ascii.mat", 0, []string{"60 examples, 3 features"}},
		{"r_table.txt", 0, []string{"90 examples, 2 features", `labels are in column "tree"`}},
		{"table.csv.gz", 0, []string{"40 examples, 2 features"}},
		{"tiny-images-idx3-ubyte", 0, []string{"40 examples, 36 features, divided by 255 as pixels"}},
		{"tiny-labels-idx1-ubyte", 1, []string{"name the file of pictures"}},
		{"libsvm.txt", 1, []string{"LIBSVM"}},
		{"trees.arff", 1, []string{"ARFF", "@data"}},
		{"numbered_header.csv -y tree", 0, []string{"40 examples, 2 features"}},
		{"count_line_same_width.csv", 1, []string{"-header yes"}},
		{"count_line_same_width.csv -header yes", 0, []string{"40 examples, 4 features", "classes   0, 1, 2"}},
		{"error_label.csv", 1, []string{"line 2,", "#DIV/0!"}},
		{"code_labels.csv", 0, []string{"classes   1D5, 1E5, 1F5"}},
		{"plain.csv -sep semicolon", 1, []string{"plain.csv"}},
	} {
		stdout, stderr, status := backprop(t, strings.Fields("train -iters 1 -lambda 1 -o m.mat "+c.args)...)
		for _, want := range c.want {
			if status != c.status || !strings.Contains(stdout+stderr, want) {
				t.Errorf("%s: status %d, and no %q in\n%s%s", c.args, status, want, stderr, stdout)
			}
		}
	}
}

func TestNewTablesAreMatchedToTheModel(t *testing.T) {
	inCopyOf(t, "tables")
	for _, name := range []string{"bare", "years", "plain"} {
		succeed(t, "train", name+".csv", "-lambda", "0.1", "-o", name+".mat")
	}
	// The new files hold the first four examples of the old ones.
	replay(t, `
$ backprop predict bare.mat bare_new_pandas.csv
backprop: bare_new_pandas.csv: line 1 could be a header or an example; say which with -header yes or -header no
exit 1
$ backprop predict bare.mat bare_new_pandas.csv -header yes
source,label,score
bare_new_pandas.csv:1,yes,…
bare_new_pandas.csv:2,no,…
bare_new_pandas.csv:3,yes,…
bare_new_pandas.csv:4,yes,…
$ backprop predict bare.mat bare_new_bad_row.csv
backprop: bare_new_bad_row.csv: line 1 mixes numbers with text …
exit 1
$ backprop predict years.mat years_new.csv
source,label,score
years_new.csv:1,1,…
years_new.csv:2,0,…
years_new.csv:3,1,…
years_new.csv:4,1,…
`)
	if plain, extra := succeed(t, "eval", "plain.mat", "plain.csv"), succeed(t, "eval", "plain.mat", "plain_extra.csv"); plain != extra {
		t.Errorf("an extra column changed\n%sto\n%s", plain, extra)
	}
}

func TestEveryReleasedFormatGivesTheAnswersThatItAlwaysDid(t *testing.T) {
	t.Chdir("../../testdata")
	replay(t, "$ backprop predict format1.mat new_flowers.csv\n"+contents(t, "format1_predictions.csv"))

	t.Chdir("format1")
	steps := strings.Split(contents(t, "answers.txt"), "$ backprop ")[1:]
	if models, _ := filepath.Glob("*.mat"); len(steps) < 2*(len(models)-1) {
		t.Errorf("%d answers for the files %v", len(steps), models)
	}
	for _, step := range steps {
		line, want, _ := strings.Cut(step, "\n")
		if got := succeed(t, strings.Fields(line)...); got != want {
			t.Errorf("%s:\ngot\n%swant\n%s", line, got, want)
		}
	}

	t.Chdir("../format2")
	if got, want := succeed(t, "predict", "trees.mat", "new_trees.csv"), contents(t, "predictions.csv"); got != want {
		t.Errorf("format 2:\ngot\n%swant\n%s", got, want)
	}
}

func TestTheDefaultsLearn(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a hundred networks")
	}
	inCopyOf(t, "training")
	for _, c := range []struct {
		train, test string
		least       float64
		seeds       int // one seed's accuracy on the sensor varies by a point either way
	}{{"small_flag", "small_flag", 0.99, 1}, {"spirals", "spirals_test", 0.98, 1}, {"sensor", "sensor_test", 0.95, 6}} {
		mean := 0.0
		for seed := 1; seed <= c.seeds; seed++ {
			succeed(t, "train", c.train+".csv", "-o", "m.mat", "-seed", strconv.Itoa(seed))
			mean += figuresOf(t, "eval", "m.mat", c.test+".csv").Accuracy / float64(c.seeds)
		}
		if !(mean >= c.least) {
			t.Errorf("%s: accuracy %v, want %v", c.test, mean, c.least)
		}
	}
	if f := figuresOf(t, "train", "noisy.csv", "-o", "m.mat", "-holdout", "0.25"); !(*f.TestAccuracy >= 0.75 && f.TrainAccuracy < 0.9) {
		t.Errorf("noisy: %+v, held out %v", f, *f.TestAccuracy)
	}
	if _, stderr, status := backprop(t, "train", "sensor.csv", "-o", "m.mat", "-raw"); status != 1 || !strings.Contains(stderr, "leave out -raw") {
		t.Errorf("-raw: status %d, stderr %q", status, stderr)
	}
}

func TestTheWorstClassIsReportedWhereOneIsRare(t *testing.T) {
	// The two rare examples are just like the common ones, so neither can be found.
	inScratch(t, "d.csv", strings.Repeat("0.5,a\n1.5,b\n", 10)+"0.5,c\n1.5,c\n")
	if out := succeed(t, "train", "d.csv"); !strings.Contains(out, "\nworst     class c: found 0 of its 2 training examples\n") {
		t.Errorf("got\n%s", out)
	}
	if out := succeed(t, "train", "testdata/flowers.csv", "-o", "m.mat", "-iters", "1"); strings.Contains(out, "worst") {
		t.Errorf("with classes of one size, got\n%s", out)
	}
}

func TestTooLargeARateIsNamed(t *testing.T) {
	inScratch(t)
	for rate, tooLarge := range map[string]bool{"1": false, "100": true} {
		stdout, stderr, status := backprop(t, "train", "testdata/flowers.csv", "-o", "m.mat", "-lambda", "1", "-iters", "20", "-method", "descent", "-rate", rate)
		if status != 0 || strings.Contains(stderr, "-rate "+rate+" is too large") != tooLarge || !strings.Contains(stdout, "(21 evaluations") {
			t.Errorf("-rate %s: status %d\n%s%s", rate, status, stderr, stdout)
		}
	}
}

func TestOnlyAModelAloneIsReplaced(t *testing.T) {
	saved := contents(t, "../../testdata/format1.mat")
	variables := contents(t, "../../testdata/format1/columns_data.mat")[128:] // X and y, without the header
	files := []string{"workspace.mat", saved + variables, "a.npy", "\x93NUMPY", "a.csv.gz", "\x1f\x8b", "main.go", "package main\n"}
	inScratch(t, append(files, "old.mat", saved, "empty.mat", "", "xor.csv", xorCSV)...)
	for k := 0; k < len(files); k += 2 {
		if _, _, status := backprop(t, "train", "xor.csv", "-o", files[k]); status != 1 || contents(t, files[k]) != files[k+1] {
			t.Errorf("%s: status %d", files[k], status)
		}
	}
	succeed(t, "eval", "workspace.mat", "testdata/flowers.csv") // it is a model, but not only that
	for _, name := range []string{"old.mat", "old.mat", "empty.mat"} {
		succeed(t, "train", "xor.csv", "-iters", "1", "-o", name)
	}
}

func TestTheConfusionMatrixLinesUpInAnyScript(t *testing.T) {
	var got strings.Builder
	printConfusion(&got, [][]int{{100, 0}, {7, 3}}, []string{"e\u0301", "好瓜"})
	if want := "          e\u0301  好瓜\n     e\u0301  100     0\n  好瓜    7     3\n"; got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}
