package table

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestNumberAgreesWithStrconvToTheBit(t *testing.T) {
	const letters = "01234567890123456789012345678900.-+e"
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := make([]byte, random.IntN(19))
		for k := range text {
			text[k] = letters[random.IntN(len(letters))]
		}
		want, err := strconv.ParseFloat(string(text), 64)
		if got, ok := Number(string(text)); ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q is %v (%v), want %v (%v)", text, got, ok, want, err)
		}
	}
}

func TestAColumnThatTurnsOutToHoldTextKeepsItsSpellings(t *testing.T) {
	text := "a,b\n1E5,1.50\n2.0,\n" + strings.Repeat("2.0,3\n", 60) + "w0,4\nw1,4\nw2,4\nw3,4\nw4,4\nw5,4\nw6,4\nw7,4\n1E5,5"
	file, err := Open(strings.NewReader(text), 0)
	if err != nil {
		t.Fatal(err)
	}
	table, err := file.Read(true, func(cell string) (float64, bool) { return math.NaN(), cell == "" })
	if err != nil {
		t.Fatal(err)
	}
	if values := table.Columns[0].Values; len(values) != 10 || !slices.Equal(values[:2], []Value{{"1E5", 1e5, 2}, {"2.0", 2, 61}}) || !values[9].IsWord() {
		t.Errorf("the first column has %v", values)
	}
	if table.Columns[1].Values != nil || table.Number(0, 1) != 1.5 || !math.IsNaN(table.Number(1, 1)) || table.Place(70) != "line 72" {
		t.Errorf("the table is\n%v", table.Cells)
	}
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("5.25,-57.9,0,255,True,loam\n", 100_000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		file, err := Open(strings.NewReader(text), 0)
		if err == nil {
			_, err = file.Read(false, func(string) (float64, bool) { return 0, false })
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
