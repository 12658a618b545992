package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// Holdout sets aside a fraction of each class, chosen by the seed, and returns
// it. Every class keeps at least one example in s. The two sets divide the
// memory that s had.
func (s *Set) Holdout(fraction float64, seed uint64) (*Set, error) {
	m := s.X.Rows()
	counts := make([]int, len(s.Labels))
	for _, class := range s.Classes {
		counts[class]++
	}
	// Rounding the running total keeps the classes' errors from adding up.
	wanted, seen, held := make([]int, len(counts)), 0, 0
	for class, count := range counts {
		seen += count
		share := fraction * float64(count)
		due := math.Round(fraction*float64(seen)) - float64(held)
		wanted[class] = min(int(min(max(due, math.Floor(share)), math.Ceil(share))), max(count-1, 0))
		held += wanted[class]
	}
	if held == 0 {
		return nil, fmt.Errorf("-holdout %v sets aside none of the %d examples; give a larger fraction or more examples", fraction, m)
	}

	// From the last row up, each is held with the chance wanted/left of its
	// class, which makes all choices equally likely, and moves to the end.
	random, end := rand.New(rand.NewPCG(seed, 1)), m
	for i := m - 1; i >= 0; i-- {
		class := s.Classes[i]
		if random.IntN(counts[class]) < wanted[class] {
			wanted[class]--
			end--
			s.swap(i, end)
		}
		counts[class]--
	}
	test := &Set{s.X.RowRange(end, m), s.Classes[end:], s.Layout}
	s.X, s.Classes = s.X.RowRange(0, end), s.Classes[:end]
	return test, nil
}

func (s *Set) swap(i, k int) {
	s.Classes[i], s.Classes[k] = s.Classes[k], s.Classes[i]
	a, b := s.X.Row(i), s.X.Row(k)
	for j := range a {
		a[j], b[j] = b[j], a[j]
	}
}
