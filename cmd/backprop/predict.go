package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"strconv"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/matrix"
)

func runPredict(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop predict", "MODEL FILE...", `Print a label and a score for each example, as CSV. A FILE holds data, with or
without labels, or for a model of digits it is a PNG or JPEG picture of one digit.`)
	options := dataset.Options{Labels: dataset.Ignored, Remark: env.Remark}
	options.AddFlags(flags.FlagSet)
	files, err := flags.Operands(env, args, 2, math.MaxInt)
	if err != nil {
		return err
	}
	if options.Model, err = dataset.LoadModel(files[0]); err != nil {
		return err
	}
	pictures := newPictureReader(env, options.Model)
	cells := map[string]string{} // each label as the CSV holds it
	for _, label := range options.Model.Labels {
		cells[label] = cli.SafeCell(label)
	}

	// One bad file does not cost the answers for the others.
	out, header := csv.NewWriter(env.Stdout), []string{"source", "label", "score"}
	var failure error
	for _, path := range files[1:] {
		answers, isPicture, err := answersFor(path, options, pictures)
		if err != nil {
			env.Remark("backprop: " + err.Error())
			failure = cli.ErrReported
			continue
		}
		if header != nil {
			out.Write(header)
			header = nil
		}
		source := cli.SafeCell(path + ":")
		for i, a := range answers {
			row := []string{source + strconv.Itoa(i+1), cells[a.label], strconv.FormatFloat(a.score, 'f', 4, 64)}
			if isPicture {
				row[0], row[1] = cli.SafeCell(path), digitName(a.label)
			}
			out.Write(row)
		}
		out.Flush() // cli.Run notices a failed write
	}
	return failure
}

type answer struct {
	label string
	score float64
}

// answersFor returns the model's answer for each example in a file.
func answersFor(path string, options dataset.Options, pictures pictureReader) (answers []answer, isPicture bool, err error) {
	pixels, err := pictures.read(path)
	if err != nil {
		return nil, true, err
	}
	var x matrix.Dense
	if pixels != nil {
		x = matrix.FromRows(pictures.features(pixels))
	} else {
		data, err := dataset.Load(path, options)
		if err != nil {
			return nil, false, err
		}
		x = data.X
	}
	answers = make([]answer, x.Rows())
	for i := range answers {
		if answers[i].label, answers[i].score, err = options.Model.Predict(x.Row(i)); err != nil {
			return nil, false, fmt.Errorf("%s: example %d: %w", path, i+1, err)
		}
	}
	return answers, pixels != nil, nil
}
