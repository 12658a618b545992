package dataset

// How a table is matched to a model, by name or by position.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// byName finds a model's features by their names. What is left is the labels.
func (l *loader) byName(t *table, rest, labels []int) (features, _ []int, err error) {
	taken := make([]bool, len(t.names))
	for _, name := range l.opt.Like.Names {
		j := t.named(name)
		if j < 0 || taken[j] || slices.Contains(labels, j) {
			return nil, nil, fmt.Errorf("no column holds the model's feature %s; the header has %s; add or rename that column", quote(name), cli.List(t.names))
		}
		features, taken[j] = append(features, j), true
	}
	rest = slices.DeleteFunc(rest, func(j int) bool { return taken[j] })
	if labels != nil || l.opt.Labels != Required {
		return features, labels, nil
	}
	if len(rest) == 0 {
		return nil, nil, errors.New("every column is a feature of the model, so there are no labels; add them, or use predict")
	}
	if rest = l.skipRowNumbers(t, rest, 1); len(rest) > 1 && !t.isOneHot(rest) {
		return nil, nil, fmt.Errorf("the labels could be in any of %s; choose with -y", t.title(rest...))
	}
	return features, rest, nil
}

// byPosition takes a model's features in the order in which they stand, and
// expects any labels where they stood in training.
func (l *loader) byPosition(t *table, all, labels []int) (features, _ []int, err error) {
	like := l.opt.Like
	if like.Names != nil {
		l.note("no header, so the features are taken to be " + cli.List(like.Names))
	}
	least := like.Features
	if labels == nil && l.opt.Labels == Required {
		least++
	}
	rest := l.skipRowNumbers(t, all, least)
	switch extra := len(rest) - like.Features; {
	case labels != nil:
		return rest, labels, nil
	case len(rest) < least:
	case extra == 0 && len(all) > len(rest):
		first := all[len(all)-len(rest)-1]
		if _, other := like.split(append([]int{first}, rest...)); other[0] != first && like.knows(t, other[0]) {
			return nil, nil, errNumbersOrLabels(t, first, other)
		}
		return rest, nil, nil
	case extra == 0:
		return rest, nil, nil
	case extra == 1:
		features, labels = like.split(rest)
		// Row numbers are hard to tell in a few rows, or with gaps.
		if like.RowNumbers && len(rest) == len(all) && t.isCSV() && labels[0] != rest[0] && t.couldNumberRows(rest[0]) {
			return nil, nil, errNumbersOrLabels(t, rest[0], labels)
		}
		if l.opt.Labels != Required && !like.knows(t, labels[0]) {
			return nil, nil, fmt.Errorf("it has %d columns for the model's %d features, and %s does not hold its labels; name the one to leave out with -y",
				len(rest), like.Features, t.title(labels...))
		}
		if j := like.rival(t, features, labels); j >= 0 {
			return nil, nil, fmt.Errorf("the labels could be in %s or %s; choose with -y", t.title(j), t.title(labels...))
		}
		return features, labels, nil
	case t.isOneHot(rest[like.Features:]):
		return rest[:like.Features], rest[like.Features:], nil
	}
	wanted := fmt.Sprintf("%d features", like.Features)
	if least > like.Features {
		wanted += " and a label"
	}
	return nil, nil, fmt.Errorf("it has %d columns, but the model takes %s; give data like what it was trained on", len(rest), wanted)
}

func errNumbersOrLabels(t *table, first int, labels []int) error {
	return fmt.Errorf("either %s numbers the rows or %s holds labels; name the one to leave out with -y", t.title(first), t.title(labels...))
}

// couldNumberRows reports whether column j holds whole numbers that all differ.
func (t *table) couldNumberRows(j int) bool {
	y, err := t.labels(j)
	return err == nil && !t.hasText(j) && len(y.labels) == len(y.classes)
}

// split parts one column more than there are features as in training.
func (l *Layout) split(columns []int) (features, labels []int) {
	k := len(columns) - 1
	if l.LabelColumn > 0 {
		k = l.LabelColumn - 1
	}
	return slices.Concat(columns[:k], columns[k+1:]), columns[k : k+1]
}

// rival returns a feature with a better claim to be the labels, or else -1:
// by its name, or by standing at an end and holding more of the model's labels.
func (l *Layout) rival(t *table, features, labels []int) int {
	variety := func(j int) int {
		y, _ := t.labels(j)
		return len(y.labels)
	}
	for _, j := range []int{features[0], features[len(features)-1]} {
		if !t.hasText(labels[0]) && l.knows(t, j) && variety(j) > variety(labels[0]) {
			return j
		}
	}
	return t.rival(features, labels)
}

// knows reports whether every number in column j is one of the labels.
func (l *Layout) knows(t *table, j int) bool {
	known := indexOf(l.Labels)
	for i, v := range t.values(j) {
		if _, ok := known[t.text(i, j)]; !ok && isFinite(v) {
			return false
		}
	}
	return true
}
