package main

import (
	"fmt"
	"io"
	"math"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/trace"
)

func runTrace(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop trace", "[MODEL [DATA | PICTURE]]", `Print every value that backpropagation computes, under its equation's number:
for a small built-in network, or for MODEL on DATA or on the built-in digits.
See docs/verify.md. For a PICTURE of a digit, print its pixels, the hidden
activations and the outputs.`)
	net, x, y, lambda := trace.Example()
	options := dataset.Options{Remark: env.Remark}
	options.AddFlags(flags.FlagSet)
	flags.Func("lambda", "weight `λ` of the penalty (default 1.5, or the MODEL's own, or else examples / 5000)", nonNegative(&lambda))
	out := flags.String("o", "", "also save the values in this `file`, .mat or .json")
	files, err := flags.Operands(env, args, 0, 2)
	if err != nil {
		return err
	}
	if len(files) < 2 && options.Given() {
		return cli.Usage(dataset.FlagNames + " choose within DATA; give MODEL and DATA")
	}
	var output *cli.Output
	if flags.Given("o") {
		if output, err = cli.NewOutput(*out, trace.FileKind(*out), files...); err != nil {
			return err
		}
	}

	if len(files) > 0 {
		m, err := dataset.LoadModel(files[0])
		if err != nil {
			return err
		}
		if len(files) == 2 {
			pictures := newPictureReader(env, m)
			switch pixels, err := pictures.read(files[1]); {
			case err != nil:
				return err
			case pixels != nil && flags.NFlag() > 0:
				return cli.Usage("the flags of trace are for DATA; give a PICTURE without them")
			case pixels != nil:
				return tracePicture(env.Stdout, pictures, pixels)
			}
		}
		options.Model = m
		data, err := dataset.LoadOrDigits(files[1:], options)
		if err != nil {
			return err
		}
		for i := range data.X.Rows() {
			if err := m.Fill(data.X.Row(i)); err != nil {
				return fmt.Errorf("example %d: %w", i+1, err)
			}
		}
		net = m.Network()
		x, y = data.X, net.Targets(data.Classes)
		if !flags.Given("lambda") {
			if lambda = m.Lambda; math.IsNaN(lambda) {
				lambda = float64(x.Rows()) / 5000 // the course's λ = 1 on its digits
			}
		}
	}
	t, err := trace.Run(net, x, y, lambda)
	if err != nil {
		return err
	}
	if output != nil {
		if err := output.Write(func(w io.Writer) error { return t.Write(w, *out) }); err != nil {
			return err
		}
	}
	t.Print(env.Stdout)
	return nil
}
