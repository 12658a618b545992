package mat5

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"testing"
	"unicode/utf16"
)

// The expected values restate the recipes in testdata/mat/README.md.
func TestReadsWhatOctaveWrites(t *testing.T) {
	for _, name := range []string{"octave_v6", "octave_v7"} {
		holds(t, parse(t, fixture(t, name)),
			"X: 2×3 double [1 4 2 5 3 6.5]",
			"stack: 2×3×2 double [1 2 3 4 5 6 7 8 9 10 11 12]",
			"none: 0×3 double []",
			"f32: 1×2 single [0.5 -2]",
			"i8: 1×2 int8 [-128 127]",
			"u8: 1×2 uint8 [0 255]",
			"i16: 1×2 int16 [-32768 32767]",
			"u16: 1×2 uint16 [0 65535]",
			"i32: 1×2 int32 [-2147483648 2147483647]",
			"u32: 1×2 uint32 [0 4294967295]",
			"i64: 1×2 int64 [-9223372036854775808 9223372036854775807]",
			"u64: 1×2 uint64 [0 18446744073709551615]",
			"flags: 1×3 logical [1 0 1]",
			"z: 1×2 complex double [1 3] + [2 -4]i",
			"S: 3×3 sparse double [0 8 0 7 0 9 0 0 0]",
			"Sz: 2×2 sparse complex double [0 0 1 0] + [0 3 2 0]i",
			`word: 1×4 char ["é猫😀"]`,
			`padded: 2×4 char ["né" "abcd"]`,
			`names: 3×1 cell {1×6 char ["setosa"]} {0×0 char []} {1×1 char ["猫"]}`,
			`mixed: 2×2 cell {1×1 double [1]} {1×2 double [3 4]} {1×3 char ["two"]} {1×1 cell {1×1 double [5]}}`,
			"data: 1×1 struct [X inner] {2×2 double [1 3 2 4]} {1×1 struct [y] {2×1 double [7 8]}}",
			`people: 1×2 struct [id tag] {1×1 double [1]} {1×1 char ["a"]} {1×1 double [2]} {1×1 char ["b"]}`)
	}
	holds(t, parse(t, fixture(t, "octave_odd")), "odd: 1×1 struct [grades mask last]"+
		` {1×2 cell {3×1 char ["a" "b" "c"]} {2×2 char ["ab" "cd"]}} {2×2 sparse logical [0 1 1 1]} {1×1 double [9]}`)
}

func TestReadsWhatSciPyWrites(t *testing.T) {
	holds(t, parse(t, fixture(t, "scipy")),
		"special: 1×3 double [NaN +Inf 2]",
		"thing: 1×1 gadget object",
		"cancels: 1×4 double [1e+17 1 NaN -1e+17]",
		`word: 1×3 char ["é猫😀"]`,
		`padded: 2×3 char ["né😀" "ab"]`,
		`names: 1×2 cell {1×1 char ["x"]} {1×5 char ["\x1b[31m"]}`,
		"even: 1×2 int64 [9007199254740992 1152921504606846976]")
}

func other(t *testing.T, name string) File {
	return parse(t, load(t, "../testdata/other/"+name+".mat"))
}

func TestOctavesWrongSizesAreReadWithoutCompression(t *testing.T) {
	holds(t, other(t, "octave_short_text"), "X: 4×2 double [1 3 5 7 2 4 6 8]", `y: 4×1 char ["a" "a" "b" "b"]`)
	data := fixture(t, "octave_odd_v6")
	holds(t, parse(t, data),
		`grades: 1×2 cell {3×1 char ["a" "b" "c"]} {2×2 char ["ab" "cd"]}`, `pair: 2×2 char ["ab" "cd"]`, "last: 1×1 double [9]")
	refused[FormatError](t, data[:len(data)-4], "cut short")
}

// The expected values are those of SciPy's toarray.
func TestSparseValuesInOnePlaceAddUp(t *testing.T) {
	b := little
	apart := b.array(mxSPARSE, "X", []int32{2, 2}, b.element(5, []int32{1, 0, 1}), b.element(5, []int32{0, 3, 3}), b.element(9, []float64{1.5, 2, 4}))
	for want, file := range map[string]File{"[2 0 1 1 0 1 0 1]": other(t, "sparse_repeats"), "[2 5.5 0 0]": parse(t, b.file(apart))} {
		x := find(t, file, "X")
		floats, errFloats := x.Floats()
		m, errMatrix := x.Matrix()
		if got := fmt.Sprint(floats, m.T().Flat(), x.First(8)); got != want+" "+want+" "+want {
			t.Errorf("got %s, errors %v and %v; want %s each", got, errFloats, errMatrix, want)
		}
	}
}

func TestTextsLoseThePaddingThatSciPyTurnedIntoBlanks(t *testing.T) {
	file := other(t, "rare_hanzi_resaved")
	for name, want := range map[string][]string{"labels": {"山鸢尾", "猫", "🐱", "𠮷田"}, "feature_names": {"花萼长度", "𠮷宽", "é"}} {
		if got, err := find(t, file, name).Strings(); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, error %v; want %q", name, got, err, want)
		}
	}
}

func TestReadsHabitsOfOtherProgramsInBothByteOrders(t *testing.T) {
	for _, b := range []builder{little, big} {
		one, row := []int32{1, 1}, []int32{1, 2}
		opaque := b.element(14, slices.Concat(b.element(6, []uint32{mxOPAQUE, 0}), b.name("v"), b.name("MCOS"), b.name("categorical"), b.scalar("", 1)))
		indices := slices.Concat(b.element(5, []int32{1, 0, 0}), b.element(5, []int32{0, 1, 2}))
		packed := deflate(b.scalar("v", 3))
		for want, variable := range map[string][]byte{
			"1×2 double [-3 300]":                            b.array(mxDOUBLE, "v", row, b.element(3, []int16{-3, 300})),
			"1×2 double [0.25 -8]":                           b.array(mxDOUBLE, "v", row, b.element(7, []float32{0.25, -8})),
			"2×1 double [1 2]":                               b.array(mxDOUBLE, "v", []int32{2}, b.element(2, []uint8{1, 2})),
			"1×1 double [2]":                                 b.compressed(b.scalar("v", 2)),
			"1×1 double [3]":                                 b.stream(packed[:len(packed)-4]), // no checksum
			"1×2 cell {0×0 double []} {1×1 function}":        b.array(mxCELL, "v", row, b.tag(14, 0), b.array(mxFUNC, "", one, b.scalar("", 1))),
			"categorical object":                             b.compressed(opaque),
			"1×2 cell {categorical object} {1×1 double [4]}": b.array(mxCELL, "v", row, opaque, b.scalar("", 4)),
			"1×1 struct []":                                  b.array(mxSTRUCT, "v", one, b.element(5, []int32{32}), b.name("")),
			"2×2 sparse double [0 5 6 0]":                    b.array(mxSPARSE, "v", []int32{2, 2}, indices, b.element(9, []float64{5, 6, 7})),
			"2×2 sparse logical [0 1 1 0]":                   b.array(mxSPARSE|0x200, "v", []int32{2, 2}, indices, b.element(9, []uint8{1, 1})),
			`1×3 char ["é😀"]`:                                b.array(mxCHAR, "v", []int32{1, 3}, b.element(4, utf16.Encode([]rune("é😀")))),
			`1×2 char ["é😀"]`:                                b.array(mxCHAR, "v", row, b.element(18, []rune("é😀"))),
			`1×2 char ["é "]`:                                b.array(mxCHAR, "v", row, b.element(2, []uint8{0xe9, ' '})),
			`2×1 char ["é" "猫"]`:                             b.array(mxCHAR, "v", []int32{2, 1}, b.element(16, []byte("é猫"))),
			`1×1 char []`:                                    b.array(mxCHAR, "v", one, b.element(4, []uint16{})),
		} {
			holds(t, parse(t, b.file(variable, b.scalar("next", 1))), "v: "+want, "next: 1×1 double [1]")
		}

		data := b.file(b.scalar("v", 1), b.scalar("", 2))
		b.PutUint64(data[116:], uint64(128+len(b.scalar("v", 1))))
		holds(t, parse(t, data), "v: 1×1 double [1]") // without the subsystem
		holds(t, parse(t, b.file()))
	}
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	version73 := little.file()
	version73[125] = 2
	refused[UnsupportedError](t, version73, "version 7.3", "save -v7")
	refused[UnsupportedError](t, fixture(t, "octave_v4"), "version 4", "save -v7")
	refused[UnsupportedError](t, append(big.encode([]int32{1000, 0, 0, 0, 2}), "x\x00"...), "version 4")
	refused[UnsupportedError](t, fixture(t, "octave_text"), "Octave's text", "save -v7")
	refused[UnsupportedError](t, fixture(t, "octave_binary"), "Octave's binary", "save -v7")
	refused[UnsupportedError](t, fixture(t, "octave_hdf5"), "HDF5", "save -v7")
	refused[UnsupportedError](t, []byte("version https://git-lfs.github.com/spec/v1\n"), "Git LFS", "git lfs pull")

	for _, other := range [][]byte{
		nil, []byte("MATLAB,Octave\n1,2\n"), []byte(`{"a": 1}`), []byte("\x89PNG\r\n\x1a\n"),
		make([]byte, 200), bytes.Repeat([]byte("IM"), 200),
	} {
		if _, err := Read(bytes.NewReader(other)); err != ErrNotMAT {
			t.Errorf("%.20q: error %v, want ErrNotMAT", other, err)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	b, square := little, []int32{2, 2}
	good, wrongSum := b.scalar("v", 1), b.compressed(b.scalar("v", 1))
	wrongSum[len(wrongSum)-1]++
	sparse := func(rows, starts []int32, values ...float64) []byte {
		return b.array(mxSPARSE, "v", square, b.element(5, rows), b.element(5, starts), b.element(9, values))
	}
	for want, variable := range map[string][]byte{
		`"v": it is cut short by 3 bytes`:     good[:len(good)-3],
		`"v": it is cut short`:                b.compressed(good[:len(good)-3]),
		`"v": its compressed data is corrupt`: wrongSum,
		"goes on after its end":               b.compressed(append(good, make([]byte, 9999)...)),
		"where an array belongs":              b.element(9, []float64{1}),
		"no class 99":                         b.array(99, "v", square),
		"the dimension -1":                    b.array(mxDOUBLE, "v", []int32{-1, 1}),
		"3 numbers do not fill 2×2":           b.array(mxDOUBLE, "v", square, b.element(9, []float64{1, 2, 3})),
		"where numbers belong":                b.array(mxDOUBLE, "v", square, good),
		"overruns its array":                  b.array(mxCELL, "v", square, good, b.tag(14, 800)),
		"no list of field names":              b.array(mxSTRUCT, "v", square, b.element(5, []int32{0}), b.name("a")),
		"starts do not fit 2×2":               sparse([]int32{0}, []int32{0, 1}, 1),
		"starts are out of order":             sparse([]int32{0, 1}, []int32{0, 2, 1}, 1, 2),
		"a value in row 3":                    sparse([]int32{2}, []int32{0, 1, 1}, 1),
		"1 values for 2 places":               sparse([]int32{0, 1}, []int32{0, 1, 2}, 1),
	} {
		t.Run(want, func(t *testing.T) { refused[FormatError](t, b.file(variable), want) })
	}
	refused[FormatError](t, b.file()[:100], "header is cut short")
}

// failingReader fails from a given place on.
type failingReader struct {
	*bytes.Reader
	from int64
}

func (r failingReader) Read(p []byte) (int, error) {
	left := r.from - (r.Size() - int64(r.Len()))
	if left <= 0 {
		return 0, io.ErrClosedPipe
	}
	return r.Reader.Read(p[:min(int64(len(p)), left)])
}

func TestFailingInputIsNotCalledDamage(t *testing.T) {
	data := fixture(t, "octave_v7")
	for _, from := range []int64{0, 130, 160, int64(len(data) - 2)} {
		if _, err := Read(failingReader{bytes.NewReader(data), from}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("failure at byte %d: error %v", from, err)
		}
	}
}

// The expected values are what scipy.io.loadmat reads.
func TestReadsTheCoursesWeights(t *testing.T) {
	file := parse(t, coursesWeights(t))
	for _, want := range []struct {
		name, shape string
		sum         float64
	}{{"Theta1", "25×401", 9.242643928120073}, {"Theta2", "10×26", -100.08344384930399}} {
		m, err := find(t, file, want.name).Matrix()
		sum := 0.0
		for _, x := range m.Flat() {
			sum += x
		}
		if err != nil || m.Shape() != want.shape || !(math.Abs(sum-want.sum) < 1e-10) {
			t.Errorf("%s: %s with sum %v, error %v; want %+v", want.name, m.Shape(), sum, err, want)
		}
	}
}

func coursesWeights(t *testing.T) []byte {
	for _, folder := range []string{"../testdata/", "../../shared/course/"} {
		if data, err := os.ReadFile(folder + "PRML_NN_weights.mat"); err == nil {
			return data
		}
	}
	t.Skip("no PRML_NN_weights.mat in testdata; the README says how to get it")
	return nil
}
