package verify

// The values to check, in the forms that people use.

import (
	"fmt"
	"iter"
	"math"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
)

// A claim is one of the user's values. It is right if any of its forms is:
// the shape alone cannot tell which way round a square matrix is.
type claim struct {
	step  trace.Step
	saved matrix.Dense
	forms []form // none if the shape is wrong
}

// A form is one way to read a claim. Only the unrolled gradient has more than
// one part.
type form struct {
	note  string
	parts []part
}

// A part is the user's numbers for one step, turned to lie like ours.
type part struct {
	step     trace.Step
	theirs   matrix.Dense
	largest  float64               // of their finite numbers, in size
	firstRow int                   // our row for their row 0
	wide     bool                  // they have a column for the bias unit
	biasLast bool                  // it is last, if the program's mistakes can put it there
	place    func(i, j int) string // of an entry, in their variable
}

func newPart(step trace.Step, theirs matrix.Dense, place func(i, j int) string) part {
	return part{step: step, theirs: theirs, place: place, largest: largestFinite(theirs)}
}

func largestFinite(m matrix.Dense) (largest float64) {
	for i := range m.Rows() {
		for _, v := range m.Row(i) {
			if trace.Finite(v) {
				largest = max(largest, math.Abs(v))
			}
		}
	}
	return largest
}

func rowAndColumn(i, j int) string { return fmt.Sprintf("row %d, column %d", i+1, j+1) }
func columnAndRow(i, j int) string { return rowAndColumn(j, i) }

func newClaim(t *trace.Trace, step trace.Step, saved matrix.Dense) claim {
	c := claim{step: step, saved: saved}
	ours, vector := t.Value(step), min(saved.Rows(), saved.Cols()) == 1
	switch step.Kind {
	case trace.Z, trace.A, trace.Delta:
		c.forms = perExample(step, saved, ours)
	case trace.Unrolled:
		if vector && len(saved.Flat()) == len(t.Grad) {
			c.forms = []form{unrolled(t, saved.Flat(), false), unrolled(t, saved.Flat(), true)}
		}
	default:
		if saved.Shape() == ours.Shape() {
			c.forms = []form{{parts: []part{newPart(step, saved, rowAndColumn)}}}
		} else if turned := transposed(saved); vector && turned.Shape() == ours.Shape() {
			c.forms = []form{{parts: []part{newPart(step, turned, columnAndRow)}}}
		}
	}
	return c
}

// perExample returns the forms of a z, an a or a δ. A loop over the examples
// leaves only the last one's values behind, so those will do.
func perExample(step trace.Step, saved, ours matrix.Dense) (forms []form) {
	ways := []part{newPart(step, saved, rowAndColumn), newPart(step, transposed(saved), columnAndRow)}
	for way, p := range ways {
		if p.wide = p.theirs.Cols() == 1+ours.Cols(); p.wide {
			p.largest = largestFinite(p.theirs.ColRange(1, p.theirs.Cols()))
		}
		p.firstRow = ours.Rows() - p.theirs.Rows()
		switch {
		case p.theirs.Cols() != ours.Cols() && !p.wide:
		case p.firstRow == 0 && way == 1 && ours.Cols() > 1:
			forms = append(forms, form{"examples in columns", []part{p}})
		case p.firstRow == 0:
			forms = append(forms, form{"", []part{p}})
		case p.theirs.Rows() == 1:
			forms = append(forms, form{"the last example only", []part{p}})
		}
	}
	for _, f := range forms {
		if p := f.parts[0]; p.wide {
			p.biasLast = true
			forms = append(forms, form{f.note, []part{p}})
		}
	}
	return forms
}

// unrolled cuts the vector grad into one matrix for each Θ.
func unrolled(t *trace.Trace, grad []float64, byColumns bool) form {
	f := form{note: "unrolled row by row"}
	before := 0
	for l, theirs := range t.Net.Layers(grad) {
		step, start, down, across := trace.Step{Kind: trace.Grad, Layer: l}, before, theirs.Cols(), 1
		before += len(theirs.Flat())
		if byColumns {
			f.note, down, across = "unrolled column by column", 1, theirs.Rows()
			theirs = transposed(matrix.FromSlice(theirs.Cols(), theirs.Rows(), theirs.Flat()))
		}
		f.parts = append(f.parts, newPart(step, theirs, func(i, j int) string {
			return fmt.Sprintf("entry %d, which is %s of %s", start+i*down+j*across+1, rowAndColumn(i, j), step.Name())
		}))
	}
	return f
}

// A gap is a place where their number is not the program's.
type gap struct {
	part         part
	i, j         int
	theirs, ours float64
	size         float64 // in tolerances; +Inf for a number that is not finite
}

// gaps yields the gaps between a form and a program, row by row.
func (f form) gaps(p *program, tol tolerance) iter.Seq[gap] {
	return func(yield func(gap) bool) {
		for _, part := range f.parts {
			if part.step.Kind == trace.J && p.lostJ && !trace.Finite(part.theirs.At(0, 0)) {
				continue
			}
			values, allowed := p.Value(part.step), tol.of(part)
			if p.glance && part.step == (trace.Step{Kind: trace.Grad}) {
				part.theirs = part.theirs.ColRange(0, 1)
			}
			for i := range part.theirs.Rows() {
				row := values.Row(part.firstRow + i)
				for j, theirs := range part.theirs.Row(i) {
					ours := row[min(j, len(row)-1)]
					if part.wide {
						ours = p.withBias(part, row, j, theirs)
					}
					if math.Abs(theirs-ours) <= allowed {
						continue
					}
					size := math.Abs(theirs-ours) / allowed
					if math.IsNaN(size) {
						size = math.Inf(1)
					}
					if !yield(gap{part, i, j, theirs, ours, size}) {
						return
					}
				}
			}
		}
	}
}

// widestGaps returns the widest gap in each part that has any.
func (f form) widestGaps(p *program, tol tolerance) (widest []gap) {
	for g := range f.gaps(p, tol) {
		if last := len(widest) - 1; last < 0 || widest[last].part.step != g.part.step {
			widest = append(widest, g)
		} else if g.size > widest[last].size {
			widest[last] = g
		}
	}
	return widest
}

func (f form) fits(p *program, tol tolerance) bool {
	for range f.gaps(p, tol) {
		return false
	}
	return true
}

func (c claim) fits(p *program, tol tolerance) bool {
	for _, f := range c.forms {
		if f.fits(p, tol) {
			return true
		}
	}
	return false
}

// nearest returns the form that is closest to the program's values.
func (c claim) nearest(p *program, tol tolerance) (best form) {
	least := math.Inf(1)
	for _, f := range c.forms {
		distance := 0.0
		for g := range f.gaps(p, tol) {
			distance += math.Log1p(min(g.size, math.MaxFloat64)) // a few wild numbers do not decide
		}
		if distance < least {
			best, least = f, distance
		}
	}
	return best
}
