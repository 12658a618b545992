package verify

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/network"
)

// A Report is the verdict on a file.
type Report struct {
	OK      bool     `json:"ok"`
	First   string   `json:"first"`   // the first value that differs
	Hint    string   `json:"hint"`    // why it differs, or why there is no telling
	Checked []string `json:"checked"` // the values that were tested, right or wrong
	Absent  []string `json:"absent"`  // the values that the file lacks

	Notes []string `json:"-"` // how the file was read, and what went untested

	summary    string
	paragraphs []string
	found      []Pass
}

// Print writes the report for a person to read.
func (r Report) Print(w io.Writer) {
	fmt.Fprintln(w, r.summary)
	for _, note := range r.Notes {
		fmt.Fprintln(w, "note:", cli.Safe(note))
	}
	fmt.Fprintf(w, "\n%s\n", strings.Join(r.paragraphs, "\n\n"))
}

// say adds a paragraph.
func (r *Report) say(lines ...string) { r.paragraphs = append(r.paragraphs, strings.Join(lines, "\n")) }

func (c *comparison) report(inputs trace.Inputs, unused []string) Report {
	r := Report{Checked: []string{}, Absent: absent(c.right.Trace, c.values), Notes: c.notes, summary: c.right.Summary() + ", " + c.tol.name, found: c.found}
	if c.right.Net.Loss == network.SquaredError {
		r.summary += ", squared error"
	}
	for _, usual := range slices.Sorted(maps.Keys(inputs.Vars)) {
		if name := inputs.Vars[usual].Name; name != usual {
			r.Notes = append(r.Notes, name+" is read as "+usual)
		}
	}
	r.Notes = slices.Concat(r.Notes, c.layoutNotes(), c.gapNotes())
	if unused != nil {
		r.Notes = append(r.Notes, "not checked, as no value has that name and shape: "+cli.List(unused))
	}

	// A value tests nothing if its rounding error is over a tenth of its size. That
	// is harmless if the value is nearly 0, as a gradient is at a minimum. But if a
	// value of ordinary size is swamped so, even a gross mistake could pass.
	var ok, untested []*value
	swamped := false
	for _, v := range c.values {
		if v.agrees() && !c.tests(v) {
			untested = append(untested, v)
			swamped = swamped || trace.Largest(c.right.Value(v.step)) > 0.01
			continue
		}
		if r.Checked = append(r.Checked, v.step.Name()); v.agrees() {
			ok = append(ok, v)
		}
	}
	lists := []string{"ok: " + names(ok), "wrong: " + names(c.wrong),
		"too small beside their rounding error to test: " + names(untested), "not in the file: " + strings.Join(r.Absent, ", ")}
	r.say(slices.DeleteFunc(lists, func(list string) bool { return strings.HasSuffix(list, ": ") })...)
	switch {
	case c.wrong != nil:
		r.First = c.wrong[0].step.Name()
		c.diagnose(&r)
	case swamped || !slices.ContainsFunc(ok, func(v *value) bool { return v.step != input }):
		r.Hint = "cannot tell whether the program is right; use features and random weights of about 1 in size, and save more values or more digits"
		r.say("verify " + r.Hint + ".")
	default:
		r.OK = true
	}
	return r
}

// tests reports whether a value is large enough for its agreement to mean something.
func (c *comparison) tests(v *value) bool {
	return c.tol.allowed(&c.right, v.step) < trace.Largest(c.right.Value(v.step))/10
}

// names lists values by their usual names, and by the file's where those differ.
func names(values []*value) string {
	var names []string
	for _, v := range values {
		if v.name == v.step.Name() {
			names = append(names, v.name)
		} else {
			names = append(names, fmt.Sprintf("%s (your %s)", v.step.Name(), v.name))
		}
	}
	return strings.Join(names, ", ")
}

// absent returns the names of the steps that are not among the values. a1 and Δ
// are not worth asking for, and grad stands for the gradient of every Θ.
func absent(t trace.Trace, values []*value) []string {
	has, unrolled, names := map[trace.Step]bool{input: true}, false, []string{}
	for _, v := range values {
		has[v.step], unrolled = true, v.step.Kind == trace.Unrolled
	}
	for _, s := range checkable(t) {
		if !has[s] && (s.Kind < trace.Total || s.Kind == trace.Grad && !unrolled) {
			names = append(names, s.Name())
		}
	}
	return names
}

// layoutOf returns the layout in which the program most likely saved a value: the
// one with the least sum of errors. Errors are capped, so that no wild number decides.
func (c *comparison) layoutOf(v *value) (best layout) {
	p, least := &c.right, math.Inf(1)
	if c.found != nil && !v.agrees() {
		p = &c.found[0]
	}
	for _, l := range v.layouts {
		sum := 0.0
		for _, e := range v.errors(p, l) {
			sum += min(max(e, 1), 1/c.tol.relative)
		}
		if sum < least {
			best, least = l, sum
		}
	}
	return best
}

// layoutNotes says how the values were read, with one note for those read alike.
func (c *comparison) layoutNotes() (notes []string) {
	alike := map[string][]string{}
	for _, v := range c.values {
		if l := c.layoutOf(v); l.note != "" {
			alike[l.note] = append(alike[l.note], v.name)
		}
	}
	for _, note := range slices.Sorted(maps.Keys(alike)) {
		notes = append(notes, strings.Join(alike[note], ", ")+": "+note)
	}
	return notes
}

// gapNotes says what could be wrong in the program without showing.
func (c *comparison) gapNotes() (notes []string) {
	switch last := c.values[len(c.values)-1].step.Kind; {
	case last <= trace.A:
		return []string{"only the forward pass was checked"}
	case last < trace.Grad:
		notes = append(notes, "the gradient was not checked")
	}
	if c.right.Lambda == 0 {
		return append(notes, "λ = 0, so the penalty went untested")
	}
	p := c.right
	p.bias = slices.Repeat([]biasUnit{{spared: nothing}}, len(p.bias))
	p.cost()
	p.average()
	blind := slices.DeleteFunc(slices.Clone(c.values), func(v *value) bool { return !v.penalised() || !v.against(&p, c.tol).agrees() })
	if c.wrong == nil && len(blind) > 0 {
		notes = append(notes, "a penalty on the biases would be too small to show in "+names(blind)+"; try a larger λ or larger biases")
	}
	return notes
}
