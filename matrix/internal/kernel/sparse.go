package kernel

import "math"

// Sparse is a matrix in compressed sparse rows: the non-zero elements of row i
// and their columns are at Starts[i] up to Starts[i+1].
type Sparse struct {
	Starts, Columns []int32
	Values          []float64
}

// NonZeros counts the values that are not 0. NaN is one of them.
func NonZeros(values []float64) (count int) {
	for _, v := range values {
		if math.Float64bits(v)<<1 != 0 { // unlike v != 0, this compiles without a branch
			count++
		}
	}
	return count
}

// Compress returns the rows×cols matrix m and its transpose in compressed
// form. count is the number of its non-zero elements, and is below 2³¹.
func Compress(m Matrix, rows, cols, count int) (s, transposed Sparse) {
	// Write every element down, but move on only after a non-zero one.
	starts, columns, values := make([]int32, rows+1), make([]int32, count+1), make([]float64, count+1)
	for i := range rows {
		n := int(starts[i])
		for j, v := range m.Data[i*m.Down:][:cols] {
			columns[n], values[n] = int32(j), v
			if math.Float64bits(v)<<1 != 0 {
				n++
			}
		}
		starts[i+1] = int32(n)
	}

	// The transpose is a counting sort by column. next[j] is where the next
	// element of column j goes, and so ends up as the start of column j+1.
	t := Sparse{make([]int32, cols+2), make([]int32, count+1), make([]float64, count+1)}
	next := t.Starts[1:]
	for _, j := range columns[:count] {
		next[j+1]++
	}
	for j := range cols {
		next[j+1] += next[j]
	}
	for i := range rows {
		for p := starts[i]; p < starts[i+1]; p++ {
			j := columns[p]
			t.Columns[next[j]], t.Values[next[j]] = int32(i), values[p]
			next[j]++
		}
	}
	return Sparse{starts, columns, values}, t
}
