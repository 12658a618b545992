// Kohonen trains a self-organising map on the built-in digits or on your own
// data, without looking at the labels. Run "kohonen -h" for its flags.
package main

import (
	"errors"
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

const about = `Arranges the examples in a table or a MAT-file, or else the 5000 built-in digits, on
a grid of units, so that neighbours are alike. It draws the units' prototypes
and prints the map's errors. Labels, if there are any, only score the result.`

const maxUnits = 2500 // the neighbourhood is a matrix of units × units

func main() { cli.Main("kohonen", run) }

func run(env cli.Env, args []string) error {
	flags := cli.NewFlags("kohonen", "[DATA]", about)
	rows := flags.Int("rows", 10, "rows of units")
	cols := flags.Int("cols", 10, "columns of units")
	seed := flags.Uint64("seed", 1, "seed for the first prototypes and the samples")
	raw := flags.Bool("raw", false, "do not scale the features")
	picture := flags.String("o", plot.Folder+"/kohonen.png", "the `file` to draw in, .png, .pgm or .svg")
	table := flags.String("units", "", "write each example's unit to this CSV `file`")
	reading := dataset.Options{Labels: dataset.Optional, Remark: env.Remark}
	reading.AddFlags(flags.FlagSet)
	var transpose plot.Transpose
	transpose.AddFlag(flags)
	files, err := flags.Operands(env, args, 0, 1)
	if err != nil {
		return err
	}
	units := *rows * *cols
	if min(*rows, *cols) < 1 || max(*rows, *cols, units) > maxUnits || units < 2 {
		return cli.Usage(fmt.Sprintf("a map cannot have %d×%d units; choose -rows and -cols whose product is from 2 to %d", *rows, *cols, maxUnits))
	}
	drawing, err := plot.NewFile("-o", *picture, plot.Still, files...)
	if err != nil {
		return err
	}
	var unitsFile *cli.Output
	if flags.Given("units") {
		if unitsFile, err = cli.NewOutput(*table, unitsKind, append(files, *picture)...); err != nil {
			return err
		}
	}
	set, err := dataset.LoadOrDigits(files, reading)
	if err != nil {
		return err
	}
	scale, pictures, err := prepare(env, set, units, *raw)
	if err != nil {
		return fmt.Errorf("%s: %w", files[0], err) // the built-in digits always pass
	}

	rounds, _ := schedule(set.X.Rows(), units)
	progress := env.Progress(rounds)
	s := train(set.X, *rows, *cols, *seed, func(round int, sigma float64) {
		progress.Update(round, func() string { return fmt.Sprintf("round %d of %d, radius %.2f", round, rounds, sigma) })
	})
	progress.Done()
	winners, quantisation, topographic := s.measure(set.X)
	fmt.Fprintf(env.Stdout, "examples            %d\nfeatures            %d\nunits               %d×%d\n", set.X.Rows(), set.X.Cols(), s.rows, s.cols)
	fmt.Fprintf(env.Stdout, "quantisation error  %.4g\ntopographic error   %.3f\n", quantisation, topographic)

	if set.Classes != nil {
		labels := s.label(winners, set.Classes)
		x, classes, which := set.X, set.Classes, "the examples that labelled the units"
		if len(files) == 0 {
			x, classes = digits.Test()
			scale.Apply(x)
			which = fmt.Sprintf("the %d test digits", x.Rows())
			set.Labels[digits.Classes-1] = "0" // which the course calls 10
		}
		accuracy := network.Accuracy(s.classify(labels, x), classes)
		fmt.Fprintf(env.Stdout, "accuracy            %.1f%% on %s\n\n", 100*accuracy, which)
		printLabels(env.Stdout, s, labels, set.Labels)
	}

	// Each file is written even if the other fails.
	caption, w := "each unit's prototype", prototypes(s, scale)
	if pictures {
		transpose.Offer(env, files, set.Layout)
		shape := transpose.Apply(w, set.Layout)
		shape.Columns = s.cols
		err = drawing.WriteGrid(w, shape)
	} else {
		names := set.Layout.FeatureNames()
		caption = "each feature across the map, light where it is high: " + cli.List(names)
		err = drawing.Write(featureMaps(s, w, names))
	}
	if err == nil {
		fmt.Fprintf(env.Stdout, "\n%s\n", cli.Safe(*picture+" shows "+caption+"."))
	}
	if unitsFile != nil {
		if failure := writeUnits(unitsFile, s, winners, set); failure != nil {
			return errors.Join(err, failure)
		}
		fmt.Fprintf(env.Stdout, "%s gives each example's unit.\n", cli.Safe(*table))
	}
	return err
}

// prepare scales the examples in place. It returns the scale, and whether the
// examples are pictures.
//
// The scale is the one that backprop train uses, so that a feature in large units
// does not decide every distance. In addition, every feature is centred on its
// mean. That changes no distance, but the product in (K1) would lose its
// precision on examples far from the origin.
func prepare(env cli.Env, set model.Data, units int, raw bool) (scale model.Scale, pictures bool, err error) {
	if set.X.Cols() > network.MaxWeights/units {
		return scale, false, fmt.Errorf("%d units of %d features pass the limit of %d weights; lower -rows or -cols", units, set.X.Cols(), network.MaxWeights)
	}
	scale = model.NewScale(set.X, set.Layout.Height > 0)
	standardised := scale.Changes() && !scale.Pixels()
	pictures = plot.ArePictures(set.Layout, scale)

	if raw {
		scale = model.RawScale(set.X)
	} else if standardised {
		env.Remark("the features are standardised, so distances are in standard deviations; -raw keeps your units")
	}
	scale.Offset = scale.Mean
	scale.Apply(set.X)
	if spread := set.X.SumSquares(); !(spread > 1e-200 && spread < 1e200) {
		return scale, false, errors.New("the examples are all the same, or too close or far apart to measure; give some that differ, in moderate units")
	}
	return scale, pictures, nil
}
