package dataset

// How flags and models name a table's columns.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/network/model"
)

// A finder gives the column that has a name.
type finder map[string]int

func newFinder(names []string) finder {
	f := make(finder, len(names))
	for j, name := range names {
		f[strings.ToLower(name)] = j
	}
	for j := range names {
		f[columnName(names, j)] = j
	}
	delete(f, "")
	return f
}

// columnName returns the name that a model keeps for column j. A blank one is
// called as in pandas, so that no two are alike.
func columnName(names []string, j int) string {
	if names == nil {
		return ""
	}
	return cmp.Or(names[j], "Unnamed: "+strconv.Itoa(j))
}

// named returns the column with that name, in another letter case if need be.
// A model of format 1 may have kept NumPy's "# " in a name.
func (f finder) named(name string) (j int, ok bool) {
	for _, key := range []string{name, strings.ToLower(name), strings.TrimPrefix(name, "# ")} {
		if j, ok = f[key]; ok {
			break
		}
	}
	return j, ok
}

// findColumns returns the place of each of a model's columns among names, or else the quoted name of one that has none.
func findColumns(names []string, columns []model.Column) (places []int, missing string) {
	f, taken := newFinder(names), make([]bool, len(names))
	for _, c := range columns {
		j, ok := f.named(c.Name)
		if !ok || taken[j] {
			return nil, cli.Quote(c.Name)
		}
		places, taken[j] = append(places, j), true
	}
	return places, ""
}

// flagged is the columns that -x and -y name, and those that no flag does, each in the table's order.
type flagged struct{ x, y, rest []int }

func (t sheet) flagged(opt Options) (flagged, error) {
	if opt.saysNoLabels() {
		opt.Y = ""
	}
	x, errX := t.listed("-x", opt.X)
	y, errY := t.listed("-y", opt.Y)
	drop, errDrop := t.listed("-drop", opt.Drop)
	if err := cmp.Or(errX, errY, errDrop); err != nil {
		return flagged{}, err
	}
	all := slices.Concat(x, y, drop)
	slices.Sort(all)
	for k := 1; k < len(all); k++ {
		if all[k] == all[k-1] {
			return flagged{}, fmt.Errorf("%s is named by two of -x, -y and -drop; leave it to one", t.Title(all[k]))
		}
	}
	return flagged{x, y, without(upTo(len(t.Columns)), all)}, nil
}

// listed returns the columns in a flag's list of names, numbers and ranges such as 5-7.
func (t sheet) listed(flag, list string) (columns []int, err error) {
	if list == "" {
		return nil, nil
	}
	names := newFinder(t.Names)
	if j, ok := names.named(list); ok { // a name may hold a comma
		return []int{j}, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		ends := strings.SplitN(item, "-", 2)
		first, _ := strconv.Atoi(ends[0])
		last, _ := strconv.Atoi(ends[len(ends)-1])
		if j, ok := names.named(item); ok {
			first, last = j+1, j+1
		}
		if first < 1 || first > last || last > len(t.Columns) {
			choices := fmt.Sprintf("a number from 1 to %d", len(t.Columns))
			if t.Names != nil {
				choices += " or one of " + cli.List(t.Names)
			}
			return nil, fmt.Errorf("there is no column %s; give %s %s", cli.Quote(item), flag, choices)
		}
		for j := first - 1; j < last; j++ {
			columns = append(columns, j)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns), nil
}

var plainWord = regexp.MustCompile(`^[\pL\d_][\pL\d_.]*$`)

// typed returns what a user would type after a flag to choose a column, or a block of columns.
func (t sheet) typed(columns ...int) string {
	j := columns[0]
	switch number := strconv.Itoa(j + 1); {
	case len(columns) > 1:
		return fmt.Sprintf("%d-%d", j+1, columns[len(columns)-1]+1)
	case t.Names != nil && plainWord.MatchString(t.Names[j]) && t.Names[j] != noLabels:
		return t.Names[j]
	case slices.Contains(t.Names, number): // that would choose the column of this name
		return "0" + number
	default:
		return number
	}
}

// upTo returns 0, 1, …, n−1.
func upTo(n int) []int {
	numbers := make([]int, n)
	for k := range numbers {
		numbers[k] = k
	}
	return numbers
}

// filter returns the items that pass a test.
func filter[S ~[]T, T any](items S, test func(T) bool) (passed S) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

// without returns the columns that are in none of the other lists.
func without(columns []int, others ...[]int) []int {
	gone := slices.Concat(others...)
	slices.Sort(gone)
	return slices.DeleteFunc(slices.Clone(columns), func(j int) bool {
		_, found := slices.BinarySearch(gone, j)
		return found
	})
}
