package verify

// The search for the mistakes that give a program's numbers. It follows the order
// of computation, and gives up a guess at the first value that does not fit.

import (
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
)

// A stage is a part of the pass that the search runs as one.
type stage struct {
	run     func(*Pass)
	most    int // mistakes to try in it at once
	results []trace.Kind
}

// J and the gradient both start from the shared stages, and then go separate ways.
var (
	sharedStages = []stage{
		{(*Pass).Forward, 1, []trace.Kind{trace.Z, trace.A}},
		{(*Pass).targets, 1, nil},
	}
	costStages = []stage{
		{(*Pass).DataCost, 2, nil},
		{(*Pass).cost, 2, []trace.Kind{trace.J}},
	}
	gradientStages = []stage{
		{(*Pass).Backward, 2, []trace.Kind{trace.Delta}},
		{(*Pass).accumulate, 1, nil},
		{(*Pass).placeBias, 1, nil},
		{(*Pass).average, 2, []trace.Kind{trace.Total, trace.Grad, trace.Unrolled}},
	}
)

// run computes every value again.
func (p *Pass) run() {
	for _, s := range slices.Concat(sharedStages, costStages, gradientStages) {
		s.run(p)
	}
}

// A search looks for passes that give these values.
type search []*value

// explain returns the passes that give all the values with the fewest mistakes.
// J may depend on up to most of those mistakes, and so may the gradient.
func (s search) explain(right Pass, most int) (found []Pass) {
	for room := 1; room <= most && found == nil; room++ {
		s.walk(right, sharedStages, room, func(shared Pass) {
			left := room - len(shared.made)
			for _, p := range s.finish(shared, costStages, left) {
				found = append(found, s.finish(p, gradientStages, left)...)
			}
		})
	}
	slices.SortStableFunc(found, func(a, b Pass) int { return len(a.made) - len(b.made) })
	var best []Pass
	for _, p := range found {
		// Many mistakes make J NaN, so a NaN with no other value points only to ln 0.
		chance := len(s) == 1 && s[0].step.Kind == trace.J && math.IsNaN(p.J) && !p.makes(lnZero)
		// The several forms of a mistake are one explanation.
		repeats := func(q Pass) bool {
			return slices.EqualFunc(p.made, q.made, func(a, b mistake) bool { return a.text == b.text })
		}
		if len(p.made) == len(found[0].made) && !chance && !slices.ContainsFunc(best, repeats) {
			best = append(best, p)
		}
	}
	return best
}

// finish returns the passes that get from p through the stages with the fewest
// further mistakes. It skips the last stages if the values hold none of their results.
func (s search) finish(p Pass, stages []stage, most int) (found []Pass) {
	for len(stages) > 0 && !slices.ContainsFunc(s, stages[len(stages)-1].computes) {
		stages = stages[:len(stages)-1]
	}
	for room := 0; room <= most && found == nil; room++ {
		s.walk(p, stages, room, func(p Pass) { found = append(found, p) })
	}
	return found
}

// walk runs the stages with up to room further mistakes, and visits each pass
// that has given the values all the way.
func (s search) walk(p Pass, stages []stage, room int, visit func(Pass)) {
	if len(stages) == 0 {
		visit(p)
		return
	}
	stage := stages[0]
	for _, q := range p.variants(stage.run, min(room, stage.most)) {
		stage.run(&q)
		if !slices.ContainsFunc(s, func(v *value) bool { return stage.computes(v) && !v.explainedBy(&q) }) {
			s.walk(q, stages[1:], room-(len(q.made)-len(p.made)), visit)
		}
	}
}

func (s stage) computes(v *value) bool { return slices.Contains(s.results, v.step.Kind) }
