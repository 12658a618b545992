package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/export"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

// leastAgreement is the percentage of examples on which an export must give the model's answer.
const leastAgreement = 97

func runExport(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop export", "MODEL [DATA] -o NAME.h|NAME.go", `Write a model as one file of C or Go, which needs no heap and no library of ours.
The export must agree with the model on 97% of DATA, which needs no labels.
Without DATA it is tried on the built-in digits if the model reads digits, and
otherwise on examples made up around the features' means.`)
	options := dataset.Options{Labels: dataset.Ignored, Remark: env.Remark}
	options.AddFlags(flags.FlagSet)
	path := flags.String("o", "", "the `file` to write: NAME.h for C and C++, or NAME.go")
	integer := flags.Bool("int8", false, "use 8-bit weights and integer arithmetic, with ranges from DATA (C only)")
	files, err := flags.Operands(env, args, 1, 2)
	if err != nil {
		return err
	}
	file, err := export.ParseFile(*path)
	switch {
	case err != nil:
		return cli.Usage(err.Error())
	case file.Go && *integer:
		return cli.Usage("-int8 is for C; leave it out, or write NAME.h")
	case options.Given() && len(files) == 1:
		return cli.Usage(dataset.FlagNames + " choose within DATA; name that file too")
	}
	output, err := cli.NewOutput(*path, cli.Starting("an export", export.Signature), files...)
	if err != nil {
		return err
	}
	m, err := dataset.LoadModel(files[0])
	if err != nil {
		return err
	}
	options.Model = m
	t, err := trialFor(files[1:], options, *integer)
	if err != nil {
		return err
	}
	e, err := export.New(m, t.scale, t.x, *integer)
	if err != nil {
		return err
	}

	// The percentage is rounded down, so that 100% means all.
	agreement := fmt.Sprintf("%d of %d %s (%.2f%%)", e.Agreed, t.x.Rows(), t.name, float64(10000*int64(e.Agreed)/int64(t.x.Rows()))/100)
	if 100*float64(e.Agreed) < leastAgreement*float64(t.x.Rows()) {
		cure := "float32 keeps 7 digits, so subtract a constant from any feature that varies little beside its size, such as a time, and train again"
		if *integer {
			cure = "leave out -int8, or train again without outliers, with the logarithm of any feature that has a long tail, or with a larger -lambda"
		}
		return fmt.Errorf("nothing written: the export agrees with the model on only %s, and needs %d%%; %s", agreement, leastAgreement, cure)
	}
	file.Pixels = t.pixels
	if err := output.Write(func(w io.Writer) error { return e.Write(w, file) }); err != nil {
		return err
	}
	net, quantize := e.Sizes(file)
	more := func(bytes int) string {
		if !*integer {
			return ""
		}
		return fmt.Sprintf("; %s_quantize takes %d more", file.Name, bytes)
	}
	fmt.Fprintf(env.Stdout, "wrote   %s\n", cli.Safe(*path))
	fmt.Fprintf(env.Stdout, "flash   %d bytes besides the code%s\n", net.Flash, more(quantize.Flash))
	fmt.Fprintf(env.Stdout, "RAM     %d bytes with the input%s\n", net.RAM, more(quantize.RAM))
	fmt.Fprintf(env.Stdout, "agrees  with the model on %s\n", agreement)
	return nil
}

// A trial is the examples on which an export is tried.
type trial struct {
	x      matrix.Dense
	name   string      // of the examples, for the report
	scale  model.Scale // the model's, or else that of the examples
	pixels []string    // what the features are, if they are a picture
}

// trialFor returns the examples in the first of paths, or those that stand in for them.
func trialFor(paths []string, options dataset.Options, integer bool) (t trial, err error) {
	m := options.Model
	t.scale = m.Scale
	pictures, isDigits := m.Layout.Height > 0, false
	if pictures {
		t.pixels = []string{fmt.Sprintf("x holds the pixels of a picture %d high and %d wide, column by column.", m.Layout.Height, m.Layout.Width)}
	}
	var c pixelFormat
	if readsDigits(m) { // but any table of 400 columns may have that shape
		c, isDigits = formatOf(m)
		isDigits = isDigits || pictures
	}
	if isDigits {
		t.pixels = []string{fmt.Sprintf("x holds a digit's 20×20 pixels, %v.", c)}
		if slices.Contains(m.Labels, "10") {
			t.pixels = append(t.pixels, "The label 10 stands for the digit 0.")
		}
	}

	switch {
	case len(paths) > 0:
		data, err := dataset.Load(paths[0], options)
		if err != nil {
			return t, err
		}
		t.x, t.name = data.X, "examples"
	case isDigits:
		t.x, _ = digits.Training()
		for i := range t.x.Rows() {
			copy(t.x.Row(i), c.convert(t.x.Row(i)))
		}
		t.name = "built-in digits"
	case integer:
		return t, errors.New("-int8 takes each feature's range from examples; name the training data after the model")
	case m.Scale.Mean == nil || m.Scale.Offset == nil || m.Scale.Unit == nil:
		return t, errors.New("this model does not hold its features' means; name the training data after the model")
	default:
		t.x, t.name = madeUp(m.Scale), "made-up examples"
		options.Remark("there is no DATA, so the export is tried on examples made up around the features' means; name DATA to try it on real ones")
		return t, nil
	}

	if m.Scale.Offset == nil || m.Scale.Unit == nil || !m.Scale.Changes() { // an old model, or -raw
		t.scale = model.NewScale(t.x, pictures || isDigits)
		if m.Scale.Mean != nil {
			t.scale.Mean = m.Scale.Mean
		}
	}
	return t, nil
}

// madeUp returns examples whose features vary about their means, each by its unit.
func madeUp(s model.Scale) matrix.Dense {
	random := rand.New(rand.NewPCG(1, 0))
	x := matrix.New(200, len(s.Mean))
	for i := range x.Rows() {
		for j, mean := range s.Mean {
			x.Set(i, j, mean+s.Unit[j]*random.NormFloat64())
		}
	}
	return x
}
