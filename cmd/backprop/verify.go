package main

import (
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/cmd/internal/verify"
)

func runVerify(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop verify", "FILE", `Find the first value that your own backpropagation gets wrong, and the mistake.
FILE is a .mat or .json file with the inputs X, y, lambda and Theta1, Theta2, …,
and your J and grad. It may also hold z2, a2, …, delta2, … and Theta1_grad, ….
docs/verify.md has three lines of Octave, and of Python, that save such a file.`)
	asJSON := flags.Bool("json", false, "print one JSON object")
	operands, err := flags.Operands(env, args, 1, 1)
	if err != nil {
		return err
	}
	file, err := trace.Read(operands[0])
	if err != nil {
		return err
	}
	report, err := verify.Check(file)
	if err != nil {
		return fmt.Errorf("%s: %w", operands[0], err)
	}
	if *asJSON {
		for _, note := range report.Notes {
			env.Remark("note: " + note)
		}
		err = printJSON(env.Stdout, report)
	} else {
		report.Print(env.Stdout)
	}
	if err == nil && !report.OK {
		return cli.ErrReported
	}
	return err
}
