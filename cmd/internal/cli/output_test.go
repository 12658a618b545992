package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		io.WriteString(w, text)
		return failure
	}
}

func TestAFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "f")
	steps := []struct {
		text    string
		failure error
		want    string
	}{
		{"first", nil, "first"},
		{strings.Repeat("half", 9999), errors.New("disk full"), "first"},
		{"second", nil, "second"},
	}
	for _, step := range steps {
		if err := errors.Join(CheckOutput(path), WriteFile(path, writing(step.text, step.failure))); !errors.Is(err, step.failure) {
			t.Errorf("got error %v, want %v", err, step.failure)
		}
		got, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(folder); string(got) != step.want || len(entries) != 1 {
			t.Errorf("the file holds %.20q among %d files, want %q alone", got, len(entries), step.want)
		}
	}
}

func TestCheckNamesTheCause(t *testing.T) {
	folder := t.TempDir() + "/"
	if err := errors.Join(os.WriteFile(folder+"in", nil, 0o666), os.WriteFile(folder+"locked", nil, 0o444)); err != nil {
		t.Fatal(err)
	}
	cases := map[string]string{
		folder + "./in":   "also an input",
		folder + "./new":  "also an input",
		folder + "no/f":   "does not exist",
		folder + "locked": "read-only",
		folder:            "folder",
		"":                "empty",
	}
	if os.Symlink(folder+"in", folder+"link") == nil {
		cases[folder+"link"] = "also an input"
	}
	for path, want := range cases {
		if err := CheckOutput(path, folder+"in", folder+"new"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got error %v, want %q", path, err, want)
		}
	}
}
