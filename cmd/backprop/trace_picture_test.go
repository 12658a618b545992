package main

import (
	"os"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/dataset"
)

func TestAPicturesTraceEndsInWhatPredictSays(t *testing.T) {
	const transcript = "../../testdata/trace_seven.txt"
	path := t.TempDir() + "/m.mat"
	saveFile(t, path, dataset.DigitsModel().Write)
	got := succeed(t, "trace", path, "../../testdata/seven.png")
	if *update {
		if err := os.WriteFile(transcript, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	_, score, _ := strings.Cut(strings.TrimSpace(succeed(t, "predict", path, "../../testdata/seven.png")), ",7,")
	if got != contents(t, transcript) || !strings.Contains(got, "   7 "+score+" █") || !strings.HasSuffix(got, "7, with a score of "+score+".\n") {
		t.Errorf("predict gives 7 a score of %q, and the trace is\n%s", score, got)
	}
}

func TestAPicturesTraceNeedsDigitsAndNoFlags(t *testing.T) {
	inScratch(t)
	saveModel(t, dataset.DigitsModel())
	replay(t, `
$ backprop trace testdata/format1.mat testdata/seven.png
backprop: testdata/seven.png: a picture needs a model of digits …
exit 1
$ backprop trace m.mat testdata/seven.png -o t.json
backprop: the flags of trace are for DATA; give a PICTURE without them
exit 2
`)
}
