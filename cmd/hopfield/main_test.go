package main

import (
	"bytes"
	"image/png"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// hopfield runs the program in-process.
func hopfield(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = cli.Run(cli.Env{Context: t.Context(), Stdout: &out, Stderr: &errs}, "hopfield", run, args)
	return out.String(), errs.String(), status
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// besideSeven moves the test to a folder that holds only seven.png.
func besideSeven(t *testing.T) {
	seven := contents(t, "../../testdata/seven.png")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("seven.png", seven, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestFiveDigitsComeBackAsTheDocsShow(t *testing.T) {
	page := string(contents(t, "../../docs/hopfield.md"))
	t.Chdir(t.TempDir())
	stdout, stderr, status := hopfield(t)
	if status != 0 || stderr != "" || !strings.Contains(stdout, "Recalled 5 of 5") || !strings.Contains(page, stdout) {
		t.Fatalf("status %d, stderr %q, stdout:\n%s", status, stderr, stdout)
	}
	img, err := png.Decode(bytes.NewReader(contents(t, "out/hopfield.png")))
	if err != nil {
		t.Fatal(err)
	}
	zoom := img.Bounds().Dx() / 64 // three tiles and four lines
	corrupted, recalled := 0, 0
	for y := range 106 {
		for x := range 21 {
			stored := img.At(x*zoom, y*zoom)
			if img.At((x+21)*zoom, y*zoom) != stored {
				corrupted++
			}
			if img.At((x+42)*zoom, y*zoom) != stored {
				recalled++
			}
		}
	}
	if corrupted != 5*40 || recalled != 0 {
		t.Errorf("the second column differs from the first in %d pixels, the third in %d", corrupted, recalled)
	}
}

func TestAFailedRecallIsReportedAsFailed(t *testing.T) {
	t.Chdir(t.TempDir())
	stdout, stderr, status := hopfield(t, "-noise", "1")
	if status != 1 || strings.Count(stdout, "FAILED") != 5 || !strings.Contains(stderr, "5 of 5 recalls failed") {
		t.Errorf("status %d, stderr %q, stdout:\n%s", status, stderr, stdout)
	}
}

func TestSettlingOnAnotherPatternIsRemarkedOn(t *testing.T) {
	page := string(contents(t, "../../docs/hopfield.md"))
	t.Chdir(t.TempDir())
	stdout, _, _ := hopfield(t, "-noise", "0.45")
	// A state that is digit 3 has digit 3's energy, which the page's first transcript gives.
	line := regexp.MustCompile(`digit 1: FAILED, .* settled on digit 3; .* → -100.7\n`).FindString(stdout)
	if line == "" || !strings.Contains(page, line) {
		t.Errorf("got:\n%s", stdout)
	}
	// No stored pattern has the energy at which this recall ends.
	if stdout, _, _ := hopfield(t, "-noise", "1"); !strings.Contains(stdout, "pixels wrong; energy 63.3 → -98.6\n") {
		t.Errorf("a state that was never stored should get no remark:\n%s", stdout)
	}
}

func TestTheSeedDecidesTheNoiseOnAUsersPicture(t *testing.T) {
	besideSeven(t)
	draw := func(seed string) []byte {
		stdout, stderr, status := hopfield(t, "seven.png", "-seed", seed, "-o", "a.pgm")
		if status != 0 || !strings.Contains(stdout, "seven.png: recalled") {
			t.Fatalf("status %d, stdout %q, stderr %q", status, stdout, stderr)
		}
		return contents(t, "a.pgm")
	}
	if a := draw("7"); !bytes.HasPrefix(a, []byte("P5")) || !bytes.Equal(a, draw("7")) || bytes.Equal(a, draw("8")) {
		t.Error("want one PGM for seed 7 both times, and another for seed 8")
	}
}

func TestBadFlagsAndFilesAreNamed(t *testing.T) {
	besideSeven(t)
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"-noise 10", "from 0 to 1", 2},
		{"-noise NaN", "from 0 to 1", 2},
		{"-seed -1", "-seed", 2},
		{"-o a.gif", ".png or .pgm", 2},
		{"-o nowhere/a.png", "does not exist", 1},
		{"seven.png -o ./seven.png", "also an input", 1},
		{"eight.png", "eight.png", 1},
	} {
		stdout, stderr, status := hopfield(t, strings.Fields(c.args)...)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: status %d, stdout %q, stderr %q", c.args, status, stdout, stderr)
		}
	}
}
