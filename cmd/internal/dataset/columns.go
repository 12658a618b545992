package dataset

// What a column's cells say about it. Infer and Match decide from these tests.

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/table"
)

// few is the most different values that pass for classes or categories by their count alone.
const few = 10

// dressedNumber matches a number with a unit, a currency sign or separated thousands.
var dressedNumber = regexp.MustCompile(`^[^\pL\d]{0,2}\d[\d.,'’\pZ]*([eE][-+]?\d+)?[^\d\s]{0,4}$`)

// isText reports whether column j holds text. A column that is mostly numbers
// does not, so that a word or a dressedNumber among them is refused. Two kinds
// are text all the same: a few codes such as 2, 3, 4 and 5more, in which the words are
// too common to be slips, and tickets, with many different words.
func isText(t *table.Table, j int) bool {
	values := t.Values(j)
	cells, words, different := 0, 0, 0
	for _, v := range values {
		cells += v.Count
		switch {
		case !v.IsWord():
		case different <= few && dressedNumber.MatchString(v.Text) && (len(values) > few || strings.ContainsAny(v.Text, ".,")):
		default:
			words, different = words+v.Count, different+1
		}
	}
	if len(values) <= few && words > max(1, cells/20) && !slices.ContainsFunc(values, isFraction) {
		return true
	}
	return 2*words > cells || different > few
}

func isFraction(v table.Value) bool { return !v.IsWord() && !isWhole(v.Number) }

// hasFraction reports whether any number in column j is not whole.
func hasFraction(t *table.Table, j int) bool {
	for i := range t.Rows() {
		if v := t.Number(i, j); !isWhole(v) && !math.IsNaN(v) {
			return true
		}
	}
	return false
}

// isEmpty reports whether column j holds nothing but gaps.
func isEmpty(t *table.Table, j int) bool {
	for i := range t.Rows() {
		if !math.IsNaN(t.Cells.At(i, j)) {
			return false
		}
	}
	return true
}

// holdsNames reports whether column j is text in which most cells differ.
func holdsNames(t *table.Table, j int) bool {
	cells := 0
	for _, v := range t.Values(j) {
		cells += v.Count
	}
	return len(t.Values(j)) > max(few, cells/2) && isText(t, j)
}

var indexName = regexp.MustCompile(`^$|^Unnamed: \d+$|^(?i:index)$|(^|[ _.-])(?i:id)$|[a-z]I[Dd]$`)

// hasIndexName reports whether column j bears an index's name, and has no fractions.
func hasIndexName(t *table.Table, j int) bool {
	return t.Names != nil && indexName.MatchString(t.Names[j]) && !hasFraction(t, j)
}

// numbering reports whether column j holds whole numbers that rise from row to
// row. If they count up by one, in any order, first is the lowest, and otherwise it is NaN.
func numbering(t *table.Table, j int) (rising bool, first float64) {
	var numbers []float64
	for i := range t.Rows() {
		if numbers = append(numbers, t.Number(i, j)); !isWhole(numbers[i]) {
			return false, math.NaN()
		}
	}
	m, sorted := len(numbers), slices.IsSorted(numbers)
	slices.Sort(numbers)
	different := len(slices.Compact(numbers)) == m
	if !different || numbers[m-1]-numbers[0] != float64(m-1) {
		return sorted && different, math.NaN()
	}
	return sorted, numbers[0]
}

// isIndex reports whether column j only numbers the rows: by its name, or since
// over ten rows rise, or count from 0 or 1 in any order.
func isIndex(t *table.Table, j int) bool {
	rising, first := numbering(t, j)
	return hasIndexName(t, j) || t.Rows() > few && (rising || first == 0 || first == 1)
}

// couldBeIndex reports whether column j may number the rows of new data, which
// can be few: it is empty, bears an index's name, or counts up by one.
func couldBeIndex(t *table.Table, j int) bool {
	rising, first := numbering(t, j)
	return isEmpty(t, j) || hasIndexName(t, j) || !math.IsNaN(first) && (rising && t.Rows() > 2 || t.Rows() > few)
}

// looksLikeLabels reports whether column j is text, or holds from two to ten
// different whole numbers, of which some stand more than once.
func looksLikeLabels(t *table.Table, j int) bool {
	if isText(t, j) {
		return true
	}
	var seen []float64
	for i := range t.Rows() {
		if v := t.Number(i, j); !math.IsNaN(v) && !slices.Contains(seen, v) {
			if seen = append(seen, v); !isWhole(v) || len(seen) > few {
				return false
			}
		}
	}
	return 2 <= len(seen) && len(seen) < t.Rows()
}

// canBeLabels reports whether a network could learn column j, once any gaps in it were filled.
func canBeLabels(t *table.Table, j int) bool {
	if !isText(t, j) && hasFraction(t, j) {
		return false
	}
	values, _ := t.Categories(j)
	return len(values) >= 2 && !tooManyClasses(len(values), t.Rows())
}

var labelName = regexp.MustCompile(`(?i)^(labels?|class|targets?|y)$`)

// namedLikeLabels returns those of the columns that can be labels and are named
// so. A column y beside a column x is a coordinate.
func namedLikeLabels(t *table.Table, columns []int) []int {
	hasX := slices.Contains(t.Names, "x") || slices.Contains(t.Names, "X")
	return slices.DeleteFunc(slices.Clone(columns), func(j int) bool {
		return t.Names == nil || !labelName.MatchString(t.Names[j]) || hasX && strings.EqualFold(t.Names[j], "y") && j != columns[len(columns)-1] || !canBeLabels(t, j)
	})
}

// hot returns where each row has its 1 among the given columns, or nil unless
// every row has a single 1 among zeros there.
func hot(t *table.Table, columns []int) []int {
	var places []int
	for i := range t.Rows() {
		place := -1
		for k, j := range columns {
			if v := t.Number(i, j); v == 1 && place < 0 {
				place = k
			} else if v != 0 {
				return nil
			}
		}
		if place < 0 {
			return nil
		}
		places = append(places, place)
	}
	return places
}

// hotBlock returns the last of the columns, two or more but not all, that are one-hot, or nil.
func hotBlock(t *table.Table, columns []int) []int {
	// A block reaches back as far as the earliest of the rows' last non-zeros.
	start := len(columns) - 1
	for i := 0; i < t.Rows() && start > 0; i++ {
		k := len(columns) - 1
		for k > 0 && t.Number(i, columns[k]) == 0 {
			k--
		}
		start = min(start, k)
	}
	if start <= 0 || start == len(columns)-1 || hot(t, columns[start:]) == nil {
		return nil
	}
	return columns[start:]
}
