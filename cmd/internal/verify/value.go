package verify

// The values that a program saved, under the names and in the layouts that people use.

import (
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
)

// A value is a saved variable, taken as the result of one step.
type value struct {
	name    string // in the file
	saved   matrix.Dense
	step    trace.Step
	layouts []layout // those that have its shape; a square matrix has several
	tol     tolerance
	off     float64 // the largest of its errors against the right pass
}

// A layout arranges a pass's result as the program may have saved it.
type layout struct {
	note    string
	arrange func(*Pass) matrix.Dense
}

// input is a1, which is only X again.
var input = trace.Step{Kind: trace.A, Equation: 3, Formula: "a1 = X"}

// checkable returns the steps that a file may hold, in the order of computation.
func checkable(t trace.Trace) []trace.Step {
	return slices.DeleteFunc(slices.Insert(t.Steps(), 0, input), func(s trace.Step) bool { return s.Kind == trace.Targets || s.Kind == trace.J0 })
}

// savedValues returns the variables that are named after a step, in the order of
// computation, and the names of those that are neither such values nor inputs.
func savedValues(file trace.File, inputs trace.Inputs) (values []*value, unused []string, err error) {
	right := NewPass(inputs.Readings[0].Trace)
	steps, meanings := checkable(right.Trace), map[string][]trace.Step{}
	for _, step := range steps {
		name := trace.Fold(step.Name())
		meanings[name] = append(meanings[name], step) // δ and Δ fold alike
		if step.Kind == trace.Delta {
			meanings[strings.Replace(name, "delta", "d", 1)] = []trace.Step{step}
		} else if step.Kind == trace.A {
			meanings["h"] = []trace.Step{step} // in the end, the output layer's
		}
	}
	_, hasJ := file.Vars.Find("J")
	byStep := map[trace.Step][]*value{}
	for _, variable := range file.Vars {
		name := variable.Name
		if input, ok := inputs.Vars[trace.InputName(name)]; ok && input.Name == name {
			continue
		}
		if meanings[trace.Fold(name)] == nil || name == "j" && hasJ { // beside J, a j is only a loop counter
			unused = append(unused, name)
			continue
		}
		saved, err := file.Matrix(variable)
		v := likeliest(name, saved, meanings[trace.Fold(name)], &right)
		// Programs use h, d2 and Delta2 for other things too, so those need the right shape.
		vague := strings.ContainsAny(name[:1], "hHdD") && (name != v.step.Name() || v.step.Kind == trace.Total)
		switch {
		case vague && v.layouts == nil:
			unused = append(unused, name)
		case err != nil:
			return nil, nil, err
		default:
			byStep[v.step] = append(byStep[v.step], v)
		}
	}
	for _, step := range steps {
		values = append(values, byStep[step]...)
	}
	return values, unused, nil
}

// likeliest returns the value as one of the steps, which are δ and Δ if there are
// two. If it has the shape of both, it is the one that agrees, or else the one
// that its first letter says.
func likeliest(name string, saved matrix.Dense, steps []trace.Step, right *Pass) *value {
	as := func(step trace.Step) *value {
		return newValue(name, saved, step, right).against(right, tolerance{precision: rounded})
	}
	v, other := as(steps[0]), as(steps[len(steps)-1])
	if name[0] == 'D' {
		v, other = other, v
	}
	if v.layouts == nil && other.layouts != nil || !v.agrees() && other.agrees() {
		return other
	}
	return v
}

const byColumns = "unrolled column by column"

// newValue finds the layouts in which the saved numbers could be the step's.
func newValue(name string, saved matrix.Dense, step trace.Step, right *Pass) *value {
	v := &value{name: name, saved: saved, step: step}
	plain := func(p *Pass) matrix.Dense { return p.Value(step) }
	switch step.Kind {
	case trace.Z, trace.A, trace.Delta:
		v.addPerExample(plain(right), false)
		v.addPerExample(plain(right), true)
		return v
	case trace.Unrolled:
		v.layouts = []layout{{"unrolled row by row", plain}, {byColumns, func(p *Pass) matrix.Dense { return trace.Unroll(p.Grad, true) }}}
	case trace.Total: // many programs go on to turn Δ into the gradient in place
		v.layouts = []layout{
			{"", plain},
			{"already divided by m", func(p *Pass) matrix.Dense {
				return entries(plain(p), func(_, _ int, total float64) float64 { return total / p.m() })
			}},
			{"already the gradient", func(p *Pass) matrix.Dense { return p.Grad[step.Layer] }},
		}
	default:
		v.layouts = []layout{{"", plain}}
	}
	// A vector may lie either way.
	if ours := plain(right); saved.Shape() != ours.Shape() && (min(saved.Rows(), saved.Cols()) != 1 || saved.Shape() != ours.T().Shape()) {
		v.layouts = nil
	}
	return v
}

// addPerExample adds a layout of a z, an a or a δ. It may have a column for the
// bias unit, and it may hold only the last example, as a loop leaves it.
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

// penalised reports whether the penalty has a part in the value.
func (v *value) penalised() bool { return v.step.Kind == trace.J || v.step.Kind >= trace.Grad }

// against returns the value, compared with the right pass in the layout that suits it best.
func (v value) against(right *Pass, tol tolerance) *value {
	v.tol, v.off = tol, math.Inf(1)
	for _, l := range v.layouts {
		v.off = min(v.off, slices.Max(v.errors(right, l)))
	}
	return &v
}

// errors returns how far each saved number lies from the pass's, as a multiple
// of what is allowed. Up to 1 agrees.
func (v *value) errors(p *Pass, l layout) []float64 {
	errors, allowed := slices.Clone(l.arrange(p).Flat()), v.tol.allowed(p, v.step)
	for i, theirs := range v.saved.Flat() {
		if errors[i] = math.Abs(theirs-errors[i]) / allowed; math.IsNaN(errors[i]) {
			errors[i] = math.Inf(1)
		}
	}
	return errors
}

func (v *value) agrees() bool { return v.off <= 1 }

// explainedBy reports whether a pass with mistakes gives the value. If the value
// only just differs, many mistakes would fit by chance, so the pass must also
// come four times closer than the right one.
func (v *value) explainedBy(p *Pass) bool {
	if v.step.Kind == trace.J && math.IsNaN(p.J) { // the logarithm of 0 or less
		return v.layouts != nil && !matrix.Finite(v.saved.At(0, 0))
	}
	allowed := v.tol.allowed(p, v.step)
	if !v.agrees() {
		allowed *= min(1, v.off/4)
	}
	return slices.ContainsFunc(v.layouts, func(l layout) bool {
		return slices.EqualFunc(v.saved.Flat(), l.arrange(p).Flat(), func(theirs, ours float64) bool { return math.Abs(theirs-ours) <= allowed })
	}) && matrix.Finite(allowed)
}
