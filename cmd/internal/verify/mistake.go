package verify

// How a pass comes to make a mistake. The calls of pick in pass.go are the only
// list of mistakes: running a part of the pass shows which ones it can make.

import (
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/network/model"
)

// A mistake is one wrong formula, in one layer or in all.
type mistake struct {
	equation int
	text     string
	index    int    // in its list of wrong formulas, where several may share the text
	layer    string // such as "Theta1" or "delta2", or everywhere
}

const everywhere = ""

func (m mistake) String() string {
	if m.layer == everywhere {
		return fmt.Sprintf("equation (%d): %s", m.equation, m.text)
	}
	return fmt.Sprintf("equation (%d), for %s only: %s", m.equation, m.layer, m.text)
}

// wrong lists the formulas that programs have in the place of a right one.
type wrong[T any] []struct {
	formula T
	text    string
}

// pick returns the right formula, unless p makes one of the mistakes in this layer.
func pick[T any](p *Pass, equation int, layer string, right T, mistakes wrong[T]) T {
	for i, w := range mistakes {
		for _, m := range []mistake{{equation, w.text, i, everywhere}, {equation, w.text, i, layer}} {
			if slices.Contains(p.made, m) {
				return w.formula
			}
			if p.offered != nil && !slices.Contains(*p.offered, m) {
				*p.offered = append(*p.offered, m)
			}
		}
	}
	return right
}

// mostThetas is the deepest network in which a mistake is tried in each layer alone.
const mostThetas = 8

// inTheta returns the name of Θ number l, for pick. It returns everywhere if there
// is no other Θ, or if there are too many to try one by one.
func (p *Pass) inTheta(l int) string {
	if thetas := len(p.Total); thetas == 1 || thetas > mostThetas {
		return everywhere
	}
	return model.ThetaName(l)
}

// inHidden is the same for hidden layer l.
func (p *Pass) inHidden(l int) string {
	if thetas := len(p.Total); thetas == 2 || thetas > mostThetas {
		return everywhere
	}
	return fmt.Sprint("delta", l+1)
}

func (p *Pass) makes(text string) bool {
	return slices.ContainsFunc(p.made, func(m mistake) bool { return m.text == text })
}

// variants returns p, and then p with each set of up to most of the mistakes that
// run can make. Smaller sets come first, and a mistake in all layers comes before
// the same in one. The variants have not been run.
func (p Pass) variants(run func(*Pass), most int) []Pass {
	var offered []mistake
	if probe := p; most > 0 {
		probe.offered = &offered
		run(&probe)
	}
	all, next := []Pass{p}, []int{0} // all[i] may add offered[next[i]:], so that no set comes twice
	for i := 0; i < len(all) && len(all[i].made) < len(p.made)+most; i++ {
		for k := next[i]; k < len(offered); k++ {
			q := all[i]
			q.made = append(slices.Clip(q.made), offered[k])
			all, next = append(all, q), append(next, k+1)
		}
	}
	return all
}

// Name returns the fewest mistakes, two at most, with which fits is true of a
// pass. fits runs the part of the pass that it needs. Name returns nil if none fit.
func Name(right trace.Trace, fits func(Pass) bool) (texts []string) {
	variants := NewPass(right).variants(func(p *Pass) { fits(*p) }, 2)
	if i := slices.IndexFunc(variants, fits); i >= 0 {
		for _, m := range variants[i].made {
			texts = append(texts, m.text)
		}
	}
	return texts
}
