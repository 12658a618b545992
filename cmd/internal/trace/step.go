package trace

import (
	"fmt"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A Step is one value of a trace, such as z⁽²⁾.
type Step struct {
	Kind  Kind
	Layer int // from 0; for Total and Grad, the index of Θ
}

// Kind tells the values apart.
type Kind int

// The kinds of value, in the order of computation. Targets, J0 and Total are
// printed but not saved.
const (
	Z Kind = iota
	A
	Targets
	J0
	J
	Delta
	Total
	Grad
	Unrolled
)

// Steps lists the values in the order of their computation.
func (t *Trace) Steps() []Step {
	last := len(t.Net.Sizes) - 1
	var steps []Step
	for l := 1; l <= last; l++ {
		steps = append(steps, Step{Z, l}, Step{A, l})
	}
	steps = append(steps, Step{Kind: Targets}, Step{Kind: J0}, Step{Kind: J})
	for l := last; l > 0; l-- {
		steps = append(steps, Step{Delta, l})
	}
	for _, kind := range []Kind{Total, Grad} {
		for l := range last {
			steps = append(steps, Step{kind, l})
		}
	}
	return append(steps, Step{Kind: Unrolled})
}

// Name returns the name of the step's variable. Names count layers from 1.
func (s Step) Name() string {
	if name, ok := map[Kind]string{Targets: "Y", J0: "J0", J: "J", Unrolled: "grad"}[s.Kind]; ok {
		return name
	}
	return fmt.Sprintf(map[Kind]string{Z: "z%d", A: "a%d", Delta: "delta%d", Total: "Delta%d", Grad: "Theta%d_grad"}[s.Kind], s.Layer+1)
}

// Value returns the step's numbers.
func (t *Trace) Value(s Step) matrix.Dense {
	switch s.Kind {
	case Targets:
		return t.Y
	case Z:
		return t.Z[s.Layer]
	case A:
		return t.A[s.Layer]
	case J0:
		return scalar(t.J0)
	case J:
		return scalar(t.J)
	case Delta:
		return t.Delta[s.Layer]
	case Total:
		return t.Total[s.Layer]
	case Grad:
		return t.Grad[s.Layer]
	}
	return Unroll(t.Grad)
}

// Unroll returns the entries of the matrices, row by row, as one column.
func Unroll(matrices []matrix.Dense) matrix.Dense {
	var flat []float64
	for _, m := range matrices {
		flat = append(flat, m.Flat()...)
	}
	return matrix.FromSlice(len(flat), 1, flat)
}

func scalar(v float64) matrix.Dense { return matrix.FromRows([]float64{v}) }

// Equation returns the number, in docs/equations.md, of the equation that
// gives the step's value, and the equation in the names of the variables.
func (t *Trace) Equation(s Step) (number int, formula string) {
	l, squared := s.Layer+1, t.Net.Loss == network.SquaredError
	output := s.Layer == len(t.Net.Sizes)-1
	switch {
	case s.Kind == Targets:
		return 5, "Y = 1 for the example's class, else 0"
	case s.Kind == Z:
		return 3, fmt.Sprintf("z%d = [1 a%d] Theta%[2]dᵀ", l, l-1)
	case s.Kind == A && l == 1:
		return 3, "a1 = X"
	case s.Kind == A:
		return 4, fmt.Sprintf("a%d = g(z%[1]d)", l)
	case s.Kind == J0 && squared:
		return 19, fmt.Sprintf("J0 = (1/2m) ΣΣ (a%d − Y)²", len(t.Net.Sizes))
	case s.Kind == J0:
		return 6, fmt.Sprintf("J0 = (1/m) ΣΣ −Y ln a%d − (1 − Y) ln(1 − a%[1]d)", len(t.Net.Sizes))
	case s.Kind == J:
		return 7, "J = J0 + (λ/2m) Σ Theta², without the biases"
	case s.Kind == Delta && output && squared:
		return 20, fmt.Sprintf("delta%d = (a%[1]d − Y) ∘ g′(z%[1]d)", l)
	case s.Kind == Delta && output:
		return 8, fmt.Sprintf("delta%d = a%[1]d − Y", l)
	case s.Kind == Delta:
		return 9, fmt.Sprintf("delta%d = (delta%d Theta%[1]d, without the biases) ∘ g′(z%[1]d)", l, l+1)
	case s.Kind == Total:
		return 10, fmt.Sprintf("Delta%d = delta%dᵀ [1 a%[1]d]", l, l+1)
	case s.Kind == Grad:
		return 11, fmt.Sprintf("Theta%d_grad = Delta%[1]d/m + (λ/m) Theta%[1]d, without the biases", l)
	}
	return 11, "grad = the gradients, unrolled"
}
