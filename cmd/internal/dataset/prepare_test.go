package dataset

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

// tagged returns a set with classes of the given sizes, in which each example's
// features are its number and its class.
func tagged(sizes ...int) *Set {
	s := &Set{Layout: Layout{Labels: Counting(1, len(sizes))}}
	var rows [][]float64
	for class, size := range sizes {
		for range size {
			rows, s.Classes = append(rows, []float64{float64(len(rows)), float64(class)}), append(s.Classes, class)
		}
	}
	s.X = matrix.FromRows(rows...)
	return s
}

func TestHoldoutSplitsEachClassInProportion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(100) {
		sizes, fraction := []int{10 + random.IntN(40), 1, 1 + random.IntN(5), 1 + random.IntN(30)}, 0.1+0.8*random.Float64()
		train := tagged(sizes...)
		m := train.X.Rows()
		test, err := train.Holdout(fraction, seed)
		if err != nil {
			t.Fatal(err)
		}
		seen, held := map[float64]bool{}, make([]int, len(sizes))
		for _, s := range []*Set{train, test} {
			for i, class := range s.Classes {
				seen[s.X.At(i, 0)] = s.X.At(i, 1) == float64(class)
				if s == test {
					held[class]++
				}
			}
		}
		for i := range m {
			if !seen[float64(i)] || train.X.Rows()+test.X.Rows() != m {
				t.Fatalf("example %d is lost, doubled or mislabelled", i)
			}
		}
		for class, size := range sizes {
			if !(math.Abs(float64(held[class])-fraction*float64(size)) < 1) || held[class] == size {
				t.Errorf("%.2f of classes %v: held %v", fraction, sizes, held)
			}
		}
	}
}

func TestHoldoutFollowsTheSeed(t *testing.T) {
	held := func(seed uint64) []float64 {
		test, err := tagged(30, 30).Holdout(0.5, seed)
		if err != nil {
			t.Fatal(err)
		}
		return test.X.Flat()
	}
	if !slices.Equal(held(1), held(1)) || slices.Equal(held(1), held(2)) {
		t.Error("the split should depend on the seed, and on nothing else")
	}
	_, err := tagged(2, 2).Holdout(0.01, 1)
	expect(t, "too few", nil, err, "!sets aside none of the 4 examples")
}

func TestOnlyFeaturesNearOneAreLeftAlone(t *testing.T) {
	for _, c := range []struct {
		a, b   []float64
		scaled bool
	}{
		{[]float64{0, 0}, []float64{0.5, 0.001}, false},
		{[]float64{-2, 1}, []float64{1, 1}, false},
		{[]float64{0, 0}, []float64{0.49, 0}, true},
		{[]float64{-2.01, 0}, []float64{1, 0}, true},
		{[]float64{1e-6, 1}, []float64{2e-6, 1}, true}, // a constant must not vouch for the rest
	} {
		if s := NewScale(matrix.FromRows(c.a, c.b)); (s.Deviation != nil) != c.scaled {
			t.Errorf("%v and %v: scale %v", c.a, c.b, s)
		}
	}
}

func TestScaleStandardisesAndFoldsIntoTheWeights(t *testing.T) {
	// The first four features are 1, 3, 8 (μ = 4, σ² = 26/3) in other units.
	// The last two are constant, one of them but for rounding.
	var rows [][]float64
	for i, v := range []float64{1, 3, 8} {
		rows = append(rows, []float64{v, v * 1e-200, v * 1e200, v + 1e7, 0.1, 0.3 + float64(i)*6e-17})
	}
	raw, x := matrix.FromRows(rows...), matrix.FromRows(rows...)
	theta := matrix.FromRows([]float64{0.5, 1, -2, 3, 4, 5, 6})
	s := NewScale(x)
	s.Apply(x)
	s.Fold(theta)
	z := matrix.New(3, 1)
	z.MulBiased(raw, matrix.FromSlice(7, 1, theta.Flat()))
	for i, v := range []float64{1, 3, 8} {
		u := (v - 4) / math.Sqrt(26.0/3)
		for j, want := range []float64{u, u, u, u, 0, 0} {
			if !(math.Abs(x.At(i, j)-want) < 1e-9) {
				t.Errorf("example %d, feature %d is %v, want %v", i, j, x.At(i, j), want)
			}
		}
		if want := 0.5 + (1-2+3+4)*u; !(math.Abs(z.At(i, 0)-want) < 1e-7) {
			t.Errorf("example %d: z = %v from raw features, want %v", i, z.At(i, 0), want)
		}
	}
	muted := matrix.FromRows([]float64{1, 1, 1, 1, 1, 1, 1})
	if s.Mute(muted); !slices.Equal(muted.Flat(), []float64{1, 1, 1, 1, 1, 0, 0}) || theta.At(0, 5) != 0 || theta.At(0, 6) != 0 {
		t.Errorf("constant features keep weights: muted %v, folded %v", muted.Flat(), theta.Flat())
	}
}
