package main

import (
	"errors"
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network/model"
)

// shownExamples is the most examples that show draws.
const shownExamples = 100

// byColumns is the remark on pictures whose file does not say how their pixels run.
const byColumns = ": the pixels are taken to run column by column; if the pictures lie on their side, add -transpose"

func runShow(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop show", "[MODEL] [DATA] -o FILE", `With MODEL and DATA, draw the model's answers: the regions of the classes for two
features, the mistakes for pictures, or else the confusion matrix.
With one file, draw a model's first hidden layer or up to 100 examples, whose
features must be pixels. With none, draw the built-in digits. See docs/pictures.md.`)
	options := dataset.Options{Labels: dataset.Optional, Remark: env.Remark}
	options.AddFlags(flags.FlagSet)
	output := flags.String("o", "", "the `file` to draw in: .svg, or without both MODEL and DATA also .png or .pgm")
	var view view
	flags.Func("as", "the `view` of MODEL and DATA: regions, mistakes or confusion (default: the first that fits)", oneOf(&view, viewNames))
	transpose := flags.Bool("transpose", false, "swap each picture's rows and columns, for pixels that run row by row")
	files, err := flags.Operands(env, args, 0, 2)
	if err != nil {
		return err
	}
	endings := plot.Still
	switch {
	case *output == "":
		return cli.Usage("name the picture to write, as in -o picture.svg")
	case len(files) == 2:
		endings = plot.SVG
	case flags.Given("as"):
		return cli.Usage("-as chooses how to draw a model's answers; give MODEL and DATA")
	}
	drawing, err := plot.NewFile("-o", *output, endings, files...)
	if err != nil {
		return err
	}
	if len(files) == 2 {
		if options.Model, err = dataset.LoadModel(files[0]); err != nil {
			return err
		}
		if !flags.Given("as") {
			view = usualView(options.Model)
		}
		picture, what, err := drawAnswers(files[1], options, view, *transpose)
		if err == nil {
			err = drawing.Write(picture)
		}
		if err == nil {
			fmt.Fprintf(env.Stdout, "%s shows %s.\n", cli.Safe(*output), what)
		}
		return err
	}

	tiles, layout, what, err := tilesOf(files, options)
	if err != nil {
		return err
	}
	height, width := layout.Picture()
	if height == 0 {
		return fmt.Errorf("%s: %d features do not form a picture; that takes a square of 5×5 or more, or a height×width×N stack in a MAT-file. To draw a model's answers, give MODEL and DATA", files[0], layout.Features())
	}
	if *transpose {
		height, width = transposeEach(tiles, height, width)
	} else if len(files) > 0 && layout.Height == 0 {
		env.Remark(files[0] + byColumns)
	}
	if err := drawing.WriteGrid(tiles, grid.Layout{Height: height, Width: width}); err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "%s shows %d %s of %d×%d pixels.\n", cli.Safe(*output), tiles.Rows(), what, height, width)
	return nil
}

// transposeEach swaps the rows and columns of the picture in each row of tiles, and returns their new shape.
func transposeEach(tiles matrix.Dense, height, width int) (int, int) {
	for t := range tiles.Rows() {
		copy(tiles.Row(t), matrix.FromSlice(width, height, tiles.Row(t)).T().Flat())
	}
	return width, height
}

// tilesOf returns what there is to draw, one picture a row.
func tilesOf(files []string, options dataset.Options) (tiles matrix.Dense, layout model.Layout, what string, err error) {
	if len(files) > 0 && options.X == "" {
		m, err := dataset.LoadModel(files[0])
		if err == nil {
			return firstLayer(m), m.Layout, "units", nil
		} else if !errors.Is(err, model.ErrNotModel) {
			return tiles, layout, "", err
		}
	}
	data, err := dataset.LoadOrDigits(files, options)
	if err != nil {
		return tiles, layout, "", err
	}
	model.RawScale(data.X).Apply(data.X) // fills any gaps
	// Even steps show every class of a sorted file.
	rows := make([]int, min(data.X.Rows(), shownExamples))
	for k := range rows {
		rows[k] = int(int64(k) * int64(data.X.Rows()) / int64(len(rows)))
	}
	return data.X.Select(rows), data.Layout, "examples", nil
}

// firstLayer returns Θ⁽¹⁾ without its biases, as it was before any scale was
// folded in: a pixel that is seldom inked has a small σ, and would outshine the rest.
func firstLayer(m *model.Model) matrix.Dense {
	weights := m.Network().Theta()[0].ColRange(1, 1+m.Layout.Features())
	for i := range weights.Rows() {
		for j, sigma := range m.Scale.Unit {
			weights.Row(i)[j] *= sigma
		}
	}
	return weights
}
