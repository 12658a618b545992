package docs_test

import (
	"strings"
	"testing"

	"github.com/backprop-go/backprop/network/digits"
)

func TestTheREADMEShowsTheExampleThatRuns(t *testing.T) {
	_, rest, found := strings.Cut(read(t, "../README.md"), "```go\n")
	code, _, _ := strings.Cut(rest, "```")
	if example := strings.ReplaceAll(read(t, "../network/model/example_test.go"), "\n\t", "\n"); !found || !strings.Contains(example, code) {
		t.Errorf("model's Example does not hold this code:\n%s", code)
	}
}

func TestTheREADMEAndTheProgramNameOneSourceForTheWeights(t *testing.T) {
	if !strings.Contains(read(t, "../README.md"), digits.CourseWeightsURL) {
		t.Error("the README lacks", digits.CourseWeightsURL)
	}
}
