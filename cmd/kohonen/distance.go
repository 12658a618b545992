package main

import "github.com/backprop-go/backprop/matrix"

// eachDistances calls visit for each example in x, in order, with its squared
// distance to each row of w. All of one example's distances lack the same term,
// ‖x‖², so they serve to say which row is nearer but not how near it is.
func eachDistances(w, x matrix.Dense, visit func(distances []float64)) {
	// ‖x − wᵤ‖² − ‖x‖² = ‖wᵤ‖² − 2x·wᵤ, so one matrix product serves many examples.
	units := w.Rows()
	terms := matrix.New(1+w.Cols(), units)
	terms.RowRange(1, terms.Rows()).Transpose(w)
	terms.Scale(-2)
	for u := range units {
		terms.Set(0, u, w.RowRange(u, u+1).SumSquares())
	}
	const block = 128 // examples at a time, which keeps d small
	d := matrix.New(block, units)
	for from := 0; from < x.Rows(); from += block {
		count := min(block, x.Rows()-from)
		d.RowRange(0, count).MulBiased(x.RowRange(from, from+count), terms)
		for i := range count {
			visit(d.Row(i))
		}
	}
}
