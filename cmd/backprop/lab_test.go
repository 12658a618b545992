package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestTheLabShowsWhatItSays runs the commands of docs/lab.md, and checks each "Look for".
func TestTheLabShowsWhatItSays(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	commands := regexp.MustCompile(`(?m)^backprop (.*)$`).FindAllStringSubmatch(contents(t, "../../docs/lab.md"), -1)
	inShapes(t)
	trained, traced := map[string]figures{}, ""
	for _, command := range commands {
		switch args := strings.Fields(command[1]); args[0] {
		case "train":
			trained[args[slices.Index(args, "-o")+1]] = figuresOf(t, args...)
		case "trace":
			traced = succeed(t, args...)
		default:
			succeed(t, args...)
		}
	}
	of := func(name string) figures {
		f, ok := trained[name+".mat"]
		if !ok {
			t.Fatalf("the page does not train %s.mat", name)
		}
		return f
	}
	expect := func(claim string, holds bool) {
		t.Helper()
		if !holds {
			t.Errorf("not so: %s\n%+v", claim, trained)
		}
	}
	lowest := func(heights []float64) int { return slices.Index(heights, slices.Min(heights)) }

	expect("1: a small rate crawls", of("slow").Cost > 0.69 && of("slow").Stop == "iteration limit")
	expect("1: a good rate converges", of("good").Cost < 0.3 && of("good").Stop != "rate too large")
	expect("1: a large rate overflows", of("wild").Stop == "rate too large" && of("wild").Iterations < 1000)
	expect("1: its cost only rises", slices.IsSorted(linesIn(t, "wild.svg")[0]))

	expect("2: a line fails", len(of("line").Layers) == 2 && of("line").TrainAccuracy < 0.6)
	expect("2: three units do", of("three").TrainAccuracy > 0.87 && of("three").TrainAccuracy < 0.95)

	expect("3: three units underfit", of("few").TrainAccuracy < 0.7)
	expect("3: 25 units do not", of("spirals").TrainAccuracy >= 0.99)

	overfit, curves := of("overfit"), linesIn(t, "overfit-cost.svg")
	training, heldOut := curves[0], curves[1]
	expect("4: the training cost keeps falling", training[len(training)-1] == slices.Min(training))
	expect("4: the held-out cost turns early", lowest(heldOut) < 38 && heldOut[len(heldOut)-1] > heldOut[38]) // the 38th measurement comes before iteration 100
	expect("4: the accuracies part", overfit.TrainAccuracy >= 0.99 && *overfit.TestAccuracy < 0.9)

	chosen, sweep := of("chosen"), linesIn(t, "sweep.svg") // from the largest λ down
	slices.Reverse(sweep[0])
	expect("5: λ = 10 guesses", of("stiff").TrainAccuracy < 0.6)
	expect("5: the training cost falls with λ", len(sweep[0]) == 5 && slices.IsSorted(sweep[0]))
	expect("5: the valley is at 0.1", chosen.Lambda == 0.1 && lowest(sweep[1]) == 2)
	expect("5: the choice generalises", chosen.TrainAccuracy < overfit.TrainAccuracy && *chosen.TestAccuracy > *overfit.TestAccuracy)

	var report struct{ Confusion [][]int }
	if err := json.Unmarshal([]byte(succeed(t, "eval", "out/digits_model.mat", "out/digits_test.mat", "-json")), &report); err != nil {
		t.Fatal(err)
	}
	var mistakes []int
	for i, row := range report.Confusion {
		mistakes = slices.Concat(mistakes, row[:i], row[i+1:])
	}
	slices.Sort(mistakes)
	expect("6: 4 and 9 are confused most", min(report.Confusion[3][8], report.Confusion[8][3]) > mistakes[len(mistakes)-3])
	sure := regexp.MustCompile(`>(0\.9[1-9]|1\.00), #`).FindAllString(contents(t, "mistakes.svg"), -1)
	expect("6: the 40 mistakes are sure", len(sure) == 40)

	active := 0
	for _, unit := range regexp.MustCompile(`\d (\d\.\d\d)\s`).FindAllStringSubmatch(traced, -1) {
		if a, _ := strconv.ParseFloat(unit[1], 64); a > 0.5 {
			active++
		}
	}
	expect("7: several units make a 7", active >= 3 && strings.Contains(traced, "The answer is 7,"))
}
