package verify

// What to say about the first value that differs.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// diagnose describes the first value that differs, and says why it does.
func (c *comparison) diagnose(r *Report) {
	v, only := c.wrong[0], ""
	if c.found == nil {
		for _, step := range checkable(c.right.Trace) {
			if other := newValue(v.name, v.saved, step, &c.right).against(&c.right, c.tol); step.Kind != trace.Total && other.agrees() && c.tests(other) {
				r.Hint = fmt.Sprintf("%s holds the values of %s; it was overwritten, or saved under the wrong name", v.name, step.Name())
				r.say(r.Hint + ".")
				return
			}
		}
	}
	if c.found == nil && len(c.wrong) < len(c.values) {
		// J and the gradient often come from two functions, each with a forward
		// pass and a Y of its own. Then a mistake spoils only some of the values.
		r.found, only = search(c.wrong).explain(c.right, 1), "in "+names(c.wrong)+" only, "
	}
	r.say(c.difference(v)...)

	var hints []string
	for _, p := range r.found {
		var lines []string
		for _, m := range p.made {
			lines = append(lines, only+m.String())
		}
		heading := "This mistake gives your numbers:"
		if hints != nil {
			heading = "This gives the same numbers:"
		} else if len(lines) > 1 {
			heading = "These mistakes together give your numbers:"
		}
		r.say(heading, "  "+strings.Join(lines, "\n  "))
		hints = append(hints, strings.Join(lines, "; and "))
	}
	r.Hint = strings.Join(hints, "; or ")
	if slip := c.slipInSaving(hints != nil); slip != "" {
		r.Hint = strings.TrimPrefix(r.Hint+"; "+slip, "; ")
		r.say("Hint: " + slip + ".")
	} else if hints == nil {
		r.say("No known mistake gives your numbers. To narrow it down, save more of the values on the way.")
	}
}

// slipInSaving returns a likely reason why a right program's file is wrong, or "".
func (c *comparison) slipInSaving(explained bool) string {
	v, last := c.wrong[0], c.values[len(c.values)-1]
	zeroed := slices.IndexFunc(c.right.Net.Theta(), func(theta matrix.Dense) bool { return theta.ColRange(0, 1).SumSquares() == 0 })
	switch digits, _ := length(v.saved); {
	case v.step.Kind == trace.Grad && last.step.Kind == trace.Unrolled && last.agrees():
		return "grad is right, so " + v.name + " was probably saved before it was finished"
	case !explained && zeroed >= 0 && v.step.Kind <= trace.J:
		return "the saved " + model.ThetaName(zeroed) + " is probably not the one that was used, as its biases are all 0; if you zero them for the penalty, do so in a copy"
	case !explained && 1 < digits && digits < 6 && c.tol.digits == 0:
		return fmt.Sprintf("%s has only %d digits; save six or more", v.name, digits)
	}
	return ""
}

// difference says where a value first differs from ours.
func (c *comparison) difference(v *value) []string {
	lines := []string{fmt.Sprintf("%s is the first value that differs: equation (%d), %s", names([]*value{v}), v.step.Equation, v.step.Formula)}
	for _, s := range c.right.Steps() {
		if s.Layer == v.step.Layer && (s.Kind == trace.J0 && v.step.Kind == trace.J || s.Kind == trace.Total && v.step.Kind == trace.Grad) {
			lines = append(lines, fmt.Sprintf("  with equation (%d), %s", s.Equation, s.Formula))
		}
	}
	if v.layouts == nil {
		return append(lines, fmt.Sprintf("  yours is %s, ours is %s", v.saved.Shape(), c.right.Value(v.step).Shape()))
	}
	l := c.layoutOf(v)
	at := slices.IndexFunc(v.errors(&c.right, l), func(e float64) bool { return e > 1 })
	i, j := at/v.saved.Cols(), at%v.saved.Cols()
	if v.step.Kind == trace.Unrolled {
		lines = append(lines, fmt.Sprintf("  at entry %d, which is %s (counting from 1)", at+1, c.entryOfGrad(l, at)))
	} else if v.step.Kind != trace.J {
		lines = append(lines, fmt.Sprintf("  at row %d, column %d (counting from 1)", i+1, j+1))
	}
	return append(lines, fmt.Sprintf("  yours %.12g", v.saved.At(i, j)), fmt.Sprintf("  ours  %.12g", l.arrange(&c.right).Flat()[at]))
}

// entryOfGrad says which weight an entry of the unrolled gradient belongs to.
func (c *comparison) entryOfGrad(l layout, at int) string {
	layer := 0
	for ; at >= len(c.right.Grad[layer].Flat()); layer++ {
		at -= len(c.right.Grad[layer].Flat())
	}
	rows, cols := c.right.Grad[layer].Rows(), c.right.Grad[layer].Cols()
	i, j := at/cols, at%cols
	if l.note == byColumns {
		i, j = at%rows, at/rows
	}
	return fmt.Sprintf("row %d, column %d of %s_grad", i+1, j+1, model.ThetaName(layer))
}
