package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/matrix"
)

// Data is examples with their classes.
type Data struct {
	X       matrix.Dense // one example a row; NaN is a gap
	Classes []int        // each example's index in Labels
	Labels  []string
	Layout  Layout
}

// Classes sorts the different labels, with numbers first and in order of value.
// It also returns the place that each of the given labels has among them.
func Classes(labels []string) (sorted []string, classes []int) {
	place := map[string]int{}
	for _, label := range labels {
		place[label] = 0
	}
	value := func(label string) float64 {
		if v, err := strconv.ParseFloat(label, 64); err == nil && strings.Trim(label, "-.0123456789") == "" {
			return v
		}
		return math.Inf(1)
	}
	sorted = slices.SortedFunc(maps.Keys(place), func(a, b string) int {
		return cmp.Or(cmp.Compare(value(a), value(b)), cmp.Compare(a, b))
	})
	for k, label := range sorted {
		place[label] = k
	}
	classes = make([]int, len(labels))
	for i, label := range labels {
		classes[i] = place[label]
	}
	return sorted, classes
}

// Numbers returns the labels as numbers, or nil unless each is a number in
// plain decimal. A code such as 007 or 1E5 is not.
func Numbers(labels []string) []float64 {
	numbers := make([]float64, len(labels))
	for k, label := range labels {
		v, err := strconv.ParseFloat(label, 64)
		if err != nil || !matrix.Finite(v) || strconv.FormatFloat(v, 'f', -1, 64) != label {
			return nil
		}
		numbers[k] = v
	}
	return numbers
}

// Split sets aside a fraction of each class, chosen by the seed. Every class
// keeps at least one example in train. The two parts divide d's memory between
// them, so d's examples change places.
func (d Data) Split(fraction float64, seed uint64) (train, test Data, err error) {
	held, kept := pick(shuffleByClass(d.Classes, seed), d.Classes, fraction)
	if len(held) == 0 {
		return d, test, fmt.Errorf("a fraction of %v sets aside none of the %d examples; give a larger fraction or more examples", fraction, len(d.Classes))
	}
	slices.Sort(kept)
	slices.Sort(held)
	order := slices.Concat(kept, held)
	reorder(d.X, order)
	old := slices.Clone(d.Classes)
	for i, from := range order {
		d.Classes[i] = old[from]
	}
	n := len(kept)
	return Data{d.X.RowRange(0, n), d.Classes[:n], d.Labels, d.Layout}, Data{d.X.RowRange(n, len(order)), d.Classes[n:], d.Labels, d.Layout}, nil
}

// shuffleByClass returns the examples' numbers class by class, in random order
// within each class.
func shuffleByClass(classes []int, seed uint64) []int {
	examples := rand.New(rand.NewPCG(seed, 1)).Perm(len(classes))
	slices.SortStableFunc(examples, func(a, b int) int { return classes[a] - classes[b] })
	return examples
}

// pick takes a fraction of the examples at even steps. They come class by class,
// so each class gives that fraction, to within one example. It never takes
// the whole of a class.
func pick(examples, classes []int, fraction float64) (picked, rest []int) {
	for k, i := range examples {
		due := math.Round(fraction*float64(k+1)) > math.Round(fraction*float64(k))
		lastOfClass := k+1 == len(examples) || classes[examples[k+1]] != classes[i]
		noneLeft := len(rest) == 0 || classes[rest[len(rest)-1]] != classes[i]
		if due && !(lastOfClass && noneLeft) {
			picked = append(picked, i)
		} else {
			rest = append(rest, i)
		}
	}
	return picked, rest
}

// reorder moves row order[i] of x to row i, in place.
func reorder(x matrix.Dense, order []int) {
	moved, first := make([]bool, len(order)), make([]float64, x.Cols())
	for start := range order {
		if moved[start] {
			continue
		}
		// Follow one cycle of the permutation.
		copy(first, x.Row(start))
		i := start
		for ; order[i] != start; i = order[i] {
			copy(x.Row(i), x.Row(order[i]))
			moved[i] = true
		}
		copy(x.Row(i), first)
		moved[i] = true
	}
}
