package dataset

// What a column's cells say about it. Infer and Match decide from these tests.

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/table"
)

// A sheet is a table, with the questions that this package asks of its columns.
type sheet struct{ *table.Table }

// few is the most different values that pass for classes or categories by their count alone.
const few = 10

// quantity matches a number with a unit, a currency sign or separated thousands.
var quantity = regexp.MustCompile(`^[^\pL\d]{0,2}\d[\d.,'’\pZ]*([eE][-+]?\d+)?[^\d\s]{0,4}$`)

// isText reports whether column j holds text. Otherwise it holds numbers, and a word in it is refused.
func (t sheet) isText(j int) bool {
	c := &t.Columns[j]
	words, different := 0, 0
	for _, v := range c.Values {
		// "2.5 kg" is a badly written number, but "2nd" among a few values is a word.
		mayBeNumber := len(c.Values) > few || strings.ContainsAny(strings.TrimSuffix(v.Text, "."), ".,")
		if v.IsWord() && !(mayBeNumber && quantity.MatchString(v.Text)) {
			words, different = words+v.Count, different+1
		}
		if different > few { // as in ticket numbers
			return true
		}
	}
	// In codes such as 2, 3, 4 and 5more, the words are too common to be slips.
	areCodes := len(c.Values) <= few && !c.HasFraction && words > max(1, c.Filled/20)
	return areCodes || 2*words > c.Filled
}

func (t sheet) isEmpty(j int) bool { return t.Columns[j].Filled == 0 }

// isMeasurement reports whether column j holds numbers, of which some are fractions.
func (t sheet) isMeasurement(j int) bool { return t.Columns[j].HasFraction && !t.isText(j) }

// holdsNames reports whether column j is text in which most cells differ.
func (t sheet) holdsNames(j int) bool {
	return len(t.Columns[j].Values) > max(few, t.Columns[j].Filled/2) && t.isText(j)
}

var indexName = regexp.MustCompile(`^$|^Unnamed: \d+$|^(?i:index)$|(^|[ _.-])(?i:id)$|[a-z]I[Dd]$`)

// hasIndexName reports whether column j bears an index's name, and has no fractions.
func (t sheet) hasIndexName(j int) bool {
	return t.Names != nil && indexName.MatchString(t.Names[j]) && !t.Columns[j].HasFraction
}

// numbering looks for a different whole number in each row of column j. It reports
// whether they rise, and whether they count up by one from the lowest, in any order.
func (t sheet) numbering(j int) (rise, count bool, lowest float64) {
	var numbers []float64
	for i := range t.Rows() {
		if numbers = append(numbers, t.Number(i, j)); !isWhole(numbers[i]) {
			return false, false, 0
		}
	}
	m, rise := len(numbers), slices.IsSorted(numbers)
	if slices.Sort(numbers); len(slices.Compact(numbers)) < m {
		return false, false, 0
	}
	return rise, numbers[m-1]-numbers[0] == float64(m-1), numbers[0]
}

func isWhole(v float64) bool { return v == math.Trunc(v) }

// isIndex reports whether column j of the training data only numbers the rows.
func (t sheet) isIndex(j int) bool {
	rise, count, lowest := t.numbering(j)
	return t.hasIndexName(j) || t.Rows() > few && (rise || count && (lowest == 0 || lowest == 1))
}

// mayBeIndex is the like for new data, which may have few rows and go on from any number.
func (t sheet) mayBeIndex(j int) bool {
	rise, count, _ := t.numbering(j)
	return t.isEmpty(j) || t.hasIndexName(j) || count && (t.Rows() > few || rise && t.Rows() > 2)
}

// looksLikeLabels reports whether column j is text, or repeats from two to ten whole numbers.
func (t sheet) looksLikeLabels(j int) bool {
	var seen []float64
	for i := 0; i < t.Rows() && len(seen) <= few; i++ {
		if v := t.Number(i, j); !math.IsNaN(v) && !slices.Contains(seen, v) {
			seen = append(seen, v)
		}
	}
	return t.isText(j) || !t.Columns[j].HasFraction && 2 <= len(seen) && len(seen) <= min(few, t.Rows()-1)
}

// canBeLabels reports whether a network could learn column j, once any gaps in it were filled.
func (t sheet) canBeLabels(j int) bool {
	if t.isMeasurement(j) {
		return false
	}
	values, _ := t.Categories(j)
	return len(values) >= 2 && !tooManyClasses(len(values), t.Rows())
}

var labelName = regexp.MustCompile(`(?i)^(labels?|class|targets?|y)$`)

// namedLikeLabels returns those of the columns that can be labels and are named so.
func (t sheet) namedLikeLabels(columns []int) []int {
	if t.Names == nil {
		return nil
	}
	hasX := slices.Contains(t.Names, "x") || slices.Contains(t.Names, "X")
	return filter(columns, func(j int) bool {
		isCoordinate := hasX && strings.EqualFold(t.Names[j], "y") && j != columns[len(columns)-1]
		return labelName.MatchString(t.Names[j]) && !isCoordinate && t.canBeLabels(j)
	})
}

// hot returns where each row has its 1 among the given columns, or nil unless
// every row has a single 1 among zeros there.
func (t sheet) hot(columns []int) (places []int) {
	for i := range t.Rows() {
		for k, j := range columns {
			if v := t.Number(i, j); v == 1 && len(places) == i {
				places = append(places, k)
			} else if v != 0 {
				return nil
			}
		}
		if len(places) == i {
			return nil
		}
	}
	return places
}

// hotBlock returns the last two or more of the columns if they are one-hot, and else nil.
func (t sheet) hotBlock(columns []int) []int {
	// The block reaches back just far enough to hold something besides zeros in every row.
	start := len(columns) - 1
	for i := 0; i < t.Rows() && start > 0; i++ {
		k := len(columns) - 1
		for k > 0 && t.Number(i, columns[k]) == 0 {
			k--
		}
		start = min(start, k)
	}
	if block := columns[start:]; len(block) > 1 && t.hot(block) != nil {
		return block
	}
	return nil
}
