package verify

// The ways in which programs treat the bias unit, and the matrix operations of pass.go.

import "github.com/backprop-go/backprop/matrix"

// A biasUnit says how a program treats one layer's bias unit. The zero value is right.
type biasUnit struct {
	inZ, inTotal place // in (3) and (10)
	inDelta      drop  // in (9)
	spared       part  // from the penalty, in (7) and (11)
}

// A place is where a program puts the bias unit among a layer's activations a.
type place int

const (
	oneFirst  place = iota // [1 a]
	oneLast                // [a 1]
	zeroFirst              // [0 a]: column 0 of Θ goes unused
	zeroLast               // [a 0]: the last column goes unused
	overlap                // [a 0] + [1 0]: a[0] shares column 0 with the bias
)

// A drop is how a program gets rid of the bias unit on the way back.
type drop struct {
	last      bool    // it drops the last column of Θ, not the first
	shift     int     // unit j gets the g′ of unit j + shift
	biasSlope float64 // the g′ that it gets if that unit is the bias
}

// A part is some of the entries of a Θ.
type part int

const (
	firstColumn part = iota
	lastColumn
	firstRow
	nothing
)

func (p part) holds(i, j, cols int) bool {
	return p == firstColumn && j == 0 || p == lastColumn && j == cols-1 || p == firstRow && i == 0
}

func one(int) float64 { return 1 }

// join returns a with a column for the bias unit, whose value in row i is bias(i).
func join(bias func(i int) float64, a matrix.Dense, where place) matrix.Dense {
	wide := matrix.New(a.Rows(), 1+a.Cols())
	for i := range a.Rows() {
		row := wide.Row(i)
		if where == oneFirst || where == zeroFirst {
			copy(row[1:], a.Row(i))
		} else {
			copy(row, a.Row(i))
		}
		switch where {
		case oneFirst, overlap:
			row[0] += bias(i)
		case oneLast:
			row[a.Cols()] = bias(i)
		}
	}
	return wide
}

func product(a, b matrix.Dense) matrix.Dense {
	m := matrix.New(a.Rows(), b.Cols())
	m.Mul(a, b)
	return m
}

// entries returns a matrix shaped like m, with f(i, j, mᵢⱼ) in each place.
func entries(m matrix.Dense, f func(i, j int, v float64) float64) matrix.Dense {
	m = m.Clone()
	for i := range m.Rows() {
		row := m.Row(i)
		for j, v := range row {
			row[j] = f(i, j, v)
		}
	}
	return m
}
