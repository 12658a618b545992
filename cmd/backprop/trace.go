package main

import (
	"io"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/outfile"
	"github.com/backprop-go/backprop/cmd/internal/trace"
)

func runTrace(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop trace", "[MODEL DATA]", `Print every value that backpropagation computes, under its equation's number,
for a small built-in network or for MODEL on DATA. See docs/verify.md.`)
	net, x, y, exampleLambda := trace.Example()
	lambda := flags.Float64("lambda", exampleLambda, "weight λ of the penalty")
	out := flags.String("o", "", "also save the values as `file`.mat or .json")
	operands, err := flags.Operands(env, args, 0, 2)
	if err != nil {
		return err
	}
	if !(*lambda >= 0 && trace.Finite(*lambda)) {
		return cli.Usage("-lambda must be a number, 0 or more")
	}
	if flags.Given("o") {
		if err := outfile.Check(*out, operands...); err != nil {
			return err
		}
	}
	t, err := trace.Run(net, x, y, *lambda)
	if err != nil {
		return err
	}
	t.Print(env.Stdout)
	if !flags.Given("o") {
		return nil
	}
	return outfile.Write(*out, func(w io.Writer) error { return t.Write(w, *out) })
}
