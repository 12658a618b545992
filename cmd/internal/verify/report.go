package verify

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/network"
)

// A Report is the verdict on a file.
type Report struct {
	OK    bool   `json:"ok"`
	First string `json:"first"` // the first variable that differs
	Hint  string `json:"hint"`  // the mistakes that give the user's numbers

	Notes []string `json:"-"` // how the file was read, and what went untested

	summary  string
	agreed   []string
	differs  []string   // lines
	mistakes [][]string // any one of these lists gives the user's numbers
}

// Print writes the report for a person to read.
func (r Report) Print(w io.Writer) {
	fmt.Fprintln(w, r.summary)
	for _, note := range r.Notes {
		fmt.Fprintln(w, "note:", cli.Safe(note))
	}
	fmt.Fprintln(w)
	if r.agreed != nil {
		fmt.Fprintln(w, "ok:", strings.Join(r.agreed, ", "))
	}
	for _, line := range r.differs {
		fmt.Fprintln(w, line)
	}
	for i, mistakes := range r.mistakes {
		heading := "This mistake gives your numbers:"
		if i > 0 {
			heading = "This gives the same numbers:"
		} else if len(mistakes) > 1 {
			heading = "These mistakes together give your numbers:"
		}
		fmt.Fprintf(w, "\n%s\n  %s\n", heading, strings.Join(mistakes, "\n  "))
	}
	if !r.OK && r.mistakes == nil {
		fmt.Fprintln(w, "\nNo known mistake gives your numbers.")
	}
}

func (t *trial) report(unchecked []string) Report {
	r := Report{OK: t.ok(), summary: fmt.Sprintf("%s, %s (tolerance %g)", t.right.Summary(), t.tol.name, t.tol.relative)}
	if t.net.Loss == network.SquaredError {
		r.summary += ", squared error"
	}
	r.Notes = slices.Concat(t.notes, t.formNotes(), t.untested())
	if len(unchecked) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("not checked: %s; the names to use are %s", someOf(unchecked), known(t.right)))
	}
	r.Notes = slices.DeleteFunc(r.Notes, func(note string) bool { return note == "" })
	for _, c := range t.claims[:t.agreed] {
		r.agreed = append(r.agreed, c.step.Name())
	}
	if !r.OK {
		r.First, r.differs = t.claims[t.agreed].step.Name(), t.difference()
	}
	var hints []string
	for _, e := range t.found {
		var lines []string
		for _, g := range e.guesses {
			lines = append(lines, t.only+g.String())
		}
		r.mistakes, hints = append(r.mistakes, lines), append(hints, strings.Join(lines, "; and "))
	}
	r.Hint = strings.Join(hints, "; or ")
	return r
}

// formOf returns the form in which the user most likely meant a claim.
func (t *trial) formOf(c claim) form {
	if t.found != nil && !c.fits(t.right, t.tol) {
		return c.nearest(t.found[0].program, t.tol)
	}
	return c.nearest(t.right, t.tol)
}

// formNotes says how the values were read, with one note for those read alike.
func (t *trial) formNotes() (notes []string) {
	var order []string
	names := map[string][]string{}
	for _, c := range t.claims {
		if note := t.formOf(c).note; note != "" {
			if names[note] == nil {
				order = append(order, note)
			}
			names[note] = append(names[note], c.step.Name())
		}
	}
	for _, note := range order {
		notes = append(notes, strings.Join(names[note], ", ")+": "+note)
	}
	return notes
}

// untested says what could be wrong in the user's program without showing.
func (t *trial) untested() (notes []string) {
	for _, c := range t.claims[:t.agreed] {
		if !slices.ContainsFunc(t.formOf(c).parts, func(p part) bool { return p.largest > t.tol.of(p) }) {
			notes = append(notes, c.step.Name()+" is no larger than its rounding error, so it tells little; try other weights")
		}
	}
	if t.lambda == 0 {
		return append(notes, "λ = 0, so the penalty went untested")
	}
	if !t.ok() {
		return notes
	}
	p := newProgram(t.right.Trace)
	for l := range p.layers {
		p.layers[l].cost.penalised, p.layers[l].grad.penalised = all, all
	}
	p.dataCost = p.J0
	p.spoilCost()
	p.average()
	var blind []string
	for _, c := range t.claims {
		if kind := c.step.Kind; (kind == trace.J || kind == trace.Grad || kind == trace.Unrolled) && c.fits(p, t.tol) {
			blind = append(blind, c.step.Name())
		}
	}
	if blind != nil {
		notes = append(notes, "a penalty on the biases would be too small to show in "+strings.Join(blind, ", ")+"; try a larger λ or larger biases")
	}
	return notes
}

// difference describes the first value that differs.
func (t *trial) difference() []string {
	c := t.claims[t.agreed]
	number, formula := t.right.Equation(c.step)
	lines := []string{fmt.Sprintf("%s is the first value that differs: equation (%d), %s", c.step.Name(), number, formula)}
	if kind, ok := map[trace.Kind]trace.Kind{trace.J: trace.J0, trace.Grad: trace.Total}[c.step.Kind]; ok {
		number, formula = t.right.Equation(trace.Step{Kind: kind, Layer: c.step.Layer})
		lines = append(lines, fmt.Sprintf("  with equation (%d), %s", number, formula))
	}
	if c.forms == nil {
		return append(lines, fmt.Sprintf("  yours is %s, ours is %s", c.saved.Shape(), t.right.Value(c.step).Shape()))
	}
	for g := range t.formOf(c).gaps(t.right, t.tol) {
		if c.step.Kind != trace.J {
			lines = append(lines, fmt.Sprintf("  at %s (counting from 1)", g.part.place(g.i, g.j)))
		}
		lines = append(lines, fmt.Sprintf("  yours %.12g", g.theirs), fmt.Sprintf("  ours  %.12g", g.ours))
		break
	}
	if t.found != nil {
		return lines
	}
	if d := digits(c.saved); d > 1 && d < 6 {
		lines = append(lines, fmt.Sprintf("  yours has only %d digits; save six or more", d))
	}
	if skipped := t.skippedBefore(c.step); skipped != nil {
		lines = append(lines, "  the fault may lie earlier; to narrow it down, also save "+someOf(skipped))
	}
	return lines
}

// skippedBefore returns the values that the file lacks, between the last that
// agrees and the step. J leads to no other value, and only an a leads to J.
func (t *trial) skippedBefore(step trace.Step) (names []string) {
	for _, s := range t.right.Steps() {
		switch {
		case s == step || s.Kind == trace.Total:
			return names
		case !s.Saved() || s.Kind == trace.J:
		case slices.ContainsFunc(t.claims, func(c claim) bool { return c.step == s }):
			names = nil
		default:
			names = append(names, s.Name())
		}
	}
	return nil
}

// known lists the names of the values that can be checked.
func known(p *program) string {
	var names []string
	for _, step := range checkable(&p.Trace) {
		names = append(names, step.Name())
	}
	return someOf(names)
}

func butHas(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return " (the file has " + someOf(names) + ")"
}

// someOf lists names, but not so many as to flood the screen.
func someOf(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", someOf(names[:most]), len(names)-most)
	}
	return strings.Join(names, ", ")
}
