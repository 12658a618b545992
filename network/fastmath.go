package network

// The matrix form's exp and log, arranged for speed.

import (
	"math"

	"github.com/backprop-go/backprop/matrix"
)

// sigmoid sets a = g(z). It agrees with Sigmoid to the last digit or two, in a
// third of the time: calls to math.Exp would be most of a small network's work.
//
// Write −z = k·(ln 2)/2048 + r, with k whole and r tiny. Then e⁻ᶻ = 2^(k/2048)·eʳ:
// a power of two, times an entry of a table, times four terms of a series.
func sigmoid(a, z matrix.Dense) {
	const (
		step     = math.Ln2 / steps
		stepHigh = 0x1.62e42fp-1 / steps // short, so that k·stepHigh is exact
		rounder  = 0x1.8p52              // adding this rounds to a whole number, left in the low bits
	)
	out := a.Flat()
	for i, v := range z.Flat() {
		if v*v > 700*700 { // e⁻ᶻ would leave float64's range
			v = math.Copysign(700, v)
		}
		k := rounder - v*(1/step)
		bits := math.Float64bits(k)
		k -= rounder
		r := k*-stepHigh - v - k*(step-stepHigh)
		power := math.Float64frombits(fractionalPowers[bits%steps] + bits/steps<<52)
		series := r + r*r*(1.0/2+r*(1.0/6))     // eʳ − 1
		out[i] = 1 / (1 + power + power*series) // (1)
	}
}

const steps = 2048

// fractionalPowers[i] holds the bits of 2^(i/2048).
var fractionalPowers = func() (table [steps]uint64) {
	for i := range table {
		table[i] = math.Float64bits(math.Exp2(float64(i) / steps))
	}
	return table
}()

// crossEntropy returns ΣΣ max(z, 0) − yz + ln(1 + e^−|z|), given h = g(z).
//
// 1 + e^−|z| is 1/max(h, 1−h), so no second exp is needed, and the logarithms
// add up to the logarithm of one product. No factor is below ½, so the
// product can be cashed in long before it would underflow.
func crossEntropy(z, h, y matrix.Dense) float64 {
	sum, product := 0.0, 1.0
	hs, ys := h.Flat(), y.Flat()
	for i, z := range z.Flat() {
		sum += (z+math.Abs(z))/2 - ys[i]*z   // max(z, 0) − yz
		product *= 0.5 + math.Abs(hs[i]-0.5) // max(h, 1−h)
		if product < 1e-200 {
			sum, product = sum-math.Log(product), 1
		}
	}
	return sum - math.Log(product)
}
