package main

// Kohonen's self-organising map, in its batch form. Units sit on a grid, and
// each has a prototype: a point among the examples. An example pulls on the
// nearest prototype and on that unit's neighbours on the grid, so neighbours
// come to stand for similar things. docs/kohonen.md numbers the equations.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

// A som is a self-organising map. Its units count from 0 in reading order.
type som struct {
	rows, cols int
	w          matrix.Dense // one prototype a row
}

// place returns where unit u sits on the grid.
func (s som) place(u int) (row, col int) { return u / s.cols, u % s.cols }

// apart returns the squared distance between two units on the grid.
func (s som) apart(u, c int) int {
	rowU, colU := s.place(u)
	rowC, colC := s.place(c)
	return (rowU-rowC)*(rowU-rowC) + (colU-colC)*(colU-colC)
}

// lastRadius is σ₁. A smaller one fits the examples better, but tears the map more.
const lastRadius = 0.62

// schedule returns the number of rounds R, and how many examples each takes.
// Many small samples beat a few passes over everything: their noise shakes
// the map out of poor arrangements.
func schedule(examples, units int) (rounds, size int) {
	if examples <= 10*units {
		return 50, examples
	}
	return 200, 10 * units
}

// train returns a map of the examples x, the same for the same seed.
// It calls report after each round.
func train(x matrix.Dense, rows, cols int, seed uint64, report func(round int, sigma float64)) som {
	random := rand.New(rand.NewPCG(seed, 0))
	s := som{rows, cols, sample(x, rows*cols, random)}
	rounds, size := schedule(x.Rows(), rows*cols)
	firstRadius := float64(max(rows, cols)) // σ₀: with half this, one map in ten twists
	for t := 1; t <= rounds; t++ {
		// (K3)  σ = σ₁ + (σ₀ − σ₁)(1 − t/R)⁶
		// A wide neighbourhood sorts the map; a narrow one fits it to the data.
		sigma := lastRadius + (firstRadius-lastRadius)*math.Pow(1-float64(t)/float64(rounds), 6)

		if t == rounds-3 {
			size *= 5 // less noise, to let the map settle
		}
		batch := x
		if size < x.Rows() {
			batch = sample(x, size, random)
		}
		s.keepApart(batch)
		s.learn(batch, sigma)
		report(t, sigma)
	}
	return s
}

// keepApart moves the last prototype to an example if it lies on the first.
// Were they all on one point, one unit would win everything for ever.
func (s som) keepApart(x matrix.Dense) {
	first, last := s.w.Row(0), s.w.Row(s.w.Rows()-1)
	for i := 0; i < x.Rows() && slices.Equal(first, last); i++ {
		copy(last, x.Row(i))
	}
}

// sample returns count rows of x, each drawn at random.
func sample(x matrix.Dense, count int, random *rand.Rand) matrix.Dense {
	rows := make([]int, count)
	for i := range rows {
		rows[i] = random.IntN(x.Rows())
	}
	return x.Select(rows)
}

// nearest returns, for each example, the row of w that is nearest to it and
// the second nearest.
func nearest(w, x matrix.Dense) (winners, seconds []int) {
	// (K1)  c(x) = the u with the least ‖x − wᵤ‖
	eachDistances(w, x, func(distances []float64) {
		winner, second, least, next := 0, 0, math.Inf(1), math.Inf(1)
		for u, d := range distances {
			if d < least {
				winner, second, least, next = u, winner, d, least
			} else if d < next {
				second, next = u, d
			}
		}
		winners, seconds = append(winners, winner), append(seconds, second)
	})
	return winners, seconds
}

// learn moves each prototype to the mean of the examples, weighted by how
// near their winners are to it on the grid.
func (s som) learn(x matrix.Dense, sigma float64) {
	// Examples with the same winner weigh the same, so add them up first.
	units := s.w.Rows()
	sums, counts := matrix.New(units, x.Cols()), make([]float64, units)
	winners, _ := nearest(s.w, x)
	for i, c := range winners {
		sums.RowRange(c, c+1).AddScaled(1, x.RowRange(i, i+1))
		counts[c]++
	}

	h := matrix.New(units, units)
	for u := range units {
		// (K2)  h(u, c) = exp(−d(u, c)² / 2σ²)
		// The cap keeps h from rounding to 0, and (K4) from being 0/0.
		total := 0.0
		for c, count := range counts {
			if count > 0 {
				h.Set(u, c, math.Exp(-min(float64(s.apart(u, c))/(2*sigma*sigma), 300)))
				total += h.At(u, c) * count
			}
		}
		// (K4)  wᵤ = Σₓ h(u, c(x)) x / Σₓ h(u, c(x))
		h.RowRange(u, u+1).Scale(1 / total)
	}
	s.w.Mul(h, sums)
}

// measure returns each example's unit, how closely the map fits the examples,
// and how often it tears them apart.
func (s som) measure(x matrix.Dense) (winners []int, quantisation, topographic float64) {
	winners, seconds := nearest(s.w, x)
	difference := matrix.New(1, x.Cols())
	for i, c := range winners {
		// (K5)  Q = (1/m) Σ ‖x − w_c(x)‖
		difference.Sub(x.RowRange(i, i+1), s.w.RowRange(c, c+1))
		quantisation += math.Sqrt(difference.SumSquares())

		// (K6)  T = the fraction of x whose two nearest units do not touch
		// Units that touch at a corner have d² = 2.
		if s.apart(c, seconds[i]) > 2 {
			topographic++
		}
	}
	m := float64(x.Rows())
	return winners, quantisation / m, topographic / m
}

const unlabelled = -1 // the class of a unit that won no example

// label returns a class for each unit, given the examples' units and classes.
func (s som) label(winners, classes []int) []int {
	// (K7)  a unit's class = the commonest among the examples that it wins
	// Of classes that tie, the one that got there first keeps the unit.
	type vote struct{ unit, class int }
	votes, labels := map[vote]int{}, make([]int, s.w.Rows())
	for u := range labels {
		labels[u] = unlabelled
	}
	for i, c := range winners {
		v := vote{c, classes[i]}
		if votes[v]++; votes[v] > votes[vote{c, labels[c]}] {
			labels[c] = v.class
		}
	}
	return labels
}

// classify gives each example the class of the nearest unit that has one.
func (s som) classify(labels []int, x matrix.Dense) []int {
	var labelled []int
	for u, class := range labels {
		if class != unlabelled {
			labelled = append(labelled, u)
		}
	}
	winners, _ := nearest(s.w.Select(labelled), x)
	classes := make([]int, len(winners))
	for i, c := range winners {
		classes[i] = labels[labelled[c]]
	}
	return classes
}
