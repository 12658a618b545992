package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A Step is one value of a trace, such as z⁽²⁾, and how it is computed.
type Step struct {
	Kind     Kind
	Layer    int    // from 0; for Total and Grad, the index of Θ
	Equation int    // its number in docs/equations.md
	Formula  string // such as "a2 = g(z2)"
}

// Kind tells the values apart.
type Kind int

// The kinds of value, in the order of computation.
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
func (t *Trace) Steps() (steps []Step) {
	add := func(kind Kind, l, equation int, formula string) {
		fromOne := strings.NewReplacer("{l-1}", strconv.Itoa(l), "{l}", strconv.Itoa(l+1), "{l+1}", strconv.Itoa(l+2))
		steps = append(steps, Step{kind, l, equation, fromOne.Replace(formula)})
	}
	last := len(t.Net.Sizes) - 1
	for l := 1; l <= last; l++ {
		add(Z, l, 3, "z{l} = [1 a{l-1}] Theta{l-1}ᵀ")
		add(A, l, 4, "a{l} = g(z{l})")
	}
	add(Targets, last, 5, "Y = 1 for the example's class, else 0")
	const penalised = "J = J0 + (λ/2m) Σ Theta², without the biases"
	if t.Net.Loss == network.SquaredError {
		add(J0, last, 19, "J0 = (1/2m) ΣΣ (a{l} − Y)²")
		add(J, last, 7, penalised)
		add(Delta, last, 20, "delta{l} = (a{l} − Y) ∘ g′(z{l})")
	} else {
		add(J0, last, 6, "J0 = (1/m) ΣΣ −Y ln a{l} − (1 − Y) ln(1 − a{l})")
		add(J, last, 7, penalised)
		add(Delta, last, 8, "delta{l} = a{l} − Y")
	}
	for l := last - 1; l > 0; l-- {
		add(Delta, l, 9, "delta{l} = (delta{l+1} Theta{l}, without the biases) ∘ g′(z{l})")
	}
	for l := range last {
		add(Total, l, 10, "Delta{l} = delta{l+1}ᵀ [1 a{l}]")
	}
	for l := range last {
		add(Grad, l, 11, "Theta{l}_grad = Delta{l}/m + (λ/m) Theta{l}, without the biases")
	}
	add(Unrolled, 0, 11, "grad = the gradients, unrolled")
	return steps
}

// Name returns the name of the step's variable.
func (s Step) Name() string { return s.Formula[:strings.Index(s.Formula, " ")] }

// Value returns the step's numbers.
func (t *Trace) Value(s Step) matrix.Dense {
	switch s.Kind {
	case Targets:
		return t.Y
	case J0:
		return scalar(t.J0)
	case J:
		return scalar(t.J)
	case Unrolled:
		return Unroll(t.Grad, false)
	}
	return [][]matrix.Dense{Z: t.Z, A: t.A, Delta: t.Delta, Total: t.Total, Grad: t.Grad}[s.Kind][s.Layer]
}

// Unroll returns the entries of the matrices as one column, each taken row by row or column by column.
func Unroll(matrices []matrix.Dense, byColumns bool) matrix.Dense {
	parts := make([][]float64, len(matrices))
	for l, m := range matrices {
		if byColumns {
			m = m.T()
		}
		parts[l] = m.Flat()
	}
	flat := slices.Concat(parts...)
	return matrix.FromSlice(len(flat), 1, flat)
}

func scalar(v float64) matrix.Dense { return matrix.FromRows([]float64{v}) }
