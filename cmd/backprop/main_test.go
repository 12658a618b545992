package main

import (
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// backprop runs the program in-process.
func backprop(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = cli.Run(cli.Env{Context: t.Context(), Stdout: &out, Stderr: &errs}, "backprop", dispatch, args)
	return out.String(), errs.String(), status
}

func TestEveryCommandHasHelp(t *testing.T) {
	list, _, _ := backprop(t, "-h")
	for _, command := range commands {
		if !strings.Contains(list, "\n  "+command.name+" ") {
			t.Errorf("backprop -h does not list %s", command.name)
		}
		help, _, status := backprop(t, command.name, "-h")
		if status != 0 || !strings.HasPrefix(help, "usage: backprop "+command.name) {
			t.Errorf("%s -h: status %d, output %q", command.name, status, help)
		}
	}
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	cases := [][]string{{}, {"fly"}, {"help", "fly"}}
	for _, command := range commands {
		cases = append(cases, []string{command.name, "-no-such-flag"})
	}
	for _, args := range cases {
		if stdout, stderr, status := backprop(t, args...); status != 2 || stdout != "" || stderr == "" {
			t.Errorf("%q: status %d, stdout %q, stderr %q", args, status, stdout, stderr)
		}
	}
}
