package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
)

func TestFlagsStandAnywhereAndErrorsSetTheStatus(t *testing.T) {
	command := func(env Env, args []string) error {
		flags := NewFlags("demo", "A [B]", "About it.")
		n := flags.Int("n", 7, "a number")
		files, err := flags.Operands(env, args, 1, 2)
		if err != nil {
			return err
		}
		if files[0] == "bad" {
			return errors.New("bad\x1b[2J\nfile")
		}
		fmt.Fprint(env.Stdout, files, *n, flags.Given("n"))
		return nil
	}
	cases := []struct {
		args, output string
		status       int
	}{
		{"a", "[a] 7 false", 0},
		{"-n 1 a b", "[a b] 1 true", 0},
		{"a -n=2 b", "[a b] 2 true", 0},
		{"a b --n 7", "[a b] 7 true", 0},
		{"-- -n -h", "[-n -h] 7 false", 0},
		{"a -h", "usage: demo A [B] [flags]\n\nAbout it.\n\n  -n int\n    \ta number (default 7)\n", 0},
		{"bad", `demo: bad\x1b[2J\nfile` + "\n", 1},
		{"", "demo: a file name is missing; usage: demo A [B] [flags]\n", 2},
		{"a b c", "demo: unexpected argument \"c\"; usage: demo A [B] [flags]\n", 2},
		{"a -x", "demo: flag provided but not defined: -x; see demo -h\n", 2},
	}
	for _, c := range cases {
		var output strings.Builder
		if status := Run(Env{Stdout: &output, Stderr: &output}, "demo", command, strings.Fields(c.args)); status != c.status || output.String() != c.output {
			t.Errorf("%q: status %d, output %q; want %d, %q", c.args, status, &output, c.status, c.output)
		}
	}
}

func TestResultsThatCannotBeWrittenFailTheCommand(t *testing.T) {
	reader, closed := io.Pipe()
	reader.Close()
	hello := func(env Env, _ []string) error { fmt.Fprint(env.Stdout, "hello"); return nil }
	if status := Run(Env{Stdout: closed, Stderr: io.Discard}, "demo", hello, nil); status != 1 {
		t.Errorf("status %d, want 1", status)
	}
}

func TestProgress(t *testing.T) {
	cases := []struct {
		terminal     bool
		total, steps int
		want         string
	}{
		{false, 500, 500, "0\n100\n200\n300\n400\n500\n"},
		{false, 2, 2, "0\n1\n2\n"},
		{false, math.MaxInt, 500, "0\n"},
		{true, 500, 0, "\r0\r \r"},
	}
	for _, c := range cases {
		var output strings.Builder
		progress := Env{Stderr: &output, Terminal: c.terminal}.Progress(c.total)
		for done := range c.steps + 1 {
			progress.Update(done, func() string { return fmt.Sprint(done) })
		}
		if progress.Done(); output.String() != c.want {
			t.Errorf("%+v: got %q", c, &output)
		}
	}
}

func TestWholeNumbersInFlagsAreDecimal(t *testing.T) {
	command := func(env Env, args []string) error {
		flags := NewFlags("demo", "", "")
		var n int
		flags.IntVar(&n, "n", 0, "")
		seed := flags.Uint64("seed", 0, "")
		_, err := flags.Operands(env, args, 0, 1)
		fmt.Fprint(env.Stdout, n, *seed)
		return err
	}
	for args, want := range map[string]string{
		"-n 010 -seed 08":             "10 8",
		"-n=-010 file -seed +010":     "-10 10",
		"-seed 018446744073709551615": "0 18446744073709551615",
		"-seed 18446744073709551616":  "out of range",
		"-seed -1":                    "out of range",
		"-n 0x10":                     "give a whole number",
		"-n 0b1":                      "give a whole number",
		"-seed 1_000":                 "give a whole number",
		"-n 1.5":                      "give a whole number",
		"-n=":                         "give a whole number",
	} {
		var stdout, stderr strings.Builder
		status := Run(Env{Stdout: &stdout, Stderr: &stderr}, "demo", command, strings.Fields(args))
		if !(status == 0 && stdout.String() == want || status == 2 && strings.Contains(stderr.String(), want)) {
			t.Errorf("%s: status %d, %q, %q; want %q", args, status, &stdout, &stderr, want)
		}
	}
}

func TestJoinedErrorsTakeALineEach(t *testing.T) {
	var stderr strings.Builder
	command := func(Env, []string) error { return errors.Join(errors.New("one"), nil, errors.New("two")) }
	if status := Run(Env{Stderr: &stderr}, "demo", command, nil); status != 1 || stderr.String() != "demo: one\ndemo: two\n" {
		t.Errorf("status %d, %q", status, &stderr)
	}
}
