package mat5

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

func TestFindEntersOnlyALoneStruct(t *testing.T) {
	file := append(parse(t, fixture(t, "octave_v7")), Var{"X", NewScalar(1)})
	for path, want := range map[string]string{"X": "1×1", "data.X": "2×2", "data.inner.y": "2×1"} {
		if got := find(t, file, path).Shape(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	for _, path := range []string{"", "x", "X.X", "data.", "data.y", "people.id"} {
		if a, ok := file.Find(path); ok {
			t.Errorf("%q finds a %s", path, a.Describe())
		}
	}
}

func TestMatricesHaveTheirRowsAndColumns(t *testing.T) {
	file := parse(t, fixture(t, "octave_v7"))
	asIs, transposed := (*Array).Matrix, (*Array).Transposed
	for _, c := range []struct {
		name string
		get  func(*Array) (matrix.Dense, error)
		want string // row by row
	}{
		{"X", asIs, "2×3 [1 2 3 4 5 6.5]"},
		{"X", transposed, "3×2 [1 4 2 5 3 6.5]"},
		{"S", asIs, "3×3 [0 7 0 8 0 0 0 9 0]"},
		{"S", transposed, "3×3 [0 8 0 7 0 9 0 0 0]"},
		{"stack", transposed, "2×6 [1 2 3 4 5 6 7 8 9 10 11 12]"},
		{"none", asIs, "0×3 []"},
		{"none", transposed, "3×0 []"},
		{"flags", asIs, "1×3 [1 0 1]"},
		{"i64", asIs, "1×2 [-9.223372036854776e+18 9.223372036854776e+18]"},
		{"u64", asIs, "1×2 [0 1.8446744073709552e+19]"},
	} {
		m, err := c.get(find(t, file, c.name))
		if got := fmt.Sprint(m.Shape(), " ", m.Flat()); err != nil || got != c.want {
			t.Errorf("%s: %s, error %v; want %s", c.name, got, err, c.want)
		}
	}
}

func TestALargeMatrixCrossesChunksAndBands(t *testing.T) {
	const rows, cols = 1001, 71
	stored := make([]int32, rows*cols)
	for k := range stored {
		stored[k] = int32(k)
	}
	m, err := parse(t, big.file(big.array(mxDOUBLE, "X", []int32{rows, cols}, big.element(5, stored))))[0].Matrix()
	if err != nil {
		t.Fatal(err)
	}
	for i := range rows {
		for j := range cols {
			if m.At(i, j) != float64(i+j*rows) {
				t.Fatalf("element (%d, %d) is %v", i, j, m.At(i, j))
			}
		}
	}
}

func TestAccessorsSayWhatTheyFound(t *testing.T) {
	file := parse(t, fixture(t, "octave_v7"))
	_, complexErr := find(t, file, "z").Floats()
	_, cellErr := find(t, file, "names").Transposed()
	_, stackErr := find(t, file, "stack").Matrix()
	_, numbersErr := find(t, file, "X").Strings()
	_, mixedErr := find(t, file, "mixed").Strings()
	_, _, realErr := find(t, file, "S").Parts()
	for want, err := range map[string]error{
		"is a 1×2 complex double, not real numbers":        complexErr,
		"is a 3×1 cell, not real numbers":                  cellErr,
		"is a 2×3×2 double, not a matrix":                  stackErr,
		"is a 2×3 double, not text":                        numbersErr,
		"has a 1×1 double in cell 1, not one line of text": mixedErr,
		"is a 3×3 sparse double, not complex numbers":      realErr,
	} {
		if err == nil || err.Error() != want {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func TestRoundsOnlyWhereFloat64LosesDigits(t *testing.T) {
	file := append(parse(t, fixture(t, "octave_v7")), parse(t, fixture(t, "scipy"))...)
	for name, want := range map[string]bool{"i64": true, "u64": true, "even": false, "cancels": false, "u32": false, "names": false} {
		if got := find(t, file, name).Rounds(); got != want {
			t.Errorf("%s: Rounds is %v", name, got)
		}
	}
}

func TestAHugeSparseArrayIsReadButNotMadeDense(t *testing.T) {
	b := little
	a := parse(t, b.file(b.array(mxSPARSE, "S", []int32{1<<31 - 1, 3},
		b.element(5, []int32{1, 2}), b.element(5, []int32{0, 1, 1, 2}), b.element(9, []float64{5, 6}))))[0]
	if first, stored := a.First(3), slices.Collect(a.Stored()); !slices.Equal(first, []string{"0", "5", "0"}) || !slices.Equal(stored, []float64{5, 6}) {
		t.Errorf("begins %v, stores %v", first, stored)
	}
	if _, err := a.Matrix(); !errors.As(err, new(UnsupportedError)) || !strings.Contains(err.Error(), fmt.Sprint(MaxNumbers)) {
		t.Errorf("error %v does not name the limit", err)
	}
}
