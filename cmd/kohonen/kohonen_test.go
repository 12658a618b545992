package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

func uniform(examples, features int, seed uint64) matrix.Dense {
	x, random := matrix.New(examples, features), rand.New(rand.NewPCG(seed, 1))
	for i := range x.Flat() {
		x.Flat()[i] = random.Float64()
	}
	return x
}

func column(values ...float64) matrix.Dense { return matrix.FromSlice(len(values), 1, values) }

func quietly(int, float64) {}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func distance(a, b []float64) float64 {
	d := 0.0
	for j := range a {
		d = math.Hypot(d, a[j]-b[j])
	}
	return d
}

func TestTheWinnerIsTheNearestPrototype(t *testing.T) {
	w, x := uniform(13, 5, 1), uniform(300, 5, 2)
	winners, seconds := nearest(w, x)
	for i := range x.Rows() {
		distances := make([]float64, w.Rows())
		for u := range distances {
			distances[u] = distance(x.Row(i), w.Row(u))
		}
		got := []float64{distances[winners[i]], distances[seconds[i]]}
		if slices.Sort(distances); !slices.Equal(got, distances[:2]) {
			t.Fatalf("example %d: units at %v, want %v", i, got, distances[:2])
		}
	}
}

func TestAPrototypeMovesToTheNeighbourhoodsMean(t *testing.T) {
	// On a 2×2 map, unit 0 wins 1 and 3, and unit 3 wins 29. With σ = 1 a
	// winner pulls with e^−½ across a side and e⁻¹ across the diagonal.
	s := som{2, 2, column(0, 10, 20, 30)}
	s.learn(column(1, 3, 29), 1)
	h := 1 / math.E
	if want := []float64{(4 + 29*h) / (2 + h), 11, 11, (4*h + 29) / (2*h + 1)}; !slices.EqualFunc(s.w.Flat(), want, near) {
		t.Errorf("prototypes %v, want %v", s.w.Flat(), want)
	}
}

func TestAUnitFarFromEveryWinnerStaysAmongTheExamples(t *testing.T) {
	s := som{1, 100, matrix.New(100, 1)}
	if s.learn(column(2, 4), lastRadius); !near(s.w.At(99, 0), 3) {
		t.Errorf("the last unit is at %v, want 3", s.w.At(99, 0))
	}
}

func TestTheNeighbourhoodShrinks(t *testing.T) {
	var radii []float64
	train(uniform(500, 1, 1), 4, 6, 1, func(_ int, sigma float64) { radii = append(radii, sigma) })
	slices.Reverse(radii)
	if len(radii) != 200 || !slices.IsSorted(radii) || !near(radii[0], 0.62) || !near(radii[100], 0.62+(6-0.62)/64) {
		t.Errorf("σ from last to first: %v", radii)
	}
}

func TestQuantisationAndTopographicErrors(t *testing.T) {
	// 1 lies between units 0 and 4, which touch at a corner; 23 lies between
	// units 2 and 3, which are at opposite ends of two rows.
	s := som{2, 3, column(0, 50, 20, 30, 10, 60)}
	winners, quantisation, topographic := s.measure(column(1, 23))
	if !slices.Equal(winners, []int{0, 2}) || !near(quantisation, 2) || topographic != 0.5 {
		t.Errorf("winners %v, errors %v and %v", winners, quantisation, topographic)
	}
}

func TestUnitsTakeTheMajorityAndEmptyOnesAbstain(t *testing.T) {
	s := som{1, 3, column(0, 10, 20)}
	labels := s.label([]int{0, 0, 0, 0, 2}, []int{1, 5, 5, 3, 0})
	classes := s.classify(labels, column(9, 11))
	if !slices.Equal(labels, []int{5, unlabelled, 0}) || !slices.Equal(classes, []int{5, 0}) {
		t.Errorf("labels %v, classes %v", labels, classes)
	}
}

func TestAChainOnALineEndsUpOrdered(t *testing.T) {
	for seed := range uint64(5) {
		w := train(uniform(1000, 1, seed), 1, 20, seed, quietly).w.Flat()
		if w[0] > w[19] {
			slices.Reverse(w)
		}
		if !slices.IsSorted(w) || !(w[0] < 0.1 && w[19] > 0.9) {
			t.Errorf("seed %d: %.2f", seed, w)
		}
	}
}

func TestOnASquareNeighboursOnTheMapAreNeighboursInTheData(t *testing.T) {
	for seed := range uint64(10) {
		s := train(uniform(2000, 2, seed), 6, 6, seed, quietly)
		// An even 6×6 lattice has 1/6 between neighbours and at least 2/6
		// between units that do not touch. A twist or a fold breaks that.
		for u := range 36 {
			for c := range u {
				d, down, across := distance(s.w.Row(u), s.w.Row(c)), u/6-c/6, max(u%6-c%6, c%6-u%6)
				if down+across == 1 && !(d < 1.4/6) || max(down, across) > 1 && !(d > 1.4/6) {
					t.Errorf("seed %d: units %d and %d are %.2f apart", seed, c, u, d)
				}
			}
		}
	}
}

func TestTwoUnitsPartTwoClustersFromAnyStart(t *testing.T) {
	for seed := range uint64(20) {
		x := column(0, 0, 0, 1)
		if winners, _, _ := train(x, 1, 2, seed, quietly).measure(x); winners[0] == winners[3] {
			t.Errorf("seed %d: winners %v", seed, winners)
		}
	}
}

func TestTheSameSeedGivesTheSameMap(t *testing.T) {
	x := uniform(500, 3, 1)
	w := func(seed uint64) []float64 { return train(x, 3, 4, seed, quietly).w.Flat() }
	if first := w(1); !slices.Equal(first, w(1)) || slices.Equal(first, w(2)) {
		t.Error("want one map for seed 1 both times, and another for seed 2")
	}
}
