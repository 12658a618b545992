// Write backpropagation yourself. Replace each panic(todo) below with its
// equation, from the top down, and after each one run
//
//	go run ./cmd/exercise
//
// docs/equations.md explains the equations, under the same numbers.
//
// All the Go that you need, if you know Python:
//
//	sum := 0.0                     declares a float; after that, use = or +=
//	z := make([]float64, n)        a list of n zeros; len(z) is n
//	grad := zeros(rows, cols)      a list of rows; grad[i][j] is one number
//	for j := range a { … }         for j in range(len(a))
//	for j := 1; j < n; j++ { … }   for j in range(1, n)
//	if j > 0 { … }                 the braces are required
//	float64(m)                     an int must be converted before it meets a float
//	math.Exp(x), math.Log(x)       eˣ and ln x; write x*x for x²
//	fmt.Println("z is", z)         prints anything, to help you look
//	return z, next                 returns two results
//
// Beware: 1/2 is 0, as both are ints, so write 0.5. After b := a, both names mean
// the same list. A variable that is declared and never used is an error.
//
// In every theta, row i holds the weights into unit i of the next layer, and
// column 0 is that unit's bias. No list holds the bias unit's 1, so a[j] meets
// theta[i][j+1].

package main

import (
	"fmt"
	"math"
)

var _, _ = fmt.Println, math.Exp // lets the imports stand until you use them

// sigmoid squashes any number into (0, 1).
//
//	(1)  g(z) = 1 / (1 + e⁻ᶻ)
func sigmoid(z float64) float64 {
	panic(todo)
}

// forward sends one example through one layer. It returns the next layer's
// weighted sums z, and then its activations.
//
//	(3)  z[i] = theta[i][0] + Σⱼ theta[i][j+1] · a[j]
//	(4)  next[i] = sigmoid(z[i])
//
// a has n entries, theta is units × (1 + n), and z and next have one entry a unit.
func forward(theta [][]float64, a []float64) ([]float64, []float64) {
	panic(todo)
}

// cost says how wrong the outputs h are, when y was wanted.
//
//	(6)  J₀ = (1/m) Σₑ Σₖ [−y[e][k] ln h[e][k] − (1 − y[e][k]) ln(1 − h[e][k])]
//
// h and y are m × K: a row for each example e, and a column for each class k.
// In y, the example's class has a 1 and the others have 0.
func cost(h, y [][]float64) float64 {
	panic(todo)
}

// penalty is the price of one layer's large weights, for m examples. The whole
// cost J is J₀ plus the penalty of each layer.
//
//	(7)  (λ/2m) Σᵢ Σⱼ theta[i][j]², for j ≥ 1
//
// theta is units × (1 + n).
func penalty(theta [][]float64, lambda float64, m int) float64 {
	panic(todo)
}

// sigmoidGradient is the slope of the sigmoid at z.
//
//	(2)  g′(z) = g(z)(1 − g(z))
func sigmoidGradient(z float64) float64 {
	panic(todo)
}

// deltas finds each unit's error δ for one example. It returns the output
// layer's delta3, and then the hidden layer's delta2.
//
//	(8)  delta3[k] = h[k] − y[k]
//	(9)  delta2[j] = (Σₖ theta2[k][j+1] · delta3[k]) · sigmoidGradient(z2[j])
//
// h, y and delta3 have K entries. z2 and delta2 have one for each of the n hidden
// units. theta2, which leads from them to the outputs, is K × (1 + n).
func deltas(theta2 [][]float64, z2, h, y []float64) ([]float64, []float64) {
	panic(todo)
}

// gradient returns the slope of J for each weight of one layer.
//
//	(10)  Δ[i][0] = Σₑ delta[e][i],  Δ[i][j+1] = Σₑ delta[e][i] · a[e][j]
//	(11)  grad[i][j] = Δ[i][j]/m, plus (λ/m) theta[i][j] for j ≥ 1
//
// a is m × n: the activations that go into theta, with a row for each example e.
// delta is m × units: the errors of the units that theta feeds. theta, Δ and
// grad are units × (1 + n).
func gradient(theta, a, delta [][]float64, lambda float64) [][]float64 {
	panic(todo)
}

// descend takes one step downhill. It is the only function that changes an
// input, and it returns nothing.
//
//	(21)  theta[i][j] ← theta[i][j] − α · grad[i][j]
//
// theta and grad have the same shape.
func descend(theta, grad [][]float64, alpha float64) {
	panic(todo)
}
