package dataset

// Whether the first row of a text table names its columns.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/network/model"
)

// hasHeader reports whether the first row is a header. It returns an error if it could as well be an example.
func hasHeader(file *table.File, opt Options) (bool, error) {
	first := file.Head[0]
	if opt.Header != "" {
		return opt.Header == "yes", nil
	}
	if opt.Model != nil && opt.Model.Layout.Named() {
		if _, missing := newFinder(first.Cells).all(opt.Model.Layout.Columns); missing == "" {
			return true, nil
		}
	}
	c := sortCells(first, file.Head[1:], opt)
	n := len(c.numbers)
	// Numbers may be names if they rise, as years do, and no cell is a value. In
	// new data they would be the model's own names, which were sought above.
	rising := c.values == 0
	for k, v := range c.numbers {
		rising = rising && isWhole(v) && (k == 0 || v > c.numbers[k-1])
	}
	likeYears := rising && n > 1 && opt.Model == nil
	mayCount, counts := c.countsColumns(file.Head)

	switch {
	case n == 0 && (c.names > 0 || c.values == 0 && c.words > 0):
		return true, nil
	case c.names > 0 && likeYears, c.names > n && rising, counts:
		return true, nil
	case c.names > 0:
		return false, fmt.Errorf("line %d mixes numbers with text where the lines below have none; if it is a header, add -header yes, and if it is an example, mend it or add -header no", first.Line)
	case n == 0 && 2*c.values < c.words, c.strangers > 0 && likeYears, mayCount:
		return false, fmt.Errorf("line %d could be a header or an example; say which with -header yes or -header no", first.Line)
	}

	// The first row is an example. A title just above it may be a header that lacks
	// some names. Between blanks any title has several cells, so it must lack just one.
	for _, title := range file.Titles {
		words := len(title.Cells) - title.Count(model.IsGap)
		if title.Line == first.Line-1 && words > 1 && (file.Separator != ' ' || words == len(first.Cells)-1) {
			return false, fmt.Errorf("line %d looks like a header, but does not name all the columns; name them all, or add -header no to leave it out", title.Line)
		}
	}
	return false, nil
}

// firstCells is what the cells of the first row look like, beside the cells below them.
type firstCells struct {
	numbers []float64
	words   int // all but numbers and gaps, among them:

	values    int // True, False, and words that occur again below or that the model knows
	names     int // words above numbers, and those that a flag or the rule for labels names
	strangers int // words that are missing from enough texts below to stand out
}

func sortCells(first table.Row, below []table.Row, opt Options) (c firstCells) {
	flagged := strings.Split(opt.X+","+opt.Y+","+opt.Drop, ",")
	known := map[string]bool{}
	if m := opt.Model; m != nil {
		for _, column := range append([]model.Column{{Values: m.Labels}}, m.Layout.Columns...) {
			for _, value := range column.Values {
				known[value] = true
			}
		}
	}
	for j, cell := range first.Cells {
		if v, ok := table.Number(cell); ok {
			c.numbers = append(c.numbers, v)
			continue
		} else if model.IsGap(cell) {
			continue
		}
		var under []string
		for _, row := range below {
			if j < len(row.Cells) && !model.IsGap(row.Cells[j]) {
				under = append(under, row.Cells[j])
			}
		}
		texts := len(filter(under, isWord))
		slices.Sort(under)
		different := slices.Compact(under)
		switch c.words++; {
		case !isWord(cell) || known[cell] || slices.Contains(different, cell):
			c.values++
		case len(under) > 0 && texts == 0, slices.Contains(flagged, cell), len(cell) > 1 && labelName.MatchString(cell):
			c.names++
		case len(different) > few, len(different) > 1 && 2*len(different) <= texts:
			c.strangers++
		}
	}
	return c
}

// isWord reports whether a cell is neither a number, a gap, True nor False.
func isWord(cell string) bool {
	_, ok := model.Number(cell)
	return !ok && !table.IsNumber(cell)
}

// countsColumns reports whether the first row may count the columns from 0 or
// 1, and whether it is surely the 0, 1, 2, … that pandas writes.
func (c firstCells) countsColumns(head []table.Row) (maybe, surely bool) {
	n := len(c.numbers)
	if n < 2 || len(head) < 2 || c.values > 0 || c.numbers[0] != 0 && c.numbers[0] != 1 {
		return false, false
	}
	// An example would not leave its first cell empty, nor be whole above fractions.
	unlikeExample := head[0].Cells[0] == "" || slices.ContainsFunc(head[1].Cells, func(cell string) bool {
		v, _ := table.Number(cell)
		return !isWhole(v)
	})
	run := 1
	for run < n && c.numbers[run] == c.numbers[run-1]+1 {
		run++
	}
	switch fromZero := c.numbers[0] == 0; {
	case n == 2 && len(head[0].Cells) > 2 && !slices.Equal(head[0].Cells, []string{"", "0", "1"}):
		return false, false
	case !unlikeExample: // a short file may well begin with the example 1, 2, 3
		return run == n && n > 2 && (fromZero || len(head) > 3), false
	case run == n:
		return true, fromZero && n > 2
	}
	return run == n-1 && c.numbers[run] == 0, false // pandas counts from 0 again at a column of labels
}
