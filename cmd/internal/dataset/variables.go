package dataset

// The rules for finding the examples and the labels among a MAT-file's variables.

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// choose returns the variable that holds the examples, and the one that holds
// their labels. That is nil if the labels are inside x, are absent or are not wanted.
func (all variables) choose(opt Options) (x, y *variable, err error) {
	if !isColumnList(opt.X) {
		if x, err = all.find(opt.X); err != nil {
			return nil, nil, err
		}
	}
	if !opt.byColumn() {
		if y, err = all.find(opt.Y); err != nil {
			return nil, nil, err
		}
	}
	switch {
	case x != nil && !x.Real():
	case opt.Labels == Ignored && x != nil:
		y = nil
	case opt.Labels == Ignored:
		y = nil
		if x, err = all.lone(func(v *variable) bool { return v.fits(opt.Model) }); err != nil {
			err = fmt.Errorf("%w with the model's %d features; name one with -x: the file has %s", err, opt.Model.Layout.Features(), all.list())
		}
	case x == nil || y == nil:
		x, y, err = all.complete(x, y, opt)
	}
	if err == nil && !x.Real() {
		err = x.unusable("real numbers")
	}
	return x, y, err
}

// complete finds what the flags left open, by the first rule that applies: the
// names X and y, the only pair that fits, or one table.
func (all variables) complete(x, y *variable, opt Options) (_, _ *variable, err error) {
	if !opt.byColumn() {
		if namedX, namedY := all.conventional(); namedY != nil && cmp.Or(x, namedX) == namedX && cmp.Or(y, namedY) == namedY {
			return namedX, namedY, nil
		}
		if x, y, err = all.onlyPair(x, y, opt.Model); y != nil || err != nil {
			return x, y, err
		}
	}
	if x == nil {
		if x, err = all.lone((*variable).isTable); err != nil {
			if objects := all.where(func(v *variable) bool { return v.cure() != "" }); len(objects) > 0 {
				return nil, nil, objects[0].unusable("data")
			}
			return nil, nil, all.undecided(err.Error() + " with examples in it")
		}
	}
	if !opt.byColumn() && opt.Labels == Required {
		err = all.checkNoLabelsFor(x)
	}
	return x, nil, err
}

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

func (all variables) where(test func(*variable) bool) variables {
	return slices.DeleteFunc(slices.Clone(all), func(v *variable) bool { return !test(v) })
}

// called returns the variable with that name, else in another letter case,
// else inside a struct. It returns nil if there are none or several.
func (all variables) called(name string) *variable {
	for _, matches := range []func(*variable) bool{
		func(v *variable) bool { return v.name == name },
		func(v *variable) bool { return strings.EqualFold(v.name, name) },
		func(v *variable) bool { return strings.EqualFold(path.Ext(v.name), "."+name) },
	} {
		if found := all.where(matches); len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// conventional returns X and y if they stand side by side, and else nil twice.
func (all variables) conventional() (x, y *variable) {
	x, y = all.called("X"), all.called("y")
	if x == nil || y == nil || x.name[:len(x.name)-1] != y.name[:len(y.name)-1] {
		return nil, nil
	}
	return x, y
}

// lone returns X, or else the only variable that passes a test.
func (all variables) lone(test func(*variable) bool) (*variable, error) {
	if x := all.called("X"); x != nil {
		return x, nil
	}
	switch found := all.where(test); len(found) {
	case 0:
		return nil, errors.New("there is no matrix")
	case 1:
		return found[0], nil
	}
	return nil, errors.New("there is more than one matrix")
}

// onlyPair returns the one pair of examples and labels that fit each other and
// any that the flags gave. If there is none, it returns those of the flags.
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
	var pairs [][2]*variable
	for _, labels := range all {
		partners := holding[labels.labelCount()]
		if len(partners) == 0 || labels == x || y != labels && (y != nil || !labels.couldLabel(m)) {
			continue
		}
		for _, examples := range partners {
			if examples != labels {
				pairs = append(pairs, [2]*variable{examples, labels})
			}
		}
		if len(pairs) > 1 && pairs[0][1] == pairs[1][1] {
			return nil, nil, all.undecided(fmt.Sprintf("%s could label %s or %s", labels.name, pairs[0][0].name, pairs[1][0].name))
		} else if len(pairs) > 1 {
			return nil, nil, all.undecided(fmt.Sprintf("the labels could be %s or %s", pairs[0][1].name, labels.name))
		}
	}
	switch {
	case len(pairs) == 1:
		return pairs[0][0], pairs[0][1], nil
	case y != nil:
		if _, err := y.labels(); err != nil {
			return nil, nil, err
		}
		return nil, nil, all.undecided("no matrix has an example for each label in " + y.name)
	}
	return x, nil, nil
}

// couldLabel reports whether v looks like labels. Texts that all differ are
// names instead, such as those of a table's columns.
func (v *variable) couldLabel(m *model.Model) bool {
	if v.Sparse {
		return true // reading it could take far more than its size in the file
	}
	y, err := v.labels()
	if m != nil {
		if err == nil && !v.Real() {
			_, err = y.inModel(m)
		}
		return err == nil
	}
	return err == nil && y.learnable() == nil && (v.Real() || len(y.labels) < len(y.classes))
}

// checkNoLabelsFor returns an error if some variable may have been meant as
// the labels of x, so that x's last column does not stand in for it.
func (all variables) checkNoLabelsFor(x *variable) error {
	for _, v := range all {
		m := v.labelCount()
		names := !v.Real() && len(x.Dims) == 2 && m <= x.Dims[1] // of columns or classes
		if v == x || v.cure() == "" && (m < 2 || names) {
			continue
		}
		if y, err := v.labels(); err != nil {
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
