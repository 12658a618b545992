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

// crop returns a copy of the part of m within box.
func crop(m matrix.Dense, box image.Rectangle) matrix.Dense {
	return m.RowRange(box.Min.Y, box.Max.Y).ColRange(box.Min.X, box.Max.X).Clone()
}

func transposed(m matrix.Dense) matrix.Dense {
	t := matrix.New(m.Cols(), m.Rows())
	t.Transpose(m)
	return t
}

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
// m times their contrast; the second favours the sharp ones over noise.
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

func sum(values []float64) float64 {
	total := 0.0
	for _, v := range values {
		total += v
	}
	return total
}

// quantile returns the value that a fraction q of values lie below.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return sorted[int(q*float64(len(sorted)-1))]
}

// bothWays applies filter to each row of m, then to each column of the result.
func bothWays(m matrix.Dense, filter func(line []float64) []float64) matrix.Dense {
	for range 2 {
		lines := make([][]float64, m.Rows())
		for i := range lines {
			lines[i] = filter(m.Row(i))
		}
		m = transposed(matrix.FromRows(lines...))
	}
	return m
}

// spread returns the largest value in each run of width values that overlaps
// line, taking 0 beyond its ends. So the result is width−1 longer.
func spread(line []float64, width int) []float64 {
	out := make([]float64, len(line)+width-1)
	copy(out, line)
	for run := 1; run < width; {
		step := min(run, width-run) // two runs make one up to twice as long
		for i := len(out) - 1; i >= step; i-- {
			out[i] = max(out[i], out[i-step])
		}
		run += step
	}
	return out
}
