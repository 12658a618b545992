package model

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// ErrNotModel reports a file that holds something else, such as data.
var ErrNotModel = errors.New("not a model, which is a MAT-file with Theta1, Theta2, …; backprop train makes one")

// Load reads the model at path. An error is one line that begins with the path.
func Load(path string) (*Model, error) {
	file, err := cli.ReadMAT(path)
	if err != nil && !errors.Is(err, mat5.ErrNotMAT) {
		return nil, err
	}
	m, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func decode(file mat5.File) (*Model, error) {
	r := &reader{file: file}
	if version := r.integers("format", 1, math.MaxInt32); version != nil && version[0] > format {
		return nil, fmt.Errorf("the model has format %d, but this program reads format %d; install a newer backprop", version[0], format)
	}
	net, err := readNetwork(file)
	if err != nil {
		return nil, err
	}
	m := &Model{Network: net}
	m.Features = net.Sizes[0]
	m.Labels = r.labels(net.Sizes[len(net.Sizes)-1])
	m.Names = r.texts("feature_names", m.Features)
	m.Deviations = r.numbers("feature_std", m.Features)
	m.RowNumbers = r.integers("row_numbers", 1, 1) != nil
	m.InColumns = r.integers("examples_in_columns", 1, 1) != nil
	if kind := r.texts(CostKind, 1); kind != nil {
		m.Loss = network.Loss(slices.Index(Costs, kind[0]))
		r.require(m.Loss >= 0, CostKind, "one of "+cli.List(Costs))
	}
	if shape := r.integers("picture_shape", 2, m.Features); shape != nil {
		m.Height, m.Width = shape[0], shape[1]
		r.require(int64(m.Height)*int64(m.Width) == int64(m.Features), "picture_shape", fmt.Sprintf("a shape of %d pixels", m.Features))
	}
	if place := r.integers("label_column", 1, m.Features+1); place != nil {
		m.LabelColumn = place[0]
	}
	return m, r.err
}

var anyTheta = regexp.MustCompile(`^Theta[1-9]\d*$`)

func readNetwork(file mat5.File) (*network.Network, error) {
	arrays := map[string]*mat5.Array{}
	for _, v := range file {
		if anyTheta.MatchString(v.Name) {
			arrays[v.Name] = v.Array
		}
	}
	if len(arrays) == 0 {
		return nil, ErrNotModel
	}
	thetas, room := make([]matrix.Dense, len(arrays)), network.MaxWeights
	for l := range thetas {
		a, ok := arrays[ThetaName(l)]
		if !ok {
			return nil, fmt.Errorf("%s is missing, though a later Theta is there; save all the layers", ThetaName(l))
		}
		if room -= a.Len(); room < 0 {
			return nil, fmt.Errorf("%s passes the limit of %d weights in a network; use fewer units", ThetaName(l), network.MaxWeights)
		}
		var err error
		if thetas[l], err = a.Matrix(); err != nil {
			return nil, fmt.Errorf("%s %w", ThetaName(l), err)
		}
		if !finite(thetas[l].Flat()) {
			return nil, fmt.Errorf("%s holds NaN or Inf; train the network again", ThetaName(l))
		}
	}
	return network.FromThetas(thetas...)
}

// A reader reads the variables that a model may lack. Its methods return nil
// for one that is absent or wrong, and it keeps the first error.
type reader struct {
	file mat5.File
	err  error
}

func (r *reader) require(ok bool, name, wanted string) bool {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("the model's variable %s should hold %s; mend or remove it", name, wanted)
	}
	return ok
}

// numbers reads n finite numbers.
func (r *reader) numbers(name string, n int) []float64 {
	a, ok := r.file.Find(name)
	if !ok || !r.require(a.Real() && a.Len() == n, name, fmt.Sprintf("%d number(s)", n)) {
		return nil
	}
	values, err := a.Floats()
	if !r.require(err == nil && finite(values), name, "finite numbers") {
		return nil
	}
	return values
}

// integers reads n whole numbers from 1 to most.
func (r *reader) integers(name string, n, most int) []int {
	var integers []int
	for _, v := range r.numbers(name, n) {
		if !r.require(v == math.Trunc(v) && 1 <= v && v <= float64(most), name, fmt.Sprintf("whole numbers from 1 to %d", most)) {
			return nil
		}
		integers = append(integers, int(v))
	}
	return integers
}

// texts reads n texts.
func (r *reader) texts(name string, n int) []string {
	a, ok := r.file.Find(name)
	if !ok {
		return nil
	}
	texts, err := a.Strings()
	if !r.require(err == nil && len(texts) == n, name, fmt.Sprintf("%d text(s)", n)) {
		return nil
	}
	return texts
}

// labels reads the labels for so many output units. Without any, they count
// from 1 as in the course, except that a single unit tells 0 from 1.
func (r *reader) labels(units int) []string {
	a, ok := r.file.Find("labels")
	var labels []string
	switch classes := max(units, 2); {
	case !ok && units == 1:
		return dataset.Counting(0, classes)
	case !ok:
		return dataset.Counting(1, classes)
	case a.Real():
		for _, v := range r.numbers("labels", classes) {
			labels = append(labels, strconv.FormatFloat(v, 'f', -1, 64))
		}
	default:
		labels = r.texts("labels", classes)
	}
	seen := map[string]bool{}
	for k, label := range labels {
		label, err := dataset.Canonical(label)
		r.require(err == nil && !seen[label], "labels", "a different whole number or name for each class")
		labels[k], seen[label] = label, true
	}
	return labels
}
