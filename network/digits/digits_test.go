package digits_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/digits"
)

func Example() {
	x, classes := digits.Training()
	fmt.Println(x.Shape(), "and example 3500 is a", digits.Digit(classes[3500]))
	for y := 4; y < digits.Side-2; y += 2 {
		line := []byte("....................")
		for column := range line {
			if x.At(3500, column*digits.Side+y) > 0.5 {
				line[column] = '#'
			}
		}
		fmt.Printf("%s\n", line)
	}
	// Output:
	// 5000×400 and example 3500 is a 7
	// ....................
	// .......#########....
	// .....###....###.....
	// .....#.....##.......
	// ..........##........
	// ........##..........
	// .......##...........
}

// sum adds with Kahan's compensation, as millions of terms would blur the last digits.
func sum(values []float64, power func(float64) float64) float64 {
	total, lost := 0.0, 0.0
	for _, v := range values {
		term := power(v) - lost
		next := total + term
		total, lost = next, (next-total)-term
	}
	return total
}

// The expected values come from NumPy.
func TestReferenceDigits(t *testing.T) {
	check := func(name string, got, want, within float64) {
		if !(math.Abs(got-want) <= within) {
			t.Errorf("%s is %.12f, want %.12f", name, got, want)
		}
	}
	plain, square := func(v float64) float64 { return v }, func(v float64) float64 { return v * v }

	x, classes := digits.Training()
	check("the sum", sum(x.Flat(), plain), 262678.26015968, 5e-9)
	check("the sum of squares", sum(x.Flat(), square), 208610.83198449, 5e-9)
	check("the minimum", slices.Min(x.Flat()), -0.131963230199, 5e-13)
	check("the maximum", slices.Max(x.Flat()), 1.127688299159, 5e-13)
	check("feature 127 of the first example", x.At(0, 127), 0.1007550140638369, 1e-12)
	if x.Shape() != "5000×400" || len(classes) != 5000 {
		t.Fatalf("%s with %d classes", x.Shape(), len(classes))
	}
	for i, class := range classes {
		if want := []int{9, 0, 1, 2, 3, 4, 5, 6, 7, 8}[i/500]; class != want || digits.Digit(class) != i/500 {
			t.Fatalf("example %d has class %d, want %d", i, class, want)
		}
	}

	x, classes = digits.Test()
	check("the test digits' sum", sum(x.Flat(), plain), 530134.76516936, 5e-9)
	if want := []int{6, 1, 0, 9, 3}; x.Shape() != "10000×400" || !slices.Equal(classes[:5], want) {
		t.Errorf("the test digits are %s and begin with classes %v, want %v", x.Shape(), classes[:5], want)
	}
}

func TestShrinkKeepsAnEvenGrey(t *testing.T) {
	for i, v := range digits.Shrink(matrix.FromSlice(28, 28, slices.Repeat([]float64{0.25}, 28*28))) {
		if !(math.Abs(v-0.25) <= 1e-15) {
			t.Fatalf("feature %d is %v", i, v)
		}
	}
}

func BenchmarkTraining(b *testing.B) {
	for b.Loop() {
		digits.Training()
	}
}
