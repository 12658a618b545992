package verify

// The search for the mistakes that give a program's numbers. It follows the order
// of computation, and gives up a guess at the first value that does not fit.

import (
	"fmt"
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/network/model"
)

const mostLayers = 8 // with more Θs than this, a mistake is tried in all of them or in none

// A stage is a part of the pass that the search runs as one.
type stage struct {
	equations []int
	most      int // mistakes to try in it at once
	run       func(*Pass)
	results   []trace.Kind
}

// J and the gradient both start from the shared stages, and then go separate ways.
var (
	sharedStages = []stage{
		{[]int{1, 3, 4}, 1, (*Pass).forward, []trace.Kind{trace.Z, trace.A}},
		{[]int{5}, 1, (*Pass).targets, nil},
	}
	costStages = []stage{
		{[]int{6}, 2, (*Pass).dataCost, nil},
		{[]int{7}, 2, (*Pass).cost, []trace.Kind{trace.J}},
	}
	gradientStages = []stage{
		{[]int{8, 20, 2, 9}, 2, (*Pass).backward, []trace.Kind{trace.Delta}},
		{[]int{10}, 1, (*Pass).accumulate, nil},
		{[]int{11}, 2, (*Pass).average, []trace.Kind{trace.Total, trace.Grad, trace.Unrolled}},
	}
)

// run computes every value again.
func (p *Pass) run() {
	for _, s := range slices.Concat(sharedStages, costStages, gradientStages) {
		s.run(p)
	}
}

// A choice is a mistake, and the layer in which it is made.
type choice struct {
	*mistake
	layer int // or allLayers
}

const allLayers = -1

func (c choice) String() string {
	where := ""
	if c.layer != allLayers && c.scope == anyHidden {
		where = ", for " + trace.Step{Kind: trace.Delta, Layer: c.layer}.Name() + " only"
	} else if c.layer != allLayers {
		where = ", for " + model.ThetaName(c.layer) + " only"
	}
	return fmt.Sprintf("equation (%d)%s: %s", c.equation, where, c.text)
}

// choices returns the mistakes in the given equations: first each one in all
// layers, then each in one layer alone.
func (p Pass) choices(equations []int) []choice {
	var inAll, inOne []choice
	thetas := len(p.Net.Sizes) - 1
	for i, m := range mistakes {
		if !slices.Contains(equations, m.equation) {
			continue
		}
		inAll = append(inAll, choice{&mistakes[i], allLayers})
		first := 0
		if m.scope == anyHidden {
			first = 1
		}
		if m.scope != everywhere && thetas-first > 1 && thetas <= mostLayers {
			for l := first; l < thetas; l++ {
				inOne = append(inOne, choice{&mistakes[i], l})
			}
		}
	}
	return append(inAll, inOne...)
}

// with returns a copy of p that makes one more mistake, from its next stage on.
func (p Pass) with(c choice) Pass {
	p.wrong, p.made = slices.Clone(p.wrong), append(slices.Clip(p.made), c)
	for l := range p.wrong {
		if c.layer == l || c.layer == allLayers {
			c.set(&p.wrong[l])
		}
	}
	return p
}

// variants returns p, and p with every set of up to most of the choices.
func (p Pass) variants(choices []choice, most int) []Pass {
	all := []Pass{p}
	for i := 0; i < len(choices) && most > 0; i++ {
		all = append(all, p.with(choices[i]).variants(choices[i+1:], most-1)...)
	}
	return all
}

// Name returns the fewest mistakes in the given equations, two at most, for which
// fits is true of the pass. It returns nil if there are none.
func Name(right trace.Trace, equations []int, fits func(*Pass) bool) (texts []string) {
	start := NewPass(right)
	for most := 1; most <= 2; most++ {
		for _, p := range start.variants(start.choices(equations), most) {
			if p.run(); fits(&p) {
				for _, c := range p.made {
					texts = append(texts, c.text)
				}
				return texts
			}
		}
	}
	return nil
}

// A search looks for passes that give these values.
type search []*value

// explain returns the passes that give all the values with the fewest mistakes.
// Up to most of them may bear on J, and as many on the gradient.
func (s search) explain(right Pass, most int) (found []Pass) {
	for room := 1; room <= most && found == nil; room++ {
		s.walk(right, sharedStages, room, func(shared Pass) {
			left := room - len(shared.made)
			for _, p := range s.best(shared, costStages, left) {
				found = fewest(append(found, s.best(p, gradientStages, left)...))
			}
		})
	}
	// A mistake that can be made in several ways is still one explanation. And
	// many mistakes make J NaN, so that alone points only to a saturated output.
	var distinct []Pass
	for _, p := range found {
		chance := len(s) == 1 && s[0].step.Kind == trace.J && math.IsNaN(p.J) && !p.wrong[0].lnZero
		if !chance && !slices.ContainsFunc(distinct, p.sameMistakes) {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

func (p Pass) sameMistakes(q Pass) bool {
	return slices.EqualFunc(p.made, q.made, func(a, b choice) bool { return a.text == b.text })
}

// best returns the passes that get from p through the stages with the fewest
// further mistakes. If the values hold none of their results, that is just p.
func (s search) best(p Pass, stages []stage, room int) (found []Pass) {
	for len(stages) > 0 && len(s.from(stages[len(stages)-1])) == 0 {
		stages = stages[:len(stages)-1]
	}
	s.walk(p, stages, room, func(p Pass) { found = fewest(append(found, p)) })
	return found
}

// walk runs the stages with up to room further mistakes, and visits each pass
// that has given the values all the way.
func (s search) walk(p Pass, stages []stage, room int, visit func(Pass)) {
	if len(stages) == 0 {
		visit(p)
		return
	}
	for _, q := range p.variants(p.choices(stages[0].equations), min(room, stages[0].most)) {
		stages[0].run(&q)
		if !slices.ContainsFunc(s.from(stages[0]), func(v *value) bool { return !v.explainedBy(&q) }) {
			s.walk(q, stages[1:], room-(len(q.made)-len(p.made)), visit)
		}
	}
}

// from returns the values that a stage computes.
func (s search) from(stage stage) search {
	return slices.DeleteFunc(slices.Clone(s), func(v *value) bool { return !slices.Contains(stage.results, v.step.Kind) })
}

// fewest keeps the passes that make the fewest mistakes.
func fewest(passes []Pass) (kept []Pass) {
	for _, p := range passes {
		if kept == nil || len(p.made) < len(kept[0].made) {
			kept = []Pass{p}
		} else if len(p.made) == len(kept[0].made) {
			kept = append(kept, p)
		}
	}
	return kept
}
