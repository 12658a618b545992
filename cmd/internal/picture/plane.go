package picture

// Operations on a grey picture held as a matrix: x is the column, y the row.

import (
	"image"
	"math"
	"slices"

	"github.com/backprop-go/backprop/matrix"
)

func bounds(m matrix.Dense) image.Rectangle { return image.Rect(0, 0, m.Cols(), m.Rows()) }

func longer(box image.Rectangle) int { return max(box.Dx(), box.Dy()) }

// negative returns 1 − m.
func negative(m matrix.Dense) matrix.Dense {
	return matrix.FromSlice(m.Rows(), m.Cols(), invert(slices.Clone(m.Flat())))
}

// invert replaces each value v by 1 − v, and returns values.
func invert(values []float64) []float64 {
	for i, v := range values {
		values[i] = 1 - v
	}
	return values
}

// edges returns Σ|∇m| and Σ|∇m|². The first is the length of the outlines in
// m, times their contrast. The second counts a sharp edge for more than noise.
func edges(m matrix.Dense) (length, energy float64) {
	for y := range m.Rows() {
		row, above := m.Row(y), m.Row(max(y-1, 0))
		for x, v := range row {
			dx, dy := v-row[max(x-1, 0)], v-above[x]
			length += math.Sqrt(dx*dx + dy*dy)
			energy += dx*dx + dy*dy
		}
	}
	return length, energy
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// quantile returns the value that a fraction q of values lie below.
func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}

// bothWays applies filter to each row of m, then to each column of the result.
func bothWays(m matrix.Dense, filter func(line []float64) []float64) matrix.Dense {
	for range 2 {
		lines := make([][]float64, m.Rows())
		for i := range lines {
			lines[i] = filter(m.Row(i))
		}
		m = matrix.FromRows(lines...).T()
	}
	return m
}

// dilate returns the largest value in each window of width values that overlaps
// line, taking 0 beyond its ends. So the result is width−1 longer than line.
func dilate(line []float64, width int) []float64 {
	out := make([]float64, len(line)+width-1)
	copy(out, line)
	for window := 1; window < width; window *= 2 { // two windows make one up to twice as wide
		step := min(window, width-window)
		for i := len(out) - 1; i >= step; i-- {
			out[i] = max(out[i], out[i-step])
		}
	}
	return out
}
