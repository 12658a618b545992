package dataset

// How a table's columns are matched to a model's: by name, or else by position.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/network/model"
)

// Match returns the plan that gives opt.Model its features from a source, and the remarks that announce it.
func Match(source Source, opt Options) (Plan, remarks, error) {
	if source.table != nil {
		return matchColumns(source.table, opt)
	}
	x, y, err := source.variables.choose(opt)
	l := opt.Model.Layout
	switch {
	case err != nil:
		return Plan{}, nil, err
	case y != nil:
		return planPair(x, y, opt)
	case len(x.Dims) > 2:
		return planPictures(x, opt)
	case opt.Labels == Ignored && x.Dims[0] == l.Height && x.Dims[1] == l.Width:
		one := *x.Array
		one.Dims = []int{l.Height, l.Width, 1}
		return planPictures(&variable{x.name, &one}, opt)
	}
	// If the examples could be the rows or the columns, the model's own data decides.
	couldBeColumns := opt.Labels == Ignored && x.Dims[0] == l.Features() && !isColumnList(opt.Y)
	if !couldBeColumns || !l.InColumns {
		if p, said, err := planMatrix(x, opt, matchColumns); err == nil || !couldBeColumns {
			return p, said, err
		}
	}
	return planArray(x, nil, true, opt)
}

func matchColumns(t *table.Table, opt Options) (p Plan, said remarks, err error) {
	m := opt.Model
	given, err := findFlagged(t, opt)
	if err != nil {
		return p, nil, err
	}
	p = Plan{table: t, labels: given.y, layout: m.Layout}
	if !t.IsText() && m.Layout.Features() != len(m.Layout.Columns) { // a matrix holds text already encoded
		p.layout = model.Layout{Columns: make([]model.Column, m.Layout.Features())}
	}
	rest, missing := without(upTo(t.Cols()), given.y, given.drop), 0
	byName := m.Layout.Named() && t.Names != nil
	if byName {
		p.features, missing = newFinder(t.Names).all(m.Layout.Columns)
	}

	switch {
	case byName && missing < 0:
		if taken := without(p.features, rest); len(taken) > 0 {
			return p, nil, fmt.Errorf("%s is a feature of the model, so -y and -drop cannot take it", t.Title(taken[0]))
		}
	case given.x != nil:
		if p.features = given.x; len(given.x) != len(p.layout.Columns) {
			return p, nil, fmt.Errorf("-x names %d columns, but the model takes %d", len(given.x), len(p.layout.Columns))
		}
	case byName:
		return p, nil, fmt.Errorf("no column holds the model's feature %s; the header has %s; add or rename that column",
			cli.Quote(m.Layout.Columns[missing].Name), cli.List(t.Names))
	default:
		if m.Layout.Named() && t.IsText() {
			said.add("no header, so the features are taken to be " + cli.List(columnNames(m.Layout)))
		}
		r, err := byPosition(t, rest, p.layout, given.y != nil, opt)
		if err != nil {
			return p, nil, err
		}
		if len(r.unused) > 0 {
			said.add("left out " + t.Title(r.unused...))
		}
		if p.features = r.features; given.y == nil {
			p.labels = r.labels
		}
	}

	switch {
	case opt.Labels == Ignored && p.labels != nil:
		said.add("left out the labels in " + t.Title(p.labels...))
		p.labels = nil
	case opt.Labels == Ignored:
	case p.labels == nil:
		if p.labels, err = labelsAmong(t, without(rest, p.features), m); err != nil {
			return p, nil, err
		}
		fallthrough
	case opt.Y == "":
		said.add(labelsRemark(t, p.labels))
	}
	return p, said, nil
}

func columnNames(l model.Layout) (names []string) {
	for _, c := range l.Columns {
		names = append(names, c.Name)
	}
	return names
}

// labelsAmong finds the labels among the columns that are not features: by the
// name that they had in training, or else by their values.
func labelsAmong(t *table.Table, columns []int, m *model.Model) ([]int, error) {
	if j, ok := newFinder(t.Names).named(m.Layout.LabelName); ok && m.Layout.LabelName != "" && slices.Contains(columns, j) {
		return []int{j}, nil
	}
	if named := namedLikeLabels(t, columns); len(named) == 1 && m.Layout.LabelName != "" {
		return named, nil
	}
	columns, _ = leaveOut(t, columns, 1)
	if len(columns) == 0 {
		return nil, errors.New("every column is a feature of the model, so there are no labels; add them, or use predict")
	}
	if len(columns) == 1 || hot(t, columns) != nil {
		return columns, nil
	}
	classes := slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return t.Names == nil || !slices.Contains(m.Labels, t.Names[j]) })
	if len(classes) > 1 && hot(t, classes) != nil {
		return classes, nil
	}
	if known := slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return knownLabels(t, j, m) < 1 }); len(known) == 1 {
		return known, nil
	}
	return nil, fmt.Errorf("the labels could be in any of %s; choose with -y", t.Title(columns...))
}

// knownLabels returns how many of the model's labels stand in column j, or -1
// unless they fill most of it, gaps apart.
func knownLabels(t *table.Table, j int, m *model.Model) int {
	if t.Values(j) == nil && hasFraction(t, j) {
		return -1
	}
	values, _ := t.Categories(j)
	classOf, known, lead := labelIndex(m.Labels), 0, 0
	for _, v := range values {
		if classOf(v.Text) >= 0 {
			known, lead = known+1, lead+v.Count
		} else {
			lead -= v.Count
		}
	}
	if lead <= 0 && len(values) > 0 {
		return -1
	}
	return known
}

// A reading is one way to take a table's columns by position.
type reading struct{ features, labels, unused []int }

// readings lists the ways in which the columns could be laid out for a model:
// as in training or without what training left out, and with no labels, a
// column of them or a one-hot block. Row numbers may come first, and empty columns last.
func readings(t *table.Table, columns []int, l model.Layout, labelWidths []int) (all []reading) {
	filled := len(columns)
	for filled > 0 && isEmpty(t, columns[filled-1]) {
		filled--
	}
	add := func(skip int, leftOut []int, labelWidth int) {
		r, rest := reading{unused: columns[:skip:skip]}, columns[skip:]
		for place, features := 1, 0; features < len(l.Columns) || r.labels == nil || len(leftOut) > 0; place++ {
			target, n := &r.features, 1
			switch {
			case len(leftOut) > 0 && (leftOut[0] == place || features == len(l.Columns) && r.labels != nil):
				target, leftOut = &r.unused, leftOut[1:]
			case r.labels == nil && (features == len(l.Columns) || features == l.LabelColumn-1):
				target, n, r.labels = &r.labels, labelWidth, []int{}
			default:
				features++
			}
			if n > len(rest) {
				return
			}
			*target, rest = append(*target, rest[:n]...), rest[n:]
		}
		if len(columns)-len(rest) >= filled && (labelWidth < 2 || hot(t, r.labels) != nil) {
			all = append(all, r)
		}
	}
	for _, width := range labelWidths {
		if l.LeftOut != nil {
			add(0, l.LeftOut, width)
		}
		add(0, nil, width)
		for skip := 1; skip < len(columns) && skip <= 3 && couldBeIndex(t, columns[skip-1]); skip++ {
			add(skip, nil, width)
		}
	}
	return all
}

// byPosition returns the one reading of the columns that fits the model.
func byPosition(t *table.Table, columns []int, l model.Layout, labelsGiven bool, opt Options) (reading, error) {
	m, labelWidths := opt.Model, []int{0}
	if !labelsGiven {
		labelWidths = []int{1, len(m.Labels), 0}
		// A block is wider than there are classes if some of its places are never hot.
		if width := len(columns) - len(l.Columns) - len(l.LeftOut); width > len(m.Labels) {
			labelWidths = append(labelWidths, width)
		}
	}
	all := readings(t, columns, l, labelWidths)
	if opt.Labels == Required && !labelsGiven && l.LeftOut == nil {
		all = slices.DeleteFunc(all, func(r reading) bool { return len(r.labels) == 0 })
	}
	if len(all) == 0 || opt.Labels == Required && !labelsGiven && !slices.ContainsFunc(all, func(r reading) bool { return len(r.labels) > 0 }) {
		wanted := fmt.Sprintf("%d features", len(l.Columns))
		if opt.Labels == Required && !labelsGiven {
			wanted += " and a label"
		}
		return reading{}, fmt.Errorf("it has %d columns, but the model takes %s; give data like what it was trained on, or leave columns out with -drop", len(columns), wanted)
	}

	// The values choose among the readings that have the right width.
	fitting := slices.DeleteFunc(slices.Clone(all), func(r reading) bool {
		return len(r.labels) == 1 && knownLabels(t, r.labels[0], m) < 0 && (opt.Labels == Required || !isText(t, r.labels[0])) ||
			len(all) > 1 && slices.ContainsFunc(r.unused, func(j int) bool { return hasFraction(t, j) && !isText(t, j) })
	})
	if len(fitting) == 0 {
		if r := all[0]; opt.Labels == Ignored && len(r.labels) == 1 {
			return r, fmt.Errorf("it has %d columns for the model's %d features, and %s does not hold its labels; name the one to leave out with -drop",
				len(columns), len(l.Columns), t.Title(r.labels...))
		}
		return all[0], nil // Extract will name the label that the model lacks
	}
	r := fitting[0]
	for _, other := range fitting {
		if !slices.Equal(other.features, r.features) {
			return r, fmt.Errorf("it has two readings; choose with %s or %s", flagsFor(t, columns, r), flagsFor(t, columns, other))
		}
	}
	if len(r.labels) == 1 {
		if j := rival(t, r, m); j >= 0 {
			return r, fmt.Errorf("the labels could be in %s or %s; choose with %s or %s", t.Title(j), t.Title(r.labels...), flagFor(t, j), flagFor(t, r.labels...))
		}
	}
	if len(r.labels) == 0 {
		r.labels = nil
	}
	return r, nil
}

// flagsFor returns the flags that choose a reading.
func flagsFor(t *table.Table, columns []int, r reading) string {
	var flags []string
	if len(r.labels) > 0 {
		flags = append(flags, flagFor(t, r.labels...))
	}
	var drop []string
	for _, j := range without(columns, r.features, r.labels) {
		drop = append(drop, strings.TrimPrefix(flagFor(t, j), "-y "))
	}
	if drop != nil {
		flags = append(flags, "-drop "+strings.Join(drop, ","))
	}
	return strings.Join(flags, " ")
}

// rival returns a feature that is more like the labels than the reading's own
// are, or -1. It is named like labels, or stands at an end and holds more of the model's.
func rival(t *table.Table, r reading, m *model.Model) int {
	own := r.labels[0]
	for _, j := range []int{r.features[0], r.features[len(r.features)-1]} {
		if !isText(t, own) && knownLabels(t, j, m) > max(knownLabels(t, own, m), 1) {
			return j
		}
	}
	if named := namedLikeLabels(t, append(slices.Clone(r.features), own)); len(named) > 0 && !slices.Contains(named, own) {
		return named[0]
	}
	return -1
}
