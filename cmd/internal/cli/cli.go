// Package cli holds the manners that all commands share: flags before or
// after the file names, one-line errors, exit statuses and progress.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

// Env is a command's view of its surroundings. Tests make their own.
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

type usageError struct{ error }

// Usage returns an error in the use of a command, which exits with status 2.
func Usage(message string) error { return usageError{errors.New(message)} }

// Main runs a program and exits.
func Main(name string, command Command) {
	info, err := os.Stderr.Stat()
	terminal := err == nil && info.Mode()&os.ModeCharDevice != 0
	os.Exit(Run(Env{context.Background(), os.Stdout, os.Stderr, terminal}, name, command, os.Args[1:]))
}

// Run runs a program, prints its error as one line, and returns the exit
// status: 0 for success, 1 for a failure, 2 for wrong usage.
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
		env.Remark(name + ": " + err.Error())
	}
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

// watchedWriter remembers a failed write, so that results lost to a full
// disk fail the command without a check after every print.
type watchedWriter struct {
	w   io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.w.Write(p)
	if err != nil {
		w.err = err
	}
	return n, err
}

// Remark prints one line on standard error. It may quote users' text.
func (env Env) Remark(line string) { fmt.Fprintln(env.Stderr, Safe(line)) }

// Flags is a flag set that also knows its command's help.
type Flags struct {
	*flag.FlagSet
	operands, about string
}

// NewFlags returns the flags of the command name, such as "backprop eval".
// Its help shows operands, such as "MODEL [DATA]", and then about.
func NewFlags(name, operands, about string) Flags {
	set := flag.NewFlagSet(name, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	return Flags{set, operands, about}
}

// Operands parses args, in which flags may stand anywhere before "--", and
// returns the rest: at least least of them, and at most most.
// For -h it prints the help and returns flag.ErrHelp.
func (f Flags) Operands(env Env, args []string, least, most int) ([]string, error) {
	usage := strings.TrimSpace(f.Name()+" "+f.operands) + " [flags]"
	var operands []string
	for len(args) > 0 {
		err := f.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(env.Stdout, "usage: %s\n\n%s\n\n", usage, f.about)
			f.SetOutput(env.Stdout)
			f.PrintDefaults()
			return nil, err
		}
		if err != nil {
			return nil, Usage(fmt.Sprintf("%v; see %s -h", err, f.Name()))
		}
		rest := f.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			operands = append(operands, rest...)
			break
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	if len(operands) < least {
		return nil, Usage("a file name is missing; usage: " + usage)
	}
	if len(operands) > most {
		return nil, Usage(fmt.Sprintf("unexpected argument %q; usage: %s", operands[most], usage))
	}
	return operands, nil
}

// Given reports whether the user set the named flag.
func (f Flags) Given(name string) bool {
	given := false
	f.Visit(func(set *flag.Flag) { given = given || set.Name == name })
	return given
}
