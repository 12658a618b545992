package kernel

import "math"

// sigmoidGo sets a = 1/(1 + e⁻ᶻ) with one division and no call to math.Exp.
//
// Write −z = k·ln 2 + r, with k whole and |r| ≤ ½ ln 2. Then e⁻ᶻ = 2ᵏ·eʳ, and
// to the last digit eʳ is (even + odd)/(even − odd), its Padé approximant of
// degree 6. So g(z) = (even − odd) / (even − odd + 2ᵏ(even + odd)).
func sigmoidGo(a, z []float64) {
	const (
		ln2High = 0x1.62e42fp-1   // short, so that k·ln2High is exact
		rounder = 0x1.8p52 + 1023 // adding this leaves a whole number in the low bits: the exponent of 2ᵏ
	)
	a = a[:len(z)]
	for i, v := range z {
		if v*v > 700*700 { // e⁻ᶻ would leave float64's range
			v = math.Copysign(700, v)
		}
		k := rounder - v*math.Log2E
		power := math.Float64frombits(math.Float64bits(k) << 52)
		k -= rounder
		r := k*-ln2High - v - k*(math.Ln2-ln2High)
		s := r * r
		even := 1 + s*(5.0/44+s*(1.0/792+s*(1.0/665280)))
		odd := r * (1.0/2 + s*(1.0/66+s*(1.0/15840)))
		a[i] = (even - odd) / (even - odd + power*(even+odd)) // (1)
	}
}

// timesSlopeGo multiplies each delta by a(1 − a).
func timesSlopeGo(delta, a []float64) {
	delta = delta[:len(a)]
	for i, g := range a {
		delta[i] *= g * (1 - g) // (2)
	}
}
