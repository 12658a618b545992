package matrix_test

import (
	"fmt"

	"github.com/backprop-go/backprop/matrix"
)

func Example() {
	weights := []float64{1, 2, 3, 4, 5, 6}
	theta := matrix.FromSlice(2, 3, weights) // a view: nothing is copied
	x := matrix.FromRows([]float64{1}, []float64{0}, []float64{10})

	z := matrix.New(2, 1)
	z.Mul(theta, x)
	fmt.Println(z)

	theta.ColRange(1, 3).Scale(-1)
	fmt.Println(weights)
	// Output:
	// [31]
	// [64]
	// [1 -2 -3 4 -5 -6]
}
