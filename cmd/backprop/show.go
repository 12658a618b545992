package main

import (
	"errors"
	"fmt"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// A showing is what the command line asks of show.
type showing struct {
	env       cli.Env
	files     []string
	data      dataset.Options
	view      view
	transpose plot.Transpose
}

func runShow(env cli.Env, args []string) (err error) {
	flags := cli.NewFlags("backprop show", "[MODEL] [DATA] -o FILE", `With MODEL and DATA, draw the model's answers: the regions of the classes for two
features, the mistakes for pictures, or else the confusion matrix.
With one file, draw a model's first hidden layer or up to 100 examples, whose
features must be pixels. With none, draw the built-in digits. See docs/pictures.md.`)
	s := showing{env: env, data: dataset.Options{Labels: dataset.Optional, Remark: env.Remark}, view: firstThatFits}
	s.data.AddFlags(flags.FlagSet)
	s.transpose.AddFlag(flags)
	flags.Func("as", "the `view` of MODEL and DATA: regions, mistakes or confusion (default: the first that fits)", oneOf(&s.view, viewNames))
	output := flags.String("o", "", "the `file` to draw in: .svg, or for hidden units and examples also .png or .pgm")
	if s.files, err = flags.Operands(env, args, 0, 2); err != nil {
		return err
	}
	draw, endings := s.drawTiles, plot.Still
	switch {
	case *output == "":
		return cli.Usage("name the picture to write, as in -o picture.svg")
	case len(s.files) == 2:
		draw, endings = s.drawAnswers, plot.SVG
	case flags.Given("as"):
		return cli.Usage("-as chooses how to draw a model's answers; give MODEL and DATA")
	}
	file, err := plot.NewFile("-o", *output, endings, s.files...)
	if err != nil {
		return err
	}
	what, err := draw(file)
	if err == nil {
		fmt.Fprintf(env.Stdout, "%s shows %s.\n", cli.Safe(*output), what)
	}
	return err
}

// drawTiles draws hidden units or examples, and says what the picture shows.
func (s showing) drawTiles(file *plot.File) (string, error) {
	tiles, layout, what, err := s.tiles()
	if err != nil {
		return "", err
	}
	if height, _ := layout.Picture(); height == 0 {
		return "", fmt.Errorf("%s: %d features do not form a picture; that takes a square of 5×5 or more, or a height×width×N stack in a MAT-file. To draw a model's answers, give MODEL and DATA", s.files[0], layout.Features())
	}
	s.transpose.Offer(s.env, s.files, layout)
	shape := s.transpose.Apply(tiles, layout)
	return fmt.Sprintf("%d %s of %d×%d pixels", tiles.Rows(), what, shape.Height, shape.Width), file.WriteGrid(tiles, shape)
}

// tiles returns a model's hidden units, or else up to 100 examples, one a row.
func (s showing) tiles() (tiles matrix.Dense, layout model.Layout, what string, err error) {
	if len(s.files) > 0 && s.data.X == "" {
		if m, err := dataset.LoadModel(s.files[0]); err == nil {
			return firstLayer(m), m.Layout, "units", nil
		} else if !errors.Is(err, model.ErrNotModel) {
			return tiles, layout, "", err
		}
	}
	data, err := dataset.LoadOrDigits(s.files, s.data)
	if err != nil {
		return tiles, layout, "", err
	}
	model.RawScale(data.X).Apply(data.X) // fills any gaps
	rows := make([]int, min(data.X.Rows(), mostExamples))
	for k := range rows {
		rows[k] = int(int64(k) * int64(data.X.Rows()) / int64(len(rows))) // even steps reach every class of a sorted file
	}
	return data.X.Select(rows), data.Layout, "examples", nil
}

// firstLayer returns Θ⁽¹⁾ without its biases, for the scaled features. The saved weights
// are for raw features, where those of a pixel that is seldom inked would outshine the rest.
func firstLayer(m *model.Model) matrix.Dense {
	weights := m.Network().Theta()[0].ColRange(1, 1+m.Layout.Features())
	for i := range weights.Rows() {
		for j, unit := range m.Scale.Unit {
			weights.Row(i)[j] *= unit
		}
	}
	return weights
}
