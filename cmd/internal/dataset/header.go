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
		if _, missing := findColumns(first.Cells, opt.Model.Layout.Columns); missing == "" {
			return true, nil
		}
	}
	c := sortCells(first, file.Head[1:], opt)
	header, unsure := c.judgeWords()
	if len(c.numbers) > 0 {
		header, unsure = c.judgeNumbers(file.Head, opt.Model == nil)
	}
	switch {
	case header:
		return true, nil
	case c.names > 0:
		return false, fmt.Errorf("line %d mixes numbers with text where the lines below have none; if it is a header, add -header yes, and if it is an example, mend it or add -header no", first.Line)
	case unsure:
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

// sortCells counts the kinds of cell in the first row.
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
	var under []string // the cells below one, without gaps
	for j, cell := range first.Cells {
		if v, ok := table.Number(cell); ok {
			c.numbers = append(c.numbers, v)
			continue
		} else if model.IsGap(cell) {
			continue
		}
		under = under[:0]
		for _, row := range below {
			if j < len(row.Cells) && !model.IsGap(row.Cells[j]) {
				under = append(under, row.Cells[j])
			}
		}
		texts := table.Row{Cells: under}.Count(isWord)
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

// judgeWords decides for a row without numbers. It is an example if at least half its words are values.
func (c firstCells) judgeWords() (header, unsure bool) {
	return c.names > 0 || c.words > 0 && c.values == 0, 2*c.values < c.words
}

// judgeNumbers decides for a row with numbers. They can be names if they rise,
// as years do, or if they count the columns.
func (c firstCells) judgeNumbers(head []table.Row, training bool) (header, unsure bool) {
	if c.values > 0 {
		return false, false
	}
	rise := true
	for k, v := range c.numbers {
		rise = rise && isWhole(v) && (k == 0 || v > c.numbers[k-1])
	}
	years := rise && len(c.numbers) > 1 && training // in new data they would be the model's own names
	if years && c.names > 0 || rise && c.names > len(c.numbers) {
		return true, false
	}
	header, unsure = countsColumns(c.numbers, head)
	return header, unsure || years && c.strangers > 0
}

// countsColumns decides whether the first row's numbers are the 0, 1, 2, … that pandas writes, or the like from 1.
func countsColumns(numbers []float64, head []table.Row) (header, unsure bool) {
	n, cells, run := len(numbers), head[0].Cells, 1
	for run < n && numbers[run] == numbers[run-1]+1 {
		run++
	}
	// Two numbers tell something only if they are the whole row.
	enough := n > 2 || n == 2 && len(cells) == 2 || slices.Equal(cells, []string{"", "0", "1"})
	if !enough || len(head) == 1 || numbers[0] != 0 && numbers[0] != 1 {
		return false, false
	}
	fromZero := numbers[0] == 0
	// An example would not leave its first cell empty, nor be whole above fractions.
	if cells[0] == "" || slices.ContainsFunc(head[1].Cells, isFraction) {
		restarts := run == n-1 && numbers[run] == 0 // as pandas does at a column of labels
		return run == n && n > 2 && fromZero, run == n || restarts
	}
	return false, run == n && n > 2 && (fromZero || len(head) > 3) // a short file may well begin with 1, 2, 3
}

func isFraction(cell string) bool {
	v, _ := table.Number(cell)
	return table.IsFraction(v)
}
