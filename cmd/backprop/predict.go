package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/cmd/internal/model"
	"github.com/backprop-go/backprop/cmd/internal/picture"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func runPredict(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop predict", "MODEL FILE...", `Print a label and a score for each example, as CSV. A FILE is MAT or CSV, with
or without labels, or for a digits model a PNG or JPEG picture of one digit.`)
	options := dataset.Options{Labels: dataset.Ignored, Remark: env.Remark}
	options.AddFlags(flags.FlagSet)
	files, err := flags.Operands(env, args, 2, math.MaxInt)
	if err != nil {
		return err
	}
	m, err := model.Load(files[0])
	if err != nil {
		return err
	}
	options.Like = &m.Layout
	form := sync.OnceValue(func() model.Form { return digitForm(env, m) })

	// One bad file does not cost the answers for the others.
	out, header := csv.NewWriter(env.Stdout), []string{"source", "label", "score"}
	var failure error
	for _, path := range files[1:] {
		z, isPicture, err := outputsFor(m, path, options, form)
		if err != nil {
			env.Remark("backprop: " + err.Error())
			failure = cli.ErrReported
			continue
		}
		if header != nil {
			out.Write(header)
			header = nil
		}
		for i := range z.Rows() {
			class, score := verdictOn(z.Row(i))
			source, label := path, m.Labels[class]
			if !isPicture {
				source += ":" + strconv.Itoa(i+1)
			} else if label == "10" {
				label = "0"
			}
			out.Write([]string{cli.SafeCell(source), cli.SafeCell(label), strconv.FormatFloat(score, 'f', 4, 64)})
		}
		out.Flush() // cli.Run notices a failed write
	}
	return failure
}

// verdictOn returns the class that z stands for, and the output in its favour.
func verdictOn(z []float64) (class int, score float64) {
	class = network.Class(z)
	if len(z) == 1 {
		return class, network.Sigmoid(math.Abs(z[0])) // h, or 1 − h for class 0
	}
	return class, network.Sigmoid(z[class])
}

// outputsFor returns the last layer's z for each example in a file.
func outputsFor(m *model.Model, path string, options dataset.Options, form func() model.Form) (z matrix.Dense, isPicture bool, err error) {
	pixels, err := readDigit(m, path)
	if err != nil {
		return z, true, fmt.Errorf("%s: %w", path, err)
	}
	if pixels != nil {
		return m.Logits(form().Convert(matrix.FromRows(pixels))), true, nil
	}
	data, err := dataset.Load(path, options)
	if err != nil {
		return z, false, err
	}
	z = m.Logits(data.X)
	if k := slices.IndexFunc(z.Flat(), math.IsNaN); k >= 0 {
		return z, false, fmt.Errorf("%s: example %d: %w", path, k/z.Cols()+1, errOverflow)
	}
	return z, false, nil
}

// digitForm returns the form in which m takes a picture, and says what is unusual.
func digitForm(env cli.Env, m *model.Model) model.Form {
	form, reads := m.DigitForm()
	if form != model.BuiltIn {
		order := map[bool]string{false: "column by column", true: "row by row"}[form.ByRows]
		env.Remark(fmt.Sprintf("this model reads pixels %s, with %v for paper and %v for ink, so pictures are given to it so", order, form.Paper, form.Ink))
	}
	if !reads {
		env.Remark("this model gets many of the built-in digits wrong, so expect the same of pictures")
	}
	return form
}

// readDigit returns the features of a picture, and nil for anything else:
// package dataset says what is wrong with a file that cannot be read.
func readDigit(m *model.Model, path string) ([]float64, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil
	}
	defer f.Close()
	head := make([]byte, 8)
	if n, _ := f.Read(head); !picture.Is(head[:n]) {
		if slices.Contains([]string{".gif", ".bmp", ".webp", ".tif", ".tiff", ".heic", ".pgm", ".svg"}, strings.ToLower(filepath.Ext(path))) {
			return nil, errors.New("this kind of picture is not read; save it as PNG or JPEG")
		}
		return nil, nil
	}
	if !m.ReadsDigits() {
		return nil, errors.New("a picture needs a model of digits like the built-in ones, 20×20 pixels from 0 to 1; backprop train with no DATA makes one")
	}
	return picture.Digit(f)
}
