package main

import (
	"errors"
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/sheet"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network/model"
)

// shownExamples is the most examples that show draws.
const shownExamples = 100

func runShow(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop show", "[MODEL | DATA] -o FILE", `Draw a model's first hidden layer, or up to 100 examples from a MAT or CSV file
or from the built-in digits. The features must be the pixels of a picture.`)
	options := dataset.Options{Labels: dataset.Optional, Remark: env.Remark}
	options.AddFlags(flags.FlagSet)
	output := flags.String("o", "", "the `file` to draw in, .png or .pgm")
	transpose := flags.Bool("transpose", false, "swap each picture's rows and columns, for pixels that run row by row")
	files, err := flags.Operands(env, args, 0, 1)
	if err != nil {
		return err
	}
	if *output == "" {
		return cli.Usage("name the picture to write, as in -o units.png")
	}
	drawing, err := sheet.New(*output, files...)
	if err != nil {
		return err
	}
	tiles, layout, what, err := tilesOf(files, options)
	if err != nil {
		return err
	}
	height, width := layout.Picture()
	if height == 0 {
		return fmt.Errorf("%s: %d features do not form a picture; that takes a square of 5×5 or more, or a height×width×N stack in a MAT-file", files[0], layout.Features())
	}
	if *transpose {
		for t := range tiles.Rows() {
			turned := matrix.New(height, width)
			turned.Transpose(matrix.FromSlice(width, height, tiles.Row(t)))
			copy(tiles.Row(t), turned.Flat())
		}
		height, width = width, height
	} else if len(files) > 0 && layout.Height == 0 {
		env.Remark(files[0] + ": the pixels are taken to run column by column; if the pictures lie on their side, add -transpose")
	}
	if err := drawing.Write(tiles, grid.Layout{Height: height, Width: width}); err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "%s shows %d %s of %d×%d pixels.\n", cli.Safe(*output), tiles.Rows(), what, height, width)
	return nil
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
