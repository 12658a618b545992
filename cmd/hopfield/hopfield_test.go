package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

func randomPatterns(count, units int, random *rand.Rand) matrix.Dense {
	xi := matrix.New(count, units)
	for i := range xi.Flat() {
		xi.Flat()[i] = float64(2*random.IntN(2) - 1)
	}
	return xi
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestCentredHebbRuleOnThreeUnits(t *testing.T) {
	// Unit 0 is always on, and units 1 and 2 always disagree. So μ = (1, 0, 0),
	// v = 2/3, and the only weight is w₁₂ = (−1 − 1)/3.
	m := store(matrix.FromRows([]float64{1, 1, -1}, []float64{1, -1, 1}))
	if want := []float64{0, 0, 0, 0, 0, -2.0 / 3, 0, -2.0 / 3, 0}; !slices.EqualFunc(m.w.Flat(), want, near) {
		t.Errorf("w = %v, want %v", m.w.Flat(), want)
	}
	s := []float64{-1, 1, 1}
	got := []float64{m.field(s, 0), m.field(s, 1), m.energy(s), m.energy([]float64{1, 1, -1})}
	if want := []float64{2.0 / 3, -2.0 / 3, 4.0 / 3, -4.0 / 3}; !slices.EqualFunc(got, want, near) {
		t.Errorf("h₀, h₁ and two energies = %v, want %v", got, want)
	}
}

func TestWeightsAreSymmetricWithAZeroDiagonal(t *testing.T) {
	w := store(randomPatterns(7, 50, rand.New(rand.NewPCG(1, 0)))).w
	for i := range 50 {
		for j := range 50 {
			if w.At(i, j) != w.At(j, i) || w.At(i, i) != 0 {
				t.Fatalf("w(%d, %d) = %v, its mirror %v, the diagonal %v", i, j, w.At(i, j), w.At(j, i), w.At(i, i))
			}
		}
	}
}

func TestEnergyNeverRisesAndAFlipLowersItByTwiceTheField(t *testing.T) {
	random, flips := rand.New(rand.NewPCG(2, 0)), 0
	for _, count := range []int{1, 2, 5, 40} {
		m, s := store(randomPatterns(count, 60, random)), randomPatterns(1, 60, random).Flat()
		for range 300 {
			i := random.IntN(60)
			want, h := m.energy(s), m.field(s, i)
			if m.update(s, i) {
				want, flips = want-2*math.Abs(h), flips+1
			}
			if got := m.energy(s); !near(got, want) {
				t.Fatalf("%d patterns: energy %v, want %v", count, got, want)
			}
		}
	}
	if flips < 50 {
		t.Errorf("only %d flips were checked", flips)
	}
}

func TestRecallEndsAtALocalMinimum(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	m, s := store(randomPatterns(30, 60, random)), randomPatterns(1, 60, random).Flat()
	energies := m.recall(s, random)
	for i := range s {
		s[i] = -s[i]
		if e := m.energy(s); !(e > energies[len(energies)-1]-1e-9) {
			t.Errorf("flipping unit %d gives %v, after %v", i, e, energies)
		}
		s[i] = -s[i]
	}
}

// The capacity is about 0.14 N, which is 56 patterns.
func TestFourHundredUnitsHoldTwentyPatternsButNotAHundred(t *testing.T) {
	tries := 20
	if testing.Short() {
		tries = 3
	}
	for count, want := range map[int]int{20: tries, 100: 0} {
		random := rand.New(rand.NewPCG(4, 0))
		xi := randomPatterns(count, 400, random)
		m, exact := store(xi), 0
		for p := range tries {
			s := corrupt(xi.Row(p), 40, random)
			if flipped := differences(s, xi.Row(p)); flipped != 40 {
				t.Fatalf("%d units were flipped, want 40", flipped)
			}
			if m.recall(s, random); slices.Equal(s, xi.Row(p)) {
				exact++
			}
		}
		if exact != want {
			t.Errorf("%d stored: %d of %d came back, want %d", count, exact, tries, want)
		}
	}
}
