package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
)

// A labelling is the labels of some examples.
type labelling struct {
	labels  []string // sorted, each once
	classes []int    // each example's index in labels
	oneHot  int      // the width of the unnamed one-hot block that they came from

	where string             // the variable or the columns, for messages
	place func(i int) string // where example i is, likewise
}

// notClasses is an error which suggests that the labels are somewhere else.
type notClasses struct{ error }

// classify sorts m examples into classes by their labels.
func classify(m int, label func(i int) string, where string, place func(int) string) (labelling, error) {
	y := labelling{classes: make([]int, m), where: where, place: place}
	found := map[string]int{} // each label's number, in order of appearance
	for i := range m {
		text, err := Canonical(label(i))
		if err != nil {
			return y, fmt.Errorf("%s, %s: %w", place(i), where, err)
		}
		if _, ok := found[text]; !ok {
			found[text] = len(found)
		}
		y.classes[i] = found[text]
	}
	y.labels = slices.SortedFunc(maps.Keys(found), compareLabels)
	sorted := make([]int, len(found))
	for k, text := range y.labels {
		sorted[found[text]] = k
	}
	for i, class := range y.classes {
		y.classes[i] = sorted[class]
	}
	return y, nil
}

// Canonical returns the one spelling of a label: 1, +1, 1.0 and "1 " are all 1.
func Canonical(label string) (string, error) {
	label = strings.TrimSpace(label)
	v, ok := number(label)
	switch {
	case label == "":
		return "", errors.New("the label is empty; fill it in or delete the example")
	case isMissing(label) || slices.Contains([]string{"Inf", "inf"}, strings.TrimLeft(label, "+-")):
		return "", fmt.Errorf("%s marks an unknown label; fill it in, delete the example, or rename the class", quote(label))
	case !ok || isCode(label):
		return label, nil
	case !isWhole(v):
		return "", notClasses{fmt.Errorf("%s is a fraction, so this looks like a measurement; give labels that are whole numbers or names of classes", label)}
	}
	return decimal(v), nil
}

// compareLabels puts numbers in order of value, before any text.
func compareLabels(a, b string) int {
	u, aIsNumber := number(a)
	v, bIsNumber := number(b)
	switch {
	case aIsNumber && !bIsNumber:
		return -1
	case bIsNumber && !aIsNumber:
		return 1
	}
	return cmp.Or(cmp.Compare(u, v), strings.Compare(a, b))
}

// Numbers returns the labels as numbers, or nil unless all of them are.
func (l Layout) Numbers() []float64 {
	numbers := make([]float64, len(l.Labels))
	for k, label := range l.Labels {
		v, ok := number(label)
		if !ok || isCode(label) {
			return nil
		}
		numbers[k] = v
	}
	return numbers
}

// hot returns where each row of x has its 1 among the given columns. It stops
// at the first row that has anything but a single 1 and zeros there.
func hot(x matrix.Dense, columns []int) []int {
	var places []int
	for i := range x.Rows() {
		place := -1
		for k, j := range columns {
			if v := x.At(i, j); v == 1 && place < 0 {
				place = k
			} else if v != 0 {
				return places
			}
		}
		if place < 0 {
			break
		}
		places = append(places, place)
	}
	return places
}

// learnable returns an error unless a network could learn these classes.
func (y labelling) learnable() error {
	switch m, k := len(y.classes), len(y.labels); {
	case k == 1:
		return notClasses{fmt.Errorf("%s holds one class only, %s; add examples of another", y.where, quote(y.labels[0]))}
	case k > 10 && m < 3*k:
		return notClasses{fmt.Errorf("%s has %d different values in %d examples, so it looks like a measurement or a name; group its values into classes", y.where, k, m)}
	}
	return nil
}

// checkSpelling returns an error if two labels may be one, written in two
// ways: Yes and yes, "no." and no, 01 and 1. Single letters may differ in case.
func (y labelling) checkSpelling() error {
	spelt := map[string]string{}
	for _, label := range y.labels {
		key := label
		if isCode(label) {
			key = cmp.Or(strings.TrimLeft(label, "0"), "0")
		} else if utf8.RuneCountInString(label) > 1 {
			key = strings.ToLower(strings.TrimSuffix(label, "."))
		}
		if other, ok := spelt[key]; ok {
			return fmt.Errorf("%s has both %s and %s; if they are one class, spell them alike, and if not, rename one", y.where, quote(other), quote(label))
		}
		spelt[key] = label
	}
	return nil
}

// alone returns the examples that are the only ones of their class, if that
// is unusual in this set: a slip of the pen, or a row that is no example.
func (y labelling) alone() []int {
	counts := make([]int, len(y.labels))
	for _, class := range y.classes {
		counts[class]++
	}
	var examples []int
	for i, class := range y.classes {
		if counts[class] == 1 && len(y.classes) >= 3*len(y.labels) {
			examples = append(examples, i)
		}
	}
	return examples
}

// setLabels takes y as the labels, if they serve the caller's need.
func (l *loader) setLabels(y labelling) error {
	if l.opt.Like != nil {
		return l.setModelLabels(y)
	}
	if l.opt.Labels == Required {
		if err := cmp.Or(y.learnable(), y.checkSpelling()); err != nil {
			return err
		}
		if alone := y.alone(); len(alone) > 0 {
			l.note(fmt.Sprintf("%s is the only example of class %s; is that right?", y.place(alone[0]), quote(y.labels[y.classes[alone[0]]])))
		}
	}
	l.Labels, l.Classes = y.labels, y.classes
	return nil
}

// setModelLabels numbers the classes as the model does: y may hold only some.
func (l *loader) setModelLabels(y labelling) error {
	l.Labels, l.Classes = l.opt.Like.Labels, make([]int, len(y.classes))
	keys := l.Labels
	switch {
	case y.oneHot == 0:
	case y.oneHot == len(keys) && l.opt.Like.Numbers() != nil:
		keys = Counting(1, len(keys)) // place k is class k, whatever its number
	case strconv.Itoa(y.oneHot) != keys[len(keys)-1]:
		return fmt.Errorf("the %d one-hot places of %s do not match the model's labels %s; give the labels themselves", y.oneHot, y.where, cli.List(keys))
	}
	known := indexOf(keys)
	for i, class := range y.classes {
		var ok bool
		if l.Classes[i], ok = known[y.labels[class]]; !ok {
			return fmt.Errorf("%s, %s: the model lacks the label %s; it knows %s; relabel or delete such examples",
				y.place(i), y.where, quote(y.labels[class]), cli.List(l.Labels))
		}
	}
	return nil
}

// indexOf returns the place of each text.
func indexOf(texts []string) map[string]int {
	index := make(map[string]int, len(texts))
	for k, text := range texts {
		index[text] = k
	}
	return index
}

// fromHot labels each example by the place of its 1 among width, counted from 1.
func fromHot(places []int, width int, where string, place func(int) string) (labelling, error) {
	y, err := classify(len(places), func(i int) string { return strconv.Itoa(places[i] + 1) }, where, place)
	y.oneHot = width
	return y, err
}
