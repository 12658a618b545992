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
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/network/model"
)

// A finder gives the column that has a name.
type finder struct {
	names []string
	place map[string]int
}

func newFinder(names []string) finder {
	f := finder{names, make(map[string]int, len(names))}
	for j, name := range names {
		f.place[strings.ToLower(name)] = j
	}
	for j := range names {
		f.place[columnName(names, j)] = j
	}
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
func (f finder) named(name string) (j int, ok bool) {
	for _, key := range []string{name, strings.ToLower(name), strings.TrimPrefix(name, "# ")} {
		if j, ok = f.place[key]; ok {
			break
		}
	}
	return j, ok
}

// all returns the place of each of a model's columns. If one has none, missing is its index, and else -1.
func (f finder) all(columns []model.Column) (places []int, missing int) {
	taken := make([]bool, len(f.names))
	for k, c := range columns {
		j, ok := f.named(c.Name)
		if !ok || taken[j] {
			return nil, k
		}
		places, taken[j] = append(places, j), true
	}
	return places, -1
}

// flagged is the columns that -x, -y and -drop name, each in the table's order.
type flagged struct{ x, y, drop []int }

func findFlagged(t *table.Table, opt Options) (f flagged, err error) {
	if opt.X+opt.Y+opt.Drop == "" {
		return f, nil
	}
	names := newFinder(t.Names)
	if opt.Labels == Optional && opt.Y == noLabels {
		opt.Y = ""
	}
	var errs [3]error
	f.x, errs[0] = names.list("-x", opt.X, t.Cols())
	f.y, errs[1] = names.list("-y", opt.Y, t.Cols())
	f.drop, errs[2] = names.list("-drop", opt.Drop, t.Cols())
	if err := cmp.Or(errs[:]...); err != nil {
		return f, err
	}
	all := slices.Sorted(slices.Values(slices.Concat(f.x, f.y, f.drop)))
	for k := 1; k < len(all); k++ {
		if all[k] == all[k-1] {
			return f, fmt.Errorf("%s is named by two of -x, -y and -drop; leave it to one", t.Title(all[k]))
		}
	}
	return f, nil
}

// list returns the columns in a flag's list of names, numbers and ranges such as 5-7.
func (f finder) list(flag, list string, count int) (columns []int, err error) {
	if list == "" {
		return nil, nil
	}
	if j, ok := f.named(list); ok { // a name may hold a comma
		return []int{j}, nil
	}
	for _, item := range strings.Split(list, ",") {
		item = strings.TrimSpace(item)
		if j, ok := f.named(item); ok && item != "" {
			columns = append(columns, j)
			continue
		}
		start, end, isRange := strings.Cut(item, "-")
		if !isRange {
			end = start
		}
		first, _ := strconv.Atoi(start)
		last, _ := strconv.Atoi(end)
		if first < 1 || first > last || last > count {
			choices := fmt.Sprintf("a number from 1 to %d", count)
			if f.names != nil {
				choices += " or one of " + cli.List(f.names)
			}
			return nil, fmt.Errorf("there is no column %s; give %s %s", cli.Quote(item), flag, choices)
		}
		columns = append(columns, upTo(last)[first-1:]...)
	}
	slices.Sort(columns)
	return slices.Compact(columns), nil
}

var plainWord = regexp.MustCompile(`^[\pL\d_][\pL\d_.]*$`)

// flagFor returns the -y that chooses a column, or a block of columns, as it is typed in a shell.
func flagFor(t *table.Table, columns ...int) string {
	j := columns[0]
	switch number := strconv.Itoa(j + 1); {
	case len(columns) > 1:
		return fmt.Sprintf("-y %d-%d", j+1, columns[len(columns)-1]+1)
	case t.Names != nil && plainWord.MatchString(t.Names[j]) && t.Names[j] != noLabels:
		return "-y " + t.Names[j]
	case slices.Contains(t.Names, number): // that would choose the column of this name
		return "-y 0" + number
	default:
		return "-y " + number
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

// without returns the columns that are in none of the other lists.
func without(columns []int, others ...[]int) []int {
	gone := slices.Sorted(slices.Values(slices.Concat(others...)))
	return slices.DeleteFunc(slices.Clone(columns), func(j int) bool {
		_, found := slices.BinarySearch(gone, j)
		return found
	})
}
