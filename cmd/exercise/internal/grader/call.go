package grader

// One call of a learner's function, and the comparison of its results with ours.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/cmd/internal/verify"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// A call takes its inputs from layer l and example e of a trace.
type call struct {
	trace.Trace
	l, e    int
	z       float64 // for the functions of one number
	inputs  []input
	results []result
}

// An array is a number, a list or a list of rows, for 0, 1 or 2 indices.
type array struct {
	name    string
	indices int
	rows    [][]float64
}

type input struct {
	array     // the learner's copy
	original  matrix.Dense
	mayChange bool
}

type result struct {
	array
	want   func(verify.Pass) matrix.Dense
	orElse func(j int) float64
}

// secondExample differs from trace.Example in every size and number, so that no
// function can pass with one of them written into it.
func secondExample() (n *network.Network, x, y matrix.Dense, lambda float64) {
	n, _ = network.New(3, 5, 4)
	n.Randomize(1)
	return n, matrix.FromSlice(2, 3, []float64{0.3, -1, 2, 1.5, 0, -0.4}), n.Targets([]int{3, 0}), 3
}

// check calls a part three times, and returns what is wrong with it.
func (s Solution) check(part part) error {
	first, _ := trace.Run(trace.Example()) // both are small
	second, _ := trace.Run(secondExample())
	for _, c := range []*call{{Trace: first, z: 0.7}, {Trace: first, l: 1, e: 1, z: -2.5}, {Trace: second, e: 1, z: 9}} {
		err := s.watching(func() error {
			part.try(s, c)
			return c.judge()
		})
		switch {
		case errors.Is(err, ErrUnwritten), errors.Is(err, errWaiting), errors.Is(err, errEndless):
			return err
		case errors.Is(err, errWrong):
			return fmt.Errorf("%w.%s\n\nIt was given:%s", err, c.hint(), c.given())
		case err != nil:
			return fmt.Errorf("%w\n\nIt was given:%s", err, c.given())
		}
	}
	return nil
}

func (c *call) theta() matrix.Dense { return c.Net.Theta()[c.l] }

// give records an input, and returns a copy of it for the learner.
func (c *call) give(name string, indices int, m matrix.Dense) [][]float64 {
	c.inputs = append(c.inputs, input{array: array{name, indices, rowsOf(m)}, original: m})
	return c.inputs[len(c.inputs)-1].rows
}

func (c *call) matrix(name string, m matrix.Dense) [][]float64 { return c.give(name, 2, m) }
func (c *call) vector(name string, v []float64) []float64 {
	return c.give(name, 1, matrix.FromRows(v))[0]
}
func (c *call) number(name string, v float64) float64 { return c.give(name, 0, single(v))[0][0] }

func single(v float64) matrix.Dense { return matrix.FromRows([]float64{v}) }

func rowsOf(m matrix.Dense) [][]float64 {
	rows := Zeros(m.Rows(), m.Cols())
	for i := range rows {
		copy(rows[i], m.Row(i))
	}
	return rows
}

func (c *call) wantMatrix(name string, got [][]float64, want func(verify.Pass) matrix.Dense) {
	c.results = append(c.results, result{array{name, 2, got}, want, nil})
}

func (c *call) wantVector(name string, got []float64, want func(verify.Pass) []float64) {
	c.results = append(c.results, result{array{name, 1, [][]float64{got}}, func(p verify.Pass) matrix.Dense { return matrix.FromRows(want(p)) }, nil})
}

func (c *call) wantNumber(got float64, want func(verify.Pass) float64) {
	c.results = append(c.results, result{array{"the result", 0, [][]float64{{got}}}, func(p verify.Pass) matrix.Dense { return single(want(p)) }, nil})
}

// orElse also accepts, for entry j of the last result, what follows from the
// learner's own version of an earlier part. If that is wrong, it takes the blame.
func (c *call) orElse(accept func(j int) float64) { c.results[len(c.results)-1].orElse = accept }

func (c *call) judge() error {
	for _, in := range c.inputs {
		if change := in.differs(in.original, nil); change != "" && !in.mayChange {
			return fmt.Errorf("changes its input %s, which the caller still needs: %s\n(put results in a new list, from make or zeros)", in.name, change)
		}
	}
	right := verify.NewPass(c.Trace)
	for _, r := range c.results {
		if difference := r.differs(r.want(right), r.orElse); difference != "" {
			return fmt.Errorf("%w: %s", errWrong, difference)
		}
	}
	return nil
}

// hint says why the results may be wrong.
func (c *call) hint() string {
	known := verify.Name(c.Trace, func(p verify.Pass) bool {
		return !slices.ContainsFunc(c.results, func(r result) bool { return r.differs(r.want(p), nil) != "" })
	})
	switch first, last := c.results[0], c.results[len(c.results)-1]; {
	case known != nil:
		return "\n\nThis gives your numbers:\n  " + strings.Join(known, ", and\n  ") + "."
	case first.name != last.name && slices.Equal(first.rows[0], last.rows[0]):
		return fmt.Sprintf("\n%s and %s hold the same numbers. Give each a list of its own, from make.", first.name, last.name)
	case slices.ContainsFunc(slices.Concat(last.rows...), math.IsNaN):
		return "\nNaN comes from 0/0, or from the logarithm of a negative number."
	}
	return ""
}

// differs says where a first differs from want, or returns "".
func (a array) differs(want matrix.Dense, orElse func(j int) float64) string {
	near := func(got, want float64) bool {
		return math.Abs(got-want) <= 1e-10*max(1, min(math.Abs(got), math.Abs(want)))
	}
	at := func(indices ...int) string { // such as z[2]
		place := a.name
		for _, index := range indices[2-a.indices:] {
			place += fmt.Sprintf("[%d]", index)
		}
		return place
	}
	if len(a.rows) != want.Rows() {
		return fmt.Sprintf("%s has %d rows, but should have %d", a.name, len(a.rows), want.Rows())
	}
	for i, row := range a.rows {
		if len(row) != want.Cols() {
			return fmt.Sprintf("%s has %d entries, but should have %d", strings.TrimSuffix(at(i, 0), "[0]"), len(row), want.Cols())
		}
		for j, got := range row {
			if !near(got, want.At(i, j)) && (orElse == nil || !near(got, orElse(j))) {
				return fmt.Sprintf("%s is %.12g, but should be %.12g", at(i, j), got, want.At(i, j))
			}
		}
	}
	return ""
}

// given lists the inputs as they were before the call.
func (c *call) given() (text string) {
	for _, in := range c.inputs {
		rows := rowsOf(in.original)
		shown := []string{fmt.Sprintf("%.6g", rows[0][0]), fmt.Sprintf("%.6g", rows[0]), fmt.Sprintf("%.6g", rows)}[in.indices]
		text += fmt.Sprintf("\n  %-6s = %s", in.name, strings.ReplaceAll(shown, "] [", "]\n            ["))
	}
	return text
}
