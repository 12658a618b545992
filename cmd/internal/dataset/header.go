package dataset

// Whether the first row of a text table names its columns.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/network/model"
)

// evidence is what the cells of the first row look like, beside the cells below them.
type evidence struct {
	names    int       // words above numbers, or that a flag or the rule for labels names
	strange  int       // words above a few repeated texts that are not among them
	samples  int       // words that stand again below, or that the model knows, and True and False
	words    int       // all cells but numbers and gaps
	numbers  []float64 // the cells that are numbers
	fraction bool      // the second row holds one
}

// hasHeader reports whether the first row is a header. It returns an error if it could as well be an example.
func hasHeader(file *table.File, opt Options) (bool, error) {
	first, m := file.Head[0], opt.Model
	if opt.Header != "" {
		return opt.Header == "yes", nil
	}
	if m != nil && m.Layout.Named() {
		if _, missing := newFinder(first.Cells).all(m.Layout.Columns); missing < 0 {
			return true, nil
		}
	}
	e := weigh(first, file.Head[1:], opt)
	n := len(e.numbers)
	// Numbers that are names rise: years, wavelengths, or the 0, 1, 2, … of pandas.
	rising, counting := true, n >= 3 || n == 2 && e.fraction && n == len(first.Cells)
	for k, v := range e.numbers {
		rising = rising && isWhole(v) && (k == 0 || v > e.numbers[k-1])
		// pandas counts from 0 again at a column of labels.
		counting = counting && (v == e.numbers[0]+float64(k) || k == n-1 && v == 0 && (e.fraction || first.Cells[0] == ""))
	}
	counting = counting && (e.numbers[0] == 0 || e.numbers[0] == 1) && e.samples == 0 && (e.fraction || len(file.Head) > 3 || first.Cells[0] == "")

	switch {
	case n == 0 && (e.names > 0 || 2*e.samples < e.words):
		return true, nil
	case e.names > 0 && e.samples == 0 && rising && (e.names > n || n > 1 && m == nil):
		return true, nil
	case counting && rising && n >= 3 && e.numbers[0] == 0 && (e.fraction || first.Cells[0] == ""):
		return true, nil
	case e.names > 0:
		return false, fmt.Errorf("line %d mixes numbers with text where the lines below have none; if it is a header, add -header yes, and if it is an example, mend it", first.Line)
	case counting, e.strange > 0 && e.samples == 0 && rising && n > 1 && m == nil:
		return false, fmt.Errorf("line %d could be a header or an example; say which with -header yes or -header no", first.Line)
	}
	if k := len(file.Titles) - 1; k >= 0 && len(slices.DeleteFunc(slices.Clone(file.Titles[k].Cells), model.IsGap)) > 1 && file.Titles[k].Line+1 == first.Line && !file.Blanks() {
		return false, fmt.Errorf("line %d looks like a header, but does not name all the columns; name them all, or add -header no to leave it out", file.Titles[k].Line)
	}
	return false, nil
}

func weigh(first table.Row, below []table.Row, opt Options) (e evidence) {
	flagged := strings.Split(opt.X+","+opt.Y+","+opt.Drop, ",")
	known := map[string]bool{}
	if m := opt.Model; m != nil {
		for _, c := range append([]model.Column{{Values: m.Labels}}, m.Layout.Columns...) {
			for _, value := range c.Values {
				known[value] = true
			}
		}
	}
	for j, cell := range first.Cells {
		if v, ok := table.Number(cell); ok {
			e.numbers = append(e.numbers, v)
			continue
		} else if model.IsGap(cell) {
			continue
		}
		e.words++
		numbers, texts, seen := 0, 0, map[string]bool{}
		for _, row := range below {
			if j >= len(row.Cells) || model.IsGap(row.Cells[j]) {
				continue
			}
			if _, truth := model.Number(row.Cells[j]); truth || table.IsNumber(row.Cells[j]) {
				numbers++
			} else {
				texts++
			}
			seen[row.Cells[j]] = true
		}
		switch _, truth := model.Number(cell); {
		case truth || seen[cell] || known[cell]:
			e.samples++
		case numbers > 0 && texts == 0, slices.Contains(flagged, cell), len(cell) > 1 && labelName.MatchString(cell):
			e.names++
		case len(seen) > 1 && 2*len(seen) <= texts:
			e.strange++
		}
	}
	e.fraction = len(below) > 0 && slices.ContainsFunc(below[0].Cells, func(cell string) bool {
		v, ok := table.Number(cell)
		return ok && !isWhole(v)
	})
	return e
}

func isWhole(v float64) bool { return v == math.Trunc(v) }
