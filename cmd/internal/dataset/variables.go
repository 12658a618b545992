package dataset

// The rules for finding the examples and the labels among a MAT-file's variables.

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// variables is a file's variables, with the fields of its 1×1 structs under
// dotted names.
type variables []*variable

func flatten(prefix string, file mat5.File) variables {
	var all variables
	last := map[string]*mat5.Array{}
	for _, v := range file {
		last[v.Name] = v.Array
	}
	for _, v := range file {
		switch members := v.Members(); {
		case last[v.Name] != v.Array: // a later one has replaced it
		case len(members) > 0:
			all = append(all, flatten(prefix+v.Name+".", members)...)
		default:
			all = append(all, &variable{prefix + v.Name, v.Array})
		}
	}
	return all
}

// find returns the variable that a flag names, or nil if it names none.
func (all variables) find(name string) (*variable, error) {
	if name == "" {
		return nil, nil
	}
	if k := slices.IndexFunc(all, func(v *variable) bool { return v.name == name }); k >= 0 {
		return all[k], nil
	}
	return nil, fmt.Errorf("there is no array %s; name one of %s", cli.Quote(name), all.list())
}

// choose returns the variable that holds the examples, and the one that holds
// their labels, or nil if those are inside x or absent. It is given the ones that
// flags name, and finds the others by the first rule in docs/data.md that applies.
func (all variables) choose(x, y *variable, opt Options) (_, _ *variable, err error) {
	if x != nil && (y != nil || !x.Real()) {
		return x, y, nil
	}
	seekLabels := opt.Y == "" // or else -y is about the columns of x
	if seekLabels {
		namedX, namedY := all.called("X"), all.called("y")
		sideBySide := namedX != nil && namedY != nil && namedX.parent() == namedY.parent()
		if sideBySide && agrees(x, namedX) && agrees(y, namedY) {
			return namedX, namedY, nil
		}
		if x, y, err = all.onlyPair(x, y, opt.Model); y != nil || err != nil {
			return x, y, err
		}
	}
	if x, err = all.onlyMatrix(x, (*variable).isTable, "with examples in it"); err != nil {
		if objects := filter(all, (*variable).isObject); objects != nil {
			err = objects[0].unusable("data")
		}
	} else if seekLabels && opt.Labels == Required {
		err = all.checkNoLabelsFor(x)
	}
	return x, nil, err
}

// agrees reports whether a flag gave v, or gave nothing.
func agrees(given, v *variable) bool { return given == nil || given == v }

// called returns the variable with that name, else in another letter case,
// else inside a struct. It returns nil if there are none or several.
func (all variables) called(name string) *variable {
	for _, matches := range []func(*variable) bool{
		func(v *variable) bool { return v.name == name },
		func(v *variable) bool { return strings.EqualFold(v.name, name) },
		func(v *variable) bool { return strings.EqualFold(path.Ext(v.name), "."+name) },
	} {
		if found := filter(all, matches); len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// onlyMatrix returns the variable that a flag gave, or else X, or else the only one of a kind.
func (all variables) onlyMatrix(given *variable, test func(*variable) bool, kind string) (*variable, error) {
	if x := cmp.Or(given, all.called("X")); x != nil {
		return x, nil
	}
	switch found := filter(all, test); len(found) {
	case 0:
		return nil, all.undecided("there is no matrix " + kind)
	case 1:
		return found[0], nil
	}
	return nil, all.undecided("there is more than one matrix " + kind)
}

// onlyPair returns the one pair of examples and labels that fit each other, and
// agree with x or y if a flag gave it. If there is none, it returns x and nil.
func (all variables) onlyPair(x, y *variable, m *model.Model) (*variable, *variable, error) {
	holding := map[int]variables{} // those that could hold so many examples
	for _, v := range all {
		// A matrix of the same shape as a given x, such as a test set, could have its labels just as well.
		if v.Real() && (x == nil || slices.Equal(v.Dims, x.Dims)) {
			for _, count := range v.counts() {
				holding[count] = append(holding[count], v)
			}
		}
	}
	var foundX, foundY *variable
	for _, labels := range all {
		partners := holding[labels.labelCount()]
		if len(partners) == 0 || labels == x || !agrees(y, labels) {
			continue
		} else if y == nil && !labels.couldLabel(m) {
			continue
		}
		switch partners = filter(partners, func(v *variable) bool { return v != labels }); {
		case len(partners) == 0:
		case foundY != nil:
			return nil, nil, all.undecided(fmt.Sprintf("the labels could be %s or %s", foundY.name, labels.name))
		case len(partners) > 1:
			return nil, nil, all.undecided(fmt.Sprintf("%s could label %s or %s", labels.name, partners[0].name, partners[1].name))
		default:
			foundX, foundY = partners[0], labels
		}
	}
	if foundY == nil && y != nil {
		_, err := y.labelling()
		return nil, nil, cmp.Or(err, all.undecided("no matrix has an example for each label in "+y.name))
	}
	return cmp.Or(foundX, x), foundY, nil
}

// couldLabel reports whether v looks like labels. Texts that all differ are
// names instead, such as those of a table's columns.
func (v *variable) couldLabel(m *model.Model) bool {
	if v.Sparse {
		return true // reading it could take far more than its size in the file
	}
	y, err := v.labelling()
	switch {
	case err != nil:
		return false
	case m == nil:
		return y.learnable() == nil && (v.Real() || len(y.labels) < len(y.classes))
	case !v.Real():
		_, err = y.inModel(m)
	}
	return err == nil
}

// checkNoLabelsFor returns an error if some variable may have been meant as
// the labels of x, so that x's last column does not stand in for it.
func (all variables) checkNoLabelsFor(x *variable) error {
	for _, v := range all {
		m := v.labelCount()
		areNames := !v.Real() && len(x.Dims) == 2 && m <= x.Dims[1] // of columns or classes
		if meant := v.isObject() || m >= 2 && !areNames; v == x || !meant {
			continue
		}
		if y, err := v.labelling(); err != nil {
			return err
		} else if err := y.learnable(); err != nil && slices.Contains(x.counts(), m) {
			return err
		}
		return all.undecided(fmt.Sprintf("%s does not fit as the labels of %s", v.name, x.name))
	}
	return nil
}

// undecided returns an error that asks the user to choose.
func (all variables) undecided(cause string) error {
	return fmt.Errorf("%s; choose with -x NAME and -y NAME (or -y COLUMN) among %s", cause, all.list())
}

// list describes the variables, leaving single values for last.
func (all variables) list() string {
	var arrays, singles []string
	for _, v := range all {
		if text := fmt.Sprintf("%s (%s)", v.name, v.Describe()); len(v.Dims) > 0 && v.Len() == 1 {
			singles = append(singles, text)
		} else {
			arrays = append(arrays, text)
		}
	}
	return cmp.Or(cli.List(append(arrays, singles...)), "no variables")
}
