package verify

// The search for mistakes that reproduce the user's numbers. It follows the
// order of computation, and abandons a guess at the first value that does not
// fit, so each costly stage is shared by all the guesses after it.

import (
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/network/model"
)

const (
	mostMistakes = 2 // that bear on J, and likewise on the gradient
	mostLayers   = 8 // in a deeper network, a mistake is in every layer or in none
)

// A stage of a program can hold one mistake of its group. Then it runs, and
// the values that it makes are checked.
type stage struct {
	group []mistake
	run   func(*program)
	makes []trace.Kind
	cost  bool // it bears on J alone
}

var stages = []stage{
	{group: inForward, run: (*program).forward, makes: []trace.Kind{trace.Z, trace.A}},
	{group: inLabels},
	{cost: true, run: (*program).cost},
	{cost: true, group: inDataCost},
	{cost: true, group: inCostMean},
	{cost: true, group: inCostPenalty},
	{cost: true, group: inCostWeights, run: (*program).spoilCost, makes: []trace.Kind{trace.J}},
	{group: inSign},
	{group: inOutputDelta},
	{group: inColumn},
	{group: inSlope, run: (*program).backward, makes: []trace.Kind{trace.Delta}},
	{group: inTotal, run: (*program).accumulate},
	{group: inGradMean},
	{group: inGradPenalty},
	{group: inGradWeights, run: (*program).average, makes: []trace.Kind{trace.Grad, trace.Unrolled}},
}

// A guess is a mistake made in the layers from..to-1.
type guess struct {
	mistake
	from, to int
	where    string
	cost     bool
}

func (g guess) String() string {
	return fmt.Sprintf("equation (%d)%s: %s", g.equation, g.where, g.text)
}

// guesses returns the stage's mistakes in all the layers, then in each alone.
func (s stage) guesses(layers int) (guesses []guess) {
	for _, m := range s.group {
		g := guess{mistake: m, to: layers, cost: s.cost}
		switch m.reach {
		case once:
			g.to = 1
		case anyHidden:
			g.from = 1
		}
		if g.from < g.to {
			guesses = append(guesses, g)
		}
	}
	everywhere := guesses
	for l := 0; l < layers && layers <= mostLayers; l++ {
		for _, g := range everywhere {
			if g.reach < anyTheta || g.to-g.from == 1 || l < g.from {
				continue
			}
			g.from, g.to, g.where = l, l+1, ", for "+model.ThetaName(l)+" only"
			if g.reach == anyHidden {
				g.where = ", for " + trace.Step{Kind: trace.Delta, Layer: l}.Name() + " only"
			}
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// An explanation is mistakes that together give all the user's values.
type explanation struct {
	guesses []guess
	program *program
}

type search struct {
	claims []claim
	tol    tolerance
	most   int
	found  []explanation
}

// explain returns the explanations with the fewest mistakes, each in one form.
func explain(right trace.Trace, claims []claim, tol tolerance, most int) []explanation {
	s := search{claims: claims, tol: tol, most: most}
	p := newProgram(right)
	p.precision, p.glance = tol.precision, true
	s.from(0, p, nil)
	return s.found
}

// from tries the stages from at on, given the guesses made before it.
func (s *search) from(at int, p *program, made []guess) {
	switch {
	case len(s.found) > 0 && len(made) > len(s.found[0].guesses):
	case !s.needs(stages[at:]):
		s.record(p, made)
	case stages[at].cost && !s.has(trace.J):
		s.from(at+1, p, made)
	default:
		s.try(at, *p, made)
		for _, g := range stages[at].guesses(len(p.layers)) {
			if !s.mayAdd(g, made) {
				return
			}
			q := *p
			q.layers = slices.Clone(p.layers)
			for l := g.from; l < g.to; l++ {
				g.make(&q, &q.layers[l])
			}
			s.try(at, q, append(slices.Clip(made), g))
		}
	}
}

func (s *search) try(at int, p program, made []guess) {
	if run := stages[at].run; run != nil {
		run(&p)
	}
	if s.fits(&p, stages[at].makes...) {
		s.from(at+1, &p, made)
	}
}

// mayAdd reports whether there is room for one more guess.
func (s *search) mayAdd(next guess, made []guess) bool {
	count := 0
	for _, g := range made {
		if next.cost || !g.cost {
			count++
		}
	}
	return count < s.most && (len(s.found) == 0 || len(made) < len(s.found[0].guesses))
}

func (s *search) has(kinds ...trace.Kind) bool {
	return slices.ContainsFunc(s.claims, func(c claim) bool { return slices.Contains(kinds, c.step.Kind) })
}

func (s *search) needs(stages []stage) bool {
	return slices.ContainsFunc(stages, func(stage stage) bool { return s.has(stage.makes...) })
}

func (s *search) fits(p *program, kinds ...trace.Kind) bool {
	return !slices.ContainsFunc(s.claims, func(c claim) bool {
		return slices.Contains(kinds, c.step.Kind) && !c.fits(p, s.tol)
	})
}

// record keeps a program that has fitted at a glance, if it fits in full.
func (s *search) record(p *program, made []guess) {
	sameText := func(a, b guess) bool { return a.text == b.text }
	if slices.ContainsFunc(s.found, func(e explanation) bool { return slices.EqualFunc(e.guesses, made, sameText) }) {
		return
	}
	p.glance = false
	if s.has(trace.Grad, trace.Unrolled) {
		p.accumulate()
		p.average()
		if !s.fits(p, trace.Grad, trace.Unrolled) {
			return
		}
	}
	if len(s.found) > 0 && len(made) < len(s.found[0].guesses) {
		s.found = nil
	}
	s.found = append(s.found, explanation{made, p})
}
