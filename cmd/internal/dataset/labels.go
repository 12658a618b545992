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
	oneHot  int      // the width of the unnamed one-hot block that they came from, or 0

	where string             // names the variable or the columns, for messages
	place func(i int) string // names example i, likewise
}

func example(i int) string { return "example " + strconv.Itoa(i+1) }

// fault returns an error about the label of example i.
func (y *labelling) fault(i int, format string, args ...any) error {
	return fmt.Errorf("%s, %s: %s", y.place(i), y.where, fmt.Sprintf(format, args...))
}

// classify sorts the examples into classes. Example i has the label texts[index[i]], or a gap for -1.
func (y *labelling) classify(texts []string, index []int) error {
	if i := slices.Index(index, -1); i >= 0 {
		return y.fault(i, "the label is empty or unknown; fill it in or delete the example")
	}
	numeric := len(filter(texts, table.IsNumber)) == len(texts)
	for k, text := range texts {
		switch v, _ := table.Number(text); {
		case model.IsGap(text) || strings.EqualFold(strings.TrimLeft(text, "+-"), "inf") && text != "INF": // INF may abbreviate a name
			return y.fault(slices.Index(index, k), "%s marks an unknown label; fill it in, delete the example, or rename the class", cli.Quote(text))
		case errorValue.MatchString(text):
			return y.fault(slices.Index(index, k), "%s", notNumber(text))
		case numeric && !isWhole(v):
			return y.fault(slices.Index(index, k), "%s is a fraction, so this looks like a measurement; give labels that are whole numbers or names of classes", text)
		case numeric:
			texts[k] = plainNumber(text)
		}
	}
	labels, classOf := model.Classes(texts)
	for i, k := range index {
		index[i] = classOf[k]
	}
	y.labels, y.classes = labels, index
	return nil
}

// plainNumber returns the one spelling of a number, so that 1, +1 and 1.0 are all 1.
// A word, or a code such as 007, stays as it is.
func plainNumber(text string) string {
	if v, ok := table.Number(text); ok && !table.IsCode(text) {
		return table.Decimal(v)
	}
	return text
}

func textsOf(values []table.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, v.Text)
	}
	return texts
}

// labelling reads one column of labels, or a one-hot block. Messages call it where.
func (t sheet) labelling(columns []int, where string) (*labelling, error) {
	y := &labelling{where: where, place: t.Place}
	if len(columns) == 1 {
		values, index := t.Categories(columns[0])
		return y, y.classify(textsOf(values), index)
	}
	index := t.hot(columns)
	if index == nil {
		return nil, fmt.Errorf("%s is not one-hot; give each example one label, or a single 1 among zeros", where)
	}
	// The header names the classes, unless it only goes on counting the columns.
	if j := columns[0]; t.Names == nil {
		y.oneHot = len(columns)
	} else if v, ok := table.Number(t.Names[j]); ok && j > 0 && t.Names[j-1] == table.Decimal(v-1) {
		y.oneHot = len(columns)
	}
	// A place that is never hot is no class.
	places := slices.Compact(slices.Sorted(slices.Values(index)))
	for i, place := range index {
		index[i], _ = slices.BinarySearch(places, place)
	}
	texts := make([]string, len(places))
	for k, place := range places {
		if texts[k] = strconv.Itoa(place + 1); y.oneHot == 0 {
			texts[k] = t.Names[columns[place]]
		}
	}
	return y, y.classify(texts, index)
}

// tooManyClasses reports whether so many different values look like measurements or names.
func tooManyClasses(classes, examples int) bool { return classes > few && examples < 3*classes }

// learnable returns an error unless a network could learn these classes.
func (y *labelling) learnable() error {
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
func (y *labelling) checkSpelling() error {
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

// checkSlips looks for a class with a single example. It is an error if the
// label is a word and all other classes are large, as then it is most likely a
// slip of the pen. Otherwise the first one is worth a remark.
func (y *labelling) checkSlips(rareAllowed bool, say func(string)) error {
	counts := make([]int, len(y.labels))
	for _, class := range y.classes {
		counts[class]++
	}
	average := len(y.classes) / len(y.labels)
	large := average >= 20 && !slices.ContainsFunc(counts, func(n int) bool { return 2 <= n && n <= 5 })
	alone := func(class int) bool { return counts[class] == 1 }
	isSlip := func(class int) bool { return alone(class) && !table.IsNumber(y.labels[class]) }
	if i := slices.IndexFunc(y.classes, isSlip); i >= 0 && large && !rareAllowed {
		return y.fault(i, "no other example has the label %s, so it is probably a slip; mend or delete it, or add -rare if it is a class", cli.Quote(y.labels[y.classes[i]]))
	}
	if i := slices.IndexFunc(y.classes, alone); i >= 0 && average >= 3 {
		say(fmt.Sprintf("%s is the only example of class %s; is that right?", y.place(i), cli.Quote(y.labels[y.classes[i]])))
	}
	return nil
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
func (y *labelling) inModel(m *model.Model) ([]int, error) {
	classOf := labelIndex(m.Labels)
	switch numbers := model.Numbers(m.Labels); {
	case y.oneHot == 0:
	case y.oneHot == len(numbers): // place k is the k-th class, whatever its number
		classOf = func(place string) int { k, _ := strconv.Atoi(place); return k - 1 }
	case numbers == nil || slices.Min(numbers) < 1 || slices.Max(numbers) > float64(y.oneHot):
		return nil, fmt.Errorf("the %d one-hot places of %s do not match the model's labels %s; give the labels themselves", y.oneHot, y.where, cli.List(m.Labels))
	}
	known, classes := make([]int, len(y.labels)), make([]int, len(y.classes))
	for k, label := range y.labels {
		known[k] = classOf(label)
	}
	for i, class := range y.classes {
		if classes[i] = known[class]; classes[i] < 0 {
			return nil, y.fault(i, "the model lacks the label %s; it knows %s; relabel or delete such examples", cli.Quote(y.labels[class]), cli.List(m.Labels))
		}
	}
	return classes, nil
}
