package grader

// A learner's solution, right and with mistakes. It shares no code with the grader.

import (
	"math"
	"slices"
	"sync/atomic"
)

type rows = [][]float64

// solution returns a right solution with a change. As in exercise.go, its later
// parts call the earlier ones, whatever has become of those.
func solution(change func(*Solution)) Solution {
	s := Solution{File: "solution_test.go", Sigmoid: sigmoid, Cost: cost, Penalty: penalty, Gradient: gradient, Descend: descend}
	s.Forward = func(theta rows, a []float64) ([]float64, []float64) { return forward(s.Sigmoid, theta, a) }
	s.SigmoidGradient = func(z float64) float64 { return s.Sigmoid(z) * (1 - s.Sigmoid(z)) }
	s.Deltas = func(theta2 rows, z2, h, y []float64) ([]float64, []float64) {
		return deltas(s.SigmoidGradient, theta2, z2, h, y)
	}
	change(&s)
	return s
}

func sigmoid(z float64) float64 {
	return 1 / (1 + math.Exp(-z))
}

func forward(sigmoid func(float64) float64, theta [][]float64, a []float64) ([]float64, []float64) {
	z := make([]float64, len(theta))
	next := make([]float64, len(theta))
	for i := range theta {
		z[i] = theta[i][0]
		for j := range a {
			z[i] += theta[i][j+1] * a[j]
		}
		next[i] = sigmoid(z[i])
	}
	return z, next
}

func cost(h, y [][]float64) float64 {
	sum := 0.0
	for e := range h {
		for k := range h[e] {
			sum += -y[e][k]*math.Log(h[e][k]) - (1-y[e][k])*math.Log(1-h[e][k])
		}
	}
	return sum / float64(len(h))
}

func penalty(theta [][]float64, lambda float64, m int) float64 {
	sum := 0.0
	for i := range theta {
		for j := 1; j < len(theta[i]); j++ {
			sum += theta[i][j] * theta[i][j]
		}
	}
	return lambda / (2 * float64(m)) * sum
}

func deltas(sigmoidGradient func(float64) float64, theta2 [][]float64, z2, h, y []float64) ([]float64, []float64) {
	delta3 := make([]float64, len(h))
	for k := range h {
		delta3[k] = h[k] - y[k]
	}
	delta2 := make([]float64, len(z2))
	for j := range z2 {
		for k := range delta3 {
			delta2[j] += theta2[k][j+1] * delta3[k]
		}
		delta2[j] *= sigmoidGradient(z2[j])
	}
	return delta3, delta2
}

func gradient(theta, a, delta [][]float64, lambda float64) [][]float64 {
	m := float64(len(a))
	grad := Zeros(len(theta), len(theta[0]))
	for e := range a {
		for i := range grad {
			grad[i][0] += delta[e][i]
			for j := range a[e] {
				grad[i][j+1] += delta[e][i] * a[e][j]
			}
		}
	}
	for i := range grad {
		for j := range grad[i] {
			grad[i][j] /= m
			if j > 0 {
				grad[i][j] += lambda / m * theta[i][j]
			}
		}
	}
	return grad
}

func descend(theta, grad [][]float64, alpha float64) {
	for i := range theta {
		for j := range theta[i] {
			theta[i][j] -= alpha * grad[i][j]
		}
	}
}

func unwritten(float64) float64 { panic(ErrUnwritten) }

func stepping(step func(j int, weight, grad, alpha float64) float64) func(*Solution) {
	return func(s *Solution) {
		s.Descend = func(theta, grad rows, alpha float64) {
			for i := range theta {
				for j := range theta[i] {
					theta[i][j] = step(j, theta[i][j], grad[i][j], alpha)
				}
			}
		}
	}
}

// Each of these spoils one part, and no other.
var planted = []struct {
	part, says string
	change     func(*Solution)
}{
	{"sigmoid", "the sigmoid has eᶻ for e⁻ᶻ", func(s *Solution) {
		s.Sigmoid = func(z float64) float64 { return 1 / (1 + math.Exp(z)) }
	}},
	{"sigmoid", "lacks the parentheses", func(s *Solution) { s.Sigmoid = func(z float64) float64 { return 1 + math.Exp(-z) } }},
	{"sigmoid", "z      = -2.5", func(s *Solution) { s.Sigmoid = func(z float64) float64 { return sigmoid(math.Abs(z)) } }},
	{"forward", "the sigmoid is left out", func(s *Solution) {
		s.Forward = func(theta rows, a []float64) ([]float64, []float64) {
			return forward(func(z float64) float64 { return z }, theta, a)
		}
	}},
	{"forward", "z and next hold the same numbers", func(s *Solution) {
		s.Forward = func(theta rows, a []float64) ([]float64, []float64) {
			_, next := forward(sigmoid, theta, a)
			return next, next
		}
	}},
	{"forward", "z has 3 entries, but should have 4", func(s *Solution) {
		s.Forward = func(theta rows, a []float64) ([]float64, []float64) { return forward(sigmoid, theta[1:], a) }
	}},
	{"forward", ":  z[i] += theta[i][j+1] * a[j]\n", func(s *Solution) {
		s.Forward = func(theta rows, a []float64) ([]float64, []float64) {
			return forward(sigmoid, theta, slices.Insert(a, 0, 1))
		}
	}},
	{"cost", "1/m divides whole numbers", func(s *Solution) { s.Cost = func(h, y rows) float64 { return float64(1/len(h)) * cost(h, y) * 6 } }},
	{"cost", "log₁₀ for ln, and\n  1/m is missing", func(s *Solution) { s.Cost = func(h, y rows) float64 { return cost(h, y) * 6 / math.Ln10 } }},
	{"cost", "is wrong: the result is", func(s *Solution) { s.Cost = func(h, y rows) float64 { return cost(h, y) * float64(len(h)) / 6 } }},
	{"cost", "NaN comes from", func(s *Solution) { s.Cost = func(h, _ rows) float64 { return math.Log(h[0][0] - 1) } }},
	{"cost", "the result is +Inf", func(s *Solution) { s.Cost = func(h, y rows) float64 { return cost(y, h) } }},
	{"penalty", "λ/2*m for λ/(2*m)", func(s *Solution) {
		s.Penalty = func(theta rows, lambda float64, m int) float64 { return penalty(theta, lambda, 1) * float64(m) }
	}},
	{"penalty", "changes its input theta, which the caller still needs: theta[0][0] is 0, but should be 0.5", func(s *Solution) {
		s.Penalty = func(theta rows, lambda float64, m int) float64 {
			theta[0][0] = 0
			return penalty(theta, lambda, m)
		}
	}},
	{"sigmoidGradient", "g′ is z(1 − z)", func(s *Solution) { s.SigmoidGradient = func(z float64) float64 { return z * (1 - z) } }},
	{"deltas", "it is a − y, not y − a", func(s *Solution) {
		s.Deltas = func(theta2 rows, z2, h, y []float64) ([]float64, []float64) {
			return deltas(s.SigmoidGradient, theta2, z2, y, h)
		}
	}},
	{"deltas", "g is used for g′", func(s *Solution) {
		s.Deltas = func(theta2 rows, z2, h, y []float64) ([]float64, []float64) { return deltas(sigmoid, theta2, z2, h, y) }
	}},
	{"gradient", "the penalty is missing from the gradient", func(s *Solution) {
		s.Gradient = func(theta, a, delta rows, _ float64) rows { return gradient(theta, a, delta, 0) }
	}},
	{"gradient", "grad has 0 rows, but should have 4", func(s *Solution) { s.Gradient = func(_, _, _ rows, _ float64) rows { return nil } }},
	{"gradient", "grad[0] has 2 entries, but should have 3", func(s *Solution) {
		s.Gradient = func(theta, a, _ rows, _ float64) rows { return Zeros(len(theta), len(a[0])) }
	}},
	{"descend", "goes uphill", stepping(func(_ int, w, grad, alpha float64) float64 { return w + alpha*grad })},
	{"descend", "α is left out", stepping(func(_ int, w, grad, _ float64) float64 { return w - grad })},
	{"descend", "the step replaces θ", stepping(func(_ int, _, grad, alpha float64) float64 { return -alpha * grad })},
	{"descend", "the biases take no step", stepping(func(j int, w, grad, alpha float64) float64 { return w - float64(min(j, 1))*alpha*grad })},
}

// endless returns a change whose loop ends only when stop is set.
func endless(stop *atomic.Bool, grows bool) func(*Solution) {
	return func(s *Solution) {
		s.Cost = func(h, _ rows) float64 {
			for !stop.Load() {
				if grows {
					h = append(h, make([]float64, 1000))
				}
			}
			return float64(len(h))
		}
	}
}

// reusing returns one list from every call of forward, which each call alone cannot show.
func reusing(s *Solution) {
	lists := map[int][]float64{}
	s.Forward = func(theta rows, a []float64) ([]float64, []float64) {
		z, next := forward(sigmoid, theta, a)
		lists[len(z)] = append(lists[len(z)][:0], next...)
		return z, lists[len(z)]
	}
}
