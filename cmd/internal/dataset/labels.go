package dataset

// How cells become classes, and which classes a network can learn.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/network/model"
)

// A labelling is the labels of some examples.
type labelling struct {
	labels  []string // sorted, each once
	classes []int    // each example's index in labels
	oneHot  int      // the width of the unnamed one-hot block that they came from

	where string             // the variable or the columns, for messages
	place func(i int) string // where example i is, likewise
}

func example(i int) string { return "example " + strconv.Itoa(i+1) }

// classify sorts examples into classes. Example i has the label texts[index[i]], or a gap for -1.
func classify(texts []string, index []int, where string, place func(int) string) (labelling, error) {
	y := labelling{classes: make([]int, len(index)), where: where, place: place}
	numeric := !slices.ContainsFunc(texts, func(text string) bool { return !table.IsNumber(text) })
	spelt, faults := slices.Clone(texts), make([]string, len(texts))
	for k, text := range texts {
		v, _ := table.Number(text)
		switch {
		case model.IsGap(text) || strings.EqualFold(strings.TrimLeft(text, "+-"), "inf") && text != "INF":
			faults[k] = cli.Quote(text) + " marks an unknown label; fill it in, delete the example, or rename the class"
		case errorValue.MatchString(text):
			faults[k] = errorValueFault(text)
		case numeric && !isWhole(v):
			faults[k] = text + " is a fraction, so this looks like a measurement; give labels that are whole numbers or names of classes"
		case numeric:
			spelt[k] = plainNumber(text)
		}
	}
	var classOf []int
	y.labels, classOf = model.Classes(spelt)
	for i, k := range index {
		if k < 0 {
			return y, fmt.Errorf("%s, %s: the label is empty or unknown; fill it in or delete the example", place(i), where)
		} else if faults[k] != "" {
			return y, fmt.Errorf("%s, %s: %s", place(i), where, faults[k])
		}
		y.classes[i] = classOf[k]
	}
	return y, nil
}

// plainNumber returns the one spelling of a number, so that 1, +1 and 1.0 are all 1.
// A word, or a code such as 007, stays as it is.
func plainNumber(text string) string {
	if v, ok := table.Number(text); ok && !table.IsCode(text) {
		return table.Decimal(v)
	}
	return text
}

// columnLabels reads one column of labels, or a one-hot block.
func columnLabels(t *table.Table, columns []int, where string, place func(int) string) (labelling, error) {
	var texts []string
	if len(columns) == 1 {
		values, index := t.Categories(columns[0])
		for _, v := range values {
			texts = append(texts, v.Text)
		}
		return classify(texts, index, where, place)
	}
	places := hot(t, columns)
	if places == nil {
		return labelling{}, fmt.Errorf("%s is not one-hot; give each example one label, or a single 1 among zeros", where)
	}
	// The header names the classes, unless it only counts the columns.
	j, named := columns[0], t.Names != nil
	if named && j > 0 {
		v, ok := table.Number(t.Names[j])
		named = !ok || t.Names[j-1] != table.Decimal(v-1)
	}
	index, seen := make([]int, len(places)), map[int]int{}
	for i, k := range places {
		if _, ok := seen[k]; !ok {
			seen[k] = len(texts)
			if texts = append(texts, strconv.Itoa(k+1)); named {
				texts[seen[k]] = t.Names[columns[k]]
			}
		}
		index[i] = seen[k]
	}
	y, err := classify(texts, index, where, place)
	if !named {
		y.oneHot = len(columns)
	}
	return y, err
}

// tooManyClasses reports whether so many different values look like measurements or names.
func tooManyClasses(classes, examples int) bool { return classes > few && examples < 3*classes }

// learnable returns an error unless a network could learn these classes.
func (y labelling) learnable() error {
	switch m, k := len(y.classes), len(y.labels); {
	case k == 1:
		return fmt.Errorf("%s holds one class only, %s; add examples of another, or choose other labels with -y", y.where, cli.Quote(y.labels[0]))
	case tooManyClasses(k, m):
		return fmt.Errorf("%s has %d different values in %d examples, so it looks like a measurement or a name; group its values into classes, or choose other labels with -y", y.where, k, m)
	}
	return nil
}

// checkSpelling returns an error if two labels may be one, written in two
// ways: Yes and yes, "no." and no, 01 and 1. Single letters may differ in case.
func (y labelling) checkSpelling() error {
	spelt := map[string]string{}
	for _, label := range y.labels {
		key := plainNumber(label)
		if table.IsCode(label) {
			key = cmp.Or(strings.TrimLeft(label, "0"), "0")
		} else if utf8.RuneCountInString(label) > 1 {
			key = strings.ToLower(strings.TrimSuffix(key, "."))
		}
		if other, ok := spelt[key]; ok {
			return fmt.Errorf("%s has both %s and %s; if they are one class, spell them alike, and if not, rename one", y.where, cli.Quote(other), cli.Quote(label))
		}
		spelt[key] = label
	}
	return nil
}

// checkSlips looks for a class with a single example. That is most likely a slip
// of the pen, and an error, if its label is a word, classes average twenty
// examples or more, and no other class has from two to five. Otherwise it is worth a remark.
func (y labelling) checkSlips(rareAllowed bool) (said remarks, err error) {
	counts := make([]int, len(y.labels))
	for _, class := range y.classes {
		counts[class]++
	}
	average := len(y.classes) / len(y.labels)
	strict := !rareAllowed && average >= 20 && !slices.ContainsFunc(counts, func(n int) bool { return 2 <= n && n <= 5 })
	for i, class := range y.classes {
		switch label := y.labels[class]; {
		case counts[class] > 1 || average < 3:
		case strict && !table.IsNumber(label):
			return nil, fmt.Errorf("%s, %s: no other example has the label %s, so it is probably a slip; mend or delete it, or add -rare if it is a class", y.place(i), y.where, cli.Quote(label))
		case said == nil:
			said.add(fmt.Sprintf("%s is the only example of class %s; is that right?", y.place(i), cli.Quote(label)))
		}
	}
	return said, nil
}

// labelIndex returns a function that gives a label's place among labels, or -1.
// A number matches however it is spelt.
func labelIndex(labels []string) func(label string) int {
	place := make(map[string]int, len(labels))
	for k, label := range labels {
		place[plainNumber(label)] = k + 1
	}
	for k, label := range labels {
		place[label] = k + 1
	}
	return func(label string) int { return cmp.Or(place[label], place[plainNumber(label)]) - 1 }
}

// inModel returns the examples' classes as a model numbers them. They may be only some of its classes.
func (y labelling) inModel(m *model.Model) ([]int, error) {
	classOf := labelIndex(m.Labels)
	switch numbers := model.Numbers(m.Labels); {
	case y.oneHot == 0:
	case y.oneHot == len(numbers):
		classOf = func(place string) int { k, _ := strconv.Atoi(place); return k - 1 } // whatever class k is called
	case numbers == nil || slices.Min(numbers) < 1 || slices.Max(numbers) > float64(y.oneHot):
		return nil, fmt.Errorf("the %d one-hot places of %s do not match the model's labels %s; give the labels themselves", y.oneHot, y.where, cli.List(m.Labels))
	}
	known, classes := make([]int, len(y.labels)), make([]int, len(y.classes))
	for k, label := range y.labels {
		known[k] = classOf(label)
	}
	for i, class := range y.classes {
		if classes[i] = known[class]; classes[i] < 0 {
			return nil, fmt.Errorf("%s, %s: the model lacks the label %s; it knows %s; relabel or delete such examples",
				y.place(i), y.where, cli.Quote(y.labels[class]), cli.List(m.Labels))
		}
	}
	return classes, nil
}
