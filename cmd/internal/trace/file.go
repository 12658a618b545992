package trace

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

type variable struct {
	name string
	matrix.Dense
}

// inputs returns what the trace started from. As in the course, y counts
// classes from 1, and is 0 or 1 for a single output unit.
func (t *Trace) inputs() []variable {
	y := t.Y
	if t.Y.Cols() > 1 {
		y = matrix.New(t.Y.Rows(), 1)
		for i := range y.Rows() {
			y.Set(i, 0, float64(1+slices.Index(t.Y.Row(i), 1)))
		}
	}
	inputs := []variable{{"X", t.X}, {"y", y}, {"lambda", scalar(t.Lambda)}}
	for l, theta := range t.Net.Theta() {
		inputs = append(inputs, variable{model.ThetaName(l), theta})
	}
	return inputs
}

// variables returns the numbers that a file holds.
func (t *Trace) variables() []variable {
	all := t.inputs()
	for _, step := range t.Steps() {
		if step.Saved() {
			all = append(all, variable{step.Name(), t.Value(step)})
		}
	}
	return all
}

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// Write writes JSON if the name path ends in .json, and else a MAT-file.
func (t *Trace) Write(w io.Writer, path string) error {
	if isJSON(path) {
		return t.writeJSON(w)
	}
	file := mat5.File{{Name: model.CostKind, Array: mat5.NewText(model.Costs[t.Net.Loss])}}
	for _, v := range t.variables() {
		file = append(file, mat5.Var{Name: v.name, Array: mat5.NewMatrix(v.Dense)})
	}
	return mat5.Write(w, file, false)
}

// A File is a trace that someone saved. It may hold much else, so a variable
// is decoded only on request.
type File struct {
	Names  []string
	Matrix func(name string) (matrix.Dense, error)
	text   func(name string) string // or "" for anything else
}

// Read reads JSON if path ends in .json, and else a MAT-file.
func Read(path string) (File, error) {
	if !isJSON(path) {
		return readMAT(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	file, err := readJSON(data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func readMAT(path string) (File, error) {
	vars, err := cli.ReadMAT(path)
	if errors.Is(err, mat5.ErrNotMAT) {
		return File{}, fmt.Errorf("%w; if it is JSON, end its name in .json", err)
	}
	file := File{
		Matrix: func(name string) (matrix.Dense, error) {
			array, _ := vars.Find(name)
			m, err := array.Matrix()
			if err != nil {
				return m, fmt.Errorf("%s %w", name, err)
			}
			return m, nil
		},
		text: func(name string) string {
			array, _ := vars.Find(name)
			texts, _ := array.Strings()
			return strings.Join(texts, "")
		},
	}
	for _, v := range vars {
		file.Names = append(file.Names, v.Name)
	}
	return file, err
}

// Loss returns the loss that the file names, or else the cross-entropy.
func (f File) Loss() (network.Loss, error) {
	if !slices.Contains(f.Names, model.CostKind) {
		return network.CrossEntropy, nil
	}
	at := slices.Index(model.Costs, f.text(model.CostKind))
	if at < 0 {
		return 0, fmt.Errorf("%s must be one of the texts %q", model.CostKind, model.Costs)
	}
	return network.Loss(at), nil
}
