// Package cli holds what all commands share: flags, one-line errors, exit
// statuses, progress, safe text, and output files that lose no one's work.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
)

// Env is what a command runs in: a context and two streams. Tests make their own.
type Env struct {
	Context  context.Context
	Stdout   io.Writer // results
	Stderr   io.Writer // progress, remarks and errors
	Terminal bool      // Stderr is a terminal
}

// Command is the body of a program or a subcommand.
type Command func(env Env, args []string) error

// ErrReported makes the exit status 1 for a failure that the command's
// output has already explained.
var ErrReported = errors.New("failed")

// Usage is an error in the use of a command, which makes the exit status 2.
type Usage string

func (u Usage) Error() string { return string(u) }

// Main runs a program and exits.
func Main(name string, command Command) {
	if hasSignals {
		handleSignals()
	}
	info, err := os.Stderr.Stat()
	terminal := err == nil && info.Mode()&os.ModeCharDevice != 0
	os.Exit(Run(Env{context.Background(), os.Stdout, os.Stderr, terminal}, name, command, os.Args[1:]))
}

// Run runs a program, and returns the exit status: 0 for success, 1 for a
// failure, 2 for wrong usage. It prints an error as one line, and the parts of
// an errors.Join as a line each.
func Run(env Env, name string, command Command, args []string) int {
	stdout := &watchedWriter{w: env.Stdout}
	env.Stdout = stdout
	err := command(env, args)
	if err == nil {
		err = stdout.err
	}
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if !errors.Is(err, ErrReported) {
		failures := []error{err}
		if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") {
			failures = joined.Unwrap()
		}
		for _, failure := range failures {
			env.Remark(name + ": " + failure.Error())
		}
	}
	if errors.As(err, new(Usage)) {
		return 2
	}
	return 1
}

// watchedWriter remembers a failed write, so that a full disk makes a command
// fail even though the command does not check each print. A closed pipe is no
// failure: the reader wants no more, and the command goes on to save its files.
type watchedWriter struct {
	w   io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		return len(p), nil
	} else if err != nil {
		w.err = err
	}
	return n, err
}

// Remark prints one line on standard error, made Safe so that it may quote users' text.
func (env Env) Remark(line string) { fmt.Fprintln(env.Stderr, Safe(line)) }
