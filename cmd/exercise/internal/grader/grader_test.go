package grader

import (
	"image/png"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/tour"
)

func run(t *testing.T, command cli.Command) (output string, status int) {
	var out strings.Builder
	status = cli.Run(cli.Env{Context: t.Context(), Stdout: &out, Stderr: &out}, "exercise", command, nil)
	return out.String(), status
}

// notOK returns the parts that did not pass, each with its status.
func notOK(output string) string {
	var lines []string
	for _, m := range regexp.MustCompile(`(?m)^\d\. (\w+) +(.*)`).FindAllStringSubmatch(output, -1) {
		if m[2] != "ok" {
			lines = append(lines, m[1]+" "+m[2])
		}
	}
	return strings.Join(lines, ", ")
}

func TestARightSolutionPassesEveryPart(t *testing.T) {
	var out strings.Builder
	if !solution(func(*Solution) {}).grade(cli.Env{Stdout: &out}) || strings.Count(out.String(), " ok\n") != 8 {
		t.Error(&out)
	}
}

func TestAMistakeIsExplainedAndSpoilsOnlyItsOwnPart(t *testing.T) {
	for _, c := range planted {
		output, status := run(t, solution(c.change).Run)
		if status != 1 || notOK(output) != c.part+" wrong" || !strings.Contains(output, c.says) || strings.Contains(output, "goroutine") {
			t.Errorf("want %s wrong, and %q; got status %d\n%s", c.part, c.says, status, output)
		}
	}
}

func TestThePageShowsWhatTheFirstMistakePrints(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/exercise.md")
	if output, _ := run(t, solution(planted[0].change).Run); err != nil || !strings.Contains(string(page), "$ go run ./cmd/exercise\n"+output+"exit status 1\n") {
		t.Errorf("%v; the page should show\n%s", err, output)
	}
}

func TestAnUnwrittenPartSaysSo(t *testing.T) {
	output, status := run(t, solution(func(s *Solution) { s.Sigmoid = unwritten }).Run)
	const want = "sigmoid not written, forward needs another part, sigmoidGradient needs another part, deltas needs another part"
	if status != 1 || notOK(output) != want || !regexp.MustCompile(`sigmoid is not written yet.*\n  solution_test.go:\d+:  func unwritten`).MatchString(output) {
		t.Errorf("status %d\n%s", status, output)
	}
}

func TestAnEndlessLoopIsReportedWithItsLine(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the limit on time")
	}
	for _, grows := range []bool{false, true} {
		var stop atomic.Bool
		output, status := run(t, solution(endless(&stop, grows)).Run)
		stop.Store(true)
		if status != 1 || !strings.HasPrefix(notOK(output), "cost wrong, penalty not tried") || !regexp.MustCompile(`cost does not finish.*\n  solution_test.go:`).MatchString(output) {
			t.Errorf("status %d\n%s", status, output)
		}
	}
}

// finale runs the last stage, with few iterations, in the current folder.
func finale(t *testing.T, s Solution, iterations int) (output string, status int) {
	if testing.Short() {
		t.Skip("unpacks all the digits")
	}
	return run(t, func(env cli.Env, _ []string) error { return s.finale(env, "out/exercise.png", iterations) })
}

// The costs are NumPy's.
func TestTheFinaleLearnsTheDigitsAndDrawsThem(t *testing.T) {
	t.Chdir(t.TempDir())
	output, status := finale(t, solution(func(*Solution) {}), 3)
	m := regexp.MustCompile(`(?s)λ = 0 +0.114416 .*λ = 1 +0.300605 .*iteration 3: .*test digits +(.*)%`).FindStringSubmatch(output)
	if status != 0 || m == nil {
		t.Fatalf("status %d\n%s", status, output)
	}
	if accuracy, _ := strconv.ParseFloat(m[1], 64); !(accuracy > 80) {
		t.Errorf("accuracy %s%%", m[1])
	}
	f, err := os.Open("out/exercise.png")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if picture, err := png.DecodeConfig(f); err != nil || picture.Width != picture.Height || picture.Width < 5*20 {
		t.Errorf("%+v, %v", picture, err)
	}
}

func TestTheFinaleGivesTheCourseCosts(t *testing.T) {
	weights, err := os.ReadFile("../../../../../shared/course/" + tour.CourseWeights)
	if err != nil {
		t.Skip(err)
	}
	t.Chdir(t.TempDir())
	if err := os.WriteFile(tour.CourseWeights, weights, 0o666); err != nil {
		t.Fatal(err)
	}
	if output, status := finale(t, solution(func(*Solution) {}), 0); status != 0 || !regexp.MustCompile(`λ = 0 +0.287629 .*\n.*λ = 1 +0.383770 `).MatchString(output) {
		t.Errorf("status %d\n%s", status, output)
	}
}

func TestTheFinaleRunsTheLearnersCode(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, change := range map[string]func(*Solution){
		"a list used twice": reusing,
		"no gradient":       func(s *Solution) { s.Gradient = func(theta, _, _ rows, _ float64) rows { return theta } },
	} {
		if output, status := finale(t, solution(change), 1); status != 1 || !strings.Contains(output, "Your code gives a wrong result here") {
			t.Errorf("%s: status %d\n%s", name, status, output)
		}
	}
}
