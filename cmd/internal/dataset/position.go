package dataset

// How the columns of a table without names are matched to a model's.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/network/model"
)

// A reading is one way to take a table's columns by position.
type reading struct{ features, labels, unused []int }

// byPosition completes the plan with the one reading of the columns that fits the model.
func (p *Plan) byPosition(columns []int, opt Options) error {
	l, classOf := p.layout, labelIndex(opt.Model.Labels)
	all, wanted := p.readings(columns, len(opt.Model.Labels)), fmt.Sprintf("%d features", len(l.Columns))
	if opt.Model.Scale.Mean == nil && slices.Equal(l.LeftOut, []int{1}) {
		// Format 1, which has no means, only ever left out row numbers.
		all = prefer(all, func(r reading) bool { return r.unused == nil || p.couldNumberRows(r.unused[0]) })
	}
	if opt.Labels == Required && p.labels == nil {
		// A table that lacks the labels may be as wide as one that lacks what training
		// left out. Both stay in the running, unless that was row numbers and these are fractions.
		wanted += " and a label"
		labelled := filter(all, func(r reading) bool { return r.labels != nil })
		if labelled == nil || l.LeftOut == nil || l.LeftOut[0] == 1 && p.isMeasurement(columns[0]) {
			all = labelled
		}
	}
	if len(all) == 0 {
		return fmt.Errorf("it has %d columns, but the model takes %s; give data like what it was trained on, or leave columns out with -drop", len(columns), wanted)
	}

	// The values choose among the readings. If a lone one holds something
	// wrong, it still stands, so that Extract can name the cell.
	holdsLabels := func(r reading) bool { return len(r.labels) != 1 || p.holds(r.labels[0], classOf) }
	all = prefer(all, func(r reading) bool { return holdsLabels(r) && p.holdsFeatures(r) })
	r := prefer(all, holdsLabels)[0]
	for _, other := range all {
		if !slices.Equal(other.features, r.features) {
			return fmt.Errorf("it has two readings; choose with %s or %s", p.flagsFor(columns, r), p.flagsFor(columns, other))
		}
	}
	if j := p.rival(r, classOf); j >= 0 {
		return fmt.Errorf("the labels could be in %s or %s; choose with -y %s or -y %s", p.Title(j), p.Title(r.labels...), p.typed(j), p.typed(r.labels...))
	}
	// An ignored column may hold labels that are new to the model, but only as text beside sound features.
	if opt.Labels == Ignored && !holdsLabels(r) && (!p.isText(r.labels[0]) || !p.holdsFeatures(r)) {
		return fmt.Errorf("it has %d columns for the model's %d features, and %s does not hold its labels; name the one to leave out with -drop",
			len(columns), len(l.Columns), p.Title(r.labels...))
	}

	if l.Named() && !p.IsMatrix() {
		var names []string
		for _, c := range l.Columns {
			names = append(names, c.Name)
		}
		p.say("no header, so the features are taken to be " + cli.List(names))
	}
	if r.unused != nil {
		p.say("left out " + p.Title(r.unused...))
	}
	p.features, p.labels = r.features, append(p.labels, r.labels...)
	return nil
}

// couldNumberRows reports whether the cells of column j all differ, and are no measurements.
func (t sheet) couldNumberRows(j int) bool {
	if t.isMeasurement(j) {
		return false
	}
	values, _ := t.Categories(j)
	return len(values) == t.Rows()
}

// prefer returns the readings that pass a test, or all of them if none does.
func prefer(all []reading, test func(reading) bool) []reading {
	if passed := filter(all, test); len(passed) > 0 {
		return passed
	}
	return all
}

// holdsFeatures reports whether a reading has numbers where the model takes numbers, and known values where it takes text.
func (p *Plan) holdsFeatures(r reading) bool {
	for k, j := range r.features {
		if c := p.layout.Columns[k]; c.Values == nil && p.isText(j) || c.Values != nil && !p.holds(j, c.Index) {
			return false
		}
	}
	return true
}

// readings lists the layouts that have the width of the columns, give or take
// empty ones at the end. What is left out is what training left out, or
// nothing, or row numbers. The labels are one column, a one-hot block, or absent.
func (p *Plan) readings(columns []int, classes int) (all []reading) {
	l, filled := p.layout, len(columns)
	for filled > 0 && p.isEmpty(columns[filled-1]) {
		filled--
	}
	leftOuts := slices.CompactFunc([][]int{l.LeftOut, nil}, slices.Equal) // places from 1
	for n := 1; n <= min(3, len(columns)) && p.mayBeIndex(columns[n-1]); n++ {
		leftOuts = append(leftOuts, upTo(n + 1)[1:])
	}
	// A block is wider than there are classes if some of its places are never hot.
	labelWidths := []int{1, classes, 0, max(classes, len(columns)-len(l.Columns)-len(l.LeftOut))}
	if p.labels != nil { // -y has taken them already
		labelWidths = []int{0}
	}
	for _, labelWidth := range labelWidths {
		for _, leftOut := range leftOuts {
			if width := len(l.Columns) + len(leftOut) + labelWidth; filled <= width && width <= len(columns) {
				all = append(all, lay(columns, l, leftOut, labelWidth))
			}
		}
	}
	return filter(all, func(r reading) bool { return len(r.labels) < 2 || p.hot(r.labels) != nil })
}

// lay deals the first of the columns out as they were in training, but with
// the given places left out and labels of the given width.
func lay(columns []int, l model.Layout, leftOut []int, labelWidth int) (r reading) {
	labelled := false
	for place := range len(l.Columns) + len(leftOut) + 1 {
		part, n := &r.features, 1
		if _, out := slices.BinarySearch(leftOut, place+1); out {
			part = &r.unused
		} else if !labelled && (len(r.features) == l.LabelColumn-1 || len(r.features) == len(l.Columns)) {
			part, n, labelled = &r.labels, labelWidth, true
		}
		*part, columns = append(*part, columns[:n]...), columns[n:]
	}
	return r
}

// flagsFor returns the flags that choose a reading.
func (t sheet) flagsFor(columns []int, r reading) string {
	var flags, drop []string
	if r.labels != nil {
		flags = append(flags, "-y "+t.typed(r.labels...))
	}
	for _, j := range without(columns, r.features, r.labels) {
		drop = append(drop, t.typed(j))
	}
	if drop != nil {
		flags = append(flags, "-drop "+strings.Join(drop, ","))
	}
	return strings.Join(flags, " ")
}

// rival returns a feature that is more like labels than the reading's own
// column of them, or -1. It is at an end and holds more of the model's labels, or is named like labels.
func (t sheet) rival(r reading, classOf func(string) int) int {
	if len(r.labels) != 1 {
		return -1
	}
	own := r.labels[0]
	for _, j := range []int{r.features[0], r.features[len(r.features)-1]} {
		if !t.isText(own) && t.countKnown(j, classOf) > max(t.countKnown(own, classOf), 1) {
			return j
		}
	}
	if named := t.namedLikeLabels(slices.Concat(r.features, r.labels)); len(named) > 0 && !slices.Contains(named, own) {
		return named[0]
	}
	return -1
}
