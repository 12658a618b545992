package mat5

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

func write(t testing.TB, file File, compress bool) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, file, compress); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWritesTheBytesOfTheSpecification(t *testing.T) {
	b := little
	want := slices.Concat(
		b.array(mxDOUBLE, "Theta1", []int32{2, 2}, b.element(9, []float64{1, 3, 2, 4})),
		b.array(mxUINT8, "pixels", []int32{2, 3}, b.element(2, []uint8{1, 4, 2, 5, 3, 6})),
		b.array(mxCELL, "labels", []int32{2, 1},
			b.array(mxCHAR, "", []int32{1, 3}, b.element(17, []uint16{'n', 'é', '猫'})),
			b.array(mxCHAR, "", []int32{1, 5}, b.element(16, []byte("a😀\x00\x00\x00")))))
	got := write(t, File{
		{"Theta1", NewMatrix(matrix.FromRows([]float64{1, 2}, []float64{3, 4}))},
		{"pixels", NewUint8(2, 3, []uint8{1, 2, 3, 4, 5, 6})},
		{"labels", NewTexts([]string{"né猫", "a😀"})},
	}, false)
	if head := string(got[:128]); head != "MATLAB 5.0 MAT-file, written by backprop"+strings.Repeat(" ", 84)+"\x00\x01IM" {
		t.Errorf("header %q", head)
	}
	if !bytes.Equal(got[128:], want) {
		t.Errorf("got\n%x\nwant\n%x", got[128:], want)
	}
}

// pictures returns a matrix like the course's X: about half of it zeros.
func pictures(rows, cols int) matrix.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	m := matrix.New(rows, cols)
	for k := range m.Flat() {
		m.Flat()[k] = max(0, random.NormFloat64())
	}
	return m
}

func TestRoundTripKeepsEveryBit(t *testing.T) {
	m := pictures(700, 50)
	copy(m.Flat(), []float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 5e-324})
	texts := []string{"", "a", "blank ", "zero\x00", "é猫", "😀", "😀\x00", "😀   ", "é\x00", "é ", "two\nlines"}
	for _, compress := range []bool{false, true} {
		file := parse(t, write(t, File{{"X", NewMatrix(m)}, {"texts", NewTexts(texts)}}, compress))
		back, err := find(t, file, "X").Matrix()
		sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
		if err != nil || back.Shape() != m.Shape() || !slices.EqualFunc(back.Flat(), m.Flat(), sameBits) {
			t.Errorf("compress %v: the matrix changed, error %v", compress, err)
		}
		if got, err := find(t, file, "texts").Strings(); err != nil || !slices.Equal(got, texts) {
			t.Errorf("compress %v: texts %q, error %v", compress, got, err)
		}
	}
}

func TestWritesAgainWhatOctaveWrote(t *testing.T) {
	file := slices.DeleteFunc(parse(t, fixture(t, "octave_v6")), func(v Var) bool { return v.Sparse || v.Class == Struct })
	holds(t, parse(t, write(t, file, true)), spellAll(file)...)
}

func TestWriteRefusesBeforeItWrites(t *testing.T) {
	loop := &Array{Class: Cell, Dims: []int{1, 1}}
	loop.Cells = []*Array{loop}
	for want, v := range map[string]Var{
		`"2nd" is no name`:          {"2nd", NewScalar(1)},
		`"" is no name`:             {"", NewScalar(1)},
		`"v" lacks a value`:         {"v", nil},
		"64 levels":                 {"v", loop},
		"holds a 2×2 double":        {"v", &Array{Class: Double, Dims: []int{2, 2}}},
		"holds a 3×3 sparse double": {"v", find(t, parse(t, fixture(t, "octave_v6")), "S")},
	} {
		var out bytes.Buffer
		if err := Write(&out, File{{"good", NewScalar(1)}, v}, false); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("error %v after %d bytes, want %s", err, out.Len(), want)
		}
	}
}

func TestWriteReportsAFailingOutput(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := Write(w, File{{"v", NewScalar(1)}}, true); err != io.ErrClosedPipe {
		t.Errorf("error %v", err)
	}
}

func BenchmarkLoad(b *testing.B) {
	file := File{{"X", NewMatrix(pictures(5000, 400))}}
	for i, name := range []string{"plain", "compressed"} {
		b.Run(name, func(b *testing.B) {
			data := write(b, file, i == 1)
			b.SetBytes(8 * 5000 * 400)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := parse(b, data)[0].Matrix(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
