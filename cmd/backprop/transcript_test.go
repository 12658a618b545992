package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// replay runs each "$ backprop" line of a transcript, and compares what follows
// with both outputs and any exit status. … stands for any text within a line.
// A transcript may leave out the progress lines.
func replay(t *testing.T, transcript string) { t.Helper(); replayIn(t.Context(), t, transcript) }

func replayIn(ctx context.Context, t *testing.T, transcript string) {
	t.Helper()
	steps := strings.Split(transcript, "$ backprop ")[1:]
	if len(steps) == 0 {
		t.Fatal("the transcript has no commands")
	}
	for _, step := range steps {
		line, want, _ := strings.Cut(step, "\n")
		var out strings.Builder
		if status := cli.Run(cli.Env{Context: ctx, Stdout: &out, Stderr: &out}, "backprop", dispatch, strings.Fields(line)); status != 0 {
			fmt.Fprintf(&out, "exit %d\n", status)
		}
		got := strings.ReplaceAll(out.String(), "out"+string(filepath.Separator), "out/")
		if !progressLine.MatchString(want) { // on a terminal, each is wiped by the next
			got = progressLine.ReplaceAllString(got, "")
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".+")
		if !regexp.MustCompile("^"+pattern+"$").MatchString(got) || strings.Contains(got, "NaN") {
			t.Errorf("backprop %s\ngot:\n%swant:\n%s", line, got, want)
		}
	}
}

var progressLine = regexp.MustCompile(`(?m)^(choosing λ|iteration \d+ ).*\n`)

// inScratch moves the test to a folder that holds a copy of testdata, and the
// given files as names and contents in turn.
func inScratch(t *testing.T, files ...string) {
	t.Helper()
	for _, name := range []string{"flowers.csv", "new_flowers.csv", "format1.mat", "seven.png"} {
		files = append(files, "testdata/"+name, contents(t, "../../testdata/"+name))
	}
	t.Chdir(t.TempDir())
	if err := os.Mkdir("testdata", fs.ModePerm); err != nil {
		t.Fatal(err)
	}
	for k := 0; k < len(files); k += 2 {
		if err := os.WriteFile(files[k], []byte(files[k+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// succeed returns what a command that must succeed prints as its result.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := backprop(t, args...)
	if status != 0 {
		t.Fatalf("%q: status %d, stderr %s", args, status, stderr)
	}
	return stdout
}

// shown returns the transcripts on a page.
func shown(t *testing.T, page string) (transcript string) {
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(contents(t, page), -1) {
		transcript += block[1]
	}
	return transcript
}

func TestTheREADMEIsTrue(t *testing.T) {
	transcript := shown(t, "../../README.md")
	inScratch(t)
	replay(t, transcript)
}

func TestTheCommandsPageIsTrue(t *testing.T) {
	transcript := shown(t, "../../docs/commands.md")
	if testing.Short() { // the rest unpacks all the digits
		transcript, _, _ = strings.Cut(transcript, "$ backprop digits")
	}
	inScratch(t)
	replay(t, transcript)
}
