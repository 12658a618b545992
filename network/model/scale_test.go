package model

import (
	"math"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

func TestMeasurementsAreStandardisedAndFoldIntoTheWeights(t *testing.T) {
	// The first four features are 1, 3, 8 (μ = 4, σ² = 26/3) in other units. Then
	// come two constant ones, one of them but for rounding, and a 0/1 feature.
	var rows [][]float64
	for i, v := range []float64{1, 3, 8} {
		rows = append(rows, []float64{v, v * 1e-200, v * 1e200, v + 1e7, 0.1, 0.3 + float64(i)*6e-17, float64(i % 2)})
	}
	raw, x := matrix.FromRows(rows...), matrix.FromRows(rows...)
	theta := matrix.FromRows([]float64{0.5, 1, -2, 3, 4, 5, 6, 7})
	s := NewScale(x, false)
	s.Apply(x)
	s.fold(theta)
	for i, v := range []float64{1, 3, 8} {
		u, z := (v-4)/math.Sqrt(26.0/3), theta.At(0, 0)
		for j, want := range []float64{u, u, u, u, 0, 0, float64(i % 2)} {
			if z += theta.At(0, j+1) * raw.At(i, j); !(math.Abs(x.At(i, j)-want) < 1e-9) {
				t.Errorf("example %d, feature %d is %v, want %v", i, j, x.At(i, j), want)
			}
		}
		if want := 0.5 + (1-2+3+4)*u + 7*float64(i%2); !(math.Abs(z-want) < 1e-7) {
			t.Errorf("example %d: z = %v from raw features, want %v", i, z, want)
		}
	}
	muted := matrix.FromRows([]float64{1, 1, 1, 1, 1, 1, 1, 1})
	if s.mute(muted); !slices.Equal(muted.Flat(), []float64{1, 1, 1, 1, 1, 0, 0, 1}) || theta.At(0, 5) != 0 || theta.At(0, 6) != 0 {
		t.Errorf("constant features keep weights: muted %v, folded %v", muted.Flat(), theta.Flat())
	}
}

func TestAGapTakesTheMeanOfTheOthers(t *testing.T) {
	gap := math.NaN()
	x := matrix.FromRows([]float64{2, 1, gap}, []float64{gap, gap, gap}, []float64{6, 0, gap})
	NewScale(x, false).Apply(x)
	if want := []float64{-1, 1, 0, 0, 0.5, 0, 1, 0, 0}; !slices.Equal(x.Flat(), want) {
		t.Errorf("got %v, want %v", x.Flat(), want)
	}
}

func TestPixelsShareOneUnit(t *testing.T) {
	for name, c := range map[string]struct {
		features           int
		low, high, outlier float64 // of every feature, and of the last
		pictures           bool
		offset, unit       float64 // of the first
	}{
		"bytes":                {100, 0, 255, 255, false, 0, 255},
		"near 1":               {100, 0, 1.5, 2, false, 0, 1},
		"small":                {100, 0, 0.25, 0.25, false, 0, 0.25},
		"too few":              {99, 0, 255, 255, false, 127.5, 127.5},
		"few, but pictures":    {4, 0, 255, 255, true, 0, 255},
		"one in a larger unit": {100, 0, 4, 9, false, 2, 2},
		"far from 0":           {100, 999, 1001, 1001, false, 1000, 1},
		"0 and 1":              {100, 0, 1, 255, false, 0, 1},
	} {
		x := matrix.FromRows(slices.Repeat([]float64{c.low}, c.features), slices.Repeat([]float64{c.high}, c.features))
		x.Set(1, c.features-1, c.outlier)
		if s := NewScale(x, c.pictures); s.Offset[0] != c.offset || s.Unit[0] != c.unit || s.Pixels() != (c.offset == 0 && c.unit != 1) {
			t.Errorf("%s: offset %v, unit %v, pixels %v", name, s.Offset[0], s.Unit[0], s.Pixels())
		}
	}
}
