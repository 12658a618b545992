package grader

// The parts of the exercise: what each function is given, and what it should return.

import (
	"github.com/backprop-go/backprop/cmd/internal/verify"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A part is one of the learner's functions. Its inputs all come from our own
// values, so that a mistake in one part does not spoil the next. What it should
// return is a function of a verify.Pass, which can also make the known mistakes.
type part struct {
	name string
	try  func(s Solution, c *call)
}

var parts = []part{
	{"sigmoid", func(s Solution, c *call) {
		got := s.Sigmoid(c.number("z", c.z))
		c.wantNumber(got, func(p verify.Pass) float64 { return p.Sigmoid()(c.z) })
	}},
	{"forward", func(s Solution, c *call) {
		z, next := s.Forward(c.matrix("theta", c.theta()), c.list("a", c.A[c.l]))
		c.wantList("z", z, func(p verify.Pass) matrix.Dense { p.Forward(); return p.Z[c.l+1] })
		c.wantList("next", next, func(p verify.Pass) matrix.Dense { p.Forward(); return p.A[c.l+1] })
		c.orElse(func(i int) float64 { return s.Sigmoid(z[i]) })
	}},
	{"cost", func(s Solution, c *call) {
		got := s.Cost(c.matrix("h", c.A[2]), c.matrix("y", c.Y))
		c.wantNumber(got, func(p verify.Pass) float64 { p.DataCost(); return p.J0 })
	}},
	{"penalty", func(s Solution, c *call) {
		got := s.Penalty(c.matrix("theta", c.theta()), c.number("lambda", c.Lambda), int(c.number("m", float64(c.X.Rows()))))
		c.wantNumber(got, func(p verify.Pass) float64 { return p.Penalty(c.l) })
	}},
	{"sigmoidGradient", func(s Solution, c *call) {
		got := s.SigmoidGradient(c.number("z", c.z))
		c.wantNumber(got, func(p verify.Pass) float64 { return p.Slope(1)(c.z) })
		c.orElse(func(int) float64 { return s.Sigmoid(c.z) * (1 - s.Sigmoid(c.z)) })
	}},
	{"deltas", func(s Solution, c *call) {
		delta3, delta2 := s.Deltas(c.matrix("theta2", c.Net.Theta()[1]), c.list("z2", c.Z[1]), c.list("h", c.A[2]), c.list("y", c.Y))
		c.wantList("delta3", delta3, func(p verify.Pass) matrix.Dense { p.Backward(); return p.Delta[2] })
		c.wantList("delta2", delta2, func(p verify.Pass) matrix.Dense { p.Backward(); return p.Delta[1] })
		z2, right := c.Z[1].Row(c.e), c.Delta[1].Row(c.e)
		c.orElse(func(j int) float64 { return right[j] / network.SigmoidGradient(z2[j]) * s.SigmoidGradient(z2[j]) })
	}},
	{"gradient", func(s Solution, c *call) {
		grad := s.Gradient(c.matrix("theta", c.theta()), c.matrix("a", c.A[c.l]), c.matrix("delta", c.Delta[c.l+1]), c.number("lambda", c.Lambda))
		c.wantMatrix("grad", grad, func(p verify.Pass) matrix.Dense { p.Gradient(); return p.Grad[c.l] })
	}},
	{"descend", func(s Solution, c *call) {
		theta, alpha := c.matrix("theta", c.theta()), c.Lambda/5
		c.untouched = nil // theta is meant to change
		s.Descend(theta, c.matrix("grad", c.Grad[c.l]), c.number("alpha", alpha))
		c.wantMatrix("theta", theta, func(p verify.Pass) matrix.Dense { return p.Descend(c.l, alpha) })
	}},
}
