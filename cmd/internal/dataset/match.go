package dataset

// How a table's columns are matched to a model's: by name, or else by position.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/network/model"
)

// Match returns the plan that gives opt.Model its features from a source.
func Match(source Source, opt Options) (Plan, error) { return source.plan(opt, matchColumns) }

func matchColumns(t sheet, opt Options) (Plan, error) {
	given, err := t.flagged(opt)
	if err != nil {
		return Plan{}, err
	}
	m := opt.Model
	p := Plan{sheet: t, features: given.x, labels: given.y, layout: m.Layout}
	if t.IsMatrix() && slices.ContainsFunc(m.Layout.Columns, func(c model.Column) bool { return c.Values != nil }) { // a matrix holds text already encoded
		p.layout = model.Layout{Columns: make([]model.Column, m.Layout.Features())}
	}
	byName := m.Layout.Named() && t.Names != nil
	switch places, missing := findColumns(t.Names, m.Layout.Columns); {
	case byName && missing == "":
		if taken := without(places, given.x, given.rest); len(taken) > 0 {
			return p, fmt.Errorf("%s is a feature of the model, so -y and -drop cannot take it", t.Title(taken[0]))
		}
		p.features = places
	case given.x != nil:
		if len(given.x) != len(p.layout.Columns) {
			return p, fmt.Errorf("-x names %d columns, but the model takes %d", len(given.x), len(p.layout.Columns))
		}
	case byName:
		return p, fmt.Errorf("no column holds the model's feature %s; the header has %s; add or rename that column", missing, cli.List(t.Names))
	default:
		if err := p.byPosition(given.rest, opt); err != nil {
			return p, err
		}
		given.rest = nil // each column has its part now
	}

	if opt.Labels == Ignored && p.labels != nil {
		p.say("left out the labels in " + t.Title(p.labels...))
		p.labels = nil
	} else if opt.Labels == Required && p.labels == nil {
		p.labels, err = t.labelsAmong(without(given.rest, p.features), m)
	}
	p.announceLabels(opt)
	return p, err
}

// labelsAmong finds the labels among the columns that are not features: by the
// names that they had in training, or else by their values.
func (t sheet) labelsAmong(columns []int, m *model.Model) ([]int, error) {
	if j, ok := newFinder(t.Names).named(m.Layout.LabelName); ok && slices.Contains(columns, j) {
		return []int{j}, nil
	}
	if named := t.namedLikeLabels(columns); len(named) == 1 && m.Layout.LabelName != "" {
		return named, nil
	}
	classOf := labelIndex(m.Labels)
	block := filter(columns, func(j int) bool { return classOf(columnName(t.Names, j)) >= 0 })
	if len(block) > 1 && t.hot(block) != nil {
		return block, nil
	}
	columns = (&Plan{sheet: t}).leaveOut(columns, 1)
	switch known := filter(columns, func(j int) bool { return t.countKnown(j, classOf) > 0 }); {
	case len(columns) == 0:
		return nil, errors.New("besides the model's features there are no labels; add them, or use predict")
	case len(columns) == 1 || t.hot(columns) != nil:
		return columns, nil
	case len(known) == 1:
		return known, nil
	}
	return nil, fmt.Errorf("the labels could be in any of %s; choose with -y", t.Title(columns...))
}

// countKnown returns how many different values in column j have an index in a
// model's labels or values, or 0 unless they fill most of the column.
func (t sheet) countKnown(j int, indexOf func(string) int) int {
	values := t.Columns[j].Values
	if values == nil && !t.Columns[j].HasFraction {
		values, _ = t.Categories(j)
	}
	known, cells := 0, 0
	for _, v := range values {
		if indexOf(v.Text) >= 0 {
			known, cells = known+1, cells+v.Count
		}
	}
	if 2*cells <= t.Columns[j].Filled {
		return 0
	}
	return known
}

// holds reports whether column j is empty, or holds mostly values that have an index.
func (t sheet) holds(j int, indexOf func(string) int) bool {
	return t.isEmpty(j) || t.countKnown(j, indexOf) > 0
}
