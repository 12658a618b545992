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

// Extract returns the data that a plan points to, and adds what it finds there
// to the plan's remarks. It uses up the plan's table.
func Extract(p *Plan, opt Options) (d model.Data, err error) {
	if p.labels != nil {
		if p.y, err = p.labelling(p.labels, p.Title(p.labels...)); err != nil {
			return d, err
		}
	}
	switch y := p.y; {
	case y == nil:
	case opt.Model != nil:
		d.Labels = opt.Model.Labels
		d.Classes, err = y.inModel(opt.Model)
	case opt.Labels == Required:
		err = cmp.Or(y.learnable(), y.checkSpelling(), y.checkSlips(opt.Rare, p.say))
		fallthrough
	default:
		d.Labels, d.Classes = y.labels, y.classes
	}
	if err := cmp.Or(err, checkShape(p.layout, opt.Model), p.checkSize(), p.checkCells()); err != nil {
		return d, err
	}
	d.Layout = p.layout
	d.X, err = p.encode()
	return d, err
}

// checkShape returns an error unless examples have the shape that m takes, or m is nil.
func checkShape(own model.Layout, m *model.Model) error {
	switch {
	case m == nil:
	case own.Features() != m.Layout.Features():
		return fmt.Errorf("the examples have %d features, but the model takes %d; give data like what it was trained on", own.Features(), m.Layout.Features())
	case own.Height != 0 && m.Layout.Height != 0 && own.Height != m.Layout.Height:
		return fmt.Errorf("the pictures are %d×%d, but the model's were %d×%d; turn or resize them", own.Height, own.Width, m.Layout.Height, m.Layout.Width)
	}
	return nil
}

// checkSize returns an error if the one-hot encoding would pass the limit on numbers.
func (p *Plan) checkSize() error {
	if p.layout.Features() <= mat5.MaxNumbers/p.Rows() {
		return nil
	}
	columns := p.layout.Columns
	k := slices.MaxFunc(upTo(len(columns)), func(a, b int) int { return columns[a].Features() - columns[b].Features() })
	return fmt.Errorf("%s has %d different values, and with a feature for each the examples pass the limit of %d numbers; group its values, or add -drop %s",
		p.Title(p.features[k]), columns[k].Features(), mat5.MaxNumbers, p.typed(p.features[k]))
}

// errorValue matches what a spreadsheet shows for a formula that failed.
var errorValue = regexp.MustCompile(`^(#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)|#{3,}|Err:\d+)$`)

// checkCells returns an error for a word in a column of numbers, an error value
// in any feature, or a decimal mark that may separate thousands.
func (p *Plan) checkCells() error {
	numeric := slices.Clone(p.labels)
	for k, j := range p.features {
		isNumeric := p.layout.Columns[k].Values == nil
		if isNumeric {
			numeric = append(numeric, j)
		}
		for n, v := range p.Columns[j].Values {
			if isNumeric && v.IsWord() || errorValue.MatchString(v.Text) {
				_, index := p.Categories(j)
				return fmt.Errorf("%s, %s: %s", p.Place(slices.Index(index, n)), p.Title(j), notNumber(v.Text))
			}
		}
	}
	slices.Sort(numeric)
	return p.CheckMarks(numeric)
}

// notNumber says why text is no number, and what to do.
func notNumber(text string) string {
	switch v, _ := strconv.ParseFloat(text, 64); {
	case errorValue.MatchString(text):
		return cli.Quote(text) + " is a spreadsheet's error value; mend its formula, or delete the row"
	case !matrix.Finite(v):
		return cli.Quote(text) + " is not a finite number; replace it or delete the example"
	case strings.ContainsAny(text, "0123456789"):
		return cli.Quote(text) + " is not a plain number; write it like -1234.5, with no unit or thousands separator, or leave the column out with -drop"
	}
	return cli.Quote(text) + " is text in a column of numbers; write a number, or leave the cell empty if that is unknown"
}

// encode returns the features. Where they take no more room than the table, it
// packs them into the table's own memory.
func (p *Plan) encode() (x matrix.Dense, err error) {
	columns := p.layout.Columns
	var gaps, unseen []string
	gapIndex := make([]int, len(p.features)) // the place of a gap among each column's values, or -1
	for k, j := range p.features {
		gapIndex[k] = columns[k].Index(model.Gap)
		if n := p.Rows() - p.Columns[j].Filled; n > 0 {
			gaps = append(gaps, fmt.Sprintf("%d in %s", n, p.Title(j)))
		}
		if n := p.recode(j, columns[k]); n > 0 {
			unseen = append(unseen, fmt.Sprintf("%d in %s", n, p.Title(j)))
		}
	}
	if gaps != nil {
		p.say("gaps take the training mean, or count as a value in text: " + cli.List(gaps))
	}
	if unseen != nil {
		p.say("values that the model has not seen set no feature: " + cli.List(unseen))
	}

	m, n := p.Rows(), p.layout.Features()
	switch {
	case p.IsMatrix() && n == len(p.Columns) && !slices.ContainsFunc(p.Cells.Flat(), isInf):
		return p.Cells, nil
	case n <= len(p.Columns):
		x = matrix.FromSlice(m, n, p.Cells.Flat()[:m*n])
	default:
		x = matrix.New(m, n)
	}
	cells := make([]float64, len(p.Columns))
	for i := range m {
		copy(cells, p.Cells.Row(i))
		row := x.Row(i)
		clear(row)
		for k, j := range p.features {
			v, c := p.Columns[j].Number(cells[j]), &columns[k]
			if c.Values != nil && math.IsNaN(v) {
				v = float64(gapIndex[k])
			}
			switch {
			case isInf(v):
				return x, fmt.Errorf("%s, %s: %s", p.Place(i), p.Title(j), notNumber(table.Decimal(v)))
			case c.Values == nil:
				row[0] = v
			case v >= 0:
				row[int(v)] = 1
			}
			row = row[c.Features():]
		}
	}
	return x, nil
}

func isInf(v float64) bool { return math.IsInf(v, 0) }

// recode makes each value in column j stand for its place among the model's
// values, if it takes text there. It returns how many cells have none, and so get -1.
func (t sheet) recode(j int, text model.Column) (unseen int) {
	if text.Values == nil {
		return 0
	}
	values := t.Columns[j].Values
	if values == nil { // of codes such as 2, 3 and 5more, only the numbers occur
		var index []int
		values, index = t.Categories(j)
		for i, k := range index {
			if k >= 0 {
				t.Cells.Set(i, j, float64(k))
			}
		}
		t.Columns[j].Values = values
	}
	for k, v := range values {
		if values[k].Number = float64(text.Index(v.Text)); values[k].Number < 0 {
			unseen += v.Count
		}
	}
	return unseen
}
