package network

// Two steps of the matrix form, arranged for speed.

import (
	"math"

	"github.com/backprop-go/backprop/matrix"
)

// subtract sets m = a − b. Rows are often one number long, so it ignores them.
func subtract(m, a, b matrix.Dense) {
	ms, bs := m.Flat(), b.Flat()
	for i, v := range a.Flat() {
		ms[i] = v - bs[i]
	}
}

// crossEntropy returns ΣΣ max(z, 0) − yz + ln(1 + e^−|z|), given h = g(z).
//
// 1 + e^−|z| is 1/max(h, 1−h), so no second exp is needed, and the logarithms
// add up to the logarithm of one product. No factor is below ½, so the
// product's logarithm can be taken long before it would underflow.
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
