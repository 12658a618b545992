package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// ErrNotModel reports a file that holds something else, such as data.
var ErrNotModel = errors.New("not a model, which is a MAT-file with Theta1, Theta2, …; backprop train makes one")

// Read reads a model that Write or the backprop command saved, in any version.
// A MAT-file with nothing but Theta1, Theta2, … is a model too.
func Read(r io.Reader) (*Model, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	file, err := mat5.Read(bytes.NewReader(data))
	if err != nil && !errors.Is(err, mat5.ErrNotMAT) {
		return nil, err
	}
	return FromMAT(file)
}

// FromMAT returns the model among the variables of a MAT-file.
func FromMAT(file mat5.File) (*Model, error) {
	m, _, err := decode(file)
	return m, err
}

// Alone reports whether the variables of a MAT-file are a model and nothing else.
func Alone(file mat5.File) bool {
	_, r, err := decode(file)
	return err == nil && !slices.ContainsFunc(file, func(v mat5.Var) bool { return !r.used[v.Name] && !isTheta(v.Name) })
}

func decode(file mat5.File) (*Model, *reader, error) {
	r := &reader{file: file, used: map[string]bool{}}
	version := r.integer("format", math.MaxInt32)
	if version > format {
		return nil, r, fmt.Errorf("the model has format %d, but this program reads formats up to %d; install a newer backprop", version, format)
	}
	net, err := ReadNetwork(file)
	if err != nil {
		return nil, r, err
	}
	if kind := r.texts(CostKind, 1); kind != nil {
		net.Loss = network.Loss(slices.Index(Costs(), kind[0]))
		r.require(net.Loss >= 0, CostKind, "one of "+strings.Join(Costs(), ", "))
	}
	m, n := New(net), net.Sizes[0]
	m.Labels = r.labels(m.Labels)
	m.Scale.Unit = r.numbers("feature_std", n)

	l := &m.Layout
	for j, name := range r.texts("feature_names", n) {
		l.Columns[j].Name = name
	}
	if version >= 2 {
		m.Scale.Mean, m.Scale.Offset = r.numbers("feature_mean", n), r.numbers("feature_offset", n)
		if lambda := r.numbers("lambda", 1); lambda != nil && r.require(lambda[0] >= 0, "lambda", "0 or more") {
			m.Lambda = lambda[0]
		}
		l.Columns = r.textColumns(l.Columns)
		l.LabelName = strings.Join(r.texts("label_name", 1), "")
		if a, ok := file.Find("left_out"); ok {
			l.LeftOut = r.integers("left_out", a.Len(), len(l.Columns)+1+a.Len())
			r.require(slices.IsSorted(l.LeftOut) && len(slices.Compact(slices.Clone(l.LeftOut))) == a.Len(), "left_out", "rising numbers")
		}
	} else if r.integer("row_numbers", 1) > 0 {
		l.LeftOut = []int{1}
	}
	l.LabelColumn = r.integer("label_column", len(l.Columns)+1)
	l.InColumns = r.integer("examples_in_columns", 1) > 0
	if shape := r.integers("picture_shape", 2, n); shape != nil {
		l.Height, l.Width = shape[0], shape[1]
		r.require(int64(l.Height)*int64(l.Width) == int64(n), "picture_shape", fmt.Sprintf("a shape of %d pixels", n))
	}
	if r.err != nil {
		return nil, r, r.err
	}
	return m, r, nil
}

// isTheta reports whether name is one of Theta1, Theta2, ….
func isTheta(name string) bool {
	l, err := strconv.Atoi(strings.TrimPrefix(name, "Theta"))
	return err == nil && l > 0 && name == ThetaName(l-1)
}

// ReadNetwork returns the network whose weights are the variables Theta1,
// Theta2, … of a MAT-file. If there are none, the error is ErrNotModel.
func ReadNetwork(file mat5.File) (*network.Network, error) {
	arrays := map[string]*mat5.Array{}
	for _, v := range file {
		if isTheta(v.Name) {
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
		if !matrix.Finite(thetas[l].Flat()...) {
			return nil, fmt.Errorf("%s holds NaN or Inf; train the network again", ThetaName(l))
		}
	}
	return network.FromThetas(thetas...)
}

// A reader reads the variables that a model may lack. Its methods return
// nothing for one that is absent or wrong, and it keeps the first error.
type reader struct {
	file mat5.File
	used map[string]bool // the names that were asked for
	err  error
}

func (r *reader) find(name string) (*mat5.Array, bool) {
	r.used[name] = true
	return r.file.Find(name)
}

func (r *reader) require(ok bool, name, wanted string) bool {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("the model's variable %s should hold %s; mend or remove it", name, wanted)
	}
	return ok
}

// numbers reads n finite numbers.
func (r *reader) numbers(name string, n int) []float64 {
	a, ok := r.find(name)
	if !ok || !r.require(a.Real() && a.Len() == n, name, fmt.Sprintf("%d number(s)", n)) {
		return nil
	}
	values, err := a.Floats()
	if !r.require(err == nil && matrix.Finite(values...), name, "finite numbers") {
		return nil
	}
	return values
}

// integers reads n whole numbers from 1 to most.
func (r *reader) integers(name string, n, most int) (integers []int) {
	for _, v := range r.numbers(name, n) {
		if !r.require(v == math.Trunc(v) && 1 <= v && v <= float64(most), name, fmt.Sprintf("whole numbers from 1 to %d", most)) {
			return nil
		}
		integers = append(integers, int(v))
	}
	return integers
}

// integer reads a whole number from 1 to most, or returns 0.
func (r *reader) integer(name string, most int) int { return append(r.integers(name, 1, most), 0)[0] }

// texts reads n texts.
func (r *reader) texts(name string, n int) []string {
	a, ok := r.find(name)
	if !ok {
		return nil
	}
	texts, err := a.Strings()
	if !r.require(err == nil && len(texts) == n, name, fmt.Sprintf("%d text(s)", n)) {
		return nil
	}
	return texts
}

// labels reads as many labels as there are defaults, or returns the defaults.
func (r *reader) labels(defaults []string) (labels []string) {
	switch a, ok := r.find("labels"); {
	case !ok:
		return defaults
	case a.Real():
		for _, v := range r.numbers("labels", len(defaults)) {
			labels = append(labels, strconv.FormatFloat(v, 'f', -1, 64))
		}
	default:
		labels = r.texts("labels", len(defaults))
	}
	different, _ := Classes(labels)
	r.require(len(different) == len(labels) && !slices.Contains(labels, ""), "labels", "a different number or name for each class")
	return labels
}

// textColumns is given a column for each feature, and joins those that encode one column of text.
func (r *reader) textColumns(features []Column) (columns []Column) {
	n := len(features)
	places, values := r.integers("feature_columns", n, n), r.texts("feature_values", n)
	if places == nil || values == nil {
		r.require(places == nil && values == nil, "feature_values", "a value for each entry of feature_columns")
		return features
	}
	for j, c := range features {
		if j == 0 || places[j] != places[j-1] || values[j] == "" || values[j-1] == "" {
			columns = append(columns, Column{Name: strings.TrimSuffix(c.Name, "="+values[j])})
		}
		if last := &columns[len(columns)-1]; values[j] == "" {
			last.Name = c.Name
		} else {
			last.Values = append(last.Values, values[j])
		}
	}
	for _, c := range columns {
		r.require(slices.Equal(c.Values, TextColumn("", c.Values).Values), "feature_values", "each column's values once, in order")
	}
	return columns
}
