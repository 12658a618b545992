package verify

// The values that a program saved, in the layouts that people use.

import (
	"math"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
)

// A value is a saved variable, taken as the result of one step.
type value struct {
	name    string // in the file
	saved   matrix.Dense
	step    trace.Step
	layouts []layout // that have its shape; a square matrix has several
	tol     tolerance
	off     float64 // its largest error against the right pass
}

// A layout arranges a pass's result in the way that the program may have saved it.
type layout struct {
	note    string
	arrange func(*Pass) matrix.Dense
}

const byColumns = "unrolled column by column"

func newValue(name string, saved matrix.Dense, step trace.Step, right *Pass, tol tolerance) *value {
	v := &value{name: name, saved: saved, step: step, tol: tol}
	plain := func(p *Pass) matrix.Dense { return p.Value(step) }
	shape := plain(right)
	switch step.Kind {
	case trace.Z, trace.A, trace.Delta:
		v.addPerExample(shape, false)
		v.addPerExample(shape, true)
	case trace.Unrolled:
		v.addMatrix(shape, "unrolled row by row", plain)
		v.addMatrix(shape, byColumns, func(p *Pass) matrix.Dense {
			var turned []matrix.Dense
			for _, grad := range p.Grad {
				turned = append(turned, grad.T())
			}
			return trace.Unroll(turned)
		})
	case trace.Total: // many programs go on to turn Δ into the gradient in place
		v.addMatrix(shape, "", plain)
		v.addMatrix(shape, "already divided by m", func(p *Pass) matrix.Dense {
			return entries(plain(p), func(_, _ int, total float64) float64 { return total / p.m() })
		})
		v.addMatrix(shape, "already the gradient", func(p *Pass) matrix.Dense { return p.Grad[step.Layer] })
	default:
		v.addMatrix(shape, "", plain)
	}
	v.off = v.errorIn(right)
	return v
}

// addMatrix adds a layout if it has the saved shape. A vector may lie either way.
func (v *value) addMatrix(shape matrix.Dense, note string, arrange func(*Pass) matrix.Dense) {
	rows, cols := v.saved.Rows(), v.saved.Cols()
	if v.saved.Shape() == shape.Shape() || min(rows, cols) == 1 && rows == shape.Cols() && cols == shape.Rows() {
		v.layouts = append(v.layouts, layout{note, func(p *Pass) matrix.Dense { return matrix.FromSlice(rows, cols, arrange(p).Flat()) }})
	}
}

// addPerExample adds the layouts of a z, an a or a δ. It may have a column for
// the bias unit, and it may hold only the last example, as a loop leaves it.
func (v *value) addPerExample(shape matrix.Dense, inColumns bool) {
	saved, m, note := v.saved, shape.Rows(), ""
	if inColumns {
		saved = saved.T()
	}
	wide := saved.Cols() == 1+shape.Cols()
	switch {
	case saved.Cols() != shape.Cols() && !wide, saved.Rows() != m && saved.Rows() != 1:
		return
	case saved.Rows() != m:
		note = "the last example only"
	case inColumns && shape.Cols() > 1:
		note = "examples in columns"
	}
	v.layouts = append(v.layouts, layout{note, func(p *Pass) matrix.Dense {
		ours := p.Value(v.step).RowRange(m-saved.Rows(), m)
		if wide {
			ours = v.widen(ours, saved, p.bias[v.step.Layer])
		}
		if inColumns {
			return ours.T()
		}
		return ours
	}})
}

// widen adds the bias unit's column to ours, where the program would have it.
// That unit has no z and no δ, so there any finite number will do.
func (v *value) widen(ours, saved matrix.Dense, bias biasUnit) matrix.Dense {
	if v.step.Kind == trace.A {
		return join(one, ours, bias.inTotal)
	}
	where, column := oneFirst, 0
	if bias.inZ == oneLast || bias.inDelta.last && v.step.Kind == trace.Delta {
		where, column = oneLast, ours.Cols()
	}
	return join(func(i int) float64 {
		if theirs := saved.At(i, column); matrix.Finite(theirs) {
			return theirs
		}
		return 0
	}, ours, where)
}

// allowed returns how far a saved number may lie from the pass's.
func (v *value) allowed(p *Pass) float64 {
	return v.tol.allowed(v.step, trace.Largest(p.Value(v.step)))
}

// nearest returns the layout that suits the pass best, and the error of each
// saved number in it, as a multiple of what is allowed. Up to 1 agrees.
func (v *value) nearest(p *Pass) (best layout, errors []float64) {
	allowed, least := v.allowed(p), math.Inf(1)
	errors = []float64{math.Inf(1)} // if the shape is wrong
	for _, l := range v.layouts {
		sum := 0.0
		each := entries(l.arrange(p), func(i, j int, ours float64) float64 {
			e := math.Abs(v.saved.At(i, j)-ours) / allowed
			if math.IsNaN(e) {
				e = math.Inf(1)
			}
			if e > 1 {
				sum += min(e, 1/v.tol.relative) // so that a few wild numbers do not decide
			}
			return e
		})
		if sum < least {
			best, errors, least = l, each.Flat(), sum
		}
	}
	return best, errors
}

func (v *value) errorIn(p *Pass) float64 {
	_, errors := v.nearest(p)
	return slices.Max(errors)
}

func (v *value) agrees() bool { return v.off <= 1 }

// explainedBy reports whether a pass with mistakes gives the value. Many mistakes
// would fit by chance a value that only just differs, so the pass must also come
// four times closer than the right one.
func (v *value) explainedBy(p *Pass) bool {
	if v.step.Kind == trace.J && math.IsNaN(p.J) { // the logarithm of 0 or less
		return v.layouts != nil && !matrix.Finite(v.saved.At(0, 0))
	}
	e := v.errorIn(p)
	return e <= 1 && (v.agrees() || 4*e <= v.off)
}
