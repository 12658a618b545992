package trace

import (
	"fmt"
	"io"
	"strconv"

	"github.com/backprop-go/backprop/matrix"
)

// Of a larger matrix, Print shows the top left corner.
const shownRows, shownCols = 30, 12

// Summary returns the sizes of the problem, as one line.
func (t *Trace) Summary() string {
	return fmt.Sprintf("layers %s, m = %d, λ = %.7g", t.Net.Shape(), t.X.Rows(), t.Lambda)
}

// Print shows the inputs, and then each value under its equation.
func (t *Trace) Print(w io.Writer) {
	fmt.Fprintln(w, t.Summary())
	fmt.Fprintln(w, "Examples are rows. The first column of each Theta holds the biases.")
	for _, input := range t.inputs() {
		if input.Name != "lambda" {
			printMatrix(w, input.Name, input.Dense, 'g')
		}
	}
	for _, step := range t.Steps() {
		heading := fmt.Sprintf("(%d) %s", step.Equation, step.Formula)
		if step.Kind == Targets {
			printMatrix(w, heading, t.Y, 'g')
		} else if step.Kind != Unrolled { // which is the gradients again
			printMatrix(w, heading, t.Value(step), 'f')
		}
	}
}

// printMatrix shows m in a format of strconv: six digits ('g') or six decimals ('f').
func printMatrix(w io.Writer, heading string, m matrix.Dense, format byte) {
	corner := m.RowRange(0, min(m.Rows(), shownRows)).ColRange(0, min(m.Cols(), shownCols)).Clone()
	if corner.Shape() != m.Shape() {
		heading += fmt.Sprintf("  (the first %s of %s; -o saves all)", corner.Shape(), m.Shape())
	}
	if largest := Largest(corner); format == 'f' && (largest < 1e-3 || largest > 1e6) {
		format = 'g'
	}
	cells, width := make([][]string, corner.Rows()), 0
	for i := range cells {
		for _, v := range corner.Row(i) {
			cell := strconv.FormatFloat(v, format, 6, 64)
			cells[i], width = append(cells[i], cell), max(width, len(cell))
		}
	}
	fmt.Fprintf(w, "\n%s\n", heading)
	for _, row := range cells {
		for _, cell := range row {
			fmt.Fprintf(w, "  %*s", width, cell)
		}
		fmt.Fprintln(w)
	}
}
