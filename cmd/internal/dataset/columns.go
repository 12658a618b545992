package dataset

// The rules for finding the features and the labels among a table's columns.

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// fromTable fills in the set from t, which it uses up.
func (l *loader) fromTable(t *table) error {
	features, labels, err := l.chooseColumns(t)
	if err != nil {
		return err
	}
	if l.opt.Labels == Ignored && labels != nil {
		l.note("left out the labels in " + t.title(labels...))
		labels = nil
	}
	used := slices.Concat(features, labels)
	if len(labels) > 0 {
		if err := l.labelFromTable(t, labels); errors.As(err, new(notClasses)) {
			return l.withHint(t, features, err)
		} else if err != nil {
			return err
		}
	}
	if err := t.checkNumbers(features); err != nil {
		return l.withHint(t, slices.DeleteFunc(features, func(j int) bool { return !t.hasText(j) }), err)
	}
	if err := t.checkMarks(used); err != nil {
		return err
	}
	if t.names != nil {
		for _, j := range features {
			l.Names = append(l.Names, t.names[j])
		}
	}
	return l.setFeatures(t.keep(features))
}

func (l *loader) labelFromTable(t *table, columns []int) error {
	y, err := t.labels(columns...)
	if err != nil {
		return err
	}
	learning := l.opt.Like == nil && l.opt.Labels == Required
	if learning && t.isCSV() && t.names == nil && slices.Contains(y.alone(), 0) {
		return errLoneLabel(t.lines[0], t.text(0, columns[0]))
	}
	if len(columns) > 1 {
		l.note("the labels are one-hot in " + y.where)
	} else if l.opt.Y == "" || t.names != nil && isNumber(l.opt.Y) {
		l.note("the labels are in " + y.where)
	}
	return l.setLabels(y)
}

// withHint adds to err the first or last of the given columns, if it could be
// the labels that the user had in mind.
func (l *loader) withHint(t *table, columns []int, err error) error {
	if l.opt.Y != "" || l.opt.Like != nil || len(columns) == 0 {
		return err
	}
	for _, j := range []int{columns[0], columns[len(columns)-1]} {
		if t.learnable(j) {
			return fmt.Errorf("%w (if the labels are in %s, add -y %s)", err, t.title(j), t.flag(j))
		}
	}
	if errors.As(err, new(notClasses)) {
		return fmt.Errorf("%w (-y chooses the labels' column)", err)
	}
	return err
}

// chooseColumns returns the features' columns, and the labels': one, a
// one-hot block, or none.
func (l *loader) chooseColumns(t *table) (features, labels []int, err error) {
	rest := upTo(t.cells.Cols())
	if l.opt.Y != "" && !l.opt.unlabelled() {
		j, err := t.find(l.opt.Y)
		if err != nil {
			return nil, nil, err
		}
		rest, labels = slices.Delete(rest, j, j+1), []int{j}
	}
	switch like := l.opt.Like; {
	case like != nil && like.Names != nil && t.names != nil:
		return l.byName(t, rest, labels)
	case like != nil:
		return l.byPosition(t, rest, labels)
	case l.opt.unlabelled():
		return l.skipRowNumbers(t, rest, 1), nil, nil
	case labels != nil:
		rest = l.skipRowNumbers(t, rest, 1)
		if before, _ := slices.BinarySearch(rest, labels[0]); before < len(rest) {
			l.LabelColumn = before + 1
		}
		return rest, labels, nil
	}
	return l.atEnd(t, l.skipRowNumbers(t, rest, 2))
}

// atEnd takes the labels from a one-hot block at the end, or else from the
// last column.
func (l *loader) atEnd(t *table, columns []int) (features, labels []int, err error) {
	// A block reaches back as far as the earliest of the rows' last non-zeros.
	start := len(columns) - 1
	for i := range t.cells.Rows() {
		k := len(columns) - 1
		for k > 0 && t.cells.At(i, columns[k]) == 0 {
			k--
		}
		start = min(start, k)
	}
	if start == 0 || !t.isOneHot(columns[start:]) || t.namedLikeLabels(columns[len(columns)-1]) {
		start = len(columns) - 1
	}
	features, labels = columns[:start], columns[start:]

	if j := t.rival(features, labels); j >= 0 {
		return nil, nil, fmt.Errorf("the labels could be in %s, by its name, or at the end, in %s; choose with -y %s or -y %s",
			t.title(j), t.title(labels...), t.flag(j), t.flag(columns[len(columns)-1]))
	}
	if l.opt.Labels == Optional && (start == 0 || !t.learnable(labels...) && !t.hasText(labels[0])) {
		l.note("found no labels, so " + t.title(labels...) + " is a feature too")
		return columns, nil, nil
	}
	if start == 0 {
		return nil, nil, errors.New("it has one column, but needs features and labels; give it both, in CSV with commas, semicolons or tabs between them")
	}
	return features, labels, nil
}

var labelName = regexp.MustCompile(`(?i)^(labels?|class|targets?|y)$`)

func (t *table) namedLikeLabels(j int) bool {
	return t.names != nil && labelName.MatchString(t.names[j])
}

// rival returns a feature that is named like labels and looks like them, while
// the labels are not so named, or else -1.
func (t *table) rival(features, labels []int) int {
	if t.namedLikeLabels(labels[len(labels)-1]) {
		return -1
	}
	for _, j := range features {
		if !t.namedLikeLabels(j) {
			continue
		}
		if coordinate := strings.EqualFold(t.names[j], "y") && t.named("x") >= 0; !coordinate && t.learnable(j) {
			return j
		}
	}
	return -1
}

// skipRowNumbers returns columns without those in front that only identify
// the rows of a CSV file. It keeps at least least of them.
func (l *loader) skipRowNumbers(t *table, columns []int, least int) []int {
	for len(columns) > least && t.isCSV() && t.numbersRows(columns[0]) {
		l.note(t.title(columns[0]) + " only numbers the rows, so it is left out")
		columns, l.RowNumbers = columns[1:], true
	}
	return columns
}

var idName = regexp.MustCompile(`^$|^Unnamed: \d+$|(^|[ _.-])(?i:id)$|[a-z]I[Dd]$`)

// numbersRows reports whether column j is unnamed, is named like an id, or
// counts up by one. Over ten rows cannot do so by chance, even shuffled.
func (t *table) numbersRows(j int) bool {
	if t.names != nil && idName.MatchString(t.names[j]) {
		return true
	}
	values := t.values(j)
	if len(values) > 10 {
		slices.Sort(values)
	}
	return len(values) >= 3 && countsUp(values)
}

func countsUp(values []float64) bool {
	for i, v := range values {
		if !isWhole(v) || v-values[0] != float64(i) {
			return false
		}
	}
	return true
}

// learnable reports whether the given columns could be labels.
func (t *table) learnable(columns ...int) bool {
	y, err := t.labels(columns...)
	return err == nil && y.learnable() == nil && len(y.labels) < len(y.classes)
}

// find returns the column that -y names or, failing that, numbers.
func (t *table) find(y string) (int, error) {
	if j := t.named(y); j >= 0 {
		return j, nil
	}
	if n, err := strconv.Atoi(y); err == nil && 1 <= n && n <= t.cells.Cols() {
		return n - 1, nil
	}
	choices := fmt.Sprintf("a number from 1 to %d", t.cells.Cols())
	if t.names != nil {
		choices += " or one of " + cli.List(t.names)
	}
	return 0, fmt.Errorf("there is no column %s; give -y %s", quote(y), choices)
}

// named returns the column with that name, in another letter case if need be, or -1.
func (t *table) named(name string) int {
	if t.index == nil {
		t.index = map[string]int{}
		for j, name := range t.names {
			t.index[strings.ToLower(name)] = j
		}
		maps.Copy(t.index, indexOf(t.names))
	}
	for _, key := range []string{name, strings.ToLower(name)} {
		if j, ok := t.index[key]; ok {
			return j
		}
	}
	return -1
}

var word = regexp.MustCompile(`^\w+$`)

// flag returns the value of -y that chooses column j.
func (t *table) flag(j int) string {
	if t.names != nil && word.MatchString(t.names[j]) {
		return t.names[j]
	}
	return strconv.Itoa(j + 1)
}

// upTo returns 0, 1, …, n−1.
func upTo(n int) []int {
	numbers := make([]int, n)
	for k := range numbers {
		numbers[k] = k
	}
	return numbers
}
