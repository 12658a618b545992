package dataset

import (
	"fmt"
	"math"
	"testing"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// numbers returns a matrix of so many rows, given row by row.
func numbers(name string, rows int, values ...float64) mat5.Var {
	return mat5.Var{Name: name, Array: mat5.NewMatrix(matrix.FromSlice(rows, len(values)/rows, values))}
}

func texts(name string, values ...string) mat5.Var {
	return mat5.Var{Name: name, Array: mat5.NewTexts(values)}
}

func structOf(name string, fields ...mat5.Var) mat5.Var {
	a := &mat5.Array{Class: mat5.Struct, Dims: []int{1, 1}}
	for _, field := range fields {
		a.Fields, a.Cells = append(a.Fields, field.Name), append(a.Cells, field.Array)
	}
	return mat5.Var{Name: name, Array: a}
}

func object(name, class string) mat5.Var {
	return mat5.Var{Name: name, Array: &mat5.Array{Class: mat5.Opaque, ClassName: class}}
}

func TestVariablesAreFoundOrRefusedByCause(t *testing.T) {
	x := func(name string) mat5.Var { return numbers(name, 3, 1.5, 2, 3, 4, 5, 6) }
	y := func(name string) mat5.Var { return numbers(name, 3, -1, 1, 1) }
	other := func(name string) mat5.Var { return numbers(name, 3, 7, 7, 8) }
	const want = "1.5,2=-1 3,4=1 5,6=1"
	columns := numbers("in", 2, 1.5, 3, 5, 2, 4, 6)
	table := numbers("T", 3, 1.5, 2, -1, 3, 4, 1, 5, 6, 1)
	square := numbers("X", 2, 1, 2, 3, 4)
	stack := numbers("X", 1, 1.5, 2, 3, 4, 5, 6)
	stack.Dims = []int{1, 2, 3}
	huge := x("X")
	huge.Dims = []int{1 << 15, 1 << 15}
	two := like("-1 1", model.Layout{}, "", "")
	predict := func(m *model.Model) Options { return Options{Model: m, Labels: Ignored} }

	for n, c := range []struct {
		file mat5.File
		opt  Options
		want string
	}{
		// By name.
		{mat5.File{x("X"), y("y"), x("Xtest"), other("ytest"), other("Y"), other("x")}, Options{}, want},
		{mat5.File{x("x"), y("Y"), other("z")}, Options{}, want},
		{mat5.File{structOf("d", x("X"), y("y"), other("z"))}, Options{}, want},
		{mat5.File{structOf("a", x("X"), other("y")), structOf("b", x("X"), y("y"))}, Options{X: "b.X", Y: "b.y"}, want},
		{mat5.File{structOf("a", x("X"), other("y")), structOf("b", x("X"), y("y"))}, Options{}, "!a.y could label a.X or b.X"},
		{mat5.File{x("X"), y("y")}, Options{X: "Z"}, `!there is no array "Z"; name one of X (3×2 double), y (3×1 double)`},
		{mat5.File{x("X"), numbers("y", 4, 0, 1, 1, 0)}, Options{}, "!X is 3×2, but y holds 4 labels"},
		{mat5.File{x("X"), numbers("y", 3, 0, 1, 2.5)}, Options{}, "!example 3, variable y: 2.5 is a fraction"},
		{mat5.File{numbers("X", 3, 1, 2, 3, math.Inf(1), 5, 6), y("y")}, Options{}, `!example 2, column 2: "+Inf" is not a finite number`},
		{mat5.File{huge, y("y")}, Options{}, "!past the limit of"},

		// By fit.
		{mat5.File{y("t"), x("data"), texts("names", "a", "b")}, Options{}, want},
		{mat5.File{columns, y("t")}, Options{}, want},
		{mat5.File{stack, y("t")}, Options{}, want},
		{mat5.File{square, numbers("y", 1, 0, 1)}, Options{}, "1,2=0 3,4=1"},
		{mat5.File{columns, numbers("out", 2, 0, 1, 1, 1, 0, 0)}, Options{}, "1.5,2=2 3,4=1 5,6=1"},
		{mat5.File{x("data"), numbers("t", 3, 0, 1, 1, 0, 1, 0)}, Options{}, "1.5,2=2 3,4=1 5,6=1"},
		{mat5.File{x("X"), numbers("y", 3, 0, 1, 1, 1, 0, 0)}, Options{}, "!variable y is not one-hot"},
		{mat5.File{x("data"), texts("kind", "cat", "dog ", "dog")}, Options{}, "1.5,2=cat 3,4=dog 5,6=dog"},
		{mat5.File{x("data"), y("s"), other("t")}, Options{}, "!choose with -x NAME and -y NAME"},
		{mat5.File{x("X"), y("y"), x("Xtest"), other("ytest")}, Options{X: "Xtest"}, "!y could label X or Xtest"},
		{mat5.File{x("Xtrain"), y("ytrain"), x("Xtest")}, Options{X: "Xtest"}, "!ytrain could label Xtrain or Xtest"},
		{mat5.File{x("A"), y("a"), numbers("B", 4, 1, 2, 3, 4), numbers("b", 4, 0, 1, 1, 0)}, Options{Y: "a"}, want},
		{mat5.File{x("data"), object("t", "categorical")}, Options{}, "!convert it there with cellstr(t)"},
		{mat5.File{object("t", "table")}, Options{}, "!table2array(t)"},

		// One table.
		{mat5.File{table, texts("heads", "a", "b", "c"), numbers("n", 1, 3)}, Options{}, want},
		{mat5.File{numbers("T", 2, 1, 5, 0, 2, 4, 1)}, Options{Y: "1"}, "5,0=1 4,1=2"},
		{mat5.File{table, numbers("t", 4, 0, 1, 1, 0)}, Options{}, "!t does not fit as the labels of T"},
		{mat5.File{table, numbers("t", 3, 0.5, 1, 1)}, Options{}, "!variable t: 0.5 is a fraction"},
		{mat5.File{table, x("U")}, Options{}, "!there is more than one matrix"},
		{mat5.File{stack}, Options{}, "!no variable holds a label for each"},
		{mat5.File{stack}, Options{Labels: Optional}, "1.5,2 3,4 5,6"},
		{mat5.File{x("X"), numbers("y", 3, 0, 1, 2.5)}, Options{Labels: Optional}, "1.5,2 3,4 5,6"},
		{nil, Options{}, "!no variables"},

		// For a model.
		{mat5.File{x("data"), numbers("t", 3, 1, 1, 1)}, Options{Model: two}, "1.5,2=1 3,4=1 5,6=1"},
		{mat5.File{x("X"), other("y")}, Options{Model: two}, `!example 1, variable y: the model lacks the label "7"`},
		{mat5.File{numbers("X", 3, 1, 2, 3), y("y")}, Options{Model: two}, "!the examples have 1 features, but the model takes 2"},
		{mat5.File{x("data"), y("t")}, predict(two), "1.5,2 3,4 5,6"},
		{mat5.File{columns}, predict(two), "1.5,2 3,4 5,6"},
		{mat5.File{table}, predict(two), "1.5,2 3,4 5,6"},
		{mat5.File{numbers("X", 1, 1, 5)}, predict(like("0 1", model.Layout{Columns: []model.Column{model.TextColumn("", []string{"loam"}), {}}})), "1,5"},
		{mat5.File{x("A"), x("B")}, predict(two), "!more than one matrix with the model's 2 features"},
		{mat5.File{square}, predict(two), "1,2 3,4"},
		{mat5.File{square}, predict(like("0 1", model.Layout{InColumns: true}, "", "")), "1,3 2,4"},
		{mat5.File{square}, predict(like("0 1", model.Layout{Height: 2, Width: 2}, "", "", "", "")), "1,3,2,4"},
		{mat5.File{stack}, predict(like("0 1", model.Layout{Height: 2, Width: 1}, "", "")), "!the pictures are 1×2, but the model's were 2×1"},
	} {
		s, err := load("f", Source{variables: flatten("", c.file)}, c.opt)
		expect(t, fmt.Sprint("case ", n, ": ", flatten("", c.file).list()), s, err, c.want)
	}
}
