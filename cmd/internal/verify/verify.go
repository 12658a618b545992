// Package verify checks the values that someone's own backpropagation gave,
// finds the first that is wrong, and names the mistake where it can.
//
// The right values come from package trace. A mistake is named only after
// making it here has given the user's numbers, all of them.
package verify

import (
	"fmt"
	"maps"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// A trial compares the user's values with ours, for one reading of the inputs
// and one precision.
type trial struct {
	problem
	right  *program
	tol    tolerance
	claims []claim
	agreed int // claims before the first that differs
	found  []explanation
	only   string // the part of the user's program that found is about, if not all
}

// Check checks the values in a file.
func Check(file trace.File) (Report, error) {
	problems, inputs, err := readProblems(file)
	if err != nil {
		return Report{}, err
	}
	var trials []*trial
	values := map[string]matrix.Dense{}
	for _, p := range problems {
		t, err := newTrial(p, file, values)
		if err != nil {
			return Report{}, err
		}
		trials = append(trials, t)
	}
	unchecked := slices.DeleteFunc(slices.Clone(file.Names), func(name string) bool {
		_, input := inputs[name]
		_, value := values[name]
		return input || value || name == model.CostKind
	})
	if len(values) == 0 {
		return Report{}, fmt.Errorf("nothing to check; beside the inputs, save any of %s%s", known(trials[0].right), butHas(unchecked))
	}

	var best *trial
	for _, p := range precisions(slices.Collect(maps.Values(inputs)), slices.Collect(maps.Values(values))) {
		if best, err = judge(trials, p); err != nil {
			return Report{}, err
		}
		if best.ok() || best.found != nil {
			break
		}
	}
	return best.report(unchecked), nil
}

// newTrial traces the problem, and adds the file's values for it to values.
func newTrial(p problem, file trace.File, values map[string]matrix.Dense) (*trial, error) {
	right, err := trace.Run(p.net, p.x, p.y, p.lambda)
	if err != nil {
		return nil, err
	}
	t := &trial{problem: p, right: newProgram(right)}
	for _, step := range checkable(&right) {
		name := step.Name()
		if !slices.Contains(file.Names, name) {
			continue
		}
		if values[name], err = file.Matrix(name); err != nil {
			return nil, err
		}
		t.claims = append(t.claims, newClaim(&right, step, values[name]))
	}
	return t, nil
}

// checkable returns a1, which is only X again, and the steps that a file holds.
func checkable(t *trace.Trace) []trace.Step {
	return slices.DeleteFunc(append([]trace.Step{{Kind: trace.A}}, t.Steps()...), func(s trace.Step) bool { return !s.Saved() })
}

// judge returns the trial that is kindest to the user: one that agrees, else
// the one with the fewest mistakes, else the one that agrees for longest.
func judge(trials []*trial, p precision) (best *trial, err error) {
	for _, t := range trials {
		if t.tol, err = newTolerance(&t.right.Trace, p); err != nil {
			return nil, err
		}
		for t.agreed = 0; t.agreed < len(t.claims) && t.claims[t.agreed].fits(t.right, t.tol); {
			t.agreed++
		}
		if t.ok() {
			return t, nil
		}
	}
	for _, t := range trials {
		t.diagnose()
		if best == nil || t.mistakes() < best.mistakes() || t.mistakes() == best.mistakes() && t.agreed > best.agreed {
			best = t
		}
	}
	return best, nil
}

func (t *trial) ok() bool { return t.agreed == len(t.claims) }

func (t *trial) mistakes() int {
	if t.found == nil {
		return len(stages)
	}
	return len(t.found[0].guesses)
}

// diagnose looks for the mistakes that give the user's values.
func (t *trial) diagnose() {
	var cost, rest []claim
	var gaps []gap // the widest in each value that differs
	costWrong, restWrong := false, false
	for _, c := range t.claims {
		if c.forms == nil {
			return
		}
		wrong := !c.fits(t.right, t.tol)
		if c.step.Kind == trace.J {
			cost, costWrong = append(cost, c), wrong
		} else {
			rest, restWrong = append(rest, c), restWrong || wrong
		}
		gaps = append(gaps, c.nearest(t.right, t.tol).widestGaps(t.right, t.tol)...)
	}
	tol := t.tol.forNaming(gaps)
	t.found = explain(t.right.Trace, t.claims, tol, mostMistakes)

	// J and the gradient often come from two functions, each with a forward
	// pass and a Y of its own.
	switch {
	case t.found != nil || cost == nil || rest == nil || costWrong == restWrong:
	case costWrong:
		t.found, t.only = explain(t.right.Trace, cost, tol, 1), "in the code for J only, "
	default:
		t.found, t.only = explain(t.right.Trace, rest, tol, 1), "in the code for the gradient only, "
	}
}
