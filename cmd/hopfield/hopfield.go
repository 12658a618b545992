package main

// The Hopfield network: N units, each −1 or +1, and every one joined to every
// other. Storing a pattern digs a valley in an energy, and recall rolls down
// into the nearest valley. docs/hopfield.md numbers the equations.

import (
	"math/rand/v2"

	"github.com/backprop-go/backprop/matrix"
)

// A memory is a network with patterns stored in its weights.
type memory struct {
	w  matrix.Dense // N×N
	mu []float64    // each unit's mean over the patterns
	v  float64      // how hard a unit is pulled towards its mean
}

// store returns the memory of the patterns ξ, one a row.
//
// Hebb's rule strengthens the link between units that agree. Pictures agree
// mostly on their background, which would drown out what sets them apart. So
// each unit's mean is subtracted first.
func store(xi matrix.Dense) memory {
	count, n := xi.Rows(), xi.Cols()

	// (H1)  μᵢ = (1/P) Σₚ ξₚᵢ,  v = max(1, Σᵢ (1 − μᵢ²)) / N
	// 1 − μ² is a unit's variance. A single pattern has no variance, and the
	// max keeps v above 0 for it.
	mu, variance := xi.ColMeans(), 0.0
	for i := range n {
		variance += 1 - mu[i]*mu[i]
	}
	v := max(1, variance) / float64(n)

	// (H2)  wᵢⱼ = (1/N) Σₚ (ξₚᵢ − μᵢ)(ξₚⱼ − μⱼ),  wᵢᵢ = 0
	w := matrix.New(n, n)
	for i := range n {
		for j := range i {
			sum := 0.0
			for p := range count {
				sum += (xi.At(p, i) - mu[i]) * (xi.At(p, j) - mu[j])
			}
			w.Set(i, j, sum/float64(n))
			w.Set(j, i, sum/float64(n))
		}
	}
	return memory{w, mu, v}
}

// field returns the weighted input of unit i in the state s. The unit is pulled towards its sign.
func (m memory) field(s []float64, i int) float64 {
	// (H3)  hᵢ = Σⱼ wᵢⱼ (sⱼ − μⱼ) + vμᵢ
	h := m.v * m.mu[i]
	for j, w := range m.w.Row(i) {
		h += w * (s[j] - m.mu[j])
	}
	return h
}

// tie is the largest field that counts as 0. Rounding must not flip a unit.
const tie = 1e-9

// update sets unit i from all the others, and reports whether it flipped.
func (m memory) update(s []float64, i int) bool {
	// (H4)  sᵢ ← sign(hᵢ), unchanged if hᵢ = 0
	flip := s[i]*m.field(s, i) < -tie
	if flip {
		s[i] = -s[i]
	}
	return flip
}

// energy returns the energy of the state s. Flipping unit i by (H4) lowers it by 2|hᵢ|.
func (m memory) energy(s []float64) float64 {
	// (H5)  E = −½ ΣΣ wᵢⱼ (sᵢ − μᵢ)(sⱼ − μⱼ) − v Σ μᵢsᵢ
	e := 0.0
	for i := range s {
		for j, w := range m.w.Row(i) {
			e -= w * (s[i] - m.mu[i]) * (s[j] - m.mu[j]) / 2
		}
		e -= m.v * m.mu[i] * s[i]
	}
	return e
}

// recall updates the units of s one at a time, in sweeps of random order,
// until none flips. That must happen, as the energy cannot fall for ever.
// It returns the energy at the start and after each sweep that changed s.
func (m memory) recall(s []float64, random *rand.Rand) (energies []float64) {
	for changed := true; changed; {
		energies, changed = append(energies, m.energy(s)), false
		for _, i := range random.Perm(len(s)) {
			if m.update(s, i) {
				changed = true
			}
		}
	}
	return energies
}
