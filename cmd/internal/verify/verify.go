// Package verify checks the values that someone's own backpropagation gave,
// finds the first that is wrong, and names the mistake where it can.
//
// The right values come from package trace. To name a mistake, verify makes it.
// Start with pass.go, which is backpropagation with each known mistake at its
// equation. search.go tries those mistakes until the pass gives the saved numbers.
package verify

import (
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/trace"
)

// Check checks the values in a file.
func Check(file trace.File) (Report, error) {
	inputs, err := file.Inputs()
	if err != nil {
		return Report{}, err
	}
	values, unused, err := savedValues(file, inputs)
	if err != nil {
		return Report{}, err
	}
	if values == nil {
		return Report{}, fmt.Errorf("nothing to check among [%s]; beside the inputs, save any of %s", cli.List(unused), cli.List(absent(inputs.Readings[0].Trace, nil)))
	}
	for _, v := range values {
		if _, ok := inputs.Vars["y"]; !ok && v.step.Kind > trace.A {
			return Report{}, fmt.Errorf("no variable y, which %s depends on; save the labels too", v.name)
		}
		if _, ok := inputs.Vars["lambda"]; !ok && v.penalised() {
			return Report{}, fmt.Errorf("no variable lambda, which %s depends on; save it too, as 0 if there is no penalty", v.name)
		}
	}
	return bestComparison(inputs, values).report(inputs, unused), nil
}

// A comparison holds the saved values against ours, for one reading of the
// inputs and one precision.
type comparison struct {
	right  Pass
	notes  []string
	tol    tolerance
	values []*value // in the order of computation
	wrong  []*value // those that differ
	found  []Pass   // passes with mistakes, each of which gives all the values
}

// bestComparison gives the program the benefit of the doubt. It returns a
// comparison that agrees, or else the one that the fewest mistakes explain, or
// else the one with the fewest wrong values.
func bestComparison(inputs trace.Inputs, values []*value) (best *comparison) {
	for _, p := range precisions(inputs, values) {
		var all []*comparison
		for _, reading := range inputs.Readings {
			c := compare(reading, values, p)
			if c.wrong == nil {
				return c
			}
			all = append(all, c)
		}
		for _, c := range all {
			c.search()
		}
		if best = slices.MinFunc(all, func(a, b *comparison) int { return a.badness() - b.badness() }); best.found != nil {
			break
		}
	}
	return best
}

func compare(r trace.Reading, values []*value, p precision) *comparison {
	c := &comparison{right: NewPass(r.Trace), notes: slices.Clone(r.Notes), tol: newTolerance(r.Trace, p)}
	c.right.single = p != full
	for _, v := range values {
		v = v.against(&c.right, c.tol)
		if c.values = append(c.values, v); !v.agrees() {
			c.wrong = append(c.wrong, v)
		}
	}
	return c
}

// work is in proportion to the time that one pass takes.
func work(t trace.Trace) float64 { return float64(t.X.Rows()) * float64(len(t.Net.Weights)) }

func (c *comparison) search() {
	most := 2
	if work(c.right.Trace) > 1e8 {
		most, c.notes = 1, append(c.notes, "the problem is so large that mistakes were tried only one at a time; use fewer examples")
	}
	c.found = search(c.values).explain(c.right, most)
}

func (c *comparison) badness() int {
	if c.found != nil {
		return len(c.found[0].made)
	}
	return 4 + len(c.wrong) // an explanation has at most four mistakes
}
