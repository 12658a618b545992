package trace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// A Variable is a matrix, and its name in a file.
type Variable struct {
	Name string
	matrix.Dense
}

// inputs returns what the trace started from. As in the course, y counts
// classes from 1, and is 0 or 1 for a single output unit.
func (t *Trace) inputs() []Variable {
	y := t.Y
	if t.Y.Cols() > 1 {
		y = matrix.New(t.Y.Rows(), 1)
		for i := range y.Rows() {
			y.Set(i, 0, float64(1+slices.Index(t.Y.Row(i), 1)))
		}
	}
	inputs := []Variable{{"X", t.X}, {"y", y}, {"lambda", scalar(t.Lambda)}}
	for l, theta := range t.Net.Theta() {
		inputs = append(inputs, Variable{model.ThetaName(l), theta})
	}
	return inputs
}

// variables returns what a file holds: the inputs, and each value but Y, J₀ and Δ.
func (t *Trace) variables() []Variable {
	all := t.inputs()
	for _, step := range t.Steps() {
		if step.Kind != Targets && step.Kind != J0 && step.Kind != Total {
			all = append(all, Variable{step.Name(), t.Value(step)})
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
	file := mat5.File{{Name: model.CostKind, Array: mat5.NewText(model.Costs()[t.Net.Loss])}}
	for _, v := range t.variables() {
		file = append(file, mat5.Var{Name: v.Name, Array: mat5.NewMatrix(v.Dense)})
	}
	return mat5.Write(w, file, false)
}

// FileKind is the kind of file that a new trace may replace at path: an earlier
// trace that nobody has changed. Tracing its inputs again gives the same bytes.
func FileKind(path string) cli.Kind {
	return cli.Kind{Name: "an unchanged trace", Holds: func(r io.ReadSeeker) bool {
		file, readErr := Read(path)
		inputs, inputsErr := file.Inputs()
		old := sha256.New()
		if _, err := io.Copy(old, r); errors.Join(readErr, inputsErr, err) != nil {
			return false
		}
		return slices.ContainsFunc(inputs.Readings, func(t Reading) bool {
			again := sha256.New()
			return t.Write(again, path) == nil && bytes.Equal(old.Sum(nil), again.Sum(nil))
		})
	}}
}

// A File is the variables that some program saved, in either format.
type File struct {
	Vars   mat5.File
	faults map[string]error // why a value in JSON is no matrix; it matters only if the value is used
}

// Read reads JSON if path ends in .json, and else a MAT-file.
func Read(path string) (File, error) {
	if isJSON(path) {
		return readJSON(path)
	}
	vars, err := cli.ReadMAT(path)
	if errors.Is(err, mat5.ErrNotMAT) {
		err = fmt.Errorf("%w; if it is JSON, end its name in .json", err)
	}
	return File{Vars: vars}, err
}

// Matrix returns the numbers in one of the file's variables.
func (f File) Matrix(v mat5.Var) (matrix.Dense, error) {
	m, err := v.Matrix()
	if fault := f.faults[v.Name]; fault != nil {
		err = fault
	}
	if err != nil {
		return m, fmt.Errorf("%s %w", v.Name, err)
	}
	return m, nil
}

// Fold returns a name in lower case and without underscores. Names that are
// equal when folded mean the same variable.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
