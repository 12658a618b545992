// Package verify checks the values that someone's own backpropagation gave,
// finds the first that is wrong, and names the mistake where it can.
//
// The right values come from package trace. To name a mistake, verify makes it:
// pass.go is backpropagation with a switch for each mistake in mistakes.go, and
// search.go tries the switches until the pass gives all of the saved numbers.
package verify

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
)

// Above this many examples times weights, pairs of mistakes take too long to try.
const mostWorkForPairs = 1e8

func work(t trace.Trace) float64 { return float64(t.X.Rows()) * float64(len(t.Net.Weights)) }

// A comparison holds the saved values against ours, for one reading of the
// inputs and one precision.
type comparison struct {
	right  Pass
	notes  []string
	tol    tolerance
	values []*value // in the order of computation
	wrong  []*value // those that differ
	found  []Pass   // each of these gives all the values
}

// Check checks the values in a file.
func Check(file trace.File) (Report, error) {
	inputs, err := file.Inputs()
	if err != nil {
		return Report{}, err
	}
	saved, unused, err := savedValues(file, inputs)
	if err != nil {
		return Report{}, err
	}
	var best *comparison
	for _, p := range precisions(slices.Collect(maps.Values(inputs.Values)), slices.Collect(maps.Values(saved))) {
		if best = kindest(inputs.Readings, saved, p); best.wrong == nil || best.found != nil {
			break
		}
	}
	for _, v := range best.values {
		if _, ok := inputs.Vars["y"]; !ok && v.step.Kind > trace.A {
			return Report{}, fmt.Errorf("no variable y, which %s depends on; save the labels too", v.name)
		}
		if _, ok := inputs.Vars["lambda"]; !ok && penalised(v) {
			return Report{}, fmt.Errorf("no variable lambda, which %s depends on; save it too, as 0 if there is no penalty", v.name)
		}
	}
	if best.values == nil {
		return Report{}, fmt.Errorf("nothing to check among [%s]; beside the inputs, save any of %s", cli.List(unused), cli.List(best.absent()))
	}
	return best.report(inputs, unused), nil
}

// penalised reports whether the penalty has a part in the value.
func penalised(v *value) bool {
	return v.step.Kind == trace.J || v.step.Kind == trace.Grad || v.step.Kind == trace.Unrolled
}

// input is a1, which is only X again.
var input = trace.Step{Kind: trace.A}

// checkable returns the steps that a file may hold.
func checkable(t trace.Trace) []trace.Step {
	steps := append([]trace.Step{input}, t.Steps()...)
	return slices.DeleteFunc(steps, func(s trace.Step) bool { return s.Kind == trace.Targets || s.Kind == trace.J0 })
}

// meanings returns the steps that each folded name may stand for.
func meanings(t trace.Trace) map[string][]trace.Step {
	steps := map[string][]trace.Step{"h": {{Kind: trace.A, Layer: len(t.A) - 1}}}
	for _, step := range checkable(t) {
		name := trace.Fold(step.Name())
		steps[name] = append(steps[name], step) // δ and Δ fold alike
		if step.Kind == trace.Delta {
			steps[strings.Replace(name, "delta", "d", 1)] = []trace.Step{step}
		}
	}
	return steps
}

// savedValues returns the variables that have the name of a step, and the names
// of those that are neither such values nor inputs.
func savedValues(file trace.File, inputs trace.Inputs) (saved map[string]matrix.Dense, unused []string, err error) {
	right := NewPass(inputs.Readings[0].Trace)
	saved = map[string]matrix.Dense{}
	meanings := meanings(right.Trace)
	_, hasJ := file.Vars.Find("J")
	for _, v := range file.Vars {
		steps := meanings[trace.Fold(v.Name)]
		if steps == nil || v.Name == "j" && hasJ { // that j counted a loop
			if inputs.Vars[trace.InputName(v.Name)].Name != v.Name {
				unused = append(unused, v.Name)
			}
			continue
		}
		m, err := file.Matrix(v)
		shaped := func(step trace.Step) bool {
			return newValue(v.Name, m, step, &right, tolerance{precision: full}).layouts != nil
		}

		// Programs use names such as h, d2 and Delta2 for other things too, so
		// these count only if they have the shape of the step.
		vague := strings.ContainsAny(v.Name[:1], "hHdD") && (v.Name != steps[0].Name() || steps[0].Kind == trace.Total)
		switch {
		case vague && (err != nil || !slices.ContainsFunc(steps, shaped)):
			unused = append(unused, v.Name)
		case err != nil:
			return nil, nil, err
		default:
			saved[v.Name] = m
		}
	}
	return saved, unused, nil
}

// kindest compares the values under each reading of the inputs. It returns one
// that agrees, else the one with the fewest mistakes, else with the fewest wrong values.
func kindest(readings []trace.Reading, saved map[string]matrix.Dense, p precision) *comparison {
	var all []*comparison
	for _, r := range readings {
		c := compare(r, saved, p)
		if c.wrong == nil {
			return c
		}
		all = append(all, c)
	}
	badness := map[*comparison]int{}
	for _, c := range all {
		most := 2
		if work(c.right.Trace) > mostWorkForPairs {
			most, c.notes = 1, append(c.notes, "the problem is so large that mistakes were tried only one at a time; use fewer examples")
		}
		badness[c] = 2*most + len(c.wrong) // worse than any explanation
		if c.found = search(c.values).explain(c.right, most); c.found != nil {
			badness[c] = len(c.found[0].made)
		}
	}
	return slices.MinFunc(all, func(a, b *comparison) int { return badness[a] - badness[b] })
}

func compare(r trace.Reading, saved map[string]matrix.Dense, p precision) *comparison {
	c := &comparison{right: NewPass(r.Trace), notes: slices.Clone(r.Notes), tol: newTolerance(r.Trace, p)}
	c.right.single = p != full
	meanings, byStep := meanings(r.Trace), map[trace.Step][]*value{}
	for _, name := range slices.Sorted(maps.Keys(saved)) {
		var best *value
		for _, step := range meanings[trace.Fold(name)] {
			// The shape tells δ from Δ. If it suits both, one that agrees counts, or else the letter case.
			v := newValue(name, saved[name], step, &c.right, c.tol)
			if best == nil || v.layouts != nil && (best.layouts == nil || v.agrees() || !best.agrees() && name[0] == 'D') {
				best = v
			}
		}
		byStep[best.step] = append(byStep[best.step], best)
	}
	for _, step := range checkable(r.Trace) {
		for _, v := range byStep[step] {
			if c.values = append(c.values, v); !v.agrees() {
				c.wrong = append(c.wrong, v)
			}
		}
	}
	return c
}
