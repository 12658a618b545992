package dataset

// How a plan is carried out. Nothing here guesses.

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// Extract returns the data that a plan points to, and remarks on what it found
// there. It uses up the plan's table.
func Extract(p Plan, opt Options) (d model.Data, said remarks, err error) {
	if p.y != nil || p.labels != nil {
		if d.Labels, d.Classes, said, err = p.classes(opt); err != nil {
			return d, nil, err
		}
	}
	if p.table == nil {
		x, err := p.x.examples(p.layout.InColumns)
		if err != nil {
			return d, nil, err
		}
		p.table, p.features = table.FromMatrix(x), upTo(x.Cols())
		p.layout.Columns = make([]model.Column, x.Cols())
	}
	d.Layout = p.layout
	var found remarks
	if d.X, found, err = p.encode(); err != nil {
		return d, nil, err
	}
	if d.X.Rows() == 0 || d.X.Cols() == 0 {
		return d, nil, fmt.Errorf("it holds %d examples of %d features; give at least one of each", d.X.Rows(), d.X.Cols())
	}
	if opt.Model != nil {
		err = checkShape(d, opt.Model)
	}
	return d, append(said, found...), err
}

// checkShape returns an error unless the examples have the shape that a model takes.
func checkShape(d model.Data, m *model.Model) error {
	switch own, wanted := d.Layout, m.Layout; {
	case d.X.Cols() != wanted.Features():
		return fmt.Errorf("the examples have %d features, but the model takes %d; give data like what it was trained on", d.X.Cols(), wanted.Features())
	case own.Height != 0 && wanted.Height != 0 && own.Height != wanted.Height:
		return fmt.Errorf("the pictures are %d×%d, but the model's were %d×%d; turn or resize them", own.Height, own.Width, wanted.Height, wanted.Width)
	}
	return nil
}

// classes reads the labels, and checks that they serve the caller's need.
func (p Plan) classes(opt Options) (labels []string, classes []int, said remarks, err error) {
	var y labelling
	if p.y != nil {
		y, err = p.y.labels()
	} else {
		y, err = columnLabels(p.table, p.labels, p.table.Title(p.labels...), p.table.Place)
	}
	switch {
	case err != nil:
		return nil, nil, nil, err
	case opt.Model != nil:
		classes, err = y.inModel(opt.Model)
		return opt.Model.Labels, classes, nil, err
	case opt.Labels == Required:
		said, err = y.checkSlips(opt.Rare)
		err = cmp.Or(y.learnable(), y.checkSpelling(), err)
	}
	return y.labels, y.classes, said, err
}

// encode returns the features. Where they take no more room than the table, it
// packs them into the table's own memory.
func (p Plan) encode() (x matrix.Dense, said remarks, err error) {
	t, columns := p.table, p.layout.Columns
	if err := cmp.Or(p.checkSize(), p.checkWords()); err != nil {
		return x, nil, err
	}
	// meaning[k] gives each value of the k-th column its number, or its place in the one-hot encoding.
	meaning, numeric := make([][]float64, len(columns)), slices.Clone(p.labels)
	for k, j := range p.features {
		values := t.Values(j)
		if columns[k].Values == nil {
			numeric = append(numeric, j)
		} else if values == nil { // the model's column is text, but this one has only its numbers
			var index []int
			values, index = t.Categories(j)
			for i, n := range index {
				if n >= 0 {
					t.Cells.Set(i, j, float64(n))
				}
			}
		}
		for _, v := range values {
			if columns[k].Values != nil {
				v.Number = float64(columns[k].Index(v.Text))
			}
			meaning[k] = append(meaning[k], v.Number)
		}
	}
	slices.Sort(numeric)
	if err := t.CheckMarks(numeric); err != nil {
		return x, nil, err
	}

	m, n := t.Rows(), p.layout.Features()
	if n <= t.Cols() {
		x = matrix.FromSlice(m, n, t.Cells.Flat()[:m*n])
	} else {
		x = matrix.New(m, n)
	}
	cells, gaps, unseen := make([]float64, t.Cols()), make([]int, len(columns)), make([]int, len(columns))
	for i := range m {
		copy(cells, t.Cells.Row(i))
		row := x.Row(i)
		for k, j := range p.features {
			v, values := cells[j], len(columns[k].Values)
			switch {
			case math.IsNaN(v):
				if gaps[k]++; values > 0 {
					v = float64(columns[k].Index(model.Gap))
				}
			case meaning[k] != nil:
				if v = meaning[k][int(v)]; values > 0 && v < 0 {
					unseen[k]++
				}
			case math.IsInf(v, 0):
				return x, nil, fmt.Errorf("%s, %s: %s", t.Place(i), t.Title(j), notNumber(table.Decimal(v)))
			}
			if values == 0 {
				row[0], row = v, row[1:]
				continue
			}
			if clear(row[:values]); v >= 0 {
				row[int(v)] = 1
			}
			row = row[values:]
		}
	}
	if list := p.counted(gaps); list != "" {
		said.add("gaps take the training mean, or count as a value in text: " + list)
	}
	if list := p.counted(unseen); list != "" {
		said.add("values that the model has not seen set no feature: " + list)
	}
	return x, said, nil
}

// counted words a count for each feature column, leaving out the zeros.
func (p Plan) counted(counts []int) string {
	var items []string
	for k, n := range counts {
		if n > 0 {
			items = append(items, fmt.Sprintf("%d in %s", n, p.table.Title(p.features[k])))
		}
	}
	return cli.List(items)
}

// checkSize returns an error if the one-hot encoding would pass the limit on numbers.
func (p Plan) checkSize() error {
	if p.table.Rows() == 0 || p.layout.Features() <= mat5.MaxNumbers/p.table.Rows() {
		return nil
	}
	widest := 0
	for k, c := range p.layout.Columns {
		if c.Features() > p.layout.Columns[widest].Features() {
			widest = k
		}
	}
	j := p.features[widest]
	return fmt.Errorf("%s has %d different values, and with a feature for each the examples pass the limit of %d numbers; group its values, or add -drop %s",
		p.table.Title(j), p.layout.Columns[widest].Features(), mat5.MaxNumbers, strings.TrimPrefix(flagFor(p.table, j), "-y "))
}

// errorValue matches what a spreadsheet shows for a formula that failed.
var errorValue = regexp.MustCompile(`^(#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)|#{3,}|Err:\d+)$`)

func errorValueFault(text string) string {
	return cli.Quote(text) + " is a spreadsheet's error value; mend its formula, or delete the row"
}

// checkWords returns an error for a word in a column of numbers, or an error value in any feature.
func (p Plan) checkWords() error {
	for k, j := range p.features {
		for n, v := range p.table.Values(j) {
			fault := ""
			if errorValue.MatchString(v.Text) {
				fault = errorValueFault(v.Text)
			} else if v.IsWord() && p.layout.Columns[k].Values == nil {
				fault = notNumber(v.Text)
			} else {
				continue
			}
			_, index := p.table.Categories(j)
			return fmt.Errorf("%s, %s: %s", p.table.Place(slices.Index(index, n)), p.table.Title(j), fault)
		}
	}
	return nil
}

// notNumber says why text cannot stand in a column of numbers, and what to do.
func notNumber(text string) string {
	switch v, _ := strconv.ParseFloat(text, 64); {
	case !matrix.Finite(v):
		return cli.Quote(text) + " is not a finite number; replace it or delete the example"
	case strings.ContainsAny(text, "0123456789"):
		return cli.Quote(text) + " is not a plain number; write it like -1234.5, with no unit or thousands separator, or leave the column out with -drop"
	}
	return cli.Quote(text) + " is text in a column of numbers; write a number, or leave the cell empty if that is unknown"
}
