package grader

// One call of a learner's function, and the comparison of its results with ours.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/cmd/internal/verify"
	"github.com/backprop-go/backprop/matrix"
)

// A call takes its inputs from layer l and example e of a trace.
type call struct {
	trace.Trace
	l, e int
	z    float64 // for the functions of one number

	given     string  // the inputs, as text
	untouched []array // the inputs that the function must not change
	results   []array
}

// An array is an input or a result, as the learner's function left it.
type array struct {
	name    string
	indices int // 0 for a number, 1 for a list, 2 for a list of rows
	rows    [][]float64
	want    func(verify.Pass) matrix.Dense

	// orElse, if not nil, returns entry j as it follows from the learner's own
	// version of an earlier part. That passes too, as the earlier part is to blame.
	orElse func(j int) float64
}

// rowsOf returns m as a list of rows, which share its numbers.
func rowsOf(m matrix.Dense) [][]float64 {
	rows := make([][]float64, m.Rows())
	for i := range rows {
		rows[i] = m.Row(i)
	}
	return rows
}

func (c *call) theta() matrix.Dense { return c.Net.Theta()[c.l] }

// give records an input, and returns a copy of it for the learner.
func (c *call) give(name string, indices int, m matrix.Dense) [][]float64 {
	rows := rowsOf(m.Clone())
	text := fmt.Sprintf("%.6g", rows) // with two pairs of brackets
	text = strings.ReplaceAll(text[2-indices:len(text)-2+indices], "] [", "]\n            [")
	c.given += fmt.Sprintf("\n  %-6s = %s", name, text)
	c.untouched = append(c.untouched, array{name, indices, rows, func(verify.Pass) matrix.Dense { return m }, nil})
	return rows
}

func (c *call) matrix(name string, m matrix.Dense) [][]float64 { return c.give(name, 2, m) }
func (c *call) list(name string, m matrix.Dense) []float64     { return c.give(name, 1, c.example(m))[0] }
func (c *call) number(name string, v float64) float64          { return c.give(name, 0, single(v))[0][0] }

func (c *call) example(m matrix.Dense) matrix.Dense { return m.RowRange(c.e, c.e+1) }
func single(v float64) matrix.Dense                 { return matrix.FromRows([]float64{v}) }

func (c *call) wantMatrix(name string, got [][]float64, want func(verify.Pass) matrix.Dense) {
	c.results = append(c.results, array{name, 2, got, want, nil})
}

func (c *call) wantList(name string, got []float64, want func(verify.Pass) matrix.Dense) {
	c.results = append(c.results, array{name, 1, [][]float64{got}, func(p verify.Pass) matrix.Dense { return c.example(want(p)) }, nil})
}

func (c *call) wantNumber(got float64, want func(verify.Pass) float64) {
	c.results = append(c.results, array{"the result", 0, [][]float64{{got}}, func(p verify.Pass) matrix.Dense { return single(want(p)) }, nil})
}

// orElse sets that field of the last result.
func (c *call) orElse(accept func(j int) float64) { c.results[len(c.results)-1].orElse = accept }

// judge returns what is wrong after the call, or nil.
func (c *call) judge() error {
	right := verify.NewPass(c.Trace)
	for _, in := range c.untouched {
		if change := in.differs(right); change != "" {
			return fmt.Errorf("changes its input %s, which the caller still needs: %s\n(put results in a new list, from make or zeros)", in.name, change)
		}
	}
	for _, result := range c.results {
		if difference := result.differs(right); difference != "" {
			return fmt.Errorf("%w: %s", errWrong, difference)
		}
	}
	return nil
}

// hint says why the results may be wrong.
func (c *call) hint() string {
	known := verify.Name(c.Trace, func(p verify.Pass) bool {
		return !slices.ContainsFunc(c.results, func(r array) bool { r.orElse = nil; return r.differs(p) != "" })
	})
	switch first, last := c.results[0], c.results[len(c.results)-1]; {
	case known != nil:
		return "\n\nThis mistake would give your numbers:\n  " + strings.Join(known, ", and\n  ") + "."
	case first.name != last.name && slices.Equal(first.rows[0], last.rows[0]):
		return fmt.Sprintf("\n%s and %s hold the same numbers. Give each a list of its own, from make.", first.name, last.name)
	case slices.ContainsFunc(slices.Concat(last.rows...), math.IsNaN):
		return "\nNaN comes from 0/0, or from the logarithm of a negative number."
	}
	return ""
}

// differs says where a first differs from what the pass gives, or returns "".
func (a array) differs(p verify.Pass) string {
	want := a.want(p)
	if len(a.rows) != want.Rows() {
		return fmt.Sprintf("%s has %d rows, but should have %d", a.name, len(a.rows), want.Rows())
	}
	for i, row := range a.rows {
		name := a.name
		if a.indices == 2 {
			name += fmt.Sprintf("[%d]", i)
		}
		if len(row) != want.Cols() {
			return fmt.Sprintf("%s has %d entries, but should have %d", name, len(row), want.Cols())
		}
		for j, got := range row {
			if near(got, want.At(i, j)) || a.orElse != nil && near(got, a.orElse(j)) {
				continue
			}
			if a.indices > 0 {
				name += fmt.Sprintf("[%d]", j)
			}
			return fmt.Sprintf("%s is %.12g, but should be %.12g", name, got, want.At(i, j))
		}
	}
	return ""
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-10*max(1, min(math.Abs(a), math.Abs(b))) }
